//! The report files of a run. None is ever left as an earlier run wrote it.

use std::path::{Path, PathBuf};

use urcts_formats::Results;
use urcts_target::Revision;

use super::{
    destination::{self, Destination},
    html, junit,
};

type Render = fn(&Results, Option<&Revision>) -> String;

const FORMATS: [Render; 3] = [|it, _| it.to_json(), |it, _| junit::render(it), html::render];

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{} is given for two purposes", .0.display())]
    TwoPurposes(PathBuf),
    #[error(transparent)]
    Write(#[from] destination::Error),
}

/// The files that still wait for the run's results.
pub struct Reports(Vec<(Destination, Render)>);

impl Reports {
    /// Takes the paths for JSON, JUnit and HTML, none of which may be among the `inputs`. Each file says
    /// at once that the run has not ended, which is what remains if the run is killed.
    pub fn claim(
        paths: [Option<&Path>; 3],
        inputs: &[PathBuf],
        start: &Results,
    ) -> Result<Self, Error> {
        let mut files = Vec::<(Destination, Render)>::new();
        for (path, render) in paths.into_iter().zip(FORMATS) {
            let Some(path) = path else { continue };
            let file = Destination::new(path)?;
            if inputs.iter().any(|input| file.replaces(input))
                || files.iter().any(|(other, _)| other.replaces(path))
            {
                return Err(Error::TwoPurposes(path.to_owned()));
            }
            files.push((file, render));
        }
        let reports = Self(files);
        reports.write_unfinished(start, None)?;
        Ok(reports)
    }

    /// Writes what a run has so far, for the case that it is killed.
    pub fn write_unfinished(
        &self,
        so_far: &Results,
        revision: Option<&Revision>,
    ) -> Result<(), Error> {
        let mut files = self.0.iter().filter(|(file, _)| file.is_replaced_whole());
        let unfinished = stopped(so_far, "the run is still going, or was killed");
        Ok(files.try_for_each(|(file, render)| file.write(&render(&unfinished, revision)))?)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whatever goes wrong with one file, the results reach the others.
    pub fn write(&mut self, results: &Results, revision: Option<&Revision>) -> Result<(), Error> {
        let written = self.0.drain(..).map(|(file, render)| file.write(&render(results, revision)));
        Ok(written.fold(Ok(()), Result::and)?)
    }

    /// Gives the files the reason why there are no results, unless they have results.
    pub fn abandon(&mut self, start: &Results, why: &str) {
        // The reason itself is about to be reported, and matters more than a failure here.
        let _ = self.write(&stopped(start, why), None);
    }
}

fn stopped(start: &Results, why: &str) -> Results {
    Results { complete: false, error: Some(why.to_owned()), ..start.clone() }
}
