//! A note of what the worker is doing, in a file that outlives it.

use std::{
    fs::File,
    os::unix::fs::FileExt,
    sync::atomic::{AtomicBool, AtomicU8, Ordering},
};

const SIZE: usize = 2048;
/// Where the count of overdue waits lies: after the note and the advance.
const OVERDUE: u64 = SIZE as u64 + 16;

/// The worker's end. With several threads, the latest note wins.
pub struct CrashLog {
    file: File,
    breaking: AtomicBool,
    overdue: AtomicU8,
}

/// The last note of a worker.
#[derive(Debug, Default)]
pub struct LastCall {
    /// A call, or a step of loading. Empty before a case's first call.
    pub activity: String,
    /// The entry point, if that is a call.
    pub function: Option<String>,
    /// Whether it had returned.
    pub returned: bool,
    /// Whether the case had deliberately broken a backticked rule, and not been refused.
    pub breaking: bool,
    /// False if the worker had not yet touched the target, or was at work of its own.
    pub in_target: bool,
}

impl CrashLog {
    pub fn new(file: File) -> Self {
        Self { file, breaking: AtomicBool::new(false), overdue: AtomicU8::new(0) }
    }

    // Nothing can be done about a note that is not written; the crash is still reported.

    /// Notes a step in which the target's code may run.
    pub fn enter(&self, activity: &str) {
        self.note(true, "", activity);
    }

    pub fn enter_call(&self, function: &str, call: &str) {
        self.note(true, function, call);
    }

    /// Notes work in which the target has no part, so that a death there is not laid at its door.
    pub fn enter_own(&self, activity: &str) {
        self.note(false, "", activity);
    }

    fn note(&self, in_target: bool, function: &str, activity: &str) {
        let mut note = vec![0, self.is_breaking().into(), in_target.into()];
        note.extend(function.bytes().chain([0]).chain(activity.bytes()).take(SIZE - 4).chain([0]));
        let _ = self.file.write_all_at(&note, 0);
    }

    pub fn leave(&self) {
        let _ = self.file.write_all_at(&[1], 0);
    }

    /// Tells the runner how far a long case has come, which also puts off its timeout.
    pub fn advance(&self, done: u64, total: u64) {
        let note = [done.to_le_bytes(), total.to_le_bytes()];
        let _ = self.file.write_all_at(note.as_flattened(), SIZE as u64);
    }

    /// Tells the runner that the case now only waits for something late, and so is likely to fail.
    pub fn overdue(&self) {
        let count = self.overdue.fetch_add(1, Ordering::Relaxed).wrapping_add(1);
        let _ = self.file.write_all_at(&[count], OVERDUE);
    }

    pub fn is_breaking(&self) -> bool {
        self.breaking.load(Ordering::Relaxed)
    }

    pub fn set_breaking(&self, breaking: bool) {
        self.breaking.store(breaking, Ordering::Relaxed);
        let _ = self.file.write_all_at(&[breaking.into()], 1);
    }
}

impl LastCall {
    /// The latest [`CrashLog::advance`].
    pub fn advance(file: &File) -> [u64; 2] {
        let mut note = [[0; 8]; 2];
        let _ = file.read_at(note.as_flattened_mut(), SIZE as u64);
        note.map(u64::from_le_bytes)
    }

    /// A number that changes with each [`CrashLog::overdue`].
    pub fn overdue(file: &File) -> u8 {
        let mut count = [0];
        let _ = file.read_at(&mut count, OVERDUE);
        count[0]
    }

    pub fn read(file: &File) -> Self {
        let mut note = [0; SIZE];
        let _ = file.read_at(&mut note, 0);
        let mut texts = note[3..].split(|&byte| byte == 0).map(String::from_utf8_lossy);
        let function = texts.next().filter(|name| !name.is_empty()).map(String::from);
        let activity = texts.next().unwrap_or_default().into_owned();
        let [returned, breaking, in_target] = [0, 1, 2].map(|at| note[at] == 1);
        Self { activity, function, returned, breaking, in_target: in_target || returned }
    }
}
