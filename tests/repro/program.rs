//! Has `urcts repro` write a program, then builds and runs it.

use std::{
    ffi::{OsStr, OsString},
    fs,
    path::Path,
    process::{Command, ExitStatus},
};

use tempfile::TempDir;

/// A reproducer that has compiled without a warning.
pub struct Reproducer {
    pub source: String,
    /// What `urcts repro` said on standard error.
    pub notes: String,
    folder: TempDir,
}

#[derive(Debug)]
pub struct Ran {
    pub status: ExitStatus,
    pub printed: String,
}

pub type Variables<'a> = &'a [(&'static str, OsString)];

pub fn urcts() -> Command {
    Command::new(urcts_testkit::program(env!("CARGO_BIN_EXE_urcts")))
}

impl Reproducer {
    pub fn new(arguments: &[&OsStr], variables: Variables, headers: &Path) -> Self {
        let mut repro = urcts();
        let output = repro.arg("repro").args(arguments).envs(variables.to_vec()).output().unwrap();
        let [source, notes] = [output.stdout, output.stderr].map(|b| String::from_utf8(b).unwrap());
        assert!(output.status.success(), "{repro:?}\n{notes}");
        assert!(source.bytes().all(|byte| byte == b'\n' || (b' '..=b'~').contains(&byte)));
        let this = Self { source, notes, folder: TempDir::new().unwrap() };
        fs::write(this.folder.path().join("repro.c"), &this.source).unwrap();
        this.compile(headers).unwrap_or_else(|errors| panic!("{errors}\n{}", this.source));
        this
    }

    /// Strict C has trigraphs.
    pub fn compile(&self, headers: &Path) -> Result<(), String> {
        let mut cc = Command::new("cc");
        cc.args([
            "-std=c2x", "-Wall", "-Wextra", "-Werror", "repro.c", "-o", "repro", "-ldl", "-I",
        ]);
        let output = cc.arg(headers).current_dir(&self.folder).output().unwrap();
        output.status.success().then_some(()).ok_or(String::from_utf8_lossy(&output.stderr).into())
    }

    pub fn run(&self, variables: Variables) -> Ran {
        // It may be meant to crash.
        let mut shell = Command::new("sh");
        shell.args(["-c", "ulimit -c 0 && exec ./repro"]).current_dir(&self.folder);
        let output = shell.envs(variables.to_vec()).output().unwrap();
        Ran { status: output.status, printed: String::from_utf8_lossy(&output.stdout).into() }
    }
}

impl Ran {
    /// Sees that it has exited with `status`, after printing `text`.
    #[track_caller]
    pub fn exited(&self, status: i32, text: &str) {
        let (own, printed) = (self.status, &self.printed);
        assert!(own.code() == Some(status) && printed.contains(text), "{own}\n{printed}");
    }
}
