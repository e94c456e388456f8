//! What kernels compute.

pub mod compiler;
pub mod execution;
pub mod images;
pub mod mipmaps;
mod numeric;
pub mod plan;

use super::{Cx, rig::Rig};
use crate::outcome::{Accuracy, Step};

const EXTENSION: &str = "compute/compiler/extension_macro/";

/// Runs a case of the [`plan`].
pub fn run(cx: &Cx, id: &str) -> Step<Option<Accuracy>> {
    if let Some(row) = execution::Row::find(id) {
        return row.run(&Rig::new(cx)?).map(|()| None);
    }
    if let Some(row) = images::Row::find(id) {
        return row.run(&Rig::new(cx)?).map(|()| None);
    }
    match id.strip_prefix(EXTENSION) {
        Some(name) => compiler::extensions::check(&Rig::new(cx)?, name).map(|()| None),
        None => numeric::run(cx, id).map(Some),
    }
}

pub fn describe(id: &str) -> String {
    if let Some(row) = execution::Row::find(id) {
        return row.description;
    }
    if let Some(row) = images::Row::find(id) {
        return row.description();
    }
    id.strip_prefix(EXTENSION).map_or_else(|| numeric::describe(id), compiler::extensions::describe)
}

#[cfg(test)]
mod tests {
    use urcts_kernel::Builtin;

    use super::*;

    #[test]
    fn every_case_has_a_body_and_every_built_in_a_case() {
        let cases = plan::cases(|_| true);
        assert!(cases.iter().all(|(id, _)| !describe(id).is_empty()));
        for name in Builtin::ALL.iter().map(|builtin| builtin.name()) {
            assert!(cases.iter().any(|(_, function)| *function == name), "{name} has no case");
        }
    }
}
