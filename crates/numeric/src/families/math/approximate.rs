//! The maths functions that have a bound in ULP. CORE-MATH gives correctly rounded doubles, which for
//! halves and floats leave at least 29 bits to spare. A double at its bound is left to [`precise`].

use core_math as cr;
use urcts_kernel::{Rounding, Scalar};

use self::Reference::*;
use super::{
    gamma::log_gamma,
    precise::{self, Big, Precise, big, moderate, pi},
    side,
};
use crate::{
    Battery,
    claim::Claim,
    exact::{Truth, Wide, is_power_of_two},
    families::{FLOATS, Family},
    format::Format,
    inputs::Domain,
    kernel::Site,
    operation::{Excess, Operation, Tuple, call},
    screen::Screen,
};

const UNBOUNDED: f64 = f64::INFINITY;
/// Beyond this, the `half_` forms of the periodic functions owe only their special values.
const HALF_ANGLES: f64 = 65536.0;
/// These are infinite at a finite argument other than zero.
const WITH_POLES: [&str; 5] = ["atanh", "lgamma", "lgamma_r", "log1p", "tanpi"];

#[derive(Clone, Copy)]
enum Reference {
    Unary(fn(f64) -> f64),
    Binary(fn(f64, f64) -> f64),
    /// Its second argument is an `int`.
    Counted(fn(f64, f64) -> Truth),
}

/// A name, its reference, and its bounds for halves, floats and doubles, where zero is correctly
/// rounded. Last comes the same in multiple precision, if doubles have a bound other than that.
type Row = (&'static str, Reference, [f64; 3], Option<Precise>);

const fn usual(ulps: f64) -> [f64; 3] {
    [2.0, ulps, ulps]
}

const HARD: [f64; 3] = [4.0, 16.0, 16.0];

const FUNCTIONS: &[Row] = &[
    ("acos", Unary(cr::acos), usual(4.0), Some(|x, _| big(x).acos())),
    ("acosh", Unary(cr::acosh), usual(4.0), Some(|x, _| big(x).acosh())),
    ("acospi", Unary(cr::acospi), usual(5.0), Some(|x, _| big(x).acos() / pi())),
    ("asin", Unary(cr::asin), usual(4.0), Some(|x, _| big(x).asin())),
    ("asinh", Unary(cr::asinh), usual(4.0), Some(|x, _| big(x).asinh())),
    ("asinpi", Unary(cr::asinpi), usual(5.0), Some(|x, _| big(x).asin() / pi())),
    ("atan", Unary(cr::atan), usual(5.0), Some(|x, _| big(x).atan())),
    ("atan2", Binary(cr::atan2), usual(6.0), Some(precise::atan2)),
    ("atan2pi", Binary(cr::atan2pi), usual(6.0), Some(|x, y| precise::atan2(x, y) / pi())),
    ("atanh", Unary(cr::atanh), usual(5.0), Some(|x, _| big(x).atanh())),
    ("atanpi", Unary(cr::atanpi), usual(5.0), Some(|x, _| big(x).atan() / pi())),
    ("cbrt", Unary(cr::cbrt), usual(2.0), Some(|x, _| precise::root(x, 3.0))),
    ("cos", Unary(cr::cos), usual(4.0), Some(|x, _| big(x).cos())),
    ("cosh", Unary(cr::cosh), usual(4.0), Some(|x, _| big(x).cosh())),
    ("cospi", Unary(cr::cospi), usual(4.0), Some(|x, _| big(x % 2.0).cos_pi())),
    ("divide", Binary(|x, y| x / y), [1.0, 2.5, 0.0], None),
    ("erf", Unary(cr::erf), HARD, Some(precise::erf)),
    ("erfc", Unary(cr::erfc), HARD, Some(precise::erfc)),
    ("exp", Unary(cr::exp), usual(3.0), Some(|x, _| big(x).exp())),
    ("exp10", Unary(cr::exp10), usual(3.0), Some(|x, _| precise::power(10.0, x))),
    ("exp2", Unary(cr::exp2), usual(3.0), Some(|x, _| precise::power(2.0, x))),
    ("expm1", Unary(cr::expm1), usual(3.0), Some(|x, _| moderate(x).exp_m1())),
    ("hypot", Binary(cr::hypot), usual(4.0), Some(|x, y| big(x).hypot(&big(y)))),
    ("lgamma", Unary(cr::lgamma), [UNBOUNDED; 3], None),
    ("lgamma_r", Unary(cr::lgamma), [UNBOUNDED; 3], None),
    ("log", Unary(cr::log), usual(3.0), Some(|x, _| big(x).ln())),
    ("log10", Unary(cr::log10), usual(3.0), Some(|x, _| big(x).log10())),
    ("log1p", Unary(cr::log1p), usual(2.0), Some(|x, _| big(x).ln_1p())),
    ("log2", Unary(cr::log2), usual(3.0), Some(|x, _| big(x).log2())),
    ("pow", Binary(cr::pow), HARD, Some(precise::power)),
    ("pown", Counted(|x, n| cr::pow(x, n).into()), HARD, Some(precise::power)),
    ("powr", Binary(powr), HARD, Some(precise::power)),
    ("recip", Unary(|x| 1.0 / x), [1.0, 2.5, 0.0], None),
    ("rootn", Counted(rootn), HARD, Some(precise::root)),
    ("rsqrt", Unary(cr::rsqrt), [1.0, 2.0, 2.0], Some(|x, _| Big::ONE / big(x).sqrt())),
    ("sin", Unary(cr::sin), usual(4.0), Some(|x, _| big(x).sin())),
    ("sincos", Unary(cr::sin), usual(4.0), Some(|x, _| big(x).sin())),
    ("sinh", Unary(cr::sinh), usual(4.0), Some(|x, _| big(x).sinh())),
    ("sinpi", Unary(cr::sinpi), usual(4.0), Some(|x, _| big(x % 2.0).sin_pi())),
    ("sqrt", Unary(f64::sqrt), [1.5, 3.0, 0.0], None),
    ("tan", Unary(cr::tan), [2.5, 5.0, 5.0], Some(|x, _| big(x).tan())),
    ("tanh", Unary(cr::tanh), usual(5.0), Some(|x, _| moderate(x).tanh())),
    ("tanpi", Unary(cr::tanpi), usual(6.0), Some(|x, _| big(x % 2.0).tan_pi())),
    ("tgamma", Unary(cr::tgamma), HARD, Some(precise::tgamma)),
];

/// These also have a `half_` and a `native_` form, for floats. `recip` has no other.
const WITH_FAST_FORMS: [&str; 14] = [
    "cos", "divide", "exp", "exp10", "exp2", "log", "log10", "log2", "powr", "recip", "rsqrt",
    "sin", "sqrt", "tan",
];

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Full,
    Half,
    Native,
}

pub fn declare(family: &mut Family<'_>) {
    for &row @ (base, ..) in FUNCTIONS {
        if base != "recip" {
            family.add(base, FLOATS, move |format, _| battery(base, Form::Full, row, format));
        }
        if WITH_FAST_FORMS.contains(&base) {
            for (prefix, form) in [("half", Form::Half), ("native", Form::Native)] {
                let name = format!("{prefix}_{base}");
                family.add(&name.clone(), &[Scalar::F32], move |format, _| {
                    battery(&name, form, row, format)
                });
            }
        }
    }
}

fn powr(x: f64, y: f64) -> f64 {
    let is_indeterminate = (y == 0.0 && is_special(x)) || (x == 1.0 && y.is_infinite());
    if x < 0.0 || x.is_nan() || y.is_nan() || is_indeterminate {
        f64::NAN
    } else {
        cr::pow(x.abs(), y)
    }
}

fn rootn(x: f64, n: f64) -> Truth {
    let is_odd = n % 2.0 != 0.0;
    if n == 0.0 || (x < 0.0 && !is_odd) {
        return f64::NAN.into();
    }
    // What rounding the power loses is worth hundreds of ULP at the ends of a double's range.
    let Wide(power, lost) = Wide::from(1.0) / n.into();
    let root = cr::pow(x.abs(), power);
    let root = Wide::from(root).plus(root * lost * cr::log(x.abs()));
    let root = if is_odd && x.is_sign_negative() { -root } else { root };
    Truth { is_rounded: true, ..Truth::scaled(root, 0) }
}

fn is_special(x: f64) -> bool {
    x == 0.0 || !x.is_finite()
}

/// When the specification prescribes `value`, a finite result, so that no error is allowed.
fn prescribed(name: &str) -> fn(f64, f64, f64) -> bool {
    match name {
        // A zero from these may only have underflowed.
        "exp" | "exp2" | "exp10" | "recip" | "asinpi" | "tgamma" => {
            |x, _, value| is_special(x) && value.fract() == 0.0
        }
        "erfc" => |x, _, _| x.is_infinite(),
        "atanpi" => |x, _, _| is_special(x),
        "atan2" | "divide" => |x, y, value| (is_special(x) || is_special(y)) && value == 0.0,
        "atan2pi" | "hypot" | "pown" | "rootn" => |x, y, _| is_special(x) || is_special(y),
        "pow" | "powr" => |x, y, _| is_special(x) || is_special(y) || x == 1.0,
        _ => |x, _, value| value == 0.0 || (is_special(x) && value.abs() == 1.0),
    }
}

fn battery(
    name: &str,
    form: Form,
    (base, reference, bounds, precise): Row,
    format: Format,
) -> Battery {
    let own = bounds[format.scalar.size().ilog2() as usize - 1];
    let (ulps, format, domain) = match form {
        Form::Half => (8192.0, Format { flushes: true, ..format }, Domain::All),
        Form::Native => (UNBOUNDED, format, Domain::Between(0.25, 1.5)),
        Form::Full => (own, format, Domain::All),
    };
    let reference = match base {
        "lgamma" | "lgamma_r" if format.scalar != Scalar::F64 => Unary(log_gamma),
        _ => reference,
    };
    let is_limited = form == Form::Half && matches!(base, "sin" | "cos" | "tan");
    let (is_native, is_prescribed) = (form == Form::Native, prescribed(base));
    let clips = format.rounding == Rounding::Zero && !WITH_POLES.contains(&base);
    let exceeds = side::exceeds(base);
    let claim = move |x: f64, y: f64, exact: Truth| {
        let is_exact = !is_native && is_prescribed(x, y, exact.value);
        let exact = match exact {
            // Rounded toward zero, an overflow is finite, even one that a double cannot hold either.
            Truth { value, .. }
                if value.is_infinite() && clips && !is_special(x) && !is_special(y) =>
            {
                f64::MAX.copysign(value).into()
            }
            // The reference may have rounded the excess away.
            Truth { value, .. } if is_power_of_two(value) => match exceeds([x, y], value) {
                true => Truth::from(value).or_just_above(),
                false => value.into(),
            },
            _ => exact,
        };
        Claim::near(exact, if is_exact { 0.0 } else { ulps })
    };
    let value = move |bits| format.value(bits);
    let oracle = move |[x, y, _]: Tuple| match reference {
        Unary(_) if is_limited && value(x).is_finite() && value(x).abs() > HALF_ANGLES => {
            Claim::Any
        }
        Unary(exact) => claim(value(x), 1.0, exact(value(x)).into()),
        Binary(exact) => claim(value(x), value(y), exact(value(x), value(y)).into()),
        Counted(exact) => claim(value(x), (y as i32).into(), exact(value(x), (y as i32).into())),
    };
    let int = Format::from(Scalar::I32);
    let (results, operation) = match name {
        "sincos" => {
            let both = move |tuple @ [x, ..]: Tuple| {
                [oracle(tuple), claim(value(x), 1.0, cr::cos(value(x)).into())]
            };
            (vec![format; 2], Operation::paired(name, call(name), both))
        }
        "lgamma_r" => {
            let both = move |tuple @ [x, ..]: Tuple| [oracle(tuple), sign_of_gamma(value(x))];
            (vec![format, int], Operation::paired(name, call(name), both))
        }
        "divide" => {
            let emit = |site: &Site<'_>| site.set(0, site.argument(0) / site.argument(1));
            (vec![format], Operation::lanewise(name, emit, oracle))
        }
        _ => (vec![format], Operation::lanewise(name, call(name), oracle)),
    };
    let arguments = match reference {
        Unary(_) => vec![format],
        Binary(_) => vec![format; 2],
        Counted(_) => vec![format, int],
    };
    let screen = Screen::of_function(base, &arguments, ulps);
    let excess = move |arguments: &[u64], result: usize, rounded: f64| {
        let y = match (reference, arguments) {
            (Counted(_), &[_, n]) => (n as i32).into(),
            (_, &[_, y]) => value(y),
            _ => 1.0,
        };
        let function: Precise = match result {
            0 => precise.expect("doubles have a bound in ULP"),
            // The second result of `sincos`.
            _ => |x, _| big(x).cos(),
        };
        precise::excess(function, [value(arguments[0]), y], rounded)
    };
    // A clipped overflow has no reference to sharpen.
    let is_coarse = format.scalar == Scalar::F64 && format.rounding == Rounding::Nearest;
    let excess = is_coarse.then(|| Box::new(excess) as Excess);
    let promise = match ulps {
        0.0 => "Results are correctly rounded.".to_owned(),
        UNBOUNDED if is_native => "The specification sets no bound, so any finite number passes for an argument from 0.25 to 1.5, and the error is only reported.".to_owned(),
        UNBOUNDED => "Special values are exact. Other results have no bound, and their error is only reported.".to_owned(),
        _ if is_limited => format!("Results are within {ulps} ULP for arguments up to {HALF_ANGLES}, and special values are exact."),
        _ => format!("Results are within {ulps} ULP, and special values are exact."),
    };
    let operation = Operation { domains: [domain; 3], screen, excess, ..operation };
    let battery = super::battery(&arguments, &results, &promise, operation);
    if is_native { battery.map(Operation::usually_sampled) } else { battery }
}

fn sign_of_gamma(x: f64) -> Claim {
    match x {
        _ if !x.is_finite() => Claim::Any,
        _ if x > 0.0 => Claim::Bits(1),
        _ if x.fract() == 0.0 => Claim::Bits(0),
        _ => Claim::Bits(if x.floor() % 2.0 == 0.0 { 1 } else { u32::MAX.into() }),
    }
}

/// The function `name` in multiple precision.
#[cfg(test)]
pub fn precisely(name: &str) -> Precise {
    FUNCTIONS.iter().find(|row| row.0 == name).and_then(|row| row.3).unwrap()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::operation::Oracle;

    fn claim(name: &str, x: f64, y: f64) -> Claim {
        let battery = crate::battery(&format!("math/{name}/f64"), crate::Modes::IEEE).unwrap();
        let Oracle::Lane(oracle) = &battery.operations[0].oracle else {
            panic!("it goes by lanes")
        };
        oracle([x.to_bits(), battery.arguments.last().unwrap().encode(y), 0])[0]
    }

    #[test]
    fn prescribed_results_are_exact() {
        const INF: f64 = f64::INFINITY;
        let table = [
            ("sin", -0.0, 0.0, -0.0),
            ("cospi", 2.5, 0.0, 0.0),
            ("sinpi", -3.0, 0.0, -0.0),
            ("tanpi", 3.0, 0.0, -0.0),
            ("tanpi", 1.5, 0.0, -INF),
            ("atanpi", -INF, 0.0, -0.5),
            ("atan2pi", -INF, -INF, -0.75),
            ("exp10", -INF, 0.0, 0.0),
            ("erfc", -INF, 0.0, 2.0),
            ("pow", -0.0, -INF, INF),
            ("pow", 1.0, f64::NAN, 1.0),
            ("pown", f64::NAN, 0.0, 1.0),
            ("pown", -0.0, -3.0, -INF),
            ("powr", -0.0, 3.0, 0.0),
            ("powr", 1.0, INF, f64::NAN),
            ("powr", INF, 0.0, f64::NAN),
            ("rootn", -0.0, 3.0, -0.0),
            ("rootn", -0.0, -2.0, INF),
            ("rootn", -1.0, 2.0, f64::NAN),
        ];
        for (name, x, y, right) in table {
            assert_eq!(
                format!("{:?}", claim(name, x, y)),
                format!("Rounded({right:?})"),
                "{name}({x}, {y})"
            );
        }
    }

    #[test]
    fn a_half_precision_angle_is_free_only_between_its_limit_and_infinity() {
        for name in ["half_sin", "half_cos", "half_tan"] {
            let battery = crate::battery(&format!("math/{name}/f32"), crate::Modes::IEEE).unwrap();
            let operation @ Operation { oracle: Oracle::Lane(oracle), .. } = &battery.operations[0]
            else {
                panic!("it goes by lanes")
            };
            let is_free = |x: f32| oracle([x.to_bits().into(), 0, 0])[0] == Claim::Any;
            let free =
                [-65536.0, 65536f32.next_up(), f32::MIN, f32::INFINITY, f32::NAN].map(is_free);
            assert!(free == [false, true, true, false, false] && !operation.is_bounded());
        }
    }

    #[test]
    fn an_underflow_is_not_prescribed() {
        for (name, x, y) in
            [("exp", -1e4, 0.0), ("pow", 0.5, 1e4), ("tgamma", -200.5, 0.0), ("erfc", 0.0, 0.0)]
        {
            assert!(matches!(claim(name, x, y), Claim::Near(..)), "{name}");
        }
    }

    /// In steps of the smaller gap, how far below and above its reference, a power of two, a float may be.
    fn reach(name: &str, x: f32) -> [f64; 2] {
        let battery = crate::battery(&format!("math/{name}/f32"), crate::Modes::IEEE).unwrap();
        let Oracle::Lane(oracle) = &battery.operations[0].oracle else {
            panic!("it goes by lanes")
        };
        let [claim, _] = oracle([x.to_bits().into(), 0, 0]);
        let Claim::Near(Truth { value, .. }, _) = claim else { panic!("{claim:?}") };
        let ends = claim.interval(Scalar::F32.into()).unwrap();
        ends.map(|end| (end / value - 1.0) * f64::from(1 << 24))
    }

    #[test]
    fn the_ulp_at_a_power_of_two_is_that_of_the_true_result() {
        let tiny = f32::MIN_POSITIVE;
        assert_eq!(reach("exp", tiny), [-6.0, 6.0]);
        assert_eq!(reach("exp", -tiny), [-3.0, 2.0]);
        assert_eq!(reach("rsqrt", tiny), [-2.0, 2.0]);
    }

    /// The two references share no code, so each checks the other.
    #[test]
    fn multiple_precision_agrees_with_every_rounded_reference() {
        const NAMES: &str = "acos acosh acospi asin asinh asinpi atan atan2 atan2pi atanh atanpi cbrt \
            cos cosh cospi erf erfc exp exp10 exp2 expm1 hypot log log10 log1p log2 pow pown powr rootn \
            rsqrt sin sincos sinh sinpi tan tanh tanpi tgamma";
        let sizes =
            [0.0, 5e-324, 1e-200, 0.3, 1.0, 2.5, 26.1, 170.2, 700.0, f64::MAX, f64::INFINITY];
        let signed = |sizes: &[f64]| Vec::from_iter(sizes.iter().flat_map(|&it| [it, -it]));
        for name in NAMES.split(' ') {
            let battery = crate::battery(&format!("math/{name}/f64"), crate::Modes::IEEE).unwrap();
            let Operation { oracle: Oracle::Lane(oracle), excess: Some(excess), .. } =
                &battery.operations[0]
            else {
                panic!("{name} has no second reference")
            };
            let second = battery.arguments.get(1).map_or(vec![0], |format| {
                let sizes = signed(&[0.0, 3.0, 2e9, f64::INFINITY]);
                sizes.into_iter().map(|y| format.encode(y)).collect()
            });
            let mut inexact = 0;
            for (x, &y) in signed(&sizes).iter().flat_map(|x| second.iter().map(move |y| (x, y))) {
                let tuple = [x.to_bits(), y, 0];
                for (result, claim) in oracle(tuple).into_iter().enumerate() {
                    let Claim::Near(truth, _) = claim else { continue };
                    let found = excess(&tuple[..battery.arguments.len()], result, truth.value);
                    assert!((found - truth.excess).abs() < 0.501, "{name}({x}, {y:#x}): {found}");
                    inexact += usize::from(found.abs() > 0.01);
                }
            }
            assert!(inexact > 0, "{name}");
        }
    }

    #[test]
    fn a_root_is_right_at_the_ends_of_the_range() {
        for x in [1e308, 1e-310, -3e200] {
            assert!((rootn(x, 3.0).value / cr::cbrt(x) - 1.0).abs() <= f64::EPSILON);
        }
    }
}
