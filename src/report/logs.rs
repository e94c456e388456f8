//! `--logs`: all that the target has printed, in a file for each case that did not pass.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use urcts_formats::Status;
use urcts_runner::Event;

#[derive(Debug, thiserror::Error)]
#[error("cannot write {}: {}", .0.display(), .1)]
pub struct Error(PathBuf, io::Error);

pub struct Logs<'a> {
    folder: Option<&'a Path>,
    /// The first, which does not stop the run.
    pub error: Option<Error>,
}

impl<'a> Logs<'a> {
    pub fn new(folder: Option<&'a Path>) -> Result<Self, Error> {
        if let Some(folder) = folder {
            let writable = fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
            writable.map_err(|error| Error(folder.to_owned(), error))?;
        }
        Ok(Self { folder, error: None })
    }

    /// Writes `DEVICE/ID.log`, or `ID.2.log` for the second repetition. A pass removes the file that an
    /// earlier run has left.
    pub fn keep(&mut self, Event { target, repetition, finished }: &Event<'_>) {
        let Some(folder) = self.folder else { return };
        let number = if *repetition > 0 { format!(".{}", repetition + 1) } else { String::new() };
        let path = folder.join(format!("{target}/{}{number}.log", finished.case.id));
        let is_silent_skip = finished.outcome.is_plain_skip() && finished.printed.is_empty();
        let written = match finished.outcome.status == Status::Pass || is_silent_skip {
            true if path.exists() => fs::remove_file(&path),
            true => Ok(()),
            false => fs::create_dir_all(path.parent().unwrap_or(folder))
                .and_then(|()| fs::write(&path, &finished.printed)),
        };
        self.error = self.error.take().or(written.err().map(|error| Error(path, error)));
    }
}
