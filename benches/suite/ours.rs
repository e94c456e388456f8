//! One `urcts run`.

use std::{
    fs,
    io::{self, Read},
    process::{Command, Stdio},
};

use nix::fcntl::{FcntlArg, fcntl};
use serde_json::Value;
use urcts_testkit::{Environment, program};

use crate::timing::{Sample, timed};

/// An adapter that does not check such a size may hang a GPU.
const EXCESSIVE: &str = "api/usm/urUSMSharedAlloc/refuses_an_excessive_*";

pub fn filters(groups: &[&str]) -> Vec<String> {
    groups.iter().map(|group| format!("api/{group}")).collect()
}

/// `None` once the process has exited.
fn peak_megabytes(pid: u32) -> Option<f64> {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.split_whitespace().next()?.parse::<f64>().ok()? * 1024.0 / 1e6)
}

pub fn time(filters: &[String], options: &[&str], environment: &Environment) -> Sample {
    run(filters, options, environment).0
}

/// With the rows of its result file.
pub fn run(
    filters: &[String],
    options: &[&str],
    environment: &Environment,
) -> (Sample, Vec<Value>) {
    let folder = tempfile::tempdir().expect("a scratch folder");
    let json = folder.path().join("results.json");
    let sample = timed(|| {
        // The summary comes last and overflows this pipe, which holds the runner until it is measured.
        let (mut printed, printing) = io::pipe().expect("a pipe");
        fcntl(&printing, FcntlArg::F_SETPIPE_SZ(4096)).expect("a pipe can be made small");
        let mut runner = Command::new(program(env!("CARGO_BIN_EXE_urcts")))
            .args(["run", "--verbose", "--exclude", EXCESSIVE, "--json"])
            .arg(&json)
            .args(filters)
            .args(options)
            .envs(environment.iter().cloned())
            .stdout(printing)
            .stderr(Stdio::null())
            .spawn()
            .expect("urcts runs");
        let mut megabytes = None;
        while printed.read(&mut [0; 1024]).expect("the pipe can be read") > 0 {
            megabytes = peak_megabytes(runner.id()).filter(|_| json.exists()).or(megabytes);
        }
        let status = runner.wait().expect("urcts ends");
        assert!(matches!(status.code(), Some(0..=2)), "urcts has ended badly: {status}");
        Sample { megabytes, ..Sample::default() }
    });
    let results: Value =
        serde_json::from_slice(&fs::read(json).expect("a result file")).expect("JSON");
    let cases = results["cases"].as_array().expect("a list of cases");
    assert!(results["complete"] == true && !cases.is_empty(), "{}", results["error"]);
    let skips = cases.iter().filter(|case| case["status"] == "skip").count();
    (Sample { results: cases.len(), skips, ..sample }, cases.clone())
}
