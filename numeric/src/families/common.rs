//! The common functions. A name that ends in `_scalar` is the overload for a vector with scalars.

use std::f64::consts::PI;

use urcts_kernel::Scalar;

use super::{EXACT, extreme, on_floats, order};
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

pub fn battery(function: &str, format: Format, modes: Modes) -> Option<Battery> {
    let name = function.trim_end_matches("_scalar");
    let value = move |bits| format.value(bits);
    // The specification bounds `mix` and `smoothstep` for floats alone, and only in the full profile.
    let tolerance = |floats: f64, epsilons: f64| {
        let ground = " The specification sets this for floats only; for this type it allows more than evaluating its formula can lose, and a finite result beyond it fails a run only with --strict.";
        let tolerance = floats.max(epsilons * format.epsilon());
        let ground = if format.scalar == Scalar::F32 { "" } else { ground };
        (tolerance, format!("Results are within {tolerance:.1e}, for arguments up to 16.{ground}"))
    };
    let (arity, scalars, promise, operation) = match name {
        "min" | "max" => {
            let greater = name == "max";
            let operation = on_floats(name, format, move |[x, y, _]| extreme(x, y, greater));
            (
                2,
                [false, true, false],
                EXACT.into(),
                Operation { domains: [Domain::Finite; 3], ..operation },
            )
        }
        "clamp" => {
            let operation =
                on_floats(name, format, clamp).tidied(move |tuple| order(tuple, [1, 2], value));
            (3, [false, true, true], EXACT.into(), operation)
        }
        "step" => {
            let step = |[edge, x, _]: [f64; 3]| Claim::Rounded(if x < edge { 0.0 } else { 1.0 });
            (2, [true, false, false], EXACT.into(), on_floats(name, format, step))
        }
        "mix" => {
            let (tolerance, promise) = tolerance(1e-3, 96.0);
            let mix = move |[x, y, a]: [f64; 3]| Claim::Within(x + (y - x) * a, tolerance);
            let domains = [MODERATE, MODERATE, Domain::Between(0.0, 1.0)];
            (
                3,
                [false, false, true],
                promise,
                Operation { domains, ..on_floats(name, format, mix) },
            )
        }
        "smoothstep" => {
            let (tolerance, promise) = tolerance(1e-5, 8.0);
            let operation =
                on_floats(name, format, move |arguments| smoothstep(arguments, format, tolerance));
            let operation = Operation { domains: [MODERATE; 3], ..operation };
            (
                3,
                [true, true, false],
                promise,
                operation.tidied(move |tuple| order(tuple, [0, 1], value)),
            )
        }
        "sign" => (1, [false; 3], EXACT.into(), on_floats(name, format, sign)),
        "degrees" | "radians" => {
            let half_turn = Wide::from(180.0);
            let factor = if name == "degrees" { half_turn / WIDE_PI } else { WIDE_PI / half_turn };
            let operation = on_floats(name, format, move |[x, ..]| {
                let (fraction, exponent) = split(x);
                Claim::near(Truth::scaled(factor * fraction.into(), exponent), 2.0)
            });
            (1, [false; 3], "Results are within 2 ULP.".into(), operation)
        }
        _ => return None,
    };
    let operation = Operation { sample: (SAMPLE, SAMPLE), ..operation };
    let operation = if name == function { operation } else { operation.with_scalars(scalars) };
    let infers_its_bound =
        matches!(name, "mix" | "smoothstep") && (format.scalar != Scalar::F32 || modes.embedded);
    Some(Battery {
        infers_its_bound,
        ..Battery::new(&vec![format; arity], &[format], promise, [operation])
    })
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
