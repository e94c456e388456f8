//! What is particular to CUDA and HIP. Every function takes the global offset as a last parameter.

use super::{list, scalar_name, symbol};
use crate::{
    Scalar, Space, Type,
    ir::{Definition, Kind, Query},
};

const PRELUDE: &str = "\
template <class T, int N> struct alignas(sizeof(T) * N < 16 ? sizeof(T) * N : 16) vector_of { T s[N]; };
struct global_offset { unsigned int s[3]; };
extern __shared__ __attribute__((aligned(128))) unsigned char dynamic_shared[];
template <class To, class From> static __device__ inline To bit_cast(From from) {
  union { From from; To to; } both = {from};
  return both.to;
}
";

/// Definitions that are included only where the code holds the name beside them.
const OPTIONAL: [(&str, &str); 5] = [
    ("half_bits", include_str!("half.cuh")),
    ("mad_sat64", include_str!("mad_sat.cuh")),
    ("surface_", include_str!("surface.cuh")),
    ("texture_", include_str!("texture.cuh")),
    ("warp_", include_str!("warp.cuh")),
];

pub fn prelude(code: &str) -> String {
    let needed = OPTIONAL.iter().filter(|(name, _)| code.contains(name));
    needed.fold(PRELUDE.into(), |text, (_, definitions)| text + definitions)
}

/// What picks the lane `i` of a value.
pub fn at(ty: Type) -> &'static str {
    if ty.lanes == 1 { "" } else { ".s[i]" }
}

/// Runs a statement for each lane `i` of a vector, or once for a scalar.
pub fn each_lane(ty: Type, statement: &str) -> String {
    match ty.lanes {
        1 => statement.into(),
        lanes => format!("for (int i = 0; i < {lanes}; i++) {statement}"),
    }
}

/// The least and the greatest value of an integer type.
pub fn limits(scalar: Scalar) -> [String; 2] {
    let greatest = u64::MAX >> (64 - 8 * scalar.size() + usize::from(scalar.is_signed()));
    let least = if scalar.is_signed() { !greatest } else { 0 };
    [least, greatest].map(|bits| format!("({}){bits:#x}UL", ty(Type::of(scalar))))
}

pub fn ty(ty: Type) -> String {
    let lane = match ty.scalar {
        Scalar::I8 => "signed char".into(),
        Scalar::F16 => "half_bits".into(),
        scalar => scalar_name(scalar)
            .strip_prefix('u')
            .map_or_else(|| scalar_name(scalar).into(), |name| format!("unsigned {name}")),
    };
    let pointer = if ty.space.is_some() { "*" } else { "" };
    match ty.lanes {
        1 => format!("{lane}{pointer}"),
        lanes => format!("vector_of<{lane}, {}>{pointer}", lanes.next_power_of_two()),
    }
}

/// A costly function is compiled once, and not into both a kernel and its twin.
pub fn define(
    f: &Definition,
    result: &str,
    mut parameters: Vec<String>,
    body: &str,
    costly: bool,
) -> String {
    let (name, symbol) = (&f.signature.name, symbol(f));
    let offset = || ["global_offset offset".to_owned()];
    let all = list(parameters.iter().cloned().chain(offset()));
    let inline = if costly { "__attribute__((noinline))" } else { "inline" };
    let function = format!("\nstatic __device__ {inline} {result} {symbol}({all}) {body}");
    if f.kind != Kind::Kernel {
        return function;
    }
    let mut arguments = String::new();
    for (index, &parameter) in f.signature.parameters.iter().enumerate() {
        if parameter.space == Some(Space::Local) {
            parameters[index] = format!("unsigned int p{index}");
            arguments += &format!("({})(dynamic_shared + p{index}), ", ty(parameter));
        } else {
            arguments += &format!("p{index}, ");
        }
    }
    let bounds = f
        .signature
        .required_size
        .map_or(String::new(), |[x, y, z]| format!("__launch_bounds__({x} * {y} * {z}) "));
    let entry = format!("extern \"C\" __global__ void {bounds}{name}");
    let (plain, twin) = (parameters.join(", "), list(parameters.into_iter().chain(offset())));
    format!(
        "{function}{entry}({plain}) {{ {symbol}({arguments}global_offset{{}}); }}\n\
         {entry}_with_offset({twin}) {{ {symbol}({arguments}offset); }}\n"
    )
}

pub fn query(query: Query, dimension: u32) -> Option<String> {
    let axis = ["x", "y", "z"][dimension as usize];
    Some(match query {
        Query::GlobalId => format!(
            "(unsigned long)blockIdx.{axis} * blockDim.{axis} + threadIdx.{axis} + offset.s[{dimension}]"
        ),
        Query::LocalId => format!("threadIdx.{axis}"),
        Query::GroupId => format!("blockIdx.{axis}"),
        Query::GlobalSize => format!("(unsigned long)gridDim.{axis} * blockDim.{axis}"),
        Query::LocalSize | Query::EnqueuedLocalSize => format!("blockDim.{axis}"),
        Query::GroupCount => format!("gridDim.{axis}"),
        Query::GlobalOffset => format!("offset.s[{dimension}]"),
        Query::Dimensions => return None,
    })
}
