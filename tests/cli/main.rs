//! The `urcts` program, used as a person or a script would use it.

mod bad_input;
mod baselines;
mod blame;
mod changed_spec;
mod choosing;
mod commands;
mod earlier_spec;
mod findings;
mod host_functions;
mod library;
mod obstacles;
mod plans;
mod reactions;
mod recognition;
mod repeating;
mod results;
mod scripted;
mod shards;
mod shell;
mod spec;
mod stopping;
mod tools;

use std::{fs, process::Command};

use serde_json::Value;
use tempfile::TempDir;

/// The probe of the rule that defines the project.
const PROBE: &str = "api/device/urDeviceGet/rule.NumEntries-zero+phDevices-set";

/// A folder to work in.
struct Desk(TempDir);

/// What a command printed.
struct Printed {
    out: String,
    err: String,
}

impl Desk {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// One for a static, which is never dropped, and so lies in the build folder.
    fn lasting() -> Self {
        Self(TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap())
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// `urcts` with these space-separated arguments.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(urcts_testkit::program(env!("CARGO_BIN_EXE_urcts")));
        command.args(arguments.split(' ')).current_dir(&self.0);
        command
    }

    /// Runs that command, and sees it exit with `status`.
    #[track_caller]
    fn urcts(&self, arguments: &str, status: i32) -> Printed {
        let output = self.command(arguments).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|b| String::from_utf8(b).unwrap());
        assert_eq!(output.status.code(), Some(status), "urcts {arguments}\n{out}{err}");
        Printed { out, err }
    }

    /// Sees that nothing is judged, and that the message has each of `parts`.
    #[track_caller]
    fn refuses(&self, arguments: &str, parts: &[&str]) {
        let printed = self.urcts(arguments, 2);
        assert_has(&printed.err, parts);
        assert_eq!(printed.out, "");
    }
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
}
