//! Runs a case in a forked copy of a new worker, which leaves that worker as good as new.

use std::{
    fs::{self, File},
    io::{BufReader, Seek, Write},
};

use nix::{
    sys::{
        memfd::{MFdFlags, memfd_create},
        wait::waitpid,
    },
    unistd::{ForkResult, fork},
};
use urcts_target::outcome::Outcome;

/// The one that answers the runner, and the one that waits for the runner's end.
const OWN_THREADS: usize = 2;

/// What `case` gives in a copy of this process. `None` if the copy dies, or if the target has
/// started threads, which a copy would lack.
pub fn outcome_in_a_copy(case: impl FnOnce() -> Outcome) -> Option<Outcome> {
    if fs::read_dir("/proc/self/task").ok()?.count() != OWN_THREADS {
        return None;
    }
    let mut file = File::from(memfd_create("urcts-outcome", MFdFlags::MFD_CLOEXEC).ok()?);
    // SAFETY: the one other thread only waits and holds no lock, so the child may do anything.
    match unsafe { fork() }.ok()? {
        ForkResult::Child => {
            let _ = serde_json::to_vec(&case()).map(|json| file.write_all(&json));
            // SAFETY: exiting is always allowed. The exit handlers are the parent's to run.
            unsafe { libc::_exit(0) }
        }
        ForkResult::Parent { child } => {
            waitpid(child, None).ok()?;
            file.rewind().ok()?;
            serde_json::from_reader(BufReader::new(file)).ok()
        }
    }
}
