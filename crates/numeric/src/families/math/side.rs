//! On which side of a power of two a true result lies, where its reference has rounded to that power.
//! The ULP above it is twice that below.

use crate::exact::power_of_two;

fn is_tiny(x: f64) -> bool {
    x != 0.0 && x.abs() < power_of_two(-20)
}

/// Whether the function's true result for two arguments is larger in magnitude than its reference.
///
/// This knows the arguments that are tiny, or tiny beside the other. Elsewhere a reference is a power
/// of two by chance, and the judge finds the side in multiple precision.
pub fn exceeds(name: &str) -> fn([f64; 2], f64) -> bool {
    match name {
        "asin" | "atanh" | "cosh" | "sinh" | "tan" => |[x, _], _| is_tiny(x),
        "exp" | "exp10" | "exp2" | "expm1" => |[x, _], _| is_tiny(x) && x > 0.0,
        "acospi" | "erfc" | "log1p" | "tgamma" => |[x, _], _| is_tiny(x) && x < 0.0,
        "atan2pi" => |[_, y], power| power.abs() == 0.5 && y < 0.0,
        "hypot" => |[x, y], power| x != 0.0 && y != 0.0 && power == x.abs().max(y.abs()),
        "pow" | "pown" | "powr" | "rootn" => |[x, y], power| {
            power.abs() == 1.0 && x.abs() != 1.0 && (x.abs() - 1.0).signum() * y > 0.0
        },
        _ => |_, _| false,
    }
}

#[cfg(test)]
mod tests {
    use super::{super::precise, *};
    use crate::exact::Truth;

    /// Each argument is close enough to zero for a reference to round, and far enough for 168 bits.
    #[test]
    fn multiple_precision_finds_the_same_side() {
        let (small, less, near) = (power_of_two(-30), power_of_two(-56), 1f64.next_up());
        let same = ["asin", "asinh", "atan", "atanh", "sin", "sinh", "tan", "tanh"];
        let at_one = ["erfc", "exp", "exp10", "exp2"];
        let mut table = Vec::new();
        for sign in [1.0, -1.0] {
            table.extend(same.map(|name| (name, [sign * small, 1.0], sign * small)));
            table.extend(["expm1", "log1p"].map(|name| (name, [sign * less, 1.0], sign * less)));
            table.extend(at_one.map(|name| (name, [sign * less, 1.0], 1.0)));
            table.extend(["cos", "cosh", "cospi"].map(|name| (name, [sign * small, 1.0], 1.0)));
            table.extend([
                ("acospi", [sign * less, 1.0], 0.5),
                ("tgamma", [sign * less, 1.0], sign / less),
                ("atan2pi", [1.0, sign * less], 0.5),
                ("atan2pi", [-1.0, sign * less], -0.5),
                ("atan2", [sign * small, 1.0], sign * small),
                ("hypot", [sign * small, 1.0], 1.0),
                ("pow", [2.0, sign * less], 1.0),
                ("pow", [0.5, sign * less], 1.0),
                ("rootn", [near, sign * 1000.0], 1.0),
            ]);
        }
        for (name, arguments, power) in table {
            let excess =
                precise::excess(super::super::approximate::precisely(name), arguments, power)
                    * power.signum();
            assert!((Truth::TRACE..0.5).contains(&excess.abs()), "{name}{arguments:?}: {excess}");
            assert_eq!(exceeds(name)(arguments, power), excess > 0.0, "{name}{arguments:?}");
        }
    }

    #[test]
    fn an_exact_result_exceeds_nothing() {
        let tiny = power_of_two(-126);
        let table = [
            ("rsqrt", [tiny, 1.0], power_of_two(63)),
            ("exp2", [3.0, 1.0], 8.0),
            ("pow", [tiny, -1.0], 1.0 / tiny),
            ("pow", [-1.0, 2.0], 1.0),
            ("rootn", [8.0, 3.0], 2.0),
            ("hypot", [2.0, 0.0], 2.0),
            ("cosh", [0.0, 1.0], 1.0),
        ];
        for (name, arguments, power) in table {
            assert!(!exceeds(name)(arguments, power), "{name}{arguments:?}");
        }
    }
}
