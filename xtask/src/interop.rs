//! The tests against third-party runtimes: every ignored test in a target named `interop`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::{bindings, cargo, fetch};

/// Those of upstream's adapters that have expectations.
const ADAPTERS: [&str; 3] = ["cuda", "native_cpu", "opencl"];

pub fn run(spec: Option<PathBuf>, adapters: Option<PathBuf>, filter: Option<String>) -> Result<()> {
    fetch::all()?;
    bindings::update(true)?;
    let mut tests = cargo();
    tests.args(["test", "--workspace", "--no-fail-fast", "--test", "interop", "--", "--ignored"]);
    tests.args(filter);
    if let Some(folder) = &adapters {
        let file = |name| format!("libur_adapter_{name}.so");
        let absent =
            Vec::from_iter(ADAPTERS.into_iter().filter(|&it| !folder.join(file(it)).exists()));
        let wanted = ADAPTERS.map(file).join(", ");
        ensure!(absent.len() < ADAPTERS.len(), "{} has none of {wanted}", folder.display());
        for name in absent {
            eprintln!("without {}, the test of that adapter does not run", file(name));
            tests.args(["--skip", &format!("upstream_adapters::{name}_")]);
        }
    }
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
