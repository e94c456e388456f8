//! The spec compiler, from YAML to code that runs.

mod bundled;
mod checks;
#[path = "../common/mod.rs"]
mod common;
mod ids;
mod limits;
mod mutations;
mod properties;
mod reading;

use std::path::Path;

use urcts_spec::{Diagnostics, Spec};

const SMALL: &str = include_str!("small.yml");
/// The one condition in [`SMALL`].
const CONDITION: &str = "a == 0 && pDesc != NULL";

fn parse(text: impl AsRef<[u8]>) -> Result<Spec, Diagnostics> {
    Spec::parse([(Path::new("core/small.yml"), text.as_ref())])
}

/// [`SMALL`] with the first `old` replaced, and the line where that was.
fn edited(old: &str, new: &str) -> (String, usize) {
    let line = 1 + SMALL[..SMALL.find(old).expect(old)].matches('\n').count();
    (SMALL.replacen(old, new, 1), line)
}
