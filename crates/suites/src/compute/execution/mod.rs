//! OpenCL's execution and memory models, as kernels see them.

mod atomics;
mod basic;
mod device_enqueue;
mod groups;
mod memory;
mod non_uniform;
mod printf;
mod spirv;
mod thread_dimensions;

/// What the files of cases import.
mod prelude {
    pub(super) use urcts_api::{ur_device_info_t as Info, *};
    pub(super) use urcts_kernel::{Builder, Space, Type};

    pub(super) use crate::{
        compute::{bench::*, each_type::EachType, features::*},
        fixtures::rig::{
            Rig,
            kernel::{KernelArg, Launch},
            standard::racing,
        },
    };
    pub(super) use urcts_target::{
        Null, Out,
        outcome::{
            CaseResult, Harm, NotApplicable, Optional, Step, StepExt, Untested, ensure, ensure_eq,
            mismatch, require,
        },
    };
}
