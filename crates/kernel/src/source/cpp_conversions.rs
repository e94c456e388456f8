//! Conversions, and the loads and stores that pack vectors, in CUDA and HIP. Each gives one lane.

use super::cuda_hip::{at, each_lane, limits, ty};
use crate::{
    Rounding, Scalar, Type,
    ir::{Id, Packed},
};

pub fn convert(value: Id, from: Type, to: Type, rounding: Option<Rounding>, sat: bool) -> String {
    lane(&format!("v{value}{}", at(from)), from.scalar, to.scalar, rounding, sat)
}

pub fn load_packed(from: Packed, of: Type) -> String {
    let place = place(from, of);
    if from.half { format!("from_half({place})") } else { place }
}

pub fn store_packed(to: Packed, value: Id, of: Type, rounding: Option<Rounding>) -> String {
    let stored = if to.half { of.with(Scalar::F16) } else { of };
    each_lane(of, &format!("{} = {};", place(to, of), convert(value, of, stored, rounding, false)))
}

fn place(Packed { pointer, offset, aligned, .. }: Packed, of: Type) -> String {
    match if aligned { of.lanes.next_power_of_two() } else { of.lanes } {
        1 => format!("v{pointer}[v{offset}]"),
        stride => format!("v{pointer}[v{offset} * {stride} + i]"),
    }
}

/// How the intrinsics name a type, or the narrowest that holds it.
fn intrinsic_name(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::F32 => "float",
        Scalar::F64 => "double",
        Scalar::I64 => "ll",
        Scalar::U64 => "ull",
        Scalar::U32 => "uint",
        _ => "int",
    }
}

fn lane(x: &str, from: Scalar, to: Scalar, rounding: Option<Rounding>, saturate: bool) -> String {
    let mode = match rounding {
        None if to.is_integer() => "rz",
        None | Some(Rounding::Nearest) => "rn",
        Some(Rounding::Zero) => "rz",
        Some(Rounding::Up) => "ru",
        Some(Rounding::Down) => "rd",
    };
    let (source, target) = (ty(Type::of(from)), ty(Type::of(to)));
    let exact = to.is_float() && from.size() < to.size();
    let converted = match (from, to) {
        _ if from == to => return x.into(),
        (Scalar::F16, _) => {
            return lane(&format!("from_half({x})"), Scalar::F32, to, rounding, saturate);
        }
        (Scalar::F32, Scalar::F16) => format!("to_half_{mode}({x})"),
        // An integer that a double cannot hold is far beyond the range of a half.
        (_, Scalar::F16) => format!("to_half_{mode}((double){x})"),
        _ if exact || (from.is_integer() && to.is_integer()) => format!("({target}){x}"),
        _ => format!("({target})__{}2{}_{mode}({x})", intrinsic_name(from), intrinsic_name(to)),
    };
    if !saturate {
        return converted;
    }
    // The vendors do not agree on what an intrinsic gives out of range.
    let [least, greatest] = limits(to);
    let magnitude = |scalar: Scalar| 8 * scalar.size() - usize::from(scalar.is_signed());
    let mut text = if from.is_float() { format!("{x} != {x} ? 0 : ") } else { String::new() };
    if from.is_float() || (from.is_signed() && (!to.is_signed() || to.size() < from.size())) {
        text += &format!("{x} <= ({source}){least} ? {least} : ");
    }
    if from.is_float() || magnitude(to) < magnitude(from) {
        text += &format!("{x} >= ({source}){greatest} ? {greatest} : ");
    }
    text + &converted
}
