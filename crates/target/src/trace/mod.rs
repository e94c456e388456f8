//! A record of a worker's calls, for `--trace` and for reproducers.
//!
//! Each entry is appended to a file before the worker goes on, so a crash or a hang loses nothing.
//! With no trace asked for, every hook here is one load and a branch.

mod file;
pub mod listing;
mod record;

use std::{
    cell::Cell,
    collections::{BTreeMap, HashMap},
    env,
    ffi::OsString,
    io,
    os::unix::ffi::OsStringExt,
    process,
    sync::{Mutex, MutexGuard, OnceLock, PoisonError},
    time::Instant,
};

pub use self::{
    file::{Destination, Trace},
    record::*,
};
use crate::os;

struct Tracer {
    writer: file::Writer,
    with_memory: bool,
    /// The length of each fenced buffer, by its address.
    buffers: Mutex<BTreeMap<u64, usize>>,
    /// As it was when the library had been loaded. Gone after the first call.
    environment: Mutex<Option<HashMap<OsString, OsString>>>,
}

static TRACER: OnceLock<Tracer> = OnceLock::new();

thread_local! {
    /// When the thread last wrote an entry, and how often it had slept by then.
    static LATEST: Cell<Option<(Instant, i64)>> = const { Cell::new(None) };
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Traces this process from here on.
pub fn start(destination: &Destination) -> io::Result<()> {
    let writer = file::Writer::open(destination)?;
    TRACER.get_or_init(|| Tracer {
        writer,
        with_memory: destination.with_memory,
        buffers: Mutex::default(),
        environment: Mutex::new(Some(env::vars_os().collect())),
    });
    Ok(())
}

pub fn is_on() -> bool {
    TRACER.get().is_some()
}

impl Tracer {
    fn write(&self, record: Record) {
        let thread = os::thread_id();
        let thread = if thread as u32 == process::id() { 0 } else { thread };
        self.writer.append(&Entry { process: process::id(), thread, record });
        LATEST.set(Some((Instant::now(), os::sleeps())));
    }

    /// Notes that the thread has slept since its last entry, if it has. Time spent computing or
    /// waiting for a processor is no pause.
    fn note_pause(&self) {
        let Some((then, slept)) = LATEST.get().filter(|_| self.with_memory) else { return };
        let milliseconds = then.elapsed().as_millis() as u64;
        if milliseconds > 0 && os::sleeps() != slept {
            self.write(Record::Pause(milliseconds));
        }
    }
}

pub fn note(record: impl FnOnce() -> Record) {
    if let Some(tracer) = TRACER.get() {
        tracer.write(record());
    }
}

/// As [`note`], for what only a reproducer needs.
fn note_detail(record: impl FnOnce() -> Record) {
    if let Some(tracer) = TRACER.get().filter(|tracer| tracer.with_memory) {
        tracer.note_pause();
        tracer.write(record());
    }
}

/// Notes the start of a case, and when dropped its end.
pub struct Span(());

impl Span {
    pub fn new(id: &str, position: [usize; 3]) -> Self {
        note(|| Record::Case(id.to_owned(), position));
        Self(())
    }

    /// The same for the closing of a worker.
    pub(crate) fn closing() -> Self {
        note(|| Record::Closing);
        Self(())
    }
}

impl Drop for Span {
    fn drop(&mut self) {
        note(|| Record::End);
    }
}

/// Starts a trial that needs nothing of the case's earlier trials but the objects that they made.
/// A reproducer leaves out the trials that the failing one does not need.
pub fn start_trial() {
    note_detail(|| Record::StartTrial);
}

pub fn call(call: impl FnOnce() -> Call) {
    let Some(tracer) = TRACER.get() else { return };
    tracer.note_pause();
    if let Some(before) = lock(&tracer.environment).take() {
        for (name, value) in env::vars_os().filter(|(name, value)| before.get(name) != Some(value))
        {
            tracer.write(Record::Variable(name.into_vec().into(), value.into_vec().into()));
        }
    }
    tracer.write(Record::Call(call()));
}

pub fn allocate(address: u64, length: usize, fill: u8) {
    let Some(tracer) = TRACER.get() else { return };
    lock(&tracer.buffers).insert(address, length);
    note_detail(|| Record::Allocate { address, length, fill });
}

pub fn free(address: u64) {
    let Some(tracer) = TRACER.get() else { return };
    lock(&tracer.buffers).remove(&address);
    note_detail(|| Record::Free(address));
}

/// Whether `address` is in a fenced buffer.
pub fn is_fenced(address: u64) -> bool {
    let Some(tracer) = TRACER.get() else { return false };
    let buffers = lock(&tracer.buffers);
    let below = buffers.range(..=address).next_back();
    below.is_some_and(|(&start, &length)| address - start <= length as u64)
}

/// The case is about to write memory that the target can see.
pub fn write(address: u64, bytes: &[u8]) {
    note_detail(|| Record::Write(address, bytes.to_vec().into()));
}

/// The case has read memory that the target can see.
pub fn read(address: u64, bytes: &[u8]) {
    note_detail(|| Record::Read(address, bytes.to_vec().into()));
}

/// A reproducer must end here, at `what`.
pub fn unrepeatable(what: &str) {
    note(|| Record::Unrepeatable(what.to_owned()));
}

/// For a case's callback to call, with its arguments.
pub fn called_back(arguments: &[u64]) {
    note(|| Record::CalledBack(arguments.to_vec()));
}

/// A number for a failure, by which its complaints are found again. `None` without a trace.
pub fn new_failure_number() -> Option<u64> {
    static NEXT: std::sync::atomic::AtomicU64 = std::sync::atomic::AtomicU64::new(0);
    is_on().then(|| NEXT.fetch_add(1, std::sync::atomic::Ordering::Relaxed))
}

/// Notes what a failure rests on. A later note about the same failure refines an earlier one.
pub(crate) fn failure(complaint: impl FnOnce() -> FailureNote) {
    note_detail(|| Record::FailureNote(complaint()));
}
