//! OpenCL's execution and memory models, as kernels see them.

pub mod atomics;
pub mod basic;
pub(super) mod bench;
pub mod device_enqueue;
pub(super) mod features;
pub mod groups;
pub mod memory;
pub mod non_uniform;
pub mod printf;
pub mod spirv;
pub mod thread_dimensions;

use urcts_kernel::{Group, Scalar, Type};

use crate::{outcome::Verdict, suites::rig::Rig};

/// What the files of cases import.
mod prelude {
    pub(super) use urcts_api::{ur_device_info_t as Info, *};
    pub(super) use urcts_kernel::{Builder, Space, Type};

    pub(super) use super::{bench::*, features::*};
    pub(super) use crate::{
        outcome::{Step, StepExt, Verdict, ensure, ensure_eq, mismatch, require},
        suites::rig::{
            Rig,
            kernel::{KernelArg, Launch},
            program::Language,
        },
        target::{Null, Out},
    };
}

/// A case of the plan, which is run for one type.
pub struct Row {
    pub description: String,
    check: Check,
    ty: Type,
}

type Check = Box<dyn Fn(&Rig, Type) -> Verdict>;

impl Row {
    /// `None` if the ID is of another family.
    pub fn find(id: &str) -> Option<Self> {
        let [_, family, function, name] = id.split('/').collect::<Vec<_>>()[..] else {
            return None;
        };
        let (description, check) = match family {
            "basic" => basic::row(function),
            "atomics" => atomics::row(function),
            "work_group" => groups::row(Group::Work, function),
            "sub_group" => groups::row(Group::Sub, function),
            "spirv" => spirv::row(function),
            _ => None,
        }?;
        let mut types = Scalar::NUMBERS.into_iter().chain([Scalar::Bool]).map(Type::of);
        Some(Self { description, check, ty: types.find(|ty| ty.to_string() == name)? })
    }

    pub fn run(&self, rig: &Rig) -> Verdict {
        features::require_type(rig, self.ty)?;
        (self.check)(rig, self.ty)
    }
}
