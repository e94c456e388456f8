//! The functions, family by family.

mod common;
mod contractions;
mod conversions;
mod geometric;
mod half;
mod integer;
mod math;
mod relational;
mod vectors;

use urcts_kernel::{Scalar, Type};

use crate::{
    Battery, Modes,
    claim::Claim,
    format::Format,
    operation::{Operation, Tuple, call},
};

/// The battery of a case, such as `math/sin/f32`, for a device with these `modes`.
pub fn battery(path: &str, modes: Modes) -> Option<Battery> {
    let [family, function, ty] = path.split('/').collect::<Vec<_>>()[..] else { return None };
    let format = modes.format(scalar(ty)?);
    match (family, format.scalar.is_float()) {
        ("relational" | "select", _) => relational::battery(function, format),
        ("common", true) => common::battery(function, format, modes),
        ("math", true) => math::battery(function, format, modes),
        ("integer", false) => integer::battery(function, format),
        ("geometric", true) => geometric::battery(function, format),
        ("conversions", _) => {
            Some(conversions::battery(format, modes.format(scalar(function.strip_prefix("to_")?)?)))
        }
        ("contractions", true) => contractions::battery(function, format),
        ("half", true) => half::battery(function, format, modes),
        ("vectors", _) => vectors::battery(function, format.scalar.into()),
        _ => None,
    }
}

fn scalar(name: &str) -> Option<Scalar> {
    Scalar::NUMBERS.into_iter().find(|&scalar| Type::of(scalar).to_string() == name)
}

const EXACT: &str = "Results are exact.";

/// The built-in `name`, on arguments of one floating-point type.
fn on_floats(
    name: &str,
    format: Format,
    oracle: impl Fn([f64; 3]) -> Claim + Send + Sync + 'static,
) -> Operation {
    Operation::lanewise(name, call(name), move |tuple: Tuple| {
        oracle(tuple.map(|bits| format.value(bits)))
    })
}

/// The lesser or the greater number. A NaN gives way, and zeros are equal whatever their signs.
fn extreme(x: f64, y: f64, greater: bool) -> Claim {
    match () {
        _ if x == y => Claim::either(x, y),
        _ if y.is_nan() || (!x.is_nan() && (x > y) == greater) => Claim::Rounded(x),
        _ => Claim::Rounded(y),
    }
}

/// Puts two arguments in order, as `key` sees them.
fn order<K: PartialOrd>(tuple: &mut Tuple, [low, high]: [usize; 2], key: impl Fn(u64) -> K) {
    if key(tuple[low]) > key(tuple[high]) {
        tuple.swap(low, high);
    }
}
