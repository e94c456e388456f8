//! What the arithmetic instructions do to one lane.

use spirv::Op;

/// The bits in a lane of the first operand, and of the result.
#[derive(Debug, Clone, Copy)]
pub struct Widths {
    pub from: u8,
    pub to: u8,
}

/// Its result is cut to [`Widths::to`] afterwards. What SPIR-V leaves undefined gives some value.
pub type Operation = fn(u64, u64, Widths) -> u64;

pub fn signed(value: u64, bits: u8) -> i64 {
    (value << (64 - bits)).cast_signed() >> (64 - bits)
}

fn float(value: u64, bits: u8) -> f64 {
    if bits == 32 { f32::from_bits(value as u32).into() } else { f64::from_bits(value) }
}

/// Rounds once, from any numeric type.
macro_rules! round {
    ($value:expr, $widths:expr) => {
        if $widths.to == 32 { ($value as f32).to_bits().into() } else { ($value as f64).to_bits() }
    };
}

pub fn unary(op: Op) -> Option<Operation> {
    Some(match op {
        Op::SNegate => |a, _, _| a.wrapping_neg(),
        Op::FNegate => |a, _, w| a ^ (1 << (w.to - 1)),
        Op::Not | Op::LogicalNot => |a, _, _| !a,
        Op::UConvert | Op::ConvertPtrToU | Op::Bitcast => |a, _, _| a,
        Op::SConvert => |a, _, w| signed(a, w.from).cast_unsigned(),
        Op::FConvert => |a, _, w| round!(float(a, w.from), w),
        Op::ConvertUToF => |a, _, w| round!(a, w),
        Op::ConvertSToF => |a, _, w| round!(signed(a, w.from), w),
        Op::ConvertFToU => |a, _, w| float(a, w.from) as u64,
        Op::ConvertFToS => |a, _, w| (float(a, w.from) as i64).cast_unsigned(),
        _ => return None,
    })
}

pub fn binary(op: Op) -> Option<Operation> {
    Some(match op {
        Op::IAdd => |a, b, _| a.wrapping_add(b),
        Op::ISub => |a, b, _| a.wrapping_sub(b),
        Op::IMul => |a, b, _| a.wrapping_mul(b),
        Op::UDiv => |a, b, _| a.checked_div(b).unwrap_or(0),
        Op::UMod => |a, b, _| a.checked_rem(b).unwrap_or(0),
        Op::SDiv => |a, b, w| signed(a, w.from).checked_div(signed(b, w.from)).unwrap_or(0) as u64,
        Op::SRem => |a, b, w| signed(a, w.from).checked_rem(signed(b, w.from)).unwrap_or(0) as u64,
        // For these four, rounding an f32 result to f64 first never changes it.
        Op::FAdd => |a, b, w| round!(float(a, w.from) + float(b, w.from), w),
        Op::FSub => |a, b, w| round!(float(a, w.from) - float(b, w.from), w),
        Op::FMul => |a, b, w| round!(float(a, w.from) * float(b, w.from), w),
        Op::FDiv => |a, b, w| round!(float(a, w.from) / float(b, w.from), w),
        Op::BitwiseAnd | Op::LogicalAnd => |a, b, _| a & b,
        Op::BitwiseOr | Op::LogicalOr => |a, b, _| a | b,
        Op::BitwiseXor => |a, b, _| a ^ b,
        Op::ShiftLeftLogical => |a, b, _| a.wrapping_shl(b as u32),
        Op::ShiftRightLogical => |a, b, _| a.wrapping_shr(b as u32),
        Op::ShiftRightArithmetic => |a, b, w| signed(a, w.from).wrapping_shr(b as u32) as u64,
        Op::IEqual | Op::LogicalEqual => |a, b, _| (a == b).into(),
        Op::INotEqual | Op::LogicalNotEqual => |a, b, _| (a != b).into(),
        Op::ULessThan => |a, b, _| (a < b).into(),
        Op::ULessThanEqual => |a, b, _| (a <= b).into(),
        Op::SLessThan => |a, b, w| (signed(a, w.from) < signed(b, w.from)).into(),
        Op::SLessThanEqual => |a, b, w| (signed(a, w.from) <= signed(b, w.from)).into(),
        Op::FOrdEqual => |a, b, w| (float(a, w.from) == float(b, w.from)).into(),
        Op::FUnordNotEqual => |a, b, w| (float(a, w.from) != float(b, w.from)).into(),
        Op::FOrdLessThan => |a, b, w| (float(a, w.from) < float(b, w.from)).into(),
        Op::FOrdLessThanEqual => |a, b, w| (float(a, w.from) <= float(b, w.from)).into(),
        _ => return None,
    })
}
