//! The maths functions whose results are exact or correctly rounded.

use urcts_kernel::{Rounding, Scalar, Value};

use crate::{
    Battery, Modes,
    claim::Claim::{self, Rounded},
    exact::{Wide, divide, scale, split},
    families::{FLOATS, Family, common, extreme, on_floats},
    format::{Format, to_integer},
    kernel::Site,
    operation::{Operation, Oracle, Tuple, call},
    screen::Screen,
};

const PROMISE: &str = "Results are correctly rounded, and a zero has the prescribed sign.";

fn battery(arguments: &[Format], results: &[Format], operation: Operation) -> Battery {
    let screen = Screen::of_function(&operation.name, arguments, 0.0);
    super::battery(arguments, results, PROMISE, Operation { screen, ..operation })
}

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

/// Those with one result, and every argument of its type: each name, arity and oracle.
const PLAIN: &[(&str, usize, Plain)] = &[
    ("ceil", 1, |[x, ..], _| Rounded(to_integer(x, Rounding::Up))),
    ("floor", 1, |[x, ..], _| Rounded(to_integer(x, Rounding::Down))),
    ("trunc", 1, |[x, ..], _| Rounded(to_integer(x, Rounding::Zero))),
    ("rint", 1, |[x, ..], _| Rounded(to_integer(x, Rounding::Nearest))),
    ("round", 1, |[x, ..], _| Rounded(x.round())),
    ("fabs", 1, |[x, ..], _| Rounded(x.abs())),
    ("logb", 1, |[x, ..], _| match x {
        0.0 => Rounded(f64::NEG_INFINITY),
        _ if x.is_finite() => Rounded((split(x).1 - 1).into()),
        _ => Rounded(x.abs()),
    }),
    ("copysign", 2, |[x, y, _], _| Rounded(x.copysign(y))),
    ("fdim", 2, |[x, y, _], format| Rounded(if x <= y { 0.0 } else { fused(format, x, 1.0, -y) })),
    ("maxmag", 2, |[x, y, _], _| by_magnitude(x, y, true)),
    ("minmag", 2, |[x, y, _], _| by_magnitude(x, y, false)),
    ("fmod", 2, |[x, y, _], _| Rounded(remainder(x, y, false).0)),
    ("remainder", 2, |[x, y, _], _| Rounded(remainder(x, y, true).0)),
    ("nextafter", 2, |[x, y, _], format| next_after(x, y, format)),
    ("fma", 3, |[a, b, c], format| Rounded(fused(format, a, b, c))),
];

pub fn declare(family: &mut Family<'_>) {
    for &(name, arity, oracle) in PLAIN {
        family.add(name, FLOATS, move |format, _| plain(name, arity, oracle, format));
    }
    let extremes: [(_, Plain); 2] = [
        ("fmax", |[x, y, _], _| extreme(x, y, true)),
        ("fmin", |[x, y, _], _| extreme(x, y, false)),
    ];
    for (name, oracle) in extremes {
        family.add_overloads(name, FLOATS, [false, true, false], move |format, _| {
            let mut battery = plain(name, 2, oracle, format);
            // As many work-items as `max` and `min` have.
            battery.operations[0].sample.1 = common::SAMPLE;
            battery
        });
    }
    let operators: [(_, Operator, Plain); 3] = [
        ("add", |x, y| x + y, |[x, y, _], format| Rounded(fused(format, x, 1.0, y))),
        ("subtract", |x, y| x - y, |[x, y, _], format| Rounded(fused(format, x, 1.0, -y))),
        ("multiply", |x, y| x * y, |[x, y, _], _| Rounded(x * y)),
    ];
    for (name, operator, oracle) in operators {
        family.add(name, FLOATS, move |format, _| {
            let emit =
                move |site: &Site<'_>| site.set(0, operator(site.argument(0), site.argument(1)));
            let oracle = move |tuple: Tuple| oracle(tuple.map(|bits| format.value(bits)), format);
            battery(&[format; 2], &[format], Operation::lanewise(name, emit, oracle))
        });
    }
    family.add("mad", FLOATS, mad);
    family.add_overloads("ldexp", FLOATS, [false, true, false], |format, _| ldexp(format));
    family.add("ilogb", FLOATS, |format, _| ilogb(format));
    family.add("nan", FLOATS, |format, _| {
        let operation = Operation::lanewise("nan", call("nan"), |_| Claim::QuietNan);
        battery(&[format.scalar.unsigned().into()], &[format], operation)
    });
    for (name, arity, second, oracle) in PAIRED {
        family.add(name, FLOATS, move |format, _| {
            let oracle = move |[x, y, _]: Tuple| oracle(format.value(x), format.value(y), format);
            let results = [format, second.map_or(format, Format::from)];
            battery(&vec![format; arity], &results, Operation::paired(name, call(name), oracle))
        });
    }
}

type Operator = for<'b> fn(Value<'b>, Value<'b>) -> Value<'b>;
type Paired = fn(f64, f64, Format) -> [Claim; 2];

/// Those with two results: each name, arity, type of the second result if it is another, and oracle.
const PAIRED: [(&str, usize, Option<Scalar>, Paired); 4] = [
    ("frexp", 1, Some(Scalar::I32), |x, _, _| {
        [Rounded(split(x).0), Claim::Bits(u64::from(split(x).1 as u32))]
    }),
    ("modf", 1, None, |x, _, _| modf(x).map(Rounded)),
    ("fract", 1, None, |x, _, format| fract(x, format).map(Rounded)),
    ("remquo", 2, Some(Scalar::I32), |x, y, _| remquo(x, y)),
];

fn plain(name: &str, arity: usize, oracle: Plain, format: Format) -> Battery {
    let operation = on_floats(name, format, move |arguments| oracle(arguments, format));
    let operation = if arity == 3 { operation.tidied(cancel(format)) } else { operation };
    battery(&vec![format; arity], &[format], operation)
}

fn mad(format: Format, modes: Modes) -> Battery {
    let oracle: Plain = |[a, b, c], format| {
        let [rounded, flushed] = unfused(format, a, b, c);
        Claim::OneOf([fused(format, a, b, c), rounded, flushed])
    };
    let mut battery = plain("mad", 3, oracle, format);
    if format.scalar != Scalar::F32 {
        battery.promise += " That is SPIR-V's bound. OpenCL C allows any value, so a kernel built \
            from it need only run and keep within its results.";
        if modes.opencl_c {
            battery.operations[0].oracle = Oracle::Lane(Box::new(|_| [Claim::Any; 2]));
        }
    }
    battery
}

fn ldexp(format: Format) -> Battery {
    let int = Format::from(Scalar::I32);
    // A power beyond this changes nothing for the narrow types, and would round in a double.
    let limit = if format.scalar == Scalar::F64 { i32::MAX } else { 400 };
    let oracle =
        move |[x, n, _]: Tuple| Rounded(scale(format.value(x), (n as i32).clamp(-limit, limit)));
    let within_reach = move |tuple: &mut Tuple| {
        if tuple[1] % 4 == 2 {
            tuple[1] = int.wrap((tuple[1] as i32 / 4 % (2 * format.max_exponent() + 60)).into());
        }
    };
    let operation = Operation::lanewise("ldexp", call("ldexp"), oracle).tidied(within_reach);
    battery(&[format, int], &[format], operation)
}

fn ilogb(format: Format) -> Battery {
    let int = Format::from(Scalar::I32);
    let bits = move |value: i32| int.wrap(value.into());
    let oracle = move |[x, ..]: Tuple| match format.value(x) {
        0.0 => Claim::EitherBits(bits(i32::MIN), bits(-i32::MAX)),
        x if x.is_nan() => Claim::EitherBits(bits(i32::MAX), bits(i32::MIN)),
        x if x.is_infinite() => Claim::Bits(bits(i32::MAX)),
        x => Claim::Bits(bits(split(x).1 - 1)),
    };
    battery(&[format], &[int], Operation::lanewise("ilogb", call("ilogb"), oracle))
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
