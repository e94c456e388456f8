//! Reads expectations files, for the program and for the harness.

use std::{io, path::PathBuf};

use urcts_formats::{Expectations, Target, describe};
use urcts_text::abridged;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read {}: {}", .0.display(), .1)]
    Read(PathBuf, io::Error),
    #[error("{}: {}", .0.display(), .1)]
    Invalid(PathBuf, urcts_formats::Error),
}

/// The entries of all of `paths`.
pub fn read(paths: &[PathBuf]) -> Result<Expectations, Error> {
    let mut all = Expectations::default();
    for path in paths {
        let bytes = urcts_text::read(path, Expectations::MOST_BYTES)
            .map_err(|error| Error::Read(path.clone(), error))?;
        all.extend(
            Expectations::read(&bytes).map_err(|error| Error::Invalid(path.clone(), error))?,
        );
    }
    Ok(all)
}

/// Sees that no pass can be lost unnoticed: each of `targets` has a record, if any target has, and no
/// device has vanished. `device` is the text that has chosen among the library's devices, if any.
pub fn require_a_record(
    expectations: &Expectations,
    targets: &[Target],
    device: Option<&str>,
) -> Result<(), String> {
    let name = |(index, target)| abridged(&describe::device(index, target));
    let all = || targets.iter().enumerate();
    if let Some(new) = all().find(|(_, it)| expectations.are_for_others_than(it)).map(name) {
        return Err(format!(
            "the expectations record no run on {new}; add it with --update-expect, or leave it out with --device"
        ));
    }
    let recorded = expectations.devices_beside(targets);
    if device.is_none() && recorded > targets.len() {
        let listed: String = all().map(|it| format!("\n  {}", name(it))).collect();
        let listed = abridged(&listed);
        return Err(format!(
            "the expectations record {recorded} devices, and the library lists {}; accept that with \
             --update-expect, or name what is to run with --device{listed}",
            targets.len()
        ));
    }
    Ok(())
}
