//! A note of what the worker is doing, in a file that outlives it.

use std::{
    ffi::OsStr,
    fs::File,
    os::unix::{ffi::OsStrExt, fs::FileExt},
    path::PathBuf,
    process,
    sync::atomic::{AtomicBool, AtomicU32, AtomicUsize, Ordering::Relaxed},
};

// The parts of the file. A note is three flags, a count, the function and the activity.
const RETURNED: u64 = 0;
const BREAKING: u64 = 1;
const TEXTS: usize = 7;
const NOTE_BYTES: usize = 2048;
const ADVANCE: u64 = NOTE_BYTES as u64;
const OVERDUE: u64 = ADVANCE + 16;
const BY_CHANCE: u64 = OVERDUE + 1;
const PROCESS: u64 = BY_CHANCE + 1;
const FAULT: u64 = PROCESS + 4;
const FRAMES: u64 = FAULT + 3;
const FRAME_BYTES: usize = 32 << 10;

/// The worker's end. With several threads the latest note wins, until one of them faults.
pub struct CrashLog {
    file: File,
    breaking: AtomicBool,
    notes: AtomicU32,
    /// Tells the thread of the case's latest call from the others. 0 before its first.
    caller: AtomicUsize,
}

/// A note as the file holds it.
/// It is not on the heap, which the call that crashes may have overrun.
pub struct Note {
    bytes: [u8; NOTE_BYTES],
    /// Without the final zero.
    length: usize,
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
    /// Changes with each note.
    pub number: u32,
    /// The latest [`CrashLog::advance`].
    pub advance: [u64; 2],
    /// Whether the case has called [`CrashLog::overdue`].
    pub is_overdue: bool,
    /// Whether the case has called [`CrashLog::leave_to_chance`].
    pub is_by_chance: bool,
    /// The worker's own ID, which a wrapper's is not. 0 until it has started.
    pub process: u32,
    pub fault: Option<Fault>,
}

/// What has stopped a thread of the worker.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Fault {
    pub signal: i32,
    /// An exception has left the target, which aborts an application.
    pub is_exception: bool,
    /// It has read or written through a null pointer.
    pub is_at_null: bool,
}

/// A place in a loaded file.
#[derive(Debug)]
pub struct Frame {
    pub file: PathBuf,
    pub offset: u64,
}

/// Where the next frame of a fault's stack goes.
pub(crate) struct Frames<'a>(&'a CrashLog, u64);

impl Frames<'_> {
    pub fn push(&mut self, offset: u64, path: &[u8]) {
        // An offset of 0 ends the list.
        for part in [&offset.to_le_bytes(), path, &[0]] {
            self.0.write(part, self.1);
            self.1 += part.len() as u64;
        }
        self.0.write(&[0; 8], self.1);
    }
}

impl CrashLog {
    pub fn new(file: File) -> Self {
        let log = Self {
            file,
            breaking: AtomicBool::new(false),
            notes: AtomicU32::new(0),
            caller: AtomicUsize::new(0),
        };
        log.write(&process::id().to_le_bytes(), PROCESS);
        log
    }

    /// Nothing can be done about a note that is not written; the crash is still reported.
    fn write(&self, bytes: &[u8], at: u64) {
        let _ = self.file.write_all_at(bytes, at);
    }

    /// Forgets what the previous case has noted.
    pub fn start_case(&self) {
        self.breaking.store(false, Relaxed);
        self.caller.store(0, Relaxed);
        self.write(&[0], OVERDUE);
        self.write(&[0], BY_CHANCE);
        self.write(&[0], FAULT);
        self.enter("");
    }

    /// Notes a step in which the target's code may run.
    pub fn enter(&self, activity: &str) {
        self.note(true, "", activity);
    }

    pub(crate) fn enter_call(&self, function: &str, call: &str) -> Note {
        thread_local!(static MARK: u8 = const { 0 });
        let own = MARK.with(|mark| std::ptr::from_ref(mark).addr());
        if ![0, own].contains(&self.caller.swap(own, Relaxed)) {
            self.leave_to_chance();
        }
        self.note(true, function, call)
    }

    /// From here on, the call in which a crash or a hang shows is a matter of chance. So it is once several threads call.
    pub fn leave_to_chance(&self) {
        self.write(&[1], BY_CHANCE);
    }

    /// Notes work in which the target has no part, so that a death there is not laid at its door.
    pub fn enter_own(&self, activity: &str) {
        self.note(false, "", activity);
    }

    fn note(&self, in_target: bool, function: &str, activity: &str) -> Note {
        let (flags, number) =
            ([0, self.is_breaking().into(), in_target.into()], self.notes.fetch_add(1, Relaxed));
        let parts =
            [&flags[..], &number.to_le_bytes(), function.as_bytes(), &[0], activity.as_bytes()];
        let mut note = Note { bytes: [0; NOTE_BYTES], length: 0 };
        for part in parts {
            let part = &part[..part.len().min(NOTE_BYTES - 1 - note.length)];
            note.bytes[note.length..][..part.len()].copy_from_slice(part);
            note.length += part.len();
        }
        self.restate(&note);
        note
    }

    /// Makes `note` the latest again. This and [`Self::fault`] are safe in a signal handler.
    pub(crate) fn restate(&self, note: &Note) {
        self.write(&note.bytes[..=note.length], 0);
    }

    pub(crate) fn fault(&self, fault: Fault) -> Frames<'_> {
        self.write(&[0; 8], FRAMES);
        self.write(
            &[fault.signal as u8, fault.is_exception.into(), fault.is_at_null.into()],
            FAULT,
        );
        Frames(self, FRAMES)
    }

    pub fn leave(&self) {
        self.write(&[1], RETURNED);
    }

    /// Tells the runner how far a long case has come, which also puts off its timeout.
    pub fn advance(&self, done: u64, total: u64) {
        self.write([done.to_le_bytes(), total.to_le_bytes()].as_flattened(), ADVANCE);
    }

    /// Tells the runner that the case now only waits for something late, so that others can use its turn.
    pub fn overdue(&self) {
        self.write(&[1], OVERDUE);
    }

    pub fn is_breaking(&self) -> bool {
        self.breaking.load(Relaxed)
    }

    pub fn set_breaking(&self, breaking: bool) {
        self.breaking.store(breaking, Relaxed);
        self.write(&[breaking.into()], BREAKING);
    }
}

impl LastCall {
    pub fn read(file: &File) -> Self {
        let mut bytes = [0; FRAMES as usize];
        let _ = file.read_at(&mut bytes, 0);
        let mut texts =
            bytes[TEXTS..NOTE_BYTES].split(|&byte| byte == 0).map(String::from_utf8_lossy);
        let flag = |at: u64| bytes[at as usize] == 1;
        let number = |at: u64, length: usize| {
            bytes[at as usize..][..length]
                .iter()
                .rfold(0, |word, &byte| word << 8 | u64::from(byte))
        };
        let fault = Fault {
            signal: number(FAULT, 1) as i32,
            is_exception: flag(FAULT + 1),
            is_at_null: flag(FAULT + 2),
        };
        Self {
            function: texts.next().filter(|name| !name.is_empty()).map(String::from),
            activity: texts.next().unwrap_or_default().into_owned(),
            returned: flag(RETURNED),
            breaking: flag(BREAKING),
            in_target: flag(2) || flag(RETURNED),
            number: number(3, 4) as u32,
            advance: [number(ADVANCE, 8), number(ADVANCE + 8, 8)],
            is_overdue: flag(OVERDUE),
            is_by_chance: flag(BY_CHANCE),
            process: number(PROCESS, 4) as u32,
            fault: (fault.signal != 0).then_some(fault),
        }
    }

    /// The stack of the [`Self::fault`] outside urcts's own program, from its top.
    pub fn frames(file: &File) -> Vec<Frame> {
        let (mut bytes, mut frames) = (vec![0; FRAME_BYTES], Vec::new());
        let _ = file.read_at(&mut bytes, FRAMES);
        let mut rest = &bytes[..];
        while let Some((&offset, after)) = rest.split_first_chunk()
            && let offset @ 1.. = u64::from_le_bytes(offset)
            && let Some(length) = after.iter().position(|&byte| byte == 0)
        {
            frames.push(Frame { file: OsStr::from_bytes(&after[..length]).into(), offset });
            rest = &after[length + 1..];
        }
        frames
    }
}
