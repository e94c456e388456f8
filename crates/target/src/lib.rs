//! The library under test: opening it, telling its revision, and calling it.
//!
//! Only worker processes open a [`Target`]. What it is asked may crash it, by design, so the safety
//! of these calls rests on that process being expendable.

#![allow(missing_docs, reason = "only urcts's own crates use this one")]

mod absent;
mod argument;
mod bridge;
mod call;
mod capture;
mod conduct;
mod crash_log;
mod dispatch;
mod evidence;
mod fence;
mod finish;
mod getters;
mod kernel_compiler;
mod library;
pub mod listing;
pub mod os;
pub mod outcome;
mod owned;
pub mod query;
mod recognise;
mod reply;
mod revision;
mod selection;
mod start;
mod symbols;
pub mod trace;
mod under_test;

/// A constant for each function of the spec, by which a case names what it tests.
#[allow(nonstandard_style, reason = "C's names")]
pub mod entry_points {
    #[derive(Clone, Copy)]
    pub struct EntryPoint(pub &'static str);

    include!(concat!(env!("OUT_DIR"), "/entry_points.rs"));
}

#[allow(nonstandard_style, dead_code, clippy::all, reason = "generated, with C's names")]
mod calls {
    use std::ffi::*;

    use urcts_api::*;

    use super::{argument::*, fence::Word, *};
    use crate::outcome::Step;

    include!(concat!(env!("OUT_DIR"), "/calls.rs"));
}

use std::{collections::HashMap, path::PathBuf, sync::OnceLock};

use urcts_spec::renames;

use self::bridge::{Bridge, Changed};
pub use self::{
    argument::{Arg, Null, read_string},
    conduct::Conduct,
    crash_log::{CrashLog, Fault, Frame, LastCall},
    fence::{Fenced, Out, Word},
    kernel_compiler::{KernelCompiler, KernelSource},
    library::{BuiltIn, sanitizer_runtime},
    owned::Owned,
    reply::Reply,
    revision::{Revision, built},
    selection::{Depth, Description, Discovery, Effort, Library, Selection},
    symbols::Symbols,
    under_test::FunctionUnderTest,
};

/// Why a target could not be opened.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read {}: {}", .0.display(), .1)]
    Unreadable(PathBuf, std::io::Error),
    #[error("{} is not a shared library: {}", .0.display(), .1)]
    NotALibrary(PathBuf, String),
    #[error("{} is built for {}, and this machine is {}", .0.display(), .1, std::env::consts::ARCH)]
    Architecture(PathBuf, String),
    #[error("{} needs {}, which was not found; add its folder to LD_LIBRARY_PATH", .0.display(), .1)]
    MissingDependency(PathBuf, String),
    #[error("cannot load {}: {}", .0.display(), .1)]
    Load(PathBuf, String),
    #[error("{} is not a Unified Runtime {}", .0.display(), .1)]
    WrongKind(PathBuf, &'static str),
    #[error("{} is built with a sanitizer, and without its runtime; link it with -shared-libsan", .0.display())]
    NoSanitizerRuntime(PathBuf),
    #[error("there is no built-in adapter `{0}`; there are {1}")]
    UnknownAdapter(String, String),
    #[error("cannot write the trace: {0}")]
    Trace(std::io::Error),
    #[error("{0}")]
    Abi(String),
}

/// How a target lacks a function.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lack {
    /// Its slot is null.
    NoEntry,
    /// It answers a valid call with `UNSUPPORTED_FEATURE`.
    Unsupported,
}

/// Gives a skip if the device under test may lack the named function in that way.
pub type MayLack = &'static (dyn Fn(&str, Lack) -> outcome::CaseResult + Sync);

/// An open adapter or loader.
pub struct Target {
    /// What was asked for.
    pub selection: Selection,
    /// The revision that it implements.
    pub revision: Revision,
    /// Where each call is noted, for the runner to read after a crash.
    pub crash_log: &'static CrashLog,
    pub conduct: Conduct,
    /// Set once the device is known. Until then, nothing is excused.
    pub excuse: OnceLock<MayLack>,
    /// The address of the platform under test. Set with [`Self::excuse`].
    pub platform: OnceLock<u64>,
    /// The function that the running case is about.
    pub under_test: FunctionUnderTest,
    held: finish::Held,
    /// The address of each function that it has.
    entries: HashMap<String, usize>,
    library: library::Opened,
    /// For each function that the revision declares differently, the way to call it or what prevents that.
    bridges: HashMap<&'static str, Result<Bridge, String>>,
    changed: Changed,
}

impl Target {
    /// Opens the library. With `recognised`, its ABI has been checked by an earlier worker.
    pub fn open(
        selection: Selection,
        built_in: &'static [BuiltIn],
        recognised: Option<&str>,
        crash_log: &'static CrashLog,
    ) -> Result<Self, Error> {
        crash_log.enter("loading the library");
        let library = library::Opened::new(&selection.library, built_in)?;
        crash_log.enter("reading its dispatch tables");
        let revision = match recognised {
            Some(name) => selection.revision(name)?,
            None => recognise::revision(&library, &selection)?,
        };
        let (api, entries) = (revision.api, library.entries(revision.api)?);
        let changed = if revision.is_built() { Changed::default() } else { Changed::new(api) };
        let bridge = |(name, ours): (&'static String, _)| {
            let theirs = renames::function(api, name).filter(|_| !revision.is_built())?;
            let obstacle = changed.obstacle(ours).map(|ty| Err(format!("with another {ty}")));
            Some((name.as_str(), obstacle.or_else(|| Bridge::new(api, ours, theirs).transpose())?))
        };
        let bridges = built().functions.iter().filter_map(bridge).collect();
        selection.trace.as_ref().map_or(Ok(()), trace::start).map_err(Error::Trace)?;
        crash_log.leave();
        Ok(Self {
            selection,
            revision,
            crash_log,
            entries,
            library,
            bridges,
            changed,
            excuse: OnceLock::new(),
            platform: OnceLock::new(),
            under_test: FunctionUnderTest::default(),
            conduct: Conduct::default(),
            held: finish::Held::default(),
        })
    }

    pub fn is_loader(&self) -> bool {
        matches!(self.selection.library, Library::Loader { .. })
    }
}
