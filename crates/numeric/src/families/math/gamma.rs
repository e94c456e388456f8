//! A reference for `lgamma` of a half or a float that many threads can compute at once.
//!
//! CORE-MATH's stores the sign in a global variable. Processors that take turns at that variable are
//! together no faster than one, so it is called only where no short series will do.

use std::f64::consts::{EULER_GAMMA, PI, TAU};

use core_math as cr;

use crate::exact::power_of_two;

/// Below this size, two terms of the series at zero are enough.
const SMALL: f64 = power_of_two(-20);
/// From this size on, five terms of Stirling's series are enough, and no float is near a zero.
const LARGE: f64 = 20.0;

/// With a relative error below 2^-48.
pub fn log_gamma(x: f64) -> f64 {
    match x {
        _ if x != 0.0 && x.abs() < SMALL => {
            x * (PI * PI / 12.0 * x - EULER_GAMMA) - cr::log(x.abs())
        }
        LARGE..f64::INFINITY => stirling(x),
        ..=0.0 if x.floor() == x => f64::INFINITY,
        _ if x <= -LARGE => cr::log(PI / (x * cr::sinpi(x)).abs()) - stirling(-x),
        _ if x.is_nan() => x,
        _ => cr::lgamma(x),
    }
}

fn stirling(x: f64) -> f64 {
    let divisors = [1188.0, -1680.0, 1260.0, -360.0, 12.0];
    let tail = divisors.iter().fold(0.0, |sum, divisor| sum / (x * x) + 1.0 / divisor) / x;
    (x - 0.5) * cr::log(x) - x + (cr::log(TAU) / 2.0 + tail)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_the_correctly_rounded_function() {
        let edges = [0.0, SMALL as f32, LARGE as f32, 21.0, 8_388_607.5, f32::MAX, f32::INFINITY];
        let edges = edges.into_iter().flat_map(|it| [it.next_down(), it, it.next_up()]);
        let spread = (0..=u32::MAX).step_by(4099).map(f32::from_bits);
        for x in edges.flat_map(|it| [it, -it]).chain(spread).map(f64::from) {
            let (ours, exact) = (log_gamma(x), cr::lgamma(x));
            let is_near = (ours / exact - 1.0).abs() < power_of_two(-48);
            assert!(is_near || ours == exact || (ours.is_nan() && exact.is_nan()), "{x:e}");
        }
    }
}
