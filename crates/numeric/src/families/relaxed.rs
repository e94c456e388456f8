//! Floats under `-cl-fast-relaxed-math`, with the bounds for unsafe optimizations.
//!
//! That option also lets denormals be flushed, ignores the sign of a zero, and leaves infinities and
//! NaNs undefined.

use std::f64::consts::PI;

use urcts_kernel::Scalar;

use super::{Family, build_options::flushing};
use crate::{
    Battery,
    claim::Claim::{self, Any, Near, Within},
    exact::{Truth, power_of_two},
    format::Format,
    inputs::Domain,
    operation::{Operation, Tuple},
};

const OPTION: &str = "-cl-fast-relaxed-math";
/// The absolute error of a sine or a cosine.
const SINE_ERROR: f64 = power_of_two(-11);
/// The bound of a function that a device need not derive from others.
const UNDERIVED: f64 = 8192.0;

/// Takes two arguments in the domain, and their true result.
type Bound = fn(f64, f64, Truth) -> Claim;

/// A bound, and how it reads.
type Described = (Bound, &'static str);

const INVERSE: Described = (|_, _, truth| Near(truth, 4096.0), "4096 ULP");
const SINE: Described = (|_, _, truth| Within(truth.value, SINE_ERROR), "2^-11");
const EXPONENTIAL: Described =
    (|x, _, truth| Near(truth, 3.0 + (2.0 * x).abs().floor()), "3 + floor(|2x|) ULP");
const LOGARITHM: Described = (
    |x, _, truth| match x {
        0.5..=2.0 => Within(truth.value, power_of_two(-21)),
        _ => Near(truth, 3.0),
    },
    "2^-21 from 0.5 to 2, and 3 ULP elsewhere",
);

const FUNCTIONS: &[(&str, Domain, Described)] = &[
    ("acos", Domain::within(1.0), INVERSE),
    ("asin", Domain::within(1.0), INVERSE),
    ("atan", Domain::Finite, INVERSE),
    ("cos", Domain::within(PI), SINE),
    ("cospi", Domain::within(1.0), SINE),
    (
        "divide",
        Domain::Finite,
        (|x, y, truth| quotient([x, y], 62, truth), "2.5 ULP from 2^-62 to 2^62"),
    ),
    ("exp", Domain::Finite, EXPONENTIAL),
    // Derived from `exp2`, it loses less than 1,000 ULP.
    ("exp10", Domain::Finite, (|_, _, truth| Near(truth, UNDERIVED), "8192 ULP")),
    ("exp2", Domain::Finite, EXPONENTIAL),
    ("log", Domain::Finite, LOGARITHM),
    ("log10", Domain::Finite, LOGARITHM),
    ("log2", Domain::Finite, LOGARITHM),
    ("pow", Domain::Finite, (power, "8192 ULP where |y| is at most 1024")),
    (
        "reciprocal",
        Domain::Finite,
        (|x, _, truth| quotient([x, x], 126, truth), "2.5 ULP from 2^-126 to 2^126"),
    ),
    ("sin", Domain::within(PI), SINE),
    ("sincos", Domain::within(PI), SINE),
    ("sinpi", Domain::within(1.0), SINE),
    (
        "tan",
        Domain::within(PI),
        (tangent, "what a relaxed sine over a relaxed cosine can lose, or 8192 ULP"),
    ),
];

pub fn declare(family: &mut Family<'_>) {
    for &(name, domain, (bound, text)) in FUNCTIONS {
        family.derive(name, ("math", name), &[Scalar::F32], move |base, format, modes| {
            let loosen = move |[x, y, _]: Tuple, claim| {
                let [x, y] = [x, y].map(|bits| format.value(bits));
                let truth = match claim {
                    Near(truth, _) => truth,
                    Claim::Rounded(value) => value.into(),
                    _ => return Any,
                };
                let is_defined = domain.holds(x) && y.is_finite() && fits(format, truth.value);
                if is_defined { bound(x, y, truth) } else { Any }
            };
            relaxed(base.battery(flushing(modes)), &format!("within {text}"), domain, loosen)
        });
    }
    family.derive("mad", ("math", "mad"), &[Scalar::F32], |base, format, modes| {
        let loosen = move |tuple: Tuple, claim| {
            let [a, b, c] = tuple.map(|bits| format.value(bits));
            let Claim::OneOf(all) = claim else { return Any };
            let all = all.map(|it| format.round(it));
            let mut others = Vec::from_iter(all.into_iter().filter(|&it| it != 0.0));
            others.dedup();
            // A zero may have either sign.
            match others[..] {
                _ if ![a * b, c].iter().chain(&all).all(|&it| fits(format, it)) => Any,
                _ if !all.contains(&0.0) => claim,
                [] => Claim::either(0.0, -0.0),
                [other] => Claim::OneOf([other, 0.0, -0.0]),
                // Only a product that may be flushed gives three values, and all are tiny.
                _ => Within(0.0, others.iter().fold(0.0, |most, it| it.abs().max(most))),
            }
        };
        let text = "those of `fma`, or of a product and then a sum";
        relaxed(base.battery(flushing(modes)), text, Domain::Finite, loosen)
    });
}

fn relaxed(
    battery: Battery,
    text: &str,
    domain: Domain,
    loosen: impl Fn(Tuple, Claim) -> Claim + Copy + Send + Sync + 'static,
) -> Battery {
    let domain_text = match domain {
        Domain::Between(_, limit) => format!("arguments up to {limit:.2}"),
        _ => "finite arguments and results".to_owned(),
    };
    Battery {
        promise: format!("With {OPTION}, and for {domain_text}, results are {text}."),
        build_option: Some(OPTION),
        // OpenCL C 1.2 sets no bounds for the option.
        needs_opencl_c_2: true,
        ..battery
    }
    .map(|operation| Operation {
        domains: [domain; 3],
        ..operation.judged_by(move |tuple, own| own(tuple).map(|claim| loosen(tuple, claim)))
    })
}

fn fits(format: Format, value: f64) -> bool {
    value.abs() <= format.max_finite()
}

fn quotient(arguments: [f64; 2], exponent: i32, truth: Truth) -> Claim {
    let sizes = power_of_two(-exponent)..=power_of_two(exponent);
    if arguments.iter().all(|it| sizes.contains(&it.abs())) { Near(truth, 2.5) } else { Any }
}

/// A device may derive it as `exp2(y * log2(x))`. Near 1, the logarithm's absolute error then costs
/// 5.6 ULP for each unit of `y`.
fn power(x: f64, y: f64, truth: Truth) -> Claim {
    if y.abs() <= 1024.0 && (x, y) != (0.0, 0.0) { Near(truth, UNDERIVED) } else { Any }
}

/// A device may derive it as `sin(x) * (1 / cos(x))`, which has no bound where that cosine may be 0.
fn tangent(x: f64, _: f64, truth: Truth) -> Claim {
    let (sine, cosine, size) = (x.sin().abs(), x.cos().abs(), truth.value.abs());
    if cosine <= 2.0 * SINE_ERROR {
        return Any;
    }
    let epsilon = f64::from(f32::EPSILON);
    // The reciprocal and the product add 3 ULP.
    let largest = (sine + SINE_ERROR) / (cosine - SINE_ERROR) * (1.0 + 4.0 * epsilon);
    Within(truth.value, (largest - size).max(UNDERIVED * epsilon * size))
}

#[cfg(test)]
mod tests {
    use crate::{Modes, battery, operation::Oracle};

    #[test]
    fn a_product_that_cancels_leaves_a_zero_or_its_exact_rest() {
        let battery = battery("relaxed/mad/f32", Modes::IEEE).unwrap();
        let Oracle::Lane(oracle) = &battery.operations[0].oracle else {
            panic!("it goes by lanes")
        };
        let (factor, rest) = (1.0 + 2f32.powi(-12), 2f32.powi(-24));
        let [claim, _] = oracle([factor, factor, -(factor * factor)].map(|it| it.to_bits().into()));
        let holds = |seen: f32| claim.check(battery.results[0], seen.to_bits().into()).0;
        assert_eq!(
            [rest, 0.0, -0.0, -rest, rest / 2.0].map(holds),
            [true, true, true, false, false]
        );
    }
}
