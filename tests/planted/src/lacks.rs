//! Functions that the adapter goes without, whatever else is planted.

use std::{env, sync::LazyLock};

/// The variable that names the functions whose slots are null, with spaces between.
pub const NULL_SLOTS: &str = "URCTS_NULL_SLOTS";
/// The same for the functions that answer every call with `UNSUPPORTED_FEATURE`.
pub const STUBS: &str = "URCTS_STUBS";

fn names(variable: &str) -> Vec<String> {
    env::var(variable).unwrap_or_default().split_whitespace().map(str::to_owned).collect()
}

pub fn has_slot(function: &str) -> bool {
    static NULL: LazyLock<Vec<String>> = LazyLock::new(|| names(NULL_SLOTS));
    !NULL.iter().any(|name| name == function)
}

pub fn is_stub(function: &str) -> bool {
    static ALL: LazyLock<Vec<String>> = LazyLock::new(|| names(STUBS));
    ALL.iter().any(|name| name == function)
}
