//! The common functions.

use std::f64::consts::PI;

use urcts_kernel::Scalar;

use super::{EXACT, FLOATS, Family, extreme, on_floats, order};
use crate::{
    Battery, Modes,
    claim::Claim,
    exact::{Truth, Wide, split},
    format::Format,
    inputs::Domain,
    operation::Operation,
};

/// The work-items of a quick run, at each width.
pub const SAMPLE: usize = 16384;
const WIDE_PI: Wide = Wide(PI, 1.224_646_799_147_353_2e-16);
/// An absolute tolerance means something only for numbers of about this size.
const MODERATE: Domain = Domain::within(16.0);

pub fn declare(family: &mut Family<'_>) {
    for (name, greater) in [("min", false), ("max", true)] {
        family.add_overloads(name, FLOATS, [false, true, false], move |format, _| {
            let operation = on_floats(name, format, move |[x, y, _]| extreme(x, y, greater));
            battery(2, format, EXACT, Operation { domains: [Domain::Finite; 3], ..operation })
        });
    }
    family.add_overloads("clamp", FLOATS, [false, true, true], |format, _| {
        let in_order = move |tuple: &mut _| order(tuple, [1, 2], |bits| format.value(bits));
        battery(3, format, EXACT, on_floats("clamp", format, clamp).tidied(in_order))
    });
    family.add_overloads("step", FLOATS, [true, false, false], |format, _| {
        let step = |[edge, x, _]: [f64; 3]| Claim::Rounded(if x < edge { 0.0 } else { 1.0 });
        battery(2, format, EXACT, on_floats("step", format, step))
    });
    family.add_overloads("mix", FLOATS, [false, false, true], |format, modes| {
        tolerant(format, modes, [1e-3, 96.0], |tolerance| {
            let mix = move |[x, y, a]: [f64; 3]| Claim::Within(x + (y - x) * a, tolerance);
            let domains = [MODERATE, MODERATE, Domain::Between(0.0, 1.0)];
            Operation { domains, ..on_floats("mix", format, mix) }
        })
    });
    family.add_overloads("smoothstep", FLOATS, [true, true, false], |format, modes| {
        tolerant(format, modes, [1e-5, 8.0], |tolerance| {
            let oracle = move |arguments| smoothstep(arguments, format, tolerance);
            Operation { domains: [MODERATE; 3], ..on_floats("smoothstep", format, oracle) }
                .tidied(move |tuple| order(tuple, [0, 1], |bits| format.value(bits)))
        })
    });
    family.add("sign", FLOATS, |format, _| {
        battery(1, format, EXACT, on_floats("sign", format, sign))
    });
    let half_turn = Wide::from(180.0);
    for (name, factor) in [("degrees", half_turn / WIDE_PI), ("radians", WIDE_PI / half_turn)] {
        family.add(name, FLOATS, move |format, _| {
            let operation = on_floats(name, format, move |[x, ..]| {
                let (fraction, exponent) = split(x);
                Claim::near(Truth::scaled(factor * fraction.into(), exponent), 2.0)
            });
            battery(1, format, "Results are within 2 ULP.", operation)
        });
    }
}

fn battery(arity: usize, format: Format, promise: &str, operation: Operation) -> Battery {
    let operation = Operation { sample: (SAMPLE, SAMPLE), ..operation };
    Battery::new(&vec![format; arity], &[format], promise, [operation])
}

/// A function of three arguments with an absolute tolerance: that of `floats`, or so many `epsilons` if
/// that is more. The specification sets it for floats alone, and only in the full profile.
fn tolerant(
    format: Format,
    modes: Modes,
    [floats, epsilons]: [f64; 2],
    operation: impl FnOnce(f64) -> Operation,
) -> Battery {
    const OURS: &str = " The specification sets this for floats only; for this type it allows more \
        than evaluating its formula can lose, and a finite result beyond it fails a run only with --strict.";
    let (tolerance, is_float) =
        (floats.max(epsilons * format.epsilon()), format.scalar == Scalar::F32);
    let ground = if is_float { "" } else { OURS };
    let promise = format!("Results are within {tolerance:.1e}, for arguments up to 16.{ground}");
    let battery = battery(3, format, &promise, operation(tolerance));
    Battery { infers_its_bound: !is_float || modes.embedded, ..battery }
}

fn clamp([x, low, high]: [f64; 3]) -> Claim {
    // Rust's `max` and `min` pass over a NaN, as `fmax` and `fmin` do.
    match x.max(low).min(high) {
        0.0 => Claim::OneOf(
            [x, low, high].map(|it| if it == 0.0 { it } else { zero_among([x, low, high]) }),
        ),
        value => Claim::Rounded(value),
    }
}

fn zero_among(values: [f64; 3]) -> f64 {
    values.into_iter().find(|&value| value == 0.0).unwrap_or_default()
}

fn smoothstep([low, high, x]: [f64; 3], format: Format, tolerance: f64) -> Claim {
    // Equal edges are undefined, and the reciprocal of a denormal distance overflows.
    if high - low < format.min_normal() {
        return Claim::Any;
    }
    let t = ((x - low) / (high - low)).clamp(0.0, 1.0);
    Claim::Within(t * t * (3.0 - 2.0 * t), tolerance)
}

fn sign([x, ..]: [f64; 3]) -> Claim {
    match x {
        0.0 => Claim::Rounded(x),
        _ if x.is_nan() => Claim::either(0.0, -0.0),
        _ => Claim::Rounded(x.signum()),
    }
}
