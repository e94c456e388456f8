//! Generates the typed calls and the rstest suite.

mod calls;
#[path = "../src/suites/plan.rs"]
#[allow(dead_code, reason = "the library uses the rest")]
mod plan;
mod rstest_suite;

use std::{collections::BTreeSet, env, error::Error, fs, path::PathBuf};

use urcts_spec::{bundled, generate};

/// A test keeps this up to date. Each line is a parent and the last parts of its IDs.
const RECORDED: &str = include_str!("../tests/cli/released_cases.txt");

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build");
    let api = bundled::for_build();
    let generated =
        api.functions.values().flat_map(|function| plan::generated(&api, &api, function));
    let mut ids: BTreeSet<_> = generated.map(|case| case.id).collect();
    for (parent, names) in RECORDED.lines().filter_map(|line| line.split_once(' ')) {
        // The generated ones, which have a dot, follow the spec that is built.
        let written = names.split(' ').filter(|name| !name.contains('.'));
        ids.extend(written.map(|name| format!("{parent}/{name}")));
    }

    let out = PathBuf::from(env::var("OUT_DIR")?);
    for file in [
        generate::rust("calls.rs", calls::generate(&api)),
        generate::rust("entry_points.rs", calls::entry_points(&api)),
        generate::rust("rstest_suite.rs", rstest_suite::generate(&Vec::from_iter(ids))),
    ] {
        fs::write(out.join(file.name), file.text)?;
    }
    Ok(())
}
