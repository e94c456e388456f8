//! Functions under the build options that change their rounding, or let denormals be flushed.

use urcts_kernel::Scalar::{self, F32, F64};

use super::Family;
use crate::{Battery, Feature, Mode, Modes, claim::Claim, operation::Operation, screen::Screen};

pub fn declare_correctly_rounded(family: &mut Family<'_>) {
    for name in ["divide", "reciprocal", "sqrt"] {
        family.derive(name, ("math", name), &[F32], move |base, _, modes| {
            // Rounding such a result to a double first never changes it.
            let tightened = |claim| match claim {
                Claim::Near(truth, _) => Claim::Rounded(truth.value),
                other => other,
            };
            let option = "-cl-fp32-correctly-rounded-divide-sqrt";
            Battery {
                promise: format!("With {option}, results are correctly rounded."),
                feature: Some(Feature::CorrectRounding),
                build_option: Some(option),
                ..base.battery(modes)
            }
            .map(|it| Operation {
                screen: Screen::of_lanes(name, F32, 0.0),
                ..it.judged_by(move |tuple, own| own(tuple).map(tightened))
            })
        });
    }
}

/// A function for each way in which a denormal can be read or made: its family, name and type.
const FLUSHED: &[(&str, &str, Scalar)] = &[
    ("conversions", "to_f32", F64),
    ("conversions", "to_i32", F32),
    ("geometric", "length", F32),
    ("half", "vload_half", F32),
    ("half", "vstore_half", F32),
    ("math", "add", F32),
    ("math", "ceil", F32),
    ("math", "divide", F32),
    ("math", "exp", F32),
    ("math", "fma", F32),
    ("math", "frexp", F32),
    ("math", "log", F32),
    ("math", "multiply", F32),
    ("math", "nextafter", F32),
    ("math", "sqrt", F32),
    ("relational", "isless", F32),
];

pub fn declare_flushing(family: &mut Family<'_>) {
    for &(from, name, scalar) in FLUSHED {
        family.derive(name, (from, name), &[scalar], |base, _, modes| {
            let (battery, option) = (base.battery(flushing(modes)), "-cl-denorms-are-zero");
            let promise =
                format!("{} With {option}, denormal floats may be flushed.", battery.promise);
            Battery { promise, build_option: Some(option), ..battery }
                .map(Operation::usually_sampled)
        });
    }
}

/// The same device, when it is allowed to flush floats.
pub fn flushing(modes: Modes) -> Modes {
    Modes { f32: Mode { denormals: false, ..modes.f32 }, ..modes }
}
