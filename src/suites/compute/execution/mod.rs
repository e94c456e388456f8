//! OpenCL's execution and memory models, as kernels see them.

pub mod atomics;
pub mod basic;
pub mod device_enqueue;
pub mod groups;
pub mod memory;
pub mod non_uniform;
pub mod printf;
pub mod spirv;
pub mod thread_dimensions;

use urcts_kernel::{Group, Scalar, Type};

use super::{Row, features::require_type};
use crate::{
    outcome::{Ground, Verdict},
    suites::rig::Rig,
};

/// What the files of cases import.
mod prelude {
    pub(super) use urcts_api::{ur_device_info_t as Info, *};
    pub(super) use urcts_kernel::{Builder, Space, Type};

    pub(super) use crate::{
        outcome::{
            Harm, NotApplicable, Optional, Step, StepExt, Untested, Verdict, ensure, ensure_eq,
            mismatch, require,
        },
        suites::{
            compute::{bench::*, features::*},
            rig::{
                Rig,
                kernel::{KernelArg, Launch},
                standard::racing,
            },
        },
        target::{Null, Out},
    };
}

/// The body of a function of the plan, which is run for each of its types.
type Check = Box<dyn Fn(&Rig, Type) -> Verdict>;

pub(super) fn row(family: &str, function: &str, ty: &str) -> Option<Row> {
    let (description, check) = match family {
        "basic" => basic::row(function),
        "atomics" => atomics::row(function),
        "work_group" => groups::row(Group::Work, function),
        "sub_group" => groups::row(Group::Sub, function),
        "spirv" => spirv::row(function),
        _ => None,
    }?;
    let mut types = Scalar::NUMBERS.into_iter().chain([Scalar::Bool]).map(Type::of);
    let ty = types.find(|it| it.to_string() == ty)?;
    // Specialization constants are set through the API.
    let ground = if family == "spirv" { Ground::Spec } else { Ground::Language };
    let row =
        Row::rigged(description, move |rig| require_type(rig, ty).and_then(|()| check(rig, ty)));
    Some(Row { ground, ..row })
}
