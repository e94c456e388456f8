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
pub struct Trail {
    file: File,
    breaking: AtomicBool,
    overdue: AtomicU8,
}

/// The last note of a worker.
#[derive(Debug, Default)]
pub struct Footprint {
    /// A call, or a step of loading. Empty before the first.
    pub activity: String,
    /// Whether that had returned.
    pub returned: bool,
    /// Whether the case had deliberately broken a backticked rule, and not been refused.
    pub breaking: bool,
}

impl Trail {
    pub fn new(file: File) -> Self {
        Self { file, breaking: AtomicBool::new(false), overdue: AtomicU8::new(0) }
    }

    // Nothing can be done about a note that is not written; the crash is still reported.

    pub fn enter(&self, activity: &str) {
        let mut note = vec![0, self.breaking.load(Ordering::Relaxed).into()];
        note.extend(activity.bytes().take(SIZE - 3).chain([0]));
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

impl Footprint {
    /// The latest [`Trail::advance`].
    pub fn advance(file: &File) -> [u64; 2] {
        let mut note = [[0; 8]; 2];
        let _ = file.read_at(note.as_flattened_mut(), SIZE as u64);
        note.map(u64::from_le_bytes)
    }

    /// A number that changes with each [`Trail::overdue`].
    pub fn overdue(file: &File) -> u8 {
        let mut count = [0];
        let _ = file.read_at(&mut count, OVERDUE);
        count[0]
    }

    pub fn read(file: &File) -> Self {
        let mut note = [0; SIZE];
        let _ = file.read_at(&mut note, 0);
        let text = note[2..].split(|&byte| byte == 0).next().unwrap_or_default();
        let activity = String::from_utf8_lossy(text).into_owned();
        Self { activity, returned: note[0] == 1, breaking: note[1] == 1 }
    }
}
