//! What OpenCL C has and SPIR-V does not, so that only a kernel built from that source can show it.
//!
//! In a formula, `$0`, `$1` and `$2` are the arguments and `$r` is the result, of the type `$T`.

mod conversions;
mod extensions;
mod operators;

use urcts_kernel::{Scalar, Type};

use super::{FLOATS, Family, contractions};
use crate::{Battery, format::Format, kernel::Site, operation::Operation};

/// A compiler fuses only within one expression. Each has the signs of its product, its addend and the whole.
const CONTRACTIONS: [(&str, [f64; 3]); 8] = [
    ("$0 * $1 + $2", [1.0, 1.0, 1.0]),
    ("$0 * $1 - $2", [1.0, -1.0, 1.0]),
    ("$2 + $0 * $1", [1.0, 1.0, 1.0]),
    ("$2 - $0 * $1", [-1.0, 1.0, 1.0]),
    ("-($0 * $1 + $2)", [1.0, 1.0, -1.0]),
    ("-($0 * $1 - $2)", [1.0, -1.0, -1.0]),
    ("-($2 + $0 * $1)", [1.0, 1.0, -1.0]),
    ("-($2 - $0 * $1)", [-1.0, 1.0, -1.0]),
];

pub fn declare(family: &mut Family<'_>) {
    conversions::declare(family);
    extensions::declare(family);
    operators::declare(family);
    family.add("contractions", FLOATS, |format, _| {
        let operations = CONTRACTIONS.map(|(formula, signs)| {
            contractions::sum(&shown(formula), value_of(formula, format.scalar), signs, format)
        });
        battery(&[format; 3], format, contractions::PROMISE, operations)
    });
}

fn battery(
    arguments: &[Format],
    result: Format,
    promise: &str,
    operations: impl IntoIterator<Item = Operation>,
) -> Battery {
    Battery { is_opencl_c: true, ..Battery::new(arguments, &[result], promise, operations) }
}

/// The same, but a full run samples arguments of 32 bits in all: a sweep of so many operations takes hours.
fn sampled(battery: Battery) -> Battery {
    let is_long = battery.arguments.iter().map(|it| it.bits()).sum::<u32>() == 32;
    battery.map(|it| Operation { is_always_sampled: is_long, ..it })
}

/// Runs statements that assign a vector of `result` lanes, and stores it.
fn run(statements: String, result: Scalar) -> impl Fn(&Site<'_>) + Send + Sync {
    move |site| {
        let ty = Type::of(result).vector(site.width);
        let statements = statements.replace("$T", &ty.opencl_c());
        site.set(0, site.k.verbatim(ty, &statements, &site.arguments()));
    }
}

fn value_of(formula: &str, result: Scalar) -> impl Fn(&Site<'_>) + Send + Sync + use<> {
    run(format!("$r = {formula};"), result)
}

/// A formula as the name of an operation.
fn shown(formula: &str) -> String {
    format!("`{}`", formula.replace("$0", "x").replace("$1", "y").replace("$2", "z"))
}
