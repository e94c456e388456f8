//! Expectations files on disk.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use urcts_results::{Expectations, Results, Target, expectations::Update};

use crate::{
    destination::{self, Destination},
    report::describe,
};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read {}: {}", .0.display(), .1)]
    Read(PathBuf, io::Error),
    #[error("{}: {}", .0.display(), .1)]
    Invalid(PathBuf, urcts_results::Error),
    #[error("cannot update {}: it is not a regular file", .0.display())]
    NoFile(PathBuf),
    #[error(transparent)]
    Write(#[from] destination::Error),
}

/// The entries of all of `paths`.
pub fn read(paths: &[PathBuf]) -> Result<Expectations, Error> {
    let mut all = Expectations::default();
    for path in paths {
        let bytes = fs::read(path).map_err(|error| Error::Read(path.clone(), error))?;
        all.extend(parse(path, &bytes)?);
    }
    Ok(all)
}

fn parse(path: &Path, bytes: &[u8]) -> Result<Expectations, Error> {
    Expectations::read(bytes).map_err(|error| Error::Invalid(path.to_owned(), error))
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
        Ok(Self { path, others: read(others)? })
    }

    /// What all the files say now.
    pub fn expectations(&self) -> Result<Expectations, Error> {
        let text = self.rewritten(&self.bytes()?, &Results::default(), &[], &[])?;
        let mut all = self.others.clone();
        all.extend(parse(self.path, text.as_bytes())?);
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
        let old = self.bytes()?;
        let new = self.rewritten(&old, results, catalogue, devices)?;
        let changed = new.as_bytes() != old;
        if changed {
            Destination::new(self.path)?.write(&new)?;
        }
        Ok(changed)
    }

    fn bytes(&self) -> Result<Vec<u8>, Error> {
        match fs::read(self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
            read => read.map_err(|error| Error::Read(self.path.to_owned(), error)),
        }
    }

    fn rewritten(
        &self,
        old: &[u8],
        results: &Results,
        catalogue: &[&str],
        devices: &[Target],
    ) -> Result<String, Error> {
        let update = Update { results, catalogue, devices, others: &self.others };
        update.apply(old).map_err(|error| Error::Invalid(self.path.to_owned(), error))
    }
}

/// Sees that no pass can be lost unnoticed: each of `targets` has a record, if any target has, and no
/// device has vanished. `device` is the text that has chosen among the library's devices, if any.
pub fn require_a_record(
    expectations: &Expectations,
    targets: &[Target],
    device: Option<&str>,
) -> Result<(), String> {
    let name = |(index, target)| describe::device(index, target);
    let all = || targets.iter().enumerate();
    if let Some(new) = all().find(|(_, it)| expectations.are_for_others_than(it)).map(name) {
        return Err(format!(
            "the expectations record no run on {new}; add it with --update-expect, or leave it out with --device"
        ));
    }
    let recorded = expectations.devices_beside(targets);
    if device.is_none() && recorded > targets.len() {
        let listed: String = all().map(|it| format!("\n  {}", name(it))).collect();
        return Err(format!(
            "the expectations record {recorded} devices, and the library lists {}; accept that with \
             --update-expect, or name what is to run with --device{listed}",
            targets.len()
        ));
    }
    Ok(())
}
