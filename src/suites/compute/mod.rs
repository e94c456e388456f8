//! What kernels compute.
//!
//! A case is either written, as a function with `#[case(Compute(FAMILY, FUNCTION), GROUND)]`, or a [`Row`]
//! of the tables in [`plan`]. Every family builds on [`bench`] and [`features`].

mod bench;
pub mod compiler;
pub mod execution;
mod features;
pub mod images;
pub mod mipmaps;
mod numeric;
pub mod plan;

use super::{Cx, rig::Rig};
use crate::outcome::{Accuracy, Ground, Step, Verdict};

/// A case of the [`plan`].
pub struct Row {
    pub description: String,
    pub ground: Ground,
    pub run: Box<Run>,
}

type Run = dyn Fn(&Cx) -> Step<Option<Accuracy>>;

impl Row {
    /// The case with this ID, which must be planned.
    pub fn of(id: &str) -> Self {
        let row = match id.split('/').skip(1).collect::<Vec<_>>()[..] {
            ["compiler", "extension_macro", name] => Some(compiler::extensions::row(name)),
            ["images", operation, sweep, shape] => images::row(operation, sweep, shape),
            [family, function, ty] => {
                execution::row(family, function, ty).or_else(|| numeric::row(id))
            }
            _ => None,
        };
        row.unwrap_or_else(|| panic!("{id} is planned, and has no body"))
    }

    /// One that measures no accuracy.
    fn rigged(description: String, check: impl Fn(&Rig) -> Verdict + 'static) -> Self {
        Self {
            description,
            ground: Ground::Language,
            run: Box::new(move |cx| check(&Rig::new(cx)?).map(|()| None)),
        }
    }
}

#[cfg(test)]
mod tests {
    use urcts_kernel::Builtin;

    use super::*;

    #[test]
    fn every_case_has_a_body_and_every_built_in_a_case() {
        let cases = plan::cases(|_| true);
        assert!(cases.iter().all(|(id, _)| !Row::of(id).description.is_empty()));
        for name in Builtin::ALL.iter().map(|builtin| builtin.name()) {
            assert!(cases.iter().any(|(_, function)| *function == name), "{name} has no case");
        }
    }
}
