//! `overlay/renames.yml`: what earlier revisions say in other words.

use std::{path::Path, sync::LazyLock};

use indexmap::IndexMap;
use serde::Deserialize;

use crate::yaml;

type Table = IndexMap<String, IndexMap<String, String>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Renames {
    enumerators: Table,
    parameters: Table,
    indirect: String,
    retired: Vec<String>,
}

static RENAMES: LazyLock<Renames> = LazyLock::new(|| {
    let bytes = include_bytes!("../overlay/renames.yml");
    let read = yaml::parse_as(Path::new("spec/overlay/renames.yml"), bytes);
    read.unwrap_or_else(|error| panic!("{error}")).1.remove(0)
});

/// The earlier or the later name of an enumerator.
pub fn other_name(type_name: &str, name: &str) -> Option<&'static str> {
    let pairs = RENAMES.enumerators.get(type_name)?.iter();
    let mut both_ways = pairs.flat_map(|(former, now)| [(former, now), (now, former)]);
    both_ways.find(|(own, _)| *own == name).map(|(_, other)| other.as_str())
}

/// How to make a function's former parameter from today's, in the notation of the file.
pub fn former_parameter(function: &str, name: &str) -> Option<&'static str> {
    RENAMES.parameters.get(function)?.get(name).map(String::as_str)
}

/// Whether a parameter with this description points to its value.
pub(crate) fn says_indirect(description: &str) -> bool {
    description.contains(&RENAMES.indirect)
}

/// Whether only earlier revisions have the function.
pub fn is_retired(function: &str) -> bool {
    RENAMES.retired.iter().any(|name| name == function)
}
