//! One `urcts run`, and its results.

use std::{ffi::OsStr, fs, path::Path, process::Command};

use serde::Deserialize;
use urcts_testkit::{Environment, built_library, runtime, workspace};

/// The groups that need no context, and so are quick on any driver.
pub const GROUPS: [&str; 4] = ["api/loader", "api/adapter", "api/platform", "api/device"];

/// A command line that is being put together.
pub struct Run(Command);

#[derive(Deserialize)]
pub struct Results {
    pub strict: bool,
    complete: bool,
    #[serde(default)]
    pub obstacles: Vec<String>,
    #[serde(default)]
    pub notes: Vec<String>,
    pub targets: Vec<Target>,
    pub cases: Vec<Case>,
}

#[derive(Debug, Deserialize)]
pub struct Target {
    pub abi: String,
    pub backend: String,
    pub platform: String,
    pub device: String,
    pub driver: String,
}

#[derive(Debug, Deserialize)]
pub struct Case {
    pub id: String,
    pub status: String,
    #[serde(default)]
    pub message: String,
    pub expected: Option<String>,
    pub actual: Option<String>,
}

impl Run {
    fn new(option: &str, library: &Path) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_urcts"));
        command.current_dir(workspace()).args(["run", option]).arg(library);
        Self(command)
    }

    /// The adapter or loader at `path`, as its name says.
    pub fn library(path: &Path) -> Self {
        let is_loader = path.file_name().unwrap().to_string_lossy().starts_with("libur_loader");
        Self::new(if is_loader { "--loader" } else { "--adapter" }, path)
    }

    /// The built `libur_adapter_<name>.so`.
    pub fn ours(name: &str) -> Self {
        Self::library(&built_library(&format!("ur_adapter_{name}")))
    }

    pub fn intel_loader() -> Self {
        Self::library(&runtime("intel-2026.2.1/lib/libur_loader.so.0"))
    }

    pub fn layer(mut self, enabled: bool) -> Self {
        if enabled {
            self.0.args(["--layer", "UR_LAYER_PARAMETER_VALIDATION"]);
        }
        self
    }

    pub fn checking_leaks(mut self) -> Self {
        self.0.args(["--layer", "UR_LAYER_LEAK_CHECKING"]);
        self
    }

    pub fn strict(mut self) -> Self {
        self.0.arg("--strict");
        self
    }

    /// Adds `tests/expectations/<name>.toml`.
    pub fn expect(mut self, name: &str) -> Self {
        self.0.args(["--expect", &format!("tests/expectations/{name}.toml")]);
        self
    }

    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.0.env(name, value);
        self
    }

    pub fn without(mut self, name: &str) -> Self {
        self.0.env_remove(name);
        self
    }

    pub fn envs(mut self, environment: Environment) -> Self {
        self.0.envs(environment);
        self
    }

    /// Runs the cases that `filters` choose, which must all end as expected.
    pub fn passes(self, filters: &[&str]) -> Results {
        self.ends_with(0, filters)
    }

    pub fn ends_with(mut self, exit: i32, filters: &[&str]) -> Results {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("results.json");
        let output = self.0.args(filters).arg("--json").arg(&file).output().unwrap();
        let text = [output.stdout, output.stderr].concat();
        let text = String::from_utf8_lossy(&text);
        assert_eq!(output.status.code(), Some(exit), "{:?}\n{text}", self.0);
        let results: Results = serde_json::from_slice(&fs::read(file).unwrap()).unwrap();
        assert!(results.complete);
        results
    }

    pub fn passes_groups(self) -> Results {
        self.passes_most_of(&GROUPS)
    }

    pub fn passes_api(self) -> Results {
        self.passes_most_of(&["api"])
    }

    /// A skip fails no run, so this also sees that skips are the exception.
    fn passes_most_of(self, filters: &[&str]) -> Results {
        let results = self.passes(filters);
        let skips = results.cases.iter().filter(|case| case.status == "skip").count();
        assert!(skips * 2 < results.cases.len(), "{skips} of {} skip", results.cases.len());
        results
    }

    /// Sees that nothing could be judged, and that the program says `reason`.
    pub fn finds_no_device(mut self, reason: &str) {
        let output = self.0.output().unwrap();
        let error = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(2), "{error}");
        assert!(error.contains("no device") && error.contains(reason), "{error}");
    }
}

impl Results {
    pub fn devices(&self) -> Vec<&str> {
        self.targets.iter().map(|target| target.device.as_str()).collect()
    }

    /// The one device that was tested.
    pub fn target(&self) -> &Target {
        assert_eq!(self.targets.len(), 1, "{:?}", self.targets);
        &self.targets[0]
    }
}
