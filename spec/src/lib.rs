//! The Unified Runtime spec: its reader, its model and everything generated from it.
//!
//! [`Spec::read`] turns a folder of YAML into an [`Api`], the one model of a revision. A release's
//! C headers and a stored [`profile`] give the same model.

pub mod bundled;
mod compile;
mod diagnostic;
pub mod generate;
#[cfg(feature = "headers")]
pub mod headers;
pub mod outline;
mod overlay;
pub mod profile;
pub mod renames;
mod yaml;

use std::path::Path;

pub use diagnostic::{Diagnostic, Diagnostics, Severity};
pub use urcts_model::*;

/// A spec folder, read and compiled.
#[derive(Debug)]
pub struct Spec {
    /// What the folder declares.
    pub api: Api,
    /// Slips that the reader could repair.
    pub warnings: Diagnostics,
    files: Vec<yaml::File>,
}

/// A text file to write: the output of a generator or of an import.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Output {
    /// The file's name, without a folder.
    pub name: String,
    /// Its content.
    pub text: String,
}

impl Spec {
    /// Reads every `.yml` file in `folder`.
    pub fn read(folder: &Path) -> Result<Self, Diagnostics> {
        Self::read_folder(folder, false)
    }

    /// As [`Self::read`], but an unknown annotation is only a warning. Upstream's generator passes over
    /// one, so that is the spec which an adapter was built from.
    pub fn read_leniently(folder: &Path) -> Result<Self, Diagnostics> {
        Self::read_folder(folder, true)
    }

    fn read_folder(folder: &Path, is_lenient: bool) -> Result<Self, Diagnostics> {
        let mut spec = Self::compile(yaml::read_folder(folder)?, is_lenient)?;
        overlay::apply_users(&mut spec.api, folder)?;
        Ok(spec)
    }

    /// Reads files that are already in memory, given as path and content.
    pub fn parse<'a>(
        files: impl IntoIterator<Item = (&'a Path, &'a [u8])>,
    ) -> Result<Self, Diagnostics> {
        let files = files.into_iter().map(|(path, bytes)| yaml::parse(path, bytes));
        Self::compile(Diagnostics::gather(files)?, false)
    }

    fn compile(mut files: Vec<yaml::File>, is_lenient: bool) -> Result<Self, Diagnostics> {
        // Dispatch tables are ordered by where their class first appears in this order.
        files.sort_by_cached_key(|file| (file.stem() != "common", file.source.path.clone()));
        let (mut api, warnings) = compile::compile(&files, is_lenient)?;
        if let Err(missing) = api.has_essentials() {
            let folder = files.first().and_then(|file| file.source.path.parent());
            let message = format!("{missing}; is a file of the spec missing?");
            return Err(Diagnostic::about(folder.unwrap_or(Path::new("")), message).into());
        }
        overlay::apply(&mut api)?;
        Ok(Self { api, warnings, files })
    }

    /// The same files with the prose left out. They compile to the same [`Api`].
    pub fn facts(&self) -> Vec<Output> {
        self.files.iter().map(yaml::facts).collect()
    }

    /// Every declaration as it is written, prose included, in file order.
    pub fn outline(&self) -> Vec<outline::Declaration<'_>> {
        compile::existing(&self.files).map(outline::Declaration::new).collect()
    }

    /// Whether `text` is a file that [`Self::facts`] wrote.
    pub fn is_facts(text: &str) -> bool {
        text.lines().next().is_some_and(|first| first.contains("written by `urcts spec import`"))
    }
}
