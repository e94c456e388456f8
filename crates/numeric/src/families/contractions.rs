//! With contraction off, a product is rounded before it is added.

use super::{
    FLOATS, Family,
    math::{cancel, unfused},
};
use crate::{Battery, claim::Claim, format::Format, kernel::Site, operation::Operation};

pub const PROMISE: &str =
    "The kernel turns contraction off, so the product is rounded and then the sum.";

/// A formula's text, its code, and the signs of its product and of its addend.
type Form = (&'static str, fn(&Site<'_>), [f64; 2]);

macro_rules! form {
    ($signs:expr, |$a:ident, $b:ident, $c:ident| $formula:expr) => {{
        let emit: fn(&Site<'_>) = |site| {
            let [$a, $b, $c] = [0, 1, 2].map(|index| site.argument(index));
            site.set(0, $formula);
        };
        (stringify!($formula), emit, $signs)
    }};
}

const FUNCTIONS: [(&str, [Form; 4]); 2] = [
    (
        "multiply_add",
        [
            form!([1.0, 1.0], |a, b, c| a * b + c),
            form!([1.0, 1.0], |a, b, c| c + a * b),
            form!([-1.0, 1.0], |a, b, c| -(a * b) + c),
            form!([1.0, -1.0], |a, b, c| -c + a * b),
        ],
    ),
    (
        "multiply_subtract",
        [
            form!([1.0, -1.0], |a, b, c| a * b - c),
            form!([-1.0, 1.0], |a, b, c| c - a * b),
            form!([-1.0, -1.0], |a, b, c| -(a * b) - c),
            form!([-1.0, -1.0], |a, b, c| -c - a * b),
        ],
    ),
];

pub fn declare(family: &mut Family<'_>) {
    for (name, forms) in FUNCTIONS {
        family.add(name, FLOATS, move |format, _| battery(forms, format));
    }
}

fn battery(forms: [Form; 4], format: Format) -> Battery {
    let operation =
        |(name, emit, [product, addend]): Form| sum(name, emit, [product, addend, 1.0], format);
    Battery::new(&[format; 3], &[format], PROMISE, forms.map(operation))
}

/// A product and an addend, given their signs and that of the whole.
pub fn sum(
    name: &str,
    emit: impl Fn(&Site<'_>) + Send + Sync + 'static,
    [product, addend, whole]: [f64; 3],
    format: Format,
) -> Operation {
    let oracle = move |tuple: [u64; 3]| {
        let [a, b, c] = tuple.map(|bits| format.value(bits));
        let [rounded, flushed] = unfused(format, product * a, b, addend * c);
        Claim::either(whole * rounded, whole * flushed)
    };
    Operation::lanewise(name, emit, oracle).tidied(cancel(format))
}
