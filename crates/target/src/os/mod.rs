//! What a worker needs of Linux while it calls a target. The runner's `os` has the processes.

mod edge;
mod guard;
pub mod holdings;
mod memory;

use std::{
    fs,
    io::{self, Read, Seek, Write},
    mem::MaybeUninit,
    os::fd::{AsFd, IntoRawFd},
    path::PathBuf,
    ptr,
};

use nix::unistd::{dup2_stdout, gettid};

pub use self::{edge::Edge, guard::watch};
pub(crate) use self::{
    guard::guarded,
    memory::{Memory, is_in_a_library},
};
use crate::trace::{self, Record};

pub(crate) fn thread_id() -> i32 {
    gettid().as_raw()
}

/// How often this thread has given up its processor.
pub(crate) fn sleeps() -> i64 {
    let mut usage = MaybeUninit::<libc::rusage>::zeroed();
    // SAFETY: the call writes at most a `rusage`, and zeros are one too.
    unsafe {
        libc::getrusage(libc::RUSAGE_THREAD, usage.as_mut_ptr());
        usage.assume_init().ru_nvcsw
    }
}

/// Whether another thread of this process runs, or waits for a processor.
pub fn is_another_thread_busy() -> bool {
    let is_busy = |task: &fs::DirEntry| {
        // The state follows the thread's name, which may hold anything.
        let stat = fs::read(task.path().join("stat")).unwrap_or_default();
        stat.rsplit(|&byte| byte == b')').next().is_some_and(|rest| rest.starts_with(b" R"))
    };
    // The one that asks is running too.
    fs::read_dir("/proc/self/task").into_iter().flatten().flatten().filter(is_busy).count() > 1
}

/// A path at which other processes can read `bytes`, for as long as this one lives and no longer.
pub fn share(bytes: &[u8]) -> io::Result<PathBuf> {
    let mut file = tempfile::tempfile()?;
    file.write_all(bytes)?;
    Ok(format!("/proc/{}/fd/{}", std::process::id(), file.into_raw_fd()).into())
}

/// Writes out what the target has printed through C's streams.
pub fn flush_c_streams() {
    // SAFETY: a null stream asks for every stream to be flushed.
    unsafe { libc::fflush(ptr::null_mut()) };
}

/// What `work` gives, and the first MiB that reaches standard output meanwhile.
pub fn capture_stdout<T>(work: impl FnOnce() -> T) -> io::Result<(T, Vec<u8>)> {
    let (mut file, before) = (tempfile::tempfile()?, io::stdout().as_fd().try_clone_to_owned()?);
    flush_c_streams();
    dup2_stdout(&file)?;
    let result = work();
    flush_c_streams();
    dup2_stdout(before)?;
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(1 << 20).read_to_end(&mut bytes)?;
    Ok((result, bytes))
}

/// Does `work` while glibc overwrites the blocks that are freed. It then fills new ones too, so `work` must
/// allocate little.
pub fn spoiling_freed_memory<T>(work: impl FnOnce() -> T) -> T {
    let set = |byte: u8| {
        trace::note(|| Record::SpoilFreed(byte));
        // SAFETY: this only sets an option, under the allocator's own lock.
        unsafe { libc::mallopt(libc::M_PERTURB, byte.into()) };
    };
    set(0xa5);
    let result = work();
    set(0);
    result
}

/// Has `handler` run as the process exits, and says whether there was room for it.
pub fn at_exit(handler: extern "C" fn()) -> bool {
    // SAFETY: the handler is a plain function of this program.
    unsafe { libc::atexit(handler) == 0 }
}

/// Ends the process with status 1, and runs no further exit handler.
pub fn exit_at_once() -> ! {
    // SAFETY: `_exit` may be called at any time, an exit handler included.
    unsafe { libc::_exit(1) }
}

/// Closes a descriptor that the target has given out, and says whether it was open.
pub fn close(descriptor: i32) -> bool {
    // SAFETY: a sound target has handed it over. Any other can damage only this worker.
    descriptor > 2 && unsafe { libc::close(descriptor) } == 0
}
