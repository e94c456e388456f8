//! What a function of one float must give for consecutive floats, from a few claims of its oracle.
//!
//! Nothing here knows the function. A run of floats whose claims fit no pattern is cut in four, and
//! the shortest are left to the oracle. No step is fused or reordered, so one run of the proof holds
//! for every processor.

use std::ops::Range;

use urcts_kernel::Scalar;

use super::{
    SCREENFUL,
    wave::{Rotation, Turns, Wave},
};
use crate::{
    claim::Claim,
    exact::power_of_two,
    format::Format,
    operation::{Operation, Oracle},
};

/// The fewest floats that are worth a fit.
const SHORTEST: usize = 64;

/// One result, for a run of floats.
#[derive(Clone, Copy)]
pub enum Piece<'a> {
    Anything,
    /// A quiet NaN is right.
    Nan,
    Line(Line),
    /// Each with its bound in ULP.
    Cubic(Cubic, f64),
    Rotation(Rotation<'a>, f64),
    /// Whatever is within this distance of the cubic is right.
    Band(Cubic, f64),
}

/// Results that are known to the bit, and grow by a fixed step.
#[derive(Clone, Copy)]
pub struct Line {
    first: u32,
    step: u32,
}

impl Line {
    #[inline(always)]
    pub fn bits(self, at: usize) -> u32 {
        self.first.wrapping_add(self.step.wrapping_mul(at as u32))
    }
}

/// In Newton's form, through four nodes that are `1 / rate` floats apart.
#[derive(Clone, Copy)]
pub struct Cubic {
    terms: [f64; 4],
    rate: f64,
}

impl Cubic {
    #[inline(always)]
    pub fn value(self, at: usize) -> f64 {
        let ([a, b, c, d], t) = (self.terms, f64::from(at as i32) * self.rate);
        a + t * (b + (t - 1.0) * (c + (t - 2.0) * d))
    }
}

/// A claim, as far as a pattern can use it.
#[derive(Clone, Copy, PartialEq)]
enum Point {
    Anything,
    Nan,
    Bits(u32),
    Near { value: f64, ulps: f64 },
    Within { value: f64, tolerance: f64 },
    Other,
}

impl From<Claim> for Point {
    fn from(claim: Claim) -> Self {
        let rounded = |value: f64| Self::Bits((value as f32).to_bits());
        match claim {
            Claim::Any => Self::Anything,
            Claim::QuietNan => Self::Nan,
            Claim::Rounded(value) if value.is_nan() => Self::Nan,
            Claim::Rounded(value) => rounded(value),
            Claim::Bits(bits) => Self::Bits(bits as u32),
            Claim::Near(truth, ulps) => match truth.value {
                // An infinity or a zero is then right, with no error to speak of.
                value if !(power_of_two(-170)..power_of_two(129)).contains(&value.abs()) => {
                    rounded(value)
                }
                value => Self::Near { value, ulps },
            },
            Claim::Within(value, tolerance) => Self::Within { value, tolerance },
            _ => Self::Other,
        }
    }
}

/// Four nodes from end to end, and then two to check: where a cubic through those is furthest out.
fn nodes(length: usize) -> [usize; 6] {
    let third = length / 3;
    [0, third, 2 * third, 3 * third, third * 2 / 5, third * 13 / 5]
}

fn fit(points: [Point; 6], nodes: [usize; 6]) -> Option<Piece<'static>> {
    let holds = |test: &dyn Fn(Point, usize) -> bool| (0..6).all(|it| test(points[it], nodes[it]));
    match points {
        [Point::Anything, ..] if points == [Point::Anything; 6] => Some(Piece::Anything),
        [Point::Nan, ..] if points == [Point::Nan; 6] => Some(Piece::Nan),
        [Point::Bits(first), Point::Bits(second), ..] => {
            let step = (second.wrapping_sub(first) as i32 / nodes[1] as i32) as u32;
            let line = Line { first, step };
            holds(&|point, at| point == Point::Bits(line.bits(at))).then_some(Piece::Line(line))
        }
        [Point::Near { ulps, .. }, ..] => {
            let values = points.map(|point| match point {
                Point::Near { value, ulps: own } if own == ulps => value,
                _ => f64::NAN,
            });
            Some(Piece::Cubic(interpolate(values, nodes)?, ulps))
        }
        [Point::Within { .. }, ..] => {
            let mut least = f64::INFINITY;
            let values = points.map(|point| {
                let Point::Within { value, tolerance } = point else { return f64::NAN };
                least = least.min(tolerance);
                value
            });
            Some(Piece::Band(interpolate(values, nodes)?, least * (1.0 - power_of_two(-8))))
        }
        _ => None,
    }
}

fn interpolate(values @ [a, b, c, d, ..]: [f64; 6], nodes: [usize; 6]) -> Option<Cubic> {
    let terms = [a, b - a, (c - 2.0 * b + a) / 2.0, (d - a + 3.0 * (b - c)) / 6.0];
    let cubic = Cubic { terms, rate: 1.0 / nodes[1] as f64 };
    // Negative if the sign changes, so that nothing fits.
    let least = values.iter().fold(f64::INFINITY, |least, it| least.min(it * a.signum()));
    let fits =
        |node: usize| (cubic.value(nodes[node]) - values[node]).abs() <= least * power_of_two(-38);
    (fits(4) && fits(5)).then_some(cubic)
}

/// Takes a run of floats, and the pieces of its results if they fit any.
type Visit<'v> = &'v mut dyn FnMut(Range<usize>, Option<[Piece<'_>; 2]>);

/// Divides the screenful of floats from `first` on into runs, and visits each.
/// `first` is a multiple of a screenful, so they have one sign and exponent.
pub fn survey(
    operation: &Operation,
    wave: Option<Wave>,
    first: u32,
    turns: &mut Turns,
    visit: Visit<'_>,
) {
    let Oracle::Lane(oracle) = &operation.oracle else { return visit(0..SCREENFUL, None) };
    let bits = |at: usize| u64::from(first) + at as u64;
    let x = |at: usize| Format::from(Scalar::F32).value(bits(at));
    if !(operation.domains[0].holds(x(0)) && operation.domains[0].holds(x(SCREENFUL - 1))) {
        return visit(0..SCREENFUL, None);
    }
    let points = |at: usize| oracle([bits(at), 0, 0]).map(Point::from);
    if let Some(wave) = wave.filter(|wave| wave.covers(x(0)))
        && let [Point::Near { ulps, .. }, _] = points(1)
    {
        let mut pieces = [Piece::Anything; 2];
        for (piece, rotation) in pieces.iter_mut().zip(wave.rotations(x(0), x(1) - x(0), turns)) {
            *piece = Piece::Rotation(rotation, ulps);
        }
        return visit(0..SCREENFUL, Some(pieces));
    }
    divide(0..SCREENFUL, &points, visit);
}

fn divide(run: Range<usize>, points: &impl Fn(usize) -> [Point; 2], visit: Visit<'_>) {
    let (nodes, quarter) = (nodes(run.len()), run.len() / 4);
    let points_of_run = nodes.map(|at| points(run.start + at));
    match [0, 1].map(|result| fit(points_of_run.map(|both| both[result]), nodes)) {
        [Some(first), Some(second)] => visit(run, Some([first, second])),
        _ if quarter < SHORTEST => visit(run, None),
        _ => run.step_by(quarter).for_each(|start| divide(start..start + quarter, points, visit)),
    }
}
