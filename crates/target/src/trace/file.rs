//! The file that workers append to: each entry is its length and then MessagePack.

use std::{
    ffi::OsString,
    fs::File,
    io::{self, Read, Write},
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use super::Entry;

const LENGTH_BYTES: usize = size_of::<u64>();
/// The first byte of the file, which a worker sets if an entry is lost. Its room is there already,
/// so that works on a full disk too.
const WHOLE: u8 = 0;
const BROKEN: u8 = 1;
/// An exhaustive case moves far more data than a disk holds, or a compiler takes.
const LARGEST: u64 = 2 << 30;

/// What a worker is told about the trace that it is to write.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Destination {
    path: OsString,
    /// Whether host memory is recorded too, as a reproducer needs it.
    pub(super) with_memory: bool,
}

pub(super) struct Writer {
    end: File,
    start: File,
    is_limited: bool,
    is_broken: AtomicBool,
}

impl Writer {
    pub fn open(destination: &Destination) -> io::Result<Self> {
        Ok(Self {
            end: File::options().append(true).open(&destination.path)?,
            start: File::options().write(true).open(&destination.path)?,
            is_limited: destination.with_memory,
            is_broken: AtomicBool::new(false),
        })
    }

    /// One write, so that the entries of threads and of workers do not mix.
    pub fn append(&self, entry: &Entry) {
        if self.is_broken.load(Relaxed) {
            return;
        }
        let mut bytes = vec![0; LENGTH_BYTES];
        rmp_serde::encode::write(&mut bytes, entry).expect("entries are plain data");
        let length = (bytes.len() - LENGTH_BYTES) as u64;
        bytes[..LENGTH_BYTES].copy_from_slice(&length.to_le_bytes());
        let is_full = self.is_limited && self.end.metadata().is_ok_and(|file| file.len() > LARGEST);
        if (is_full || (&self.end).write_all(&bytes).is_err())
            && !self.is_broken.swap(true, Relaxed)
        {
            let _ = (&self.start).write_all(&[BROKEN]);
        }
    }
}

/// The runner's end: a temporary file, which it may read while workers write.
pub struct Trace {
    file: NamedTempFile,
    with_memory: bool,
    /// The start of an entry whose rest has not been written yet.
    partial: Vec<u8>,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot keep a trace in {}: {}", std::env::temp_dir().display(), .0)]
    File(#[from] io::Error),
    #[error(
        "the trace is incomplete: it is larger than {} GiB, or {} is full; \
         --depth quick and --width make a compute case smaller",
        LARGEST >> 30,
        std::env::temp_dir().display()
    )]
    Incomplete,
    #[error("the trace is damaged, perhaps by the target: {0}")]
    Damaged(#[from] rmp_serde::decode::Error),
}

impl Trace {
    pub fn new(with_memory: bool) -> Result<Self, Error> {
        let mut file = NamedTempFile::with_prefix("urcts-trace-")?;
        file.write_all(&[WHOLE])?;
        Ok(Self { file, with_memory, partial: Vec::new() })
    }

    pub fn destination(&self) -> Destination {
        Destination { path: self.file.path().into(), with_memory: self.with_memory }
    }

    /// The entries that have been written since the last time.
    pub fn read(&mut self) -> Result<Vec<Entry>, Error> {
        let mut state = [WHOLE];
        std::os::unix::fs::FileExt::read_exact_at(self.file.as_file(), &mut state, 0)?;
        if state != [WHOLE] {
            return Err(Error::Incomplete);
        }
        self.file.as_file().read_to_end(&mut self.partial)?;
        let (mut entries, mut rest) = (Vec::new(), &self.partial[..]);
        while let Some((length, body)) = rest.split_first_chunk()
            && let Some((entry, after)) = body.split_at_checked(usize::from_le_bytes(*length))
        {
            entries.push(rmp_serde::from_slice(entry)?);
            rest = after;
        }
        self.partial = rest.to_vec();
        Ok(entries)
    }
}
