//! `overlay/renames.yml`: what earlier revisions say in other words.

use std::{path::Path, sync::LazyLock};

use indexmap::IndexMap;
use serde::Deserialize;

use crate::{Api, Function, yaml};

type Table = IndexMap<String, IndexMap<String, String>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Renames {
    functions: IndexMap<String, String>,
    enumerators: Table,
    parameters: Table,
    implied: IndexMap<String, Vec<String>>,
    capabilities: IndexMap<String, FormerSign>,
    indirect: String,
    retired: Vec<String>,
}

/// What tells of a capability in a revision that lacks today's query for it.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum FormerSign {
    /// Nothing does, since every device had to have it.
    Always,
    /// This name among the device's extensions.
    Extension(String),
    /// A boolean query.
    Query {
        /// Its enumerator, without the prefix.
        name: String,
        /// The flags of today's answer that `true` stands for.
        flags: Vec<String>,
    },
}

/// How to make a former parameter from today's call. The names are those of today's parameters.
#[derive(Clone, Copy)]
pub enum FormerParameter {
    /// A list of only this.
    ListOf(&'static str),
    /// The only element of this list.
    OnlyElementOf(&'static str),
    /// A member of an element of a list. The function took one element at a time.
    MemberOfEach {
        /// The list.
        list: &'static str,
        /// The member.
        member: &'static str,
    },
    /// The platform of the device under test.
    Platform,
    /// A constant.
    Number(u64),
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

/// Today's name of a function.
pub fn current_name(function: &str) -> &str {
    RENAMES.functions.get(function).map_or(function, String::as_str)
}

/// The function that is called `name` today, under whichever name `revision` has it.
pub fn function<'a>(revision: &'a Api, name: &str) -> Option<&'a Function> {
    revision.functions.get(name).or_else(|| {
        let mut former = RENAMES.functions.iter().filter(|(_, now)| *now == name);
        former.find_map(|(former, _)| revision.functions.get(former))
    })
}

/// How to make a function's former parameter `name`.
pub fn former_parameter(function: &str, name: &str) -> Option<FormerParameter> {
    let text = RENAMES.parameters.get(function)?.get(name)?.as_str();
    Some(match text.split_at(1) {
        ("&", name) => FormerParameter::ListOf(name),
        ("*", name) => FormerParameter::OnlyElementOf(name),
        _ if text == "platform" => FormerParameter::Platform,
        _ => match text.split_once("[].") {
            Some((list, member)) => FormerParameter::MemberOfEach { list, member },
            None => FormerParameter::Number(text.parse().ok()?),
        },
    })
}

/// Whether a revision that lacks today's parameter `name` tells the same from the others.
pub fn is_implied(function: &str, name: &str) -> bool {
    RENAMES.implied.get(function).is_some_and(|names| names.iter().any(|it| it == name))
}

/// What stood in for the device query of this name, which has no prefix.
pub fn former_sign(query: &str) -> Option<&'static FormerSign> {
    RENAMES.capabilities.get(query)
}

/// Whether a parameter with this description points to its value.
pub(crate) fn says_indirect(description: &str) -> bool {
    description.contains(&RENAMES.indirect)
}

/// Whether only earlier revisions have a function of this name.
pub fn is_retired(function: &str) -> bool {
    RENAMES.functions.contains_key(function) || RENAMES.retired.iter().any(|name| name == function)
}
