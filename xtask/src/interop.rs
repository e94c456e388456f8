//! The tests against third-party runtimes: every ignored test in a target named `interop`.

use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::{bindings, cargo, fetch};

pub fn run(spec: Option<PathBuf>, adapters: Option<PathBuf>, filter: Option<String>) -> Result<()> {
    fetch::all()?;
    bindings::update(true)?;
    let mut tests = cargo();
    tests.args(["test", "--workspace", "--no-fail-fast", "--test", "interop", "--", "--ignored"]);
    tests.args(filter);
    for (what, folder) in [("spec", spec), ("adapters", adapters)] {
        match folder {
            Some(folder) => {
                let missing = || format!("there is no {}", folder.display());
                let variable = format!("URCTS_UPSTREAM_{}", what.to_uppercase());
                tests.env(variable, folder.canonicalize().with_context(missing)?);
            }
            None => {
                eprintln!("without --upstream-{what}, the tests of upstream's {what} do not run");
                tests.args(["--skip", &format!("upstream_{what}::")]);
            }
        }
    }
    crate::run(&mut tests)
}
