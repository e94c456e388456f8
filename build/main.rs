//! Generates the typed calls, the registry of written cases and the rstest suite.

mod calls;
#[path = "../src/suites/compute/plan.rs"]
mod compute_plan;
#[path = "../src/suites/plan.rs"]
#[allow(dead_code, reason = "the library uses the rest")]
mod plan;
mod rstest_suite;
mod written;

use std::{env, error::Error, fs, path::PathBuf};

use urcts_spec::{bundled, generate};

fn main() -> Result<(), Box<dyn Error>> {
    let api = bundled::for_build();
    let written = written::find(&api)?;
    let generated =
        api.functions.values().flat_map(|function| plan::generated(&api, &api, function));
    let mut ids: Vec<_> = generated.map(|case| case.id).collect();
    ids.extend(written.iter().map(|case| case.id.clone()));
    ids.extend(compute_plan::cases(|_| true).into_iter().map(|(id, _)| id));
    ids.sort();

    let out = PathBuf::from(env::var("OUT_DIR")?);
    for file in [
        generate::rust("calls.rs", calls::generate(&api)),
        generate::rust("written.rs", written::registry(&written)),
        generate::rust("rstest_suite.rs", rstest_suite::generate(&ids)),
    ] {
        fs::write(out.join(file.name), file.text)?;
    }
    Ok(())
}
