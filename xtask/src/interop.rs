//! The tests against third-party runtimes: every ignored test in a target named `interop`.

use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::{bindings, cargo, fetch};

pub fn run(upstream_spec: Option<PathBuf>, filter: Option<String>) -> Result<()> {
    fetch::all()?;
    bindings::update(true)?;
    let mut tests = cargo();
    tests.args(["test", "--workspace", "--no-fail-fast", "--test", "interop", "--", "--ignored"]);
    tests.args(filter);
    match upstream_spec {
        Some(folder) => {
            let missing = || format!("there is no {}", folder.display());
            tests.env("URCTS_UPSTREAM_SPEC", folder.canonicalize().with_context(missing)?);
        }
        None => {
            eprintln!("without --upstream-spec, the tests that read upstream's YAML do not run");
            tests.args(["--skip", "upstream_spec::"]);
        }
    }
    crate::run(&mut tests)
}
