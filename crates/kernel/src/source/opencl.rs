//! What is particular to OpenCL C. A vector of bools is a vector of `char`, each 0 or -1.

use super::{list, opencl_execution, operator, scalar_name, symbol, wraps};
use crate::{
    Module, Rounding, Scalar, Space, Type,
    ir::{Definition, Expression, Id, Kind, Packed, Query},
};

pub fn prelude(module: &Module, code: &str) -> String {
    let mut types = module.definitions.iter().flat_map(|f| &f.values);
    let mut text = String::from("#pragma OPENCL FP_CONTRACT OFF\n");
    if types.any(|ty| ty.scalar == Scalar::F64) {
        text += "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n";
    }
    if module.definitions.iter().any(Definition::holds_halves) {
        text += "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n";
    }
    for (_, name) in opencl_execution::EXTENSIONS.iter().filter(|(sign, _)| code.contains(sign)) {
        text += &format!("#ifdef {name}\n#pragma OPENCL EXTENSION {name} : enable\n#endif\n");
    }
    text
}

pub fn ty(ty: Type) -> String {
    let name = match (ty.scalar, ty.lanes) {
        (scalar, 1) => scalar_name(scalar).into(),
        (Scalar::Bool, lanes) => format!("char{lanes}"),
        (scalar, lanes) => format!("{}{lanes}", scalar_name(scalar)),
    };
    match ty.space {
        Some(Space::Global) => format!("__global {name}*"),
        Some(Space::Local) => format!("__local {name}*"),
        Some(Space::Constant) => format!("__constant {name}*"),
        Some(Space::Private) => format!("__private {name}*"),
        Some(Space::Generic) => format!("__generic {name}*"),
        None => name,
    }
}

pub fn define(f: &Definition, result: &str, parameters: Vec<String>, body: &str) -> String {
    let parameters = if parameters.is_empty() { "void".into() } else { list(parameters) };
    if f.kind != Kind::Kernel {
        return format!("\nstatic {result} {}({parameters}) {body}", symbol(f));
    }
    let size = f.signature.required_size.map_or(String::new(), |[x, y, z]| {
        format!("__attribute__((reqd_work_group_size({x}, {y}, {z}))) ")
    });
    format!("\n__kernel {size}void {}({parameters}) {body}", f.signature.name)
}

pub fn query(query: Query, dimension: u32) -> String {
    let name = match query {
        Query::GlobalId => "global_id",
        Query::LocalId => "local_id",
        Query::GroupId => "group_id",
        Query::GlobalSize => "global_size",
        Query::LocalSize => "local_size",
        Query::EnqueuedLocalSize => "enqueued_local_size",
        Query::GroupCount => "num_groups",
        Query::GlobalOffset => "global_offset",
        Query::Dimensions => return "get_work_dim()".into(),
    };
    format!("get_{name}({dimension})")
}

pub fn vector(of: Type, lanes: &[Id]) -> String {
    let mask = if of.scalar == Scalar::Bool { "(char)-" } else { "" };
    format!("({})({})", ty(of), list(lanes.iter().map(|id| format!("{mask}v{id}"))))
}

fn suffix(rounding: Option<Rounding>) -> &'static str {
    match rounding {
        None => "",
        Some(Rounding::Nearest) => "_rte",
        Some(Rounding::Zero) => "_rtz",
        Some(Rounding::Up) => "_rtp",
        Some(Rounding::Down) => "_rtn",
    }
}

pub fn convert(value: Id, to: Type, rounding: Option<Rounding>, saturate: bool) -> String {
    let saturate = if saturate { "_sat" } else { "" };
    format!("convert_{}{saturate}{}(v{value})", ty(to), suffix(rounding))
}

/// What follows `vload` or `vstore` in a name.
fn packing(place: Packed, of: Type) -> String {
    let (aligned, half) =
        (if place.aligned { "a" } else { "" }, if place.half { "_half" } else { "" });
    let lanes = if of.lanes > 1 { of.lanes.to_string() } else { String::new() };
    format!("{aligned}{half}{lanes}")
}

pub fn load_packed(from: Packed, of: Type) -> String {
    format!("vload{}(v{}, v{})", packing(from, of), from.offset, from.pointer)
}

pub fn store_packed(to: Packed, value: Id, of: Type, rounding: Option<Rounding>) -> String {
    format!(
        "vstore{}{}(v{value}, v{}, v{});",
        packing(to, of),
        suffix(rounding),
        to.offset,
        to.pointer
    )
}

/// A lane-wise expression on whole vectors.
pub fn lanewise(f: &Definition, result: Type, expression: &Expression) -> String {
    use Expression as E;
    let (name, unsigned) = (ty(result), ty(result.with(result.scalar.unsigned())));
    match *expression {
        E::Binary(op, a, b) if op.compares() => {
            format!("convert_{name}(v{a} {} v{b})", operator(op))
        }
        E::Binary(op, a, b) if wraps(op, f.values[a].scalar) => {
            format!("as_{name}(as_{unsigned}(v{a}) {} as_{unsigned}(v{b}))", operator(op))
        }
        E::Binary(op, a, b) => format!("v{a} {} v{b}", operator(op)),
        E::Negate(a) if result.scalar.is_float() => format!("-v{a}"),
        E::Negate(a) => format!("as_{name}(-as_{unsigned}(v{a}))"),
        E::Not(a) => format!("~v{a}"),
        E::Select(condition, a, b) => {
            format!("select(v{b}, v{a}, convert_{unsigned}(v{condition}))")
        }
        E::Convert(a) => format!("convert_{name}(v{a})"),
        _ => unreachable!("{expression:?} is not lane-wise"),
    }
}
