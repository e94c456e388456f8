//! Which optional parts of the kernel language a device has.

use std::{ffi::CStr, sync::OnceLock};

use urcts_api::{ur_device_fp_capability_flags_t as Fp, ur_device_info_t as Info, *};
use urcts_kernel::{Scalar, Type};
use urcts_target::outcome::{CaseResult, Optional, Step, StepExt, require};

use super::opencl_c;
use crate::fixtures::{Cx, rig::Rig};

/// What Unified Runtime has no query for. An OpenCL device's compiler is asked for the feature's macro,
/// and any other device is taken to have what SYCL needs of it.
#[derive(Clone, Copy)]
pub enum LanguageFeature {
    GenericSpace,
    ProgramVariables,
    WorkGroupCollectives,
}

const FEATURES: [(&str, &str); 3] = [
    ("__opencl_c_generic_address_space", "generic address space"),
    ("__opencl_c_program_scope_global_variables", "program-scope variables"),
    ("__opencl_c_work_group_collective_functions", "work-group collectives"),
];

impl LanguageFeature {
    pub fn require(self, rig: &Rig) -> CaseResult {
        // A worker serves one device.
        static DEFINED: OnceLock<Vec<bool>> = OnceLock::new();
        let has = match (opencl_version(rig)?, DEFINED.get()) {
            (None | Some(2), _) => true,
            (Some(..2), _) => false,
            (_, Some(defined)) => defined[self as usize],
            (_, None) => {
                let defined = opencl_c::defined(rig, &FEATURES.map(|it| it.0), "-cl-std=CL3.0")?;
                DEFINED.get_or_init(|| defined)[self as usize]
            }
        };
        require(has, Optional, &format!("the device has no {}", FEATURES[self as usize].1))
    }
}

/// The major version, if it is an OpenCL device.
pub fn opencl_version(rig: &Rig) -> Step<Option<u32>> {
    if rig.backend()? != ur_backend_t::OPENCL {
        return Ok(None);
    }
    let version = rig.text(rig.device, Info::VERSION)?;
    Ok(Some(version.chars().find_map(|it| it.to_digit(10)).unwrap_or(1)))
}

/// The build option for an OpenCL device's own language version, which is never the default from 2.0 on.
pub fn newest_opencl_c(rig: &Rig) -> Step<Option<&'static CStr>> {
    Ok(match opencl_version(rig)? {
        None | Some(..2) => None,
        Some(2) => Some(c"-cl-std=CL2.0"),
        Some(_) => Some(c"-cl-std=CL3.0"),
    })
}

/// Whether the device has OpenCL's embedded profile, whose bounds are wider.
pub fn is_embedded(cx: &Cx) -> Step<bool> {
    Ok(cx
        .text(cx.device, Info::PROFILE)
        .unless_skipped()?
        .is_some_and(|it| it == "EMBEDDED_PROFILE"))
}

pub fn require_type(rig: &Rig, ty: Type) -> CaseResult {
    let query = match ty.scalar {
        Scalar::F16 => Info::HALF_FP_CONFIG,
        Scalar::F64 => Info::DOUBLE_FP_CONFIG,
        _ => return Ok(()),
    };
    let config: Option<Fp> = rig.named(rig.device, query).unless_skipped()?;
    require(config.is_some_and(|it| it.0 != 0), Optional, &format!("the device has no {ty}"))
}
