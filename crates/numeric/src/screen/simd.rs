//! Loops that are compiled for each width of vector that a processor may have.
//!
//! Only code that is inlined gets the wider instructions. So the loops are plain, and all that they
//! call is `#[inline(always)]`.

use crate::{exact::power_of_two, format::Format};

/// Does the `work` with the widest vectors that this processor has.
#[inline(always)]
pub fn widely(work: impl FnOnce()) {
    #[cfg(target_arch = "x86_64")]
    {
        macro_rules! with {
            ($($feature:tt),*) => {
                if $(is_x86_feature_detected!($feature))&&* {
                    $(#[target_feature(enable = $feature)])*
                    fn wide(work: impl FnOnce()) {
                        work()
                    }
                    // SAFETY: the processor has just been seen to have these instructions.
                    return unsafe { wide(work) };
                }
            };
        }
        with!("avx512f", "avx512bw", "avx512dq", "avx512vl", "fma");
        with!("avx2", "fma");
    }
    work()
}

/// Runs `body` for each `at` below `count`, in vectors.
macro_rules! each_lane {
    ($at:ident < $count:expr => $body:expr) => {
        $crate::screen::simd::widely(
            #[inline(always)]
            || {
                #[allow(clippy::needless_range_loop)]
                for $at in 0..$count {
                    $body
                }
            },
        )
    };
}
pub(super) use each_lane;

/// The greatest power of two that is not above the magnitude of a normal `value`.
#[inline(always)]
pub fn binade(value: f64) -> f64 {
    f64::from_bits(value.to_bits() & 0x7ff << 52)
}

/// The constants of a floating-point type.
#[derive(Clone, Copy)]
pub struct Grid {
    min_normal: f64,
    top_binade: f64,
    epsilon: f64,
    pub max_finite: f64,
}

impl From<Format> for Grid {
    fn from(format: Format) -> Self {
        Self {
            min_normal: format.min_normal(),
            top_binade: power_of_two(format.max_exponent()),
            epsilon: format.epsilon(),
            max_finite: format.max_finite(),
        }
    }
}

impl Grid {
    pub const FLOAT: Self = Self {
        min_normal: f32::MIN_POSITIVE as f64,
        top_binade: power_of_two(f32::MAX_EXP - 1),
        epsilon: f32::EPSILON as f64,
        max_finite: f32::MAX as f64,
    };

    /// As [`Format::ulp`].
    #[inline(always)]
    pub fn ulp(self, value: f64) -> f64 {
        let binade = if binade(value) > self.min_normal { binade(value) } else { self.min_normal };
        (if binade < self.top_binade { binade } else { self.top_binade }) * self.epsilon
    }

    /// The smallest ULP that a reference close to `value` can have.
    #[inline(always)]
    pub fn least_ulp(self, value: f64) -> f64 {
        self.ulp(value * const { 1.0 - power_of_two(-30) })
    }

    /// Whether `seen` is within `limit` ULP of whatever is close to `estimate`. A NaN never is.
    #[inline(always)]
    pub fn is_near(self, seen: f64, estimate: f64, limit: f64) -> bool {
        (seen - estimate).abs() <= limit * self.least_ulp(estimate)
    }
}
