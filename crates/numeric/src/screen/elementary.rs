//! The exponential, the logarithm, the arc tangent, sine and cosine, from their Taylor series and with
//! a relative error below 2^-63. The logarithm's is below 2^-73, since a power magnifies it.

use std::{f64::consts, sync::LazyLock};

use dashu_float::{FBig, round::mode::HalfEven};

use super::{
    lanes::{Column, LENGTH},
    pair::{Pair, choose, exactly, exponent, two_to},
};
use crate::exact::power_of_two;

pub const PI: Pair = Pair(consts::PI, 1.224_646_799_147_353_2e-16);
pub const LN_2: Pair = Pair(consts::LN_2, 2.319_046_813_846_299_6e-17);
pub const LN_10: Pair = Pair(consts::LN_10, -2.170_756_223_382_249_4e-16);
/// Of 1/4, 1/2 and 3/4.
const ARC_TANGENTS: [Pair; 3] = [
    Pair(0.244_978_663_126_864_14, 1.069_875_561_873_445_1e-17),
    Pair(0.463_647_609_000_806_1, 2.269_877_745_296_168_7e-17),
    Pair(0.643_501_108_793_284_4, 1.583_478_505_144_428_6e-17),
];

/// The factorials of `first`, `first + step` and so on.
const fn factorials<const N: usize>(first: usize, step: usize) -> [f64; N] {
    let (mut all, mut n) = ([1.0; N], 0);
    while n < N {
        let mut factor = first + n * step;
        while factor > 1 {
            all[n] *= factor as f64;
            factor -= 1;
        }
        n += 1;
    }
    all
}

const ODD: [f64; 14] = [1., 3., 5., 7., 9., 11., 13., 15., 17., 19., 21., 23., 25., 27.];

/// The sum of `z^n / divisors[n]`. Beyond the first four, the terms are small enough for doubles.
#[inline(always)]
fn series<const N: usize>(z: Pair, divisors: [f64; N]) -> Pair {
    // The even and the odd terms are summed side by side.
    let (mut rest, squared) = ([0f64; 2], z.0 * z.0);
    for n in (4..N).rev() {
        rest[n % 2] = rest[n % 2].mul_add(squared, 1.0 / divisors[n]);
    }
    let sum = exactly(rest[1].mul_add(z.0, rest[0]) * z.0);
    let sum = (Pair::ONE / exactly(divisors[3])).plus(sum) * z;
    let sum = (Pair::ONE / exactly(divisors[2])).plus(sum) * z;
    let sum = (Pair::ONE / exactly(divisors[1])).plus(sum) * z;
    Pair::ONE.plus(sum)
}

#[inline(always)]
pub fn square(x: Pair) -> Pair {
    x.or_nothing() * x.or_nothing()
}

/// `(m, k)`, such that e^x is `1 + m` times two to the `k`. Far out, `k` only shows how far.
#[inline(always)]
pub fn exp_parts(x: Pair) -> (Pair, f64) {
    let x = choose(x.0.abs() > 800.0, exactly(800f64.copysign(x.0)), x);
    let power = (x.0 * consts::LOG2_E).round_ties_even();
    let rest = x - LN_2 * exactly(power);
    (rest * series(rest.or_nothing(), const { factorials::<16>(1, 1) }), power)
}

#[inline(always)]
pub fn exp(x: Pair) -> Pair {
    let (excess, power) = exp_parts(x);
    Pair::ONE.plus(excess).scaled(power)
}

#[inline(always)]
pub fn expm1(x: f64) -> Pair {
    let (excess, power) = exp_parts(exactly(if x < -80.0 { -80.0 } else { x }));
    let whole = Pair::ONE.plus(excess).scaled(power);
    choose(power == 0.0, excess, choose(power > 100.0, whole, whole - Pair::ONE))
}

#[inline(always)]
pub fn ln(x: f64) -> Pair {
    choose(x < 0.0, Pair::NAN, logarithm(exactly(x), exactly(x - 1.0)))
}

/// For an `x` above -1.
#[inline(always)]
pub fn log1p(x: Pair) -> Pair {
    logarithm(x + Pair::ONE, x)
}

/// `less_one` need only be right where `x` is near 1.
#[inline(always)]
fn logarithm(x: Pair, less_one: Pair) -> Pair {
    let power = exponent(x.0 * consts::SQRT_2);
    let near_one = x.by(two_to(-power));
    let ratio = choose(power == 0.0, less_one, near_one - Pair::ONE) / (near_one + Pair::ONE);
    let sum = (ratio * series(square(ratio), ODD)).by(2.0) + LN_2 * exactly(power);
    choose(x.0 > 0.0, sum, Pair::UNKNOWN)
}

/// The angle of the point `(x, y)` in radians, for a positive `y` and an `x` other than zero.
#[inline(always)]
pub fn angle(y: Pair, x: Pair) -> Pair {
    let across = x.signed_as(x.0);
    let is_steep = y.0 > across.0;
    let (less, more) = (choose(is_steep, across, y), choose(is_steep, y, across));
    let (from, to) = (exponent(less.0), exponent(more.0));
    // Beside a right angle or two, it makes no difference how tiny a slope is.
    let power = if is_steep | (x.0 < 0.0) { (from - to).max(-200.0) } else { from - to };
    let slope = (less.by(two_to(-from)) / more.by(two_to(-to))).scaled(power);
    let quarters = (4.0 * slope.0).round_ties_even();
    let pivot = exactly(quarters / 4.0);
    let rest = (slope - pivot) / (slope * pivot + Pair::ONE);
    let [first, second, third] = ARC_TANGENTS;
    let low = choose(quarters == 0.0, exactly(0.0), choose(quarters == 1.0, first, second));
    let base = choose(quarters < 3.0, low, choose(quarters == 3.0, third, PI.by(0.25)));
    let flat = base + rest * series(-square(rest), ODD);
    let acute = choose(is_steep, PI.by(0.5) - flat, flat);
    choose(x.0 < 0.0, PI - acute, acute)
}

/// An angle of at most an eighth of a turn, and a whole number of quarter turns.
#[derive(Clone, Copy)]
pub struct Reduced(Pair, f64);

/// For each exponent from -1 on, the quarter turns in the last place of such a double, modulo 4.
static QUARTERS: LazyLock<Vec<[f64; 3]>> = LazyLock::new(|| {
    type Long = FBig<HalfEven, 2>;
    let per_radian = Long::from(2) / Long::pi(1200);
    let row = |exponent: isize| {
        let mut left = (per_radian.clone() << (exponent - 52 - 2)).fract() << 2;
        [(); 3].map(|()| {
            let part = left.to_f64().value();
            left -= Long::try_from(part).expect("it is finite");
            part
        })
    };
    (-1..1023).map(row).collect()
});

/// What [`Reduced::from_radians`] needs for each of `xs`. Looking it up there would not be vectorised.
pub fn quarters(xs: &Column) -> [Column; 3] {
    let (mut columns, table) = ([[0.0; LENGTH]; 3], &QUARTERS[..1024]);
    for (at, x) in xs.iter().enumerate() {
        let row = table[(x.to_bits() >> 52).wrapping_sub(1022) as usize % 1024];
        [columns[0][at], columns[1][at], columns[2][at]] = row;
    }
    columns
}

impl Reduced {
    #[inline(always)]
    pub fn from_radians(x: f64, quarters: [f64; 3]) -> Self {
        let whole = exactly(x * two_to(-exponent(x)) * const { power_of_two(52) });
        let Pair(most, lost) = whole * exactly(quarters[0]);
        let most = most - 4.0 * (most / 4.0).round_ties_even();
        let rest = whole * Pair(quarters[1], quarters[2]);
        let quarters = exactly(most) + exactly(lost) + rest;
        let count = quarters.0.round_ties_even();
        let left = (quarters - exactly(count)) * PI.by(0.5);
        // The sum is good to 2^-100, which is too little where most of it cancels.
        let left = choose(left.0.abs() > const { power_of_two(-30) }, left, Pair::UNKNOWN);
        let is_small = x.abs() < 0.5;
        Self(choose(is_small, exactly(x), left), if is_small { 0.0 } else { count })
    }

    /// Whole quarter turns have prescribed results, and no estimate.
    #[inline(always)]
    pub fn from_half_turns(x: f64) -> Self {
        let count = (2.0 * x).round_ties_even();
        let left = x - count / 2.0;
        Self(choose(left == 0.0, Pair::UNKNOWN, exactly(left) * PI), count)
    }

    /// The sine and the cosine.
    #[inline(always)]
    pub fn sincos(self) -> (Pair, Pair) {
        let Self(left, count) = self;
        let z = -square(left);
        let sine = left * series(z, const { factorials::<10>(1, 2) });
        let cosine = series(z, const { factorials::<11>(0, 2) });
        let quarter = count - 4.0 * (count / 4.0).floor();
        let is_odd = (quarter == 1.0) | (quarter == 3.0);
        let sign = 1.5 - quarter;
        (
            choose(is_odd, cosine, sine).signed_as(sign),
            choose(is_odd, -sine, cosine).signed_as(sign),
        )
    }
}
