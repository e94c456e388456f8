//! Faults and changes, planted one at a time in a small spec.

mod check;
mod diff;
mod satisfiable;

use std::path::Path;

use urcts_spec::Spec;

const THINGS: &str = include_str!("things.yml");

fn parse(text: &str) -> Spec {
    let spec = Spec::parse([(Path::new("things.yml"), text.as_bytes())]);
    spec.unwrap_or_else(|errors| panic!("{errors}"))
}

/// [`THINGS`] with its one `old` replaced.
fn edited(old: &str, new: &str) -> String {
    assert_eq!(THINGS.matches(old).count(), 1, "{old}");
    THINGS.replace(old, new)
}
