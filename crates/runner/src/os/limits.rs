//! Whether the machine has room for a driver, so that a limit of its own is not blamed on the target.

use std::{fs::File, io, sync::RwLock, thread};

use crate::Error;

/// Beyond one thread for each processor, as CPU drivers start.
const SPARE_THREADS: usize = 16;
const SPARE_FILES: usize = 32;

/// An error if threads or file descriptors are about to run out.
pub fn check() -> Result<(), Error> {
    let threads = thread::available_parallelism().map_or(1, usize::from) + SPARE_THREADS;
    let short = |what: String| {
        move |error| {
            Error::Internal(format!("this machine's limits leave no room for {what}: {error}"))
        }
    };
    let files: io::Result<Vec<_>> = (0..SPARE_FILES).map(|_| File::open("/dev/null")).collect();
    files.map_err(short(format!("{SPARE_FILES} more open files")))?;
    let gate = RwLock::new(());
    let started = thread::scope(|scope| {
        let _closed = gate.write();
        let start = |_| thread::Builder::new().spawn_scoped(scope, || drop(gate.read())).map(drop);
        (0..threads).try_for_each(start)
    });
    started.map_err(short(format!("{threads} more threads")))
}
