//! Runs `urcts` on the planted adapter, for the tests of defects and of isolation.

use std::{
    fs,
    path::PathBuf,
    process::{Child, Command, Stdio},
};

use serde::Deserialize;
use tempfile::TempDir;
use urcts_testkit::{built_library, program};

pub fn urcts() -> PathBuf {
    program(env!("CARGO_BIN_EXE_urcts"))
}

pub fn adapter() -> PathBuf {
    built_library("urcts_planted")
}

/// One row of the result file.
#[derive(Debug, PartialEq, Deserialize)]
pub struct Row {
    pub id: String,
    pub target: usize,
    pub status: String,
    pub message: String,
    pub call: Option<String>,
    pub actual: Option<String>,
    pub expected: Option<String>,
    pub inputs: Option<u64>,
    pub max_ulp: Option<f64>,
    pub worst_input: Option<String>,
    #[serde(default)]
    pub output: String,
}

#[derive(Debug, Default, Deserialize)]
pub struct Results {
    pub complete: bool,
    pub cases: Vec<Row>,
}

#[derive(Debug)]
pub struct Run {
    pub exit: Option<i32>,
    /// Standard output, and then standard error.
    pub text: String,
    /// Empty if no file was written.
    pub results: Results,
}

/// `urcts run` with a defect planted, ready to start.
pub struct Planted {
    pub command: Command,
    folder: TempDir,
}

impl Planted {
    pub fn new(defect: &str, as_loader: bool) -> Self {
        let (mut command, folder) = (Command::new(urcts()), TempDir::new().unwrap());
        // Naming the revision spares each of these many runs from recognising it.
        command.args(["run", "--abi=main", "--json"]).arg(folder.path().join("results.json"));
        match as_loader {
            true => command.arg("--loader").arg(built_library("urcts_planted_loader")),
            false => command.arg("--adapter").arg(adapter()),
        };
        command.env(urcts_planted::DEFECT, defect).env_remove("ONEAPI_DEVICE_SELECTOR");
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        Self { command, folder }
    }

    pub fn run(mut self, args: &[&str]) -> Run {
        let child = self.command.args(args).spawn().unwrap();
        self.finish(child)
    }

    pub fn finish(self, child: Child) -> Run {
        let output = child.wait_with_output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).expect("UTF-8");
        Run { exit: output.status.code(), text, results: self.results() }
    }

    /// What the result file has by now.
    pub fn results(&self) -> Results {
        let json = fs::read(self.folder.path().join("results.json")).ok();
        json.map(|json| serde_json::from_slice(&json).unwrap()).unwrap_or_default()
    }
}
