//! The maths functions whose results are exact or correctly rounded.

use urcts_kernel::{Rounding, Scalar, Value};

use crate::{
    Battery,
    claim::Claim::{self, Rounded},
    exact::{Wide, divide, scale, split},
    families::{extreme, on_floats},
    format::{Format, to_integer},
    kernel::Site,
    operation::{Operation, Tuple, call},
};

const PROMISE: &str = "Results are correctly rounded, and a zero has the prescribed sign.";

/// `a * b + c`, such that rounding it to `format` is rounding it once.
pub fn fused(format: Format, a: f64, b: f64, c: f64) -> f64 {
    if format.scalar == Scalar::F64 { a.mul_add(b, c) } else { Wide::sum(a * b, c).sticky() }
}

/// `a * b + c` with the product rounded, and again with it flushed if it may be.
pub fn unfused(format: Format, a: f64, b: f64, c: f64) -> [f64; 2] {
    let product = format.round(a * b);
    let flushed = if format.flushes && format.is_denormal(a * b) { 0.0 * product } else { product };
    [product, flushed].map(|product| fused(format, product, 1.0, c))
}

type Plain = fn([f64; 3], Format) -> Claim;

/// Those with one result, and every argument of its type.
fn plain(name: &str) -> Option<(usize, Plain)> {
    Some(match name {
        "ceil" => (1, |[x, ..], _| Rounded(to_integer(x, Rounding::Up))),
        "floor" => (1, |[x, ..], _| Rounded(to_integer(x, Rounding::Down))),
        "trunc" => (1, |[x, ..], _| Rounded(to_integer(x, Rounding::Zero))),
        "rint" => (1, |[x, ..], _| Rounded(to_integer(x, Rounding::Nearest))),
        "round" => (1, |[x, ..], _| Rounded(x.round())),
        "fabs" => (1, |[x, ..], _| Rounded(x.abs())),
        "logb" => (1, |[x, ..], _| match x {
            0.0 => Rounded(f64::NEG_INFINITY),
            _ if x.is_finite() => Rounded((split(x).1 - 1).into()),
            _ => Rounded(x.abs()),
        }),
        "add" => (2, |[x, y, _], format| Rounded(fused(format, x, 1.0, y))),
        "subtract" => (2, |[x, y, _], format| Rounded(fused(format, x, 1.0, -y))),
        "multiply" => (2, |[x, y, _], _| Rounded(x * y)),
        "copysign" => (2, |[x, y, _], _| Rounded(x.copysign(y))),
        "fdim" => {
            (2, |[x, y, _], format| Rounded(if x <= y { 0.0 } else { fused(format, x, 1.0, -y) }))
        }
        "fmax" => (2, |[x, y, _], _| extreme(x, y, true)),
        "fmin" => (2, |[x, y, _], _| extreme(x, y, false)),
        "maxmag" => (2, |[x, y, _], _| by_magnitude(x, y, true)),
        "minmag" => (2, |[x, y, _], _| by_magnitude(x, y, false)),
        "fmod" => (2, |[x, y, _], _| Rounded(remainder(x, y, false).0)),
        "remainder" => (2, |[x, y, _], _| Rounded(remainder(x, y, true).0)),
        "nextafter" => (2, |[x, y, _], format| next_after(x, y, format)),
        "fma" => (3, |[a, b, c], format| Rounded(fused(format, a, b, c))),
        "mad" => (3, |[a, b, c], format| {
            let [rounded, flushed] = unfused(format, a, b, c);
            Claim::OneOf([fused(format, a, b, c), rounded, flushed])
        }),
        _ => return None,
    })
}

pub fn battery(function: &str, format: Format) -> Option<Battery> {
    let name = function.trim_end_matches("_scalar");
    let int = Format::from(Scalar::I32);
    let value = move |bits| format.value(bits);
    let whole = move |value: i32| Claim::Bits(int.wrap(value.into()));
    let paired = |oracle: fn(f64, f64, Format) -> [Claim; 2]| {
        Operation::paired(name, call(name), move |[x, y, _]| oracle(value(x), value(y), format))
    };
    let (arguments, results, operation) = match name {
        "ldexp" => {
            // A power beyond this changes nothing for the narrow types, and would round in a double.
            let limit = if format.scalar == Scalar::F64 { i32::MAX } else { 400 };
            let oracle =
                move |[x, n, _]: Tuple| Rounded(scale(value(x), (n as i32).clamp(-limit, limit)));
            let within_reach = move |tuple: &mut Tuple| {
                if tuple[1] % 4 == 2 {
                    tuple[1] =
                        int.wrap((tuple[1] as i32 / 4 % (2 * format.max_exponent() + 60)).into());
                }
            };
            (
                vec![format, int],
                vec![format],
                Operation::lanewise(name, call(name), oracle).tidied(within_reach),
            )
        }
        "ilogb" => {
            let either =
                move |a: i32, b: i32| Claim::EitherBits(int.wrap(a.into()), int.wrap(b.into()));
            let oracle = move |[x, ..]: Tuple| match value(x) {
                0.0 => either(i32::MIN, -i32::MAX),
                x if x.is_nan() => either(i32::MAX, i32::MIN),
                x if x.is_infinite() => whole(i32::MAX),
                x => whole(split(x).1 - 1),
            };
            (vec![format], vec![int], Operation::lanewise(name, call(name), oracle))
        }
        "nan" => {
            let operation = Operation::lanewise(name, call(name), |_| Claim::QuietNan);
            (vec![format.scalar.unsigned().into()], vec![format], operation)
        }
        "frexp" => {
            let frexp = |x, _, _| [Rounded(split(x).0), Claim::Bits(u64::from(split(x).1 as u32))];
            (vec![format], vec![format, int], paired(frexp))
        }
        "modf" => (vec![format], vec![format; 2], paired(|x, _, _| modf(x).map(Rounded))),
        "fract" => {
            (vec![format], vec![format; 2], paired(|x, _, format| fract(x, format).map(Rounded)))
        }
        "remquo" => (vec![format; 2], vec![format, int], paired(|x, y, _| remquo(x, y))),
        "add" | "subtract" | "multiply" => {
            let (_, oracle) = plain(name)?;
            let operator: for<'b> fn(Value<'b>, Value<'b>) -> Value<'b> = match name {
                "add" => |x, y| x + y,
                "subtract" => |x, y| x - y,
                _ => |x, y| x * y,
            };
            let emit =
                move |site: &Site<'_>| site.set(0, operator(site.argument(0), site.argument(1)));
            let operation =
                Operation::lanewise(name, emit, move |tuple| oracle(tuple.map(value), format));
            (vec![format; 2], vec![format], operation)
        }
        _ => {
            let (arity, oracle) = plain(name)?;
            let operation = on_floats(name, format, move |arguments| oracle(arguments, format));
            (
                vec![format; arity],
                vec![format],
                if arity == 3 { operation.tidied(cancel(format)) } else { operation },
            )
        }
    };
    let operation = operation.with_scalars([false, name != function, false]);
    Some(Battery::new(&arguments, &results, PROMISE, [operation]))
}

/// Makes a third of the addends cancel the rounded product, which leaves only what rounding loses.
pub fn cancel(format: Format) -> impl Fn(&mut Tuple) + Send + Sync {
    move |[a, b, c]| {
        let product = format.round(format.value(*a) * format.value(*b));
        // Few special values have such low bits, so they stay as they are.
        if (2..24).contains(&(*c % 64)) && product.is_normal() {
            *c = format.encode(product) ^ (*c & format.sign_bit());
        }
    }
}

fn by_magnitude(x: f64, y: f64, greater: bool) -> Claim {
    match x.abs().partial_cmp(&y.abs()) {
        Some(order) if order.is_ne() => Rounded(if order.is_gt() == greater { x } else { y }),
        _ => extreme(x, y, greater),
    }
}

/// With the low bits of the quotient, which is rounded toward zero or to `nearest`.
fn remainder(x: f64, y: f64, nearest: bool) -> (f64, u32) {
    if !x.is_finite() || y.is_nan() || y == 0.0 {
        return (f64::NAN, 0);
    }
    let (left, count) = divide(x, y);
    let short = y.abs() - left;
    match nearest && (left > short || (left == short && count % 2 == 1)) {
        true => (-short * x.signum(), (count + 1) % 128),
        false => (left.copysign(x), count),
    }
}

fn remquo(x: f64, y: f64) -> [Claim; 2] {
    let (left, low) = remainder(x, y, true);
    let negative = x.is_sign_negative() != y.is_sign_negative();
    [Rounded(left), if left.is_nan() { Claim::Bits(0) } else { Claim::Quotient { negative, low } }]
}

fn next_after(x: f64, y: f64, format: Format) -> Claim {
    match x.partial_cmp(&y) {
        None => Rounded(f64::NAN),
        Some(order) if order.is_eq() => Rounded(y),
        // Without denormals, a device may step over them.
        Some(order) if x == 0.0 && format.flushes => {
            Claim::either(format.step(x, order.is_lt()), format.min_normal().copysign(y))
        }
        Some(order) => Rounded(format.step(x, order.is_lt())),
    }
}

fn modf(x: f64) -> [f64; 2] {
    [(if x.is_infinite() { 0.0 } else { x - x.trunc() }).copysign(x), x.trunc()]
}

fn fract(x: f64, format: Format) -> [f64; 2] {
    match x {
        _ if x.is_nan() => [x, x],
        _ if x == 0.0 || x.is_infinite() => [0f64.copysign(x), x],
        _ => [
            format.round(fused(format, x, 1.0, -x.floor())).min(format.step(1.0, false)),
            x.floor(),
        ],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn remainders_round_ties_to_even_and_keep_the_sign_of_zero() {
        assert_eq!(remainder(5.0, 2.0, true), (1.0, 2));
        assert_eq!(remainder(-7.0, 2.0, true), (1.0, 4));
        assert_eq!(remainder(255.0, 2.0, true), (-1.0, 0));
        assert_eq!(remainder(1.0, f64::INFINITY, true), (1.0, 0));
        assert!(remainder(-4.0, 2.0, true).0.is_sign_negative());
    }

    #[test]
    fn a_fused_float_is_rounded_once() {
        // The product is a tie, which an addend too small for a double still breaks.
        let (a, b) = (1.0 + 2f64.powi(-12), 1.0 + 2f64.powi(-12));
        let rounded = |c: f64| fused(Scalar::F32.into(), a, b, c) as f32;
        assert_eq!(rounded(1e-30), rounded(0.0).next_up());
    }
}
