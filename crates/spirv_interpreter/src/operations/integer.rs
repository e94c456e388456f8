//! The integer functions of `OpenCL.std`.

use spirv::OpenclStd100Op as Std;

use super::{Operands, Operation, ones};

/// The nearest value that the result's type holds.
pub fn saturate<const SIGNED: bool>(value: i128, o: &Operands) -> u64 {
    let greatest = i128::from(ones(o.to) >> u8::from(SIGNED));
    value.clamp(if SIGNED { !greatest } else { 0 }, greatest) as u64
}

/// The [`Operation`] on each lane's exact value.
macro_rules! exact {
    (|$($input:ident),*; $o:ident| $result:expr) => {
        bits!(|$($input),*; $o| {
            $(let $input: i128 = if SIGNED { $o.signed($input).into() } else { $input.into() };)*
            $result as u64
        })
    };
}

pub fn function(which: Std) -> Option<Operation> {
    Some(match which {
        Std::clz => bits!(|a; o| (a << (64 - o.from)).leading_zeros().min(o.from.into()).into()),
        Std::ctz => bits!(|a; o| a.trailing_zeros().min(o.from.into()).into()),
        Std::popcount => bits!(|a; _| a.count_ones().into()),
        Std::rotate => bits!(|a, count; o| {
            let moved = u128::from(a) << (count % u64::from(o.from));
            (moved | moved >> o.from) as u64
        }),
        Std::s_upsample | Std::u_upsample => bits!(|a, b; o| a.wrapping_shl(o.from.into()) | b),
        // Operands beyond 24 bits give what the implementation likes.
        Std::s_mul24 | Std::u_mul24 => bits!(|a, b; _| a.wrapping_mul(b)),
        Std::s_mad24 | Std::u_mad24 => bits!(|a, b, c; _| a.wrapping_mul(b).wrapping_add(c)),
        Std::s_abs
        | Std::s_abs_diff
        | Std::s_add_sat
        | Std::s_sub_sat
        | Std::s_hadd
        | Std::s_rhadd
        | Std::s_clamp
        | Std::s_max
        | Std::s_min
        | Std::s_mul_hi
        | Std::s_mad_hi
        | Std::s_mad_sat => return arithmetic::<true>(which),
        _ => return arithmetic::<false>(which),
    })
}

fn arithmetic<const SIGNED: bool>(which: Std) -> Option<Operation> {
    Some(match which {
        Std::s_abs | Std::u_abs => exact!(|a; o| a.unsigned_abs()),
        Std::s_abs_diff | Std::u_abs_diff => exact!(|a, b; o| a.abs_diff(b)),
        Std::s_add_sat | Std::u_add_sat => exact!(|a, b; o| saturate::<SIGNED>(a + b, o)),
        Std::s_sub_sat | Std::u_sub_sat => exact!(|a, b; o| saturate::<SIGNED>(a - b, o)),
        Std::s_hadd | Std::u_hadd => exact!(|a, b; o| (a + b) >> 1),
        Std::s_rhadd | Std::u_rhadd => exact!(|a, b; o| (a + b + 1) >> 1),
        Std::s_clamp | Std::u_clamp => exact!(|a, least, greatest; o| a.max(least).min(greatest)),
        Std::s_max | Std::u_max => exact!(|a, b; o| a.max(b)),
        Std::s_min | Std::u_min => exact!(|a, b; o| a.min(b)),
        Std::s_mul_hi | Std::u_mul_hi => exact!(|a, b; o| a.wrapping_mul(b) >> o.from),
        Std::s_mad_hi | Std::u_mad_hi => {
            exact!(|a, b, c; o| (a.wrapping_mul(b) >> o.from).wrapping_add(c))
        }
        Std::s_mad_sat | Std::u_mad_sat => {
            exact!(|a, b, c; o| saturate::<SIGNED>(a.saturating_mul(b).saturating_add(c), o))
        }
        _ => return None,
    })
}
