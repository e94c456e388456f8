//! No false green and no false alarm: what the program concludes about adapters that are plainly
//! broken, bare or merely unusual.

mod alarms;
mod findings;
mod greens;
mod kernel_compiler;
mod lacks;
mod released;
mod reports;

use std::{fs, path::PathBuf, process::Command};

use serde_json::Value;
use tempfile::TempDir;
use urcts_planted::DEFECT;

fn urcts() -> PathBuf {
    urcts_testkit::program(env!("CARGO_BIN_EXE_urcts"))
}

fn adapter() -> PathBuf {
    urcts_testkit::built_library("urcts_planted")
}

/// A folder in which `urcts` runs on the first device of the planted adapter.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// `urcts` with these space-separated arguments.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(urcts());
        command.args(arguments.split(' ')).current_dir(&self.0);
        command
    }

    /// The same, on the planted adapter with `defect`.
    fn planted(&self, defect: &str, arguments: &str) -> Command {
        let mut command = self.command(arguments);
        command.args(["--device=0", "--abi=main", "--adapter"]).arg(adapter()).env(DEFECT, defect);
        command
    }

    /// `urcts run` with `defect`. Its results go to `r.json`.
    #[track_caller]
    fn run(&self, defect: &str, arguments: &str, status: i32) -> String {
        exits(&mut self.planted(defect, &format!("run --json r.json {arguments}")), status)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    /// The file `r.json`.
    fn results(&self) -> Value {
        serde_json::from_str(&self.read("r.json")).unwrap()
    }

    fn cases(&self) -> Vec<Value> {
        self.results()["cases"].as_array().unwrap().clone()
    }
}

/// All that `command` prints.
#[track_caller]
fn exits(command: &mut Command, status: i32) -> String {
    let output = command.output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(status), "{command:?}\n{text}");
    text
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
}
