//! The geometric functions, on up to four lanes.

use urcts_kernel::Scalar;

use super::{FLOATS, Family};
use crate::{
    Battery,
    claim::Claim,
    exact::{Truth, Wide, power_of_two, split},
    format::Format,
    inputs::Domain,
    operation::{Operation, Tuple, call},
};

/// The functions that have a bound in ULP. For halves, floats and doubles: the bound of no lanes, and
/// what each lane adds.
const BOUNDED: [(&str, [(f64, f64); 3]); 3] = [
    ("length", [(0.25, 0.5), (2.75, 0.5), (5.5, 1.0)]),
    ("distance", [(0.0, 2.0), (2.5, 2.0), (5.5, 2.0)]),
    ("normalize", [(1.0, 1.0), (2.0, 1.0), (4.5, 1.0)]),
];

/// The same, for those that take only floats.
const FAST: [(&str, (f64, f64)); 3] = [
    ("fast_length", (8191.5, 1.0)),
    ("fast_distance", (8191.5, 2.0)),
    ("fast_normalize", (8192.0, 1.0)),
];

pub fn declare(family: &mut Family<'_>) {
    for (name, is_dot) in [("dot", true), ("cross", false)] {
        family.add(name, FLOATS, move |format, _| product(name, is_dot, format));
    }
    for (name, bounds) in BOUNDED {
        for (&scalar, bound) in FLOATS.iter().zip(bounds) {
            family.add(name, &[scalar], move |format, _| bounded(name, bound, false, format));
        }
    }
    for (name, bound) in FAST {
        family.add(name, &[Scalar::F32], move |format, _| bounded(name, bound, true, format));
    }
}

fn values(format: Format, tiles: &[Vec<u64>], index: usize) -> Vec<f64> {
    tiles.get(index).into_iter().flatten().map(|&bits| format.value(bits)).collect()
}

fn moderate(format: Format) -> [Domain; 3] {
    [Domain::within(if format.scalar == Scalar::F16 { 8.0 } else { 512.0 }); 3]
}

fn product(name: &str, is_dot: bool, format: Format) -> Battery {
    let oracle = move |_, tiles: &[Vec<u64>], claims: &mut [Claim]| {
        products(is_dot, format, &values(format, tiles, 0), &values(format, tiles, 1), claims);
    };
    let widths: &[u8] = if is_dot { &[1, 2, 3, 4] } else { &[3, 4] };
    let promise = "Results are within the absolute tolerance, which grows with the square of the largest lane.";
    let operation = Operation {
        widths,
        domains: moderate(format),
        ..Operation::itemwise(name, call(name), oracle)
    };
    battery(2, promise, operation, format)
}

fn bounded(name: &str, (base, each): (f64, f64), is_fast: bool, format: Format) -> Battery {
    let normalizes = name.ends_with("normalize");
    let oracle = move |width: usize, tiles: &[Vec<u64>], claims: &mut [Claim]| {
        let (p, q, ulps) =
            (values(format, tiles, 0), values(format, tiles, 1), base + each * width as f64);
        let lane = |at: usize| q.get(at).map_or(p[at].into(), |other| Wide::sum(p[at], -other));
        let lanes: Vec<Wide> = (0..width).map(lane).collect();
        // The fast functions square their lanes as they are, and may lose what underflows.
        let squares: f64 = lanes.iter().map(|it| it.0 * it.0).sum();
        let least = format.min_normal() / if format.flushes { format.epsilon() } else { 1.0 };
        let underflows = is_fast && squares > 0.0 && squares < least;
        match normalizes {
            true if underflows => claims.fill(Claim::Any),
            true => normalize(&p, ulps, claims),
            false => claims[0] = if underflows { Claim::Any } else { length(&lanes, ulps) },
        }
        for (claim, lane) in
            claims.iter_mut().zip(&p).filter(|_| is_fast && normalizes && format.flushes)
        {
            if lane.abs() < format.min_normal().sqrt() && squares > 0.0 && !underflows {
                *claim = Claim::Within(0.0, 2.0 * lane.abs() / squares.sqrt());
            }
        }
    };
    let domains = if is_fast { moderate(format) } else { [Domain::All; 3] };
    let operation = Operation {
        widths: &[1, 2, 3, 4],
        domains,
        ..Operation::itemwise(name, call(name), oracle)
    };
    let promise = format!("For n lanes, results are within {base} + {each}n ULP.");
    battery(1 + usize::from(name.ends_with("distance")), &promise, operation, format)
}

fn battery(arity: usize, promise: &str, operation: Operation, format: Format) -> Battery {
    let examples = examples(format, operation.domains[0]);
    let operation = Operation { sample: (12288, 0), examples, ..operation };
    Battery {
        needs_full_profile: true,
        ..Battery::new(&vec![format; arity], &[format], promise, [operation])
    }
}

/// Whole vectors at every width: of zeros, of equal points, and with one lane that is not finite.
fn examples(format: Format, domain: Domain) -> Vec<Tuple> {
    let alike = [
        (0.0, 0.0),
        (-0.0, 0.0),
        (1.5, 1.5),
        (format.min_normal(), 0.0),
        (format.max_finite(), 0.0),
    ];
    let alike = alike.into_iter().flat_map(|pair| [pair; 12]);
    let odd_one = |odd: f64| (0..60).map(move |at| (if at % 5 == 0 { odd } else { 2.0 }, 1.0));
    let all =
        alike.chain([f64::INFINITY, f64::NEG_INFINITY, f64::NAN].into_iter().flat_map(odd_one));
    all.map(|(p, q)| [format.encode(if domain.holds(p) { p } else { 0.0 }), format.encode(q), 0])
        .collect()
}

fn products(is_dot: bool, format: Format, p: &[f64], q: &[f64], claims: &mut [Claim]) {
    let used = if is_dot { p.len() } else { 3 };
    let largest = p[..used].iter().chain(&q[..used]).fold(0f64, |most, it| most.max(it.abs()));
    // The specification gives doubles the epsilon of floats. It overlooks that a product can underflow.
    let epsilon = format.epsilon().max(f32::EPSILON.into());
    let lost = format.min_normal() * if format.flushes { 1.0 } else { format.epsilon() };
    let within = |value: f64, steps: usize| {
        Claim::Within(value, steps as f64 * (largest * largest * epsilon + lost))
    };
    if is_dot {
        claims[0] = within(p.iter().zip(q).map(|(a, b)| a * b).sum(), 2 * used - 1);
        return;
    }
    claims.fill(Claim::either(0.0, -0.0));
    for (lane, claim) in claims[..3].iter_mut().enumerate() {
        let (next, last) = ((lane + 1) % 3, (lane + 2) % 3);
        *claim = within(p[next] * q[last] - p[last] * q[next], 3);
    }
}

/// The length of finite lanes once they are scaled by a power of two, and that power.
fn scaled_length(lanes: &[Wide]) -> (Wide, i32) {
    let power = -split(lanes.iter().fold(0.0, |most, it| it.0.abs().max(most))).1;
    let squares = lanes.iter().map(|lane| lane.scale(power) * lane.scale(power));
    (squares.fold(Wide::default(), |sum, square| sum + square).sqrt(), power)
}

fn length(lanes: &[Wide], ulps: f64) -> Claim {
    match (lanes.iter().any(|it| it.0.is_nan()), lanes.iter().any(|it| it.0.is_infinite())) {
        // The formula gives the one, and `hypot` the other.
        (true, true) => Claim::either(f64::NAN, f64::INFINITY),
        (true, false) => Claim::Rounded(f64::NAN),
        (false, true) => Claim::Rounded(f64::INFINITY),
        (false, false) => {
            let (length, power) = scaled_length(lanes);
            let length = Truth::scaled(length, -power);
            // The square of such a lane may have underflowed.
            let is_lost = |it: &Wide| it.0 != 0.0 && it.scale(power).0.abs() < power_of_two(-400);
            Claim::near(
                if lanes.iter().any(is_lost) { length.or_just_above() } else { length },
                ulps,
            )
        }
    }
}

fn normalize(p: &[f64], ulps: f64, claims: &mut [Claim]) {
    let finite = |&lane: &f64| match p.iter().any(|it| it.is_infinite()) {
        true => Wide::from(if lane.is_infinite() { lane.signum() } else { 0.0 * lane }),
        false => lane.into(),
    };
    let lanes: Vec<_> = p.iter().map(finite).collect();
    let (length, power) = scaled_length(&lanes);
    for (claim, lane) in claims.iter_mut().zip(&lanes) {
        let (fraction, exponent) = split(lane.0);
        *claim = match length.0 {
            0.0 => Claim::Rounded(lane.0),
            _ => Claim::near(Truth::scaled(Wide::from(fraction) / length, exponent + power), ulps),
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lengths_neither_overflow_nor_underflow() {
        for unit in [power_of_two(1020), power_of_two(-1074)] {
            let lanes = [3.0 * unit, -4.0 * unit];
            let exact = Truth::scaled((5.0 * unit).into(), 0);
            assert_eq!(length(&lanes.map(Wide::from), 1.0), Claim::near(exact, 1.0));
            let mut claims = [Claim::Any; 2];
            normalize(&lanes, 1.0, &mut claims);
            assert!(matches!(
                claims,
                [
                    Claim::Near(Truth { value: 0.6, .. }, _),
                    Claim::Near(Truth { value: -0.8, .. }, _)
                ]
            ));
        }
    }
}
