//! A note of what the worker is doing, in a file that outlives it.

use std::{
    fs::File,
    os::unix::fs::FileExt,
    sync::atomic::{AtomicBool, Ordering},
};

const SIZE: usize = 2048;

/// The worker's end. With several threads, the latest note wins.
pub struct Trail {
    file: File,
    breaking: AtomicBool,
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
        Self { file, breaking: AtomicBool::new(false) }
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

    pub fn read(file: &File) -> Self {
        let mut note = [0; SIZE];
        let _ = file.read_at(&mut note, 0);
        let text = note[2..].split(|&byte| byte == 0).next().unwrap_or_default();
        let activity = String::from_utf8_lossy(text).into_owned();
        Self { activity, returned: note[0] == 1, breaking: note[1] == 1 }
    }
}
