//! The arithmetic instructions of the core.

use spirv::{FPRoundingMode as Mode, Op};

use super::{Operands, Operation, float, integer, vector};

pub const FLOAT_CONVERSION: Operation =
    bits!(|a; o| float::narrow(o.float(a), o.to, o.rounding.unwrap_or(Mode::RTE)));

pub fn instruction(op: Op) -> Option<Operation> {
    Some(match op {
        Op::SNegate => bits!(|a; _| a.wrapping_neg()),
        Op::FNegate => bits!(|a; o| a ^ o.sign()),
        Op::Not | Op::LogicalNot => bits!(|a; _| !a),
        Op::ConvertPtrToU | Op::ConvertUToPtr | Op::PtrCastToGeneric | Op::Bitcast => {
            bits!(|a; _| a)
        }
        Op::UConvert => {
            bits!(|a; o| if o.saturate { integer::saturate::<false>(a.into(), o) } else { a })
        }
        Op::SConvert => bits!(|a; o| match o.signed(a) {
            a if o.saturate => integer::saturate::<true>(a.into(), o),
            a => a.cast_unsigned(),
        }),
        Op::SatConvertSToU => bits!(|a; o| integer::saturate::<false>(o.signed(a).into(), o)),
        Op::SatConvertUToS => bits!(|a; o| integer::saturate::<true>(a.into(), o)),
        Op::FConvert => FLOAT_CONVERSION,
        Op::ConvertUToF => bits!(|a; o| from_integer(false, a, o)),
        Op::ConvertSToF => {
            bits!(|a; o| from_integer(o.signed(a) < 0, o.signed(a).unsigned_abs(), o))
        }
        Op::ConvertFToU => bits!(|a; o| integer::saturate::<false>((whole(a, o) as u64).into(), o)),
        Op::ConvertFToS => bits!(|a; o| integer::saturate::<true>((whole(a, o) as i64).into(), o)),
        Op::IAdd => bits!(|a, b; _| a.wrapping_add(b)),
        Op::ISub => bits!(|a, b; _| a.wrapping_sub(b)),
        Op::IMul => bits!(|a, b; _| a.wrapping_mul(b)),
        Op::UDiv => bits!(|a, b; _| a.checked_div(b).unwrap_or(0)),
        Op::UMod => bits!(|a, b; _| a.checked_rem(b).unwrap_or(0)),
        Op::SDiv => bits!(|a, b; o| o.signed(a).checked_div(o.signed(b)).unwrap_or(0) as u64),
        Op::SRem => bits!(|a, b; o| o.signed(a).checked_rem(o.signed(b)).unwrap_or(0) as u64),
        // For these four, rounding a narrower result to f64 first never changes it.
        Op::FAdd => floats!(|a, b| a + b),
        Op::FSub => floats!(|a, b| a - b),
        Op::FMul => floats!(|a, b| a * b),
        Op::FDiv => floats!(|a, b| a / b),
        Op::BitwiseAnd | Op::LogicalAnd => bits!(|a, b; _| a & b),
        Op::BitwiseOr | Op::LogicalOr => bits!(|a, b; _| a | b),
        Op::BitwiseXor => bits!(|a, b; _| a ^ b),
        Op::ShiftLeftLogical => bits!(|a, b; _| a.wrapping_shl(b as u32)),
        Op::ShiftRightLogical => bits!(|a, b; _| a.wrapping_shr(b as u32)),
        Op::ShiftRightArithmetic => bits!(|a, b; o| o.signed(a).wrapping_shr(b as u32) as u64),
        Op::Select => bits!(|condition, a, b; _| if condition != 0 { a } else { b }),
        Op::IEqual | Op::LogicalEqual => bits!(|a, b; _| (a == b).into()),
        Op::INotEqual | Op::LogicalNotEqual => bits!(|a, b; _| (a != b).into()),
        Op::ULessThan => bits!(|a, b; _| (a < b).into()),
        Op::ULessThanEqual => bits!(|a, b; _| (a <= b).into()),
        Op::SLessThan => bits!(|a, b; o| (o.signed(a) < o.signed(b)).into()),
        Op::SLessThanEqual => bits!(|a, b; o| (o.signed(a) <= o.signed(b)).into()),
        Op::UGreaterThan => bits!(|a, b; _| (a > b).into()),
        Op::UGreaterThanEqual => bits!(|a, b; _| (a >= b).into()),
        Op::SGreaterThan => bits!(|a, b; o| (o.signed(a) > o.signed(b)).into()),
        Op::SGreaterThanEqual => bits!(|a, b; o| (o.signed(a) >= o.signed(b)).into()),
        Op::FOrdEqual => tests!(|a, b| a == b),
        Op::FUnordNotEqual => tests!(|a, b| a != b),
        Op::FOrdNotEqual => tests!(|a, b| a.partial_cmp(&b).is_some_and(|it| it.is_ne())),
        Op::FOrdLessThan => tests!(|a, b| a < b),
        Op::FOrdLessThanEqual => tests!(|a, b| a <= b),
        Op::FOrdGreaterThan => tests!(|a, b| a > b),
        Op::FOrdGreaterThanEqual => tests!(|a, b| a >= b),
        Op::Ordered => tests!(|a, b| !a.is_nan() && !b.is_nan()),
        Op::Unordered => tests!(|a, b| a.is_nan() || b.is_nan()),
        Op::IsNan => tests!(|a| a.is_nan()),
        Op::IsInf => tests!(|a| a.is_infinite()),
        Op::IsFinite => tests!(|a| a.is_finite()),
        Op::IsNormal => bits!(|a; o| {
            let least = float::power_of_two(float::least_exponent(o.from));
            (least..f64::INFINITY).contains(&o.float(a).abs()).into()
        }),
        Op::SignBitSet => bits!(|a; o| (a & o.sign() != 0).into()),
        Op::Any => vector::ANY,
        Op::All => vector::ALL,
        Op::Dot => vector::DOT,
        _ => return None,
    })
}

fn from_integer(negative: bool, magnitude: u64, o: &Operands) -> u64 {
    float::round(negative, magnitude, 0, o.to, o.rounding.unwrap_or(Mode::RTE))
}

/// Rounds a float so that a cast, which truncates, gives the right integer.
fn whole(lane: u64, o: &Operands) -> f64 {
    let value = o.float(lane);
    match o.rounding {
        None | Some(Mode::RTZ) => value,
        Some(Mode::RTE) => libm::rint(value),
        Some(Mode::RTP) => libm::ceil(value),
        Some(Mode::RTN) => libm::floor(value),
    }
}
