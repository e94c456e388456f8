//! The expectations file that `--update-expect` writes.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use urcts_formats::{Expectations, Results, Target, expectations::Update, filter};
use urcts_text::abridged;

use crate::{
    expectations,
    report::destination::{self, Destination},
};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Read(#[from] expectations::Error),
    #[error("cannot update {}: it is not a regular file", .0.display())]
    NoFile(PathBuf),
    #[error(transparent)]
    Write(#[from] destination::Error),
}

/// A warning for each filter that matches none of `ids`, or for the first few of many.
pub fn idle_filters(expectations: &Expectations, ids: &[&str]) -> Vec<String> {
    const NAMED: usize = 20;
    let idle = filter::idle(expectations.filters(), ids);
    let named = idle.iter().take(NAMED).map(|filter| {
        format!("the expectations name `{}`, which matches no case", abridged(filter.text()))
    });
    let more = idle.len().saturating_sub(NAMED);
    let more = (more > 0).then(|| format!("the same goes for {more} more of their filters"));
    named.chain(more).collect()
}

/// A file that is to be brought up to date, or created.
pub struct Baseline<'a> {
    pub path: &'a Path,
    /// The files that are only read.
    others: Expectations,
}

impl<'a> Baseline<'a> {
    /// Sees, before any work is done, that an update will be possible.
    pub fn new(path: &'a Path, others: &[PathBuf]) -> Result<Self, Error> {
        if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
            return Err(Error::NoFile(path.to_owned()));
        }
        Destination::new(path)?;
        Ok(Self { path, others: expectations::read(others)? })
    }

    /// What all the files say now.
    pub fn expectations(&self) -> Result<Expectations, Error> {
        let mut all = self.others.clone();
        all.extend(Update::check(&self.bytes()?).map_err(|error| self.invalid(error))?);
        Ok(all)
    }

    /// Makes `results` the expected ones, and says whether that has changed the file.
    pub fn update(
        &self,
        results: &Results,
        catalogue: &[&str],
        devices: &[Target],
    ) -> Result<bool, Error> {
        // The file is read again, for it may have been edited during the run. Runs that end together
        // take turns, where the file system has locks.
        let real = self.path.canonicalize().or_else(|_| std::path::absolute(self.path));
        let folder = real.ok().and_then(|path| File::open(path.parent()?).ok());
        let _turn = folder.filter(|folder| folder.lock().is_ok());
        let update = Update { results, catalogue, devices, others: &self.others };
        let Some(new) = update.apply(&self.bytes()?).map_err(|error| self.invalid(error))? else {
            return Ok(false);
        };
        urcts_text::check_size(new.len(), Expectations::MOST_BYTES)
            .map_err(|error| destination::Error(self.path.to_owned(), error))?;
        Destination::new(self.path)?.write(&new)?;
        Ok(true)
    }

    fn bytes(&self) -> Result<Vec<u8>, Error> {
        match urcts_text::read(self.path, Expectations::MOST_BYTES) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
            read => {
                read.map_err(|error| expectations::Error::Read(self.path.to_owned(), error).into())
            }
        }
    }

    fn invalid(&self, error: urcts_formats::Error) -> Error {
        expectations::Error::Invalid(self.path.to_owned(), error).into()
    }
}
