//! Files that are written whole or not at all.

use std::{
    fs::{self, Permissions},
    io::{self, Write},
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};

use tempfile::NamedTempFile;

#[derive(Debug, thiserror::Error)]
#[error("cannot write {}: {}", .0.display(), .1)]
pub struct Error(pub PathBuf, pub io::Error);

/// A place that is known to be writable before the work begins.
pub struct Destination {
    path: PathBuf,
    /// False for a pipe or a device, which cannot be replaced.
    whole: bool,
}

impl Destination {
    pub fn new(path: &Path) -> Result<Self, Error> {
        let error = |error| Error(path.to_owned(), error);
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(fs::Metadata::is_dir)
            || path.as_os_str().as_encoded_bytes().ends_with(b"/")
        {
            return Err(error(io::ErrorKind::IsADirectory.into()));
        }
        if existing.as_ref().is_some_and(|it| !it.is_file()) || path.starts_with("/dev/stdout") {
            return Ok(Self { path: path.to_owned(), whole: false });
        }
        let destination = Self { path: resolved(path).map_err(error)?, whole: true };
        // The trial goes at once, so that a run which is killed leaves nothing behind.
        destination.draft().map_err(error)?;
        Ok(destination)
    }

    /// False for a pipe or a device, where each write adds to the last.
    pub fn is_replaced_whole(&self) -> bool {
        self.whole
    }

    /// Whether writing this would replace the file at `path`.
    pub fn replaces(&self, path: &Path) -> bool {
        self.whole && resolved(path).is_ok_and(|path| path == self.path)
    }

    fn draft(&self) -> io::Result<NamedTempFile> {
        let mut builder = tempfile::Builder::new();
        let folder = self.path.parent().unwrap_or(&self.path);
        let draft = builder.permissions(Permissions::from_mode(0o666)).tempfile_in(folder)?;
        if let Ok(existing) = fs::metadata(&self.path) {
            // Not every file system has permissions.
            let _ = draft.as_file().set_permissions(existing.permissions());
        }
        Ok(draft)
    }

    pub fn write(&self, text: &str) -> Result<(), Error> {
        let written = if self.whole {
            self.draft().and_then(|mut draft| {
                draft.write_all(text.as_bytes())?;
                Ok(draft.persist(&self.path).map(drop)?)
            })
        } else {
            let file = fs::OpenOptions::new().append(true).open(&self.path);
            file.and_then(|mut file| file.write_all(text.as_bytes()))
        };
        written.map_err(|error| Error(self.path.clone(), error))
    }
}

/// A link stays a link, and the file behind it is replaced.
fn resolved(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize().or_else(|error| {
        let path = std::path::absolute(path)?;
        let (folder, name) = path.parent().zip(path.file_name()).ok_or(error)?;
        Ok(folder.canonicalize()?.join(name))
    })
}
