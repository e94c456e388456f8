//! With contraction off, a product is rounded before it is added.

use super::math::{cancel, unfused};
use crate::{Battery, claim::Claim, format::Format, kernel::Site, operation::Operation};

pub fn battery(function: &str, format: Format) -> Option<Battery> {
    let operation = |name, emit: fn(&Site<'_>), [product, addend]: [f64; 2]| {
        let oracle = move |tuple: [u64; 3]| {
            let [a, b, c] = tuple.map(|bits| format.value(bits));
            let [rounded, flushed] = unfused(format, product * a, b, addend * c);
            Claim::either(rounded, flushed)
        };
        Operation::lanewise(name, emit, oracle).tidied(cancel(format))
    };
    macro_rules! form {
        ($signs:expr, |$a:ident, $b:ident, $c:ident| $formula:expr) => {{
            let emit = |site: &Site<'_>| {
                let [$a, $b, $c] = [0, 1, 2].map(|index| site.argument(index));
                site.set(0, $formula);
            };
            operation(stringify!($formula), emit, $signs)
        }};
    }
    let operations = match function {
        "multiply_add" => [
            form!([1.0, 1.0], |a, b, c| a * b + c),
            form!([1.0, 1.0], |a, b, c| c + a * b),
            form!([-1.0, 1.0], |a, b, c| -(a * b) + c),
            form!([1.0, -1.0], |a, b, c| -c + a * b),
        ],
        "multiply_subtract" => [
            form!([1.0, -1.0], |a, b, c| a * b - c),
            form!([-1.0, 1.0], |a, b, c| c - a * b),
            form!([-1.0, -1.0], |a, b, c| -(a * b) - c),
            form!([-1.0, -1.0], |a, b, c| -c - a * b),
        ],
        _ => return None,
    };
    let promise = "The kernel turns contraction off, so the product is rounded and then the sum.";
    Some(Battery::new(&[format; 3], &[format], promise, operations))
}
