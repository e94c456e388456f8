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

use urcts_kernel::{Scalar, Type};
use urcts_target::outcome::CaseResult;

use super::features::require_type;
use crate::{
    declare::{Catalogue, Compute, Heading, Setting, Subject},
    fixtures::rig::Rig,
};

/// What the files of cases import.
mod prelude {
    pub(super) use super::EachType;
    pub(super) use urcts_api::{ur_device_info_t as Info, *};
    pub(super) use urcts_kernel::{Builder, Space, Type};

    pub(super) use crate::{
        compute::{bench::*, features::*},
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

/// A case for each of some types. The function's name stands in the middle of their IDs, and the
/// type's at the end.
#[derive(Clone, Copy)]
struct EachType(&'static str, &'static [Scalar]);

impl<F: Fn(&Rig, Type) -> CaseResult + Copy + Send + Sync + 'static> Subject<F> for EachType {
    fn declare(self, catalogue: &mut Catalogue<'_>, heading: Heading<'_>, case: F) {
        let Self(family, scalars) = self;
        for ty in scalars.iter().copied().map(Type::of) {
            let body =
                Rig::body(Box::new(move |rig| require_type(rig, ty).and_then(|()| case(rig, ty))));
            let name = &ty.to_string();
            catalogue.add_compute(Compute(family, heading.name), Heading { name, ..heading }, body);
        }
    }
}
