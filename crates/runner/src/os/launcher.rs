//! How workers are started.

use std::{
    env,
    ffi::OsString,
    fs,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    process::{self, Command},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
        mpsc::Sender,
    },
    time::Duration,
};

use urcts_target::{Library, sanitizer_runtime};

use super::sanitizers;
use crate::Error;

/// How to start workers.
#[derive(Debug, Clone)]
pub struct Launcher {
    /// The `urcts` program.
    pub program: PathBuf,
    /// A command that takes the worker's own as further arguments.
    pub wrapper: Vec<String>,
    pub environment: Vec<(OsString, OsString)>,
    /// For each request.
    pub timeout: Duration,
    /// Whether results carry all that the target has printed.
    pub keeps_logs: bool,
    /// Set to end every wait.
    pub interrupted: Arc<AtomicBool>,
    /// Hears how long cases are getting on.
    pub progress_listener: Option<Sender<CaseProgress>>,
}

/// How far a long case has come.
#[derive(Debug)]
pub struct CaseProgress {
    pub id: String,
    /// From 0 to 1.
    pub done: f64,
    pub elapsed: Duration,
}

impl Launcher {
    pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);

    pub fn new(program: PathBuf) -> Self {
        Self {
            program,
            wrapper: Vec::new(),
            environment: Vec::new(),
            timeout: Self::DEFAULT_TIMEOUT,
            keeps_logs: false,
            interrupted: Arc::default(),
            progress_listener: None,
        }
    }

    /// One whose workers are the running program.
    pub fn of_this_program() -> std::io::Result<Self> {
        // This names the program even after a rebuild has replaced its file. Under valgrind it names valgrind.
        let (running, named) =
            (PathBuf::from(format!("/proc/{}/exe", process::id())), env::current_exe()?);
        let file = |path: &Path| fs::metadata(path).ok().map(|it| (it.dev(), it.ino()));
        Ok(Self::new(if file(&running) == file(&named) { running } else { named }))
    }

    pub(crate) fn require_uninterrupted(&self) -> Result<(), Error> {
        if self.interrupted.load(Relaxed) { Err(Error::Interrupted) } else { Ok(()) }
    }

    /// The command of a worker that is to load `library`.
    pub(super) fn command(&self, library: &Library) -> Command {
        let mut words = self.wrapper.iter().map(OsString::from);
        let mut command = Command::new(words.next().unwrap_or_else(|| self.program.clone().into()));
        if !self.wrapper.is_empty() {
            // Tools want a file whose name they can read symbols by.
            command
                .args(words)
                .arg(fs::canonicalize(&self.program).unwrap_or_else(|_| self.program.clone()));
        }
        command.arg("worker").envs(self.environment.iter().cloned());
        if let Some(runtime) = self.files(library).iter().find_map(|file| sanitizer_runtime(file)) {
            let mut preloaded = runtime.into_os_string();
            preloaded.extend([":".into(), self.variable("LD_PRELOAD").unwrap_or_default()]);
            command.env("LD_PRELOAD", preloaded);
            // The user's options come last, and so win.
            for (name, mut options) in sanitizers::options(&self.program) {
                options.extend([" ".into(), self.variable(name).unwrap_or_default()]);
                command.env(name, options);
            }
        }
        if library.checks_leaks() && self.variable("UR_LOG_VALIDATION").is_none() {
            command.env("UR_LOG_VALIDATION", "level:error;flush:error;output:stderr");
        }
        command
    }

    fn variable(&self, name: &str) -> Option<OsString> {
        let set = self.environment.iter().rfind(|(own, _)| own == name);
        set.map(|(_, value)| value.clone()).or_else(|| env::var_os(name))
    }

    /// The library, and the adapters that a loader is told to load.
    fn files(&self, library: &Library) -> Vec<PathBuf> {
        match library {
            Library::BuiltIn(_) => Vec::new(),
            Library::Adapter(path) => vec![path.into()],
            Library::Loader { path, .. } => {
                let forced = self.variable("UR_ADAPTERS_FORCE_LOAD").unwrap_or_default();
                let forced = forced.to_string_lossy();
                let adapters = forced.split(',').map(|path| path.trim_matches('"').into());
                adapters.chain([path.into()]).collect()
            }
        }
    }
}
