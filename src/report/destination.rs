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
    /// `None` for a pipe or a device, which cannot be replaced.
    draft: Option<NamedTempFile>,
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
        if existing.is_some_and(|existing| !existing.is_file()) || path.starts_with("/dev/stdout") {
            return Ok(Self { path: path.to_owned(), draft: None });
        }
        // A link stays a link, and the file behind it is replaced.
        let path = path.canonicalize().or_else(|_| std::path::absolute(path)).map_err(error)?;
        let folder = path.parent().unwrap_or(&path);
        fs::metadata(folder).map_err(error)?;
        let mut builder = tempfile::Builder::new();
        let draft = builder
            .permissions(Permissions::from_mode(0o666))
            .tempfile_in(folder)
            .map_err(error)?;
        Ok(Self { path, draft: Some(draft) })
    }

    pub fn write(self, text: &str) -> Result<(), Error> {
        let written = match self.draft {
            None => fs::OpenOptions::new()
                .append(true)
                .open(&self.path)
                .and_then(|mut file| file.write_all(text.as_bytes())),
            Some(mut draft) => draft
                .write_all(text.as_bytes())
                .and_then(|()| Ok(draft.persist(&self.path).map(drop)?)),
        };
        written.map_err(|error| Error(self.path, error))
    }
}
