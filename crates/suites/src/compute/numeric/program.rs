//! Builds the kernels of a battery, in the language and with the options that it asks for.

use std::ffi::CString;

use urcts_api::{ur_backend_t, ur_device_info_t as Info, ur_program_handle_t};
use urcts_kernel::Module;
use urcts_numeric::{Battery, Feature, Schedule};
use urcts_target::{
    KernelSource,
    outcome::{CaseResult, NotApplicable, Optional, Step, require},
};

use crate::{
    compute::{
        bench,
        features::{LanguageFeature, newest_opencl_c, opencl_version},
        opencl_c,
    },
    fixtures::{
        Cx,
        rig::{Rig, program::Language},
    },
};

/// The user's own compiler, given OpenCL C.
const CUSTOM_SOURCE: Language = Language::Custom(KernelSource::OpenClC);

/// A skip if the battery is about a part of OpenCL that the adapter has nothing to do with.
pub fn require_applicable(cx: &Cx, battery: &Battery) -> CaseResult {
    if battery.is_opencl_c && cx.language() != Ok(CUSTOM_SOURCE) {
        opencl_c::require_compiler(cx)?;
    }
    if battery.build_option.is_some() {
        let takes_it = cx.backend()? == ur_backend_t::OPENCL && !cx.language()?.is_binary();
        require(takes_it, NotApplicable, "only OpenCL's compiler has this build option")?;
    }
    Ok(())
}

/// `name` is that of the battery's function.
pub fn build(
    rig: &Rig,
    name: &str,
    battery: &Battery,
    schedule: &Schedule<'_>,
) -> Step<ur_program_handle_t> {
    if battery.needs_opencl_c_2 {
        let what = if battery.build_option.is_some() { "bounds for this option" } else { name };
        let has_it = opencl_version(rig)?.is_none_or(|it| it >= 2);
        require(has_it, Optional, &format!("the device has no {what}"))?;
    }
    match battery.feature {
        Some(Feature::GenericSpace) => LanguageFeature::GenericSpace.require(rig)?,
        Some(Feature::Extension(name, part)) => require_extension(rig, name, part)?,
        Some(Feature::CorrectRounding) | None => {}
    }
    let language = match rig.language()? {
        own if own == CUSTOM_SOURCE || !battery.is_opencl_c => own,
        _ => Language::OpenClC,
    };
    let mut module = Module::new();
    schedule.describe(&mut module).expect("a battery's kernels are well formed");
    let lowered = rig.lower_module(&module, language)?;
    // The rest are built as OpenCL C 1.2, which every device has.
    let is_recent = battery.needs_opencl_c_2 || battery.feature.is_some();
    let version =
        if is_recent && language == Language::OpenClC { newest_opencl_c(rig)? } else { None };
    let version = version.map(|it| it.to_str().expect("an option is text"));
    let options = Vec::from_iter(version.into_iter().chain(battery.build_option)).join(" ");
    let options = CString::new(options).expect("options are text");
    bench::build_with(rig, &lowered, Some(&*options).filter(|it| !it.is_empty()))
}

fn require_extension(rig: &Rig, name: &str, part: Option<&str>) -> CaseResult {
    let reported = rig.text(rig.device, Info::EXTENSIONS)?.split_whitespace().any(|it| it == name);
    require(reported, Optional, &format!("the device has no {name}"))?;
    let Some(part) = part else { return Ok(()) };
    let version = newest_opencl_c(rig)?.unwrap_or_default().to_string_lossy();
    let is_defined = opencl_c::defined(rig, &[part], &version)?[0];
    require(is_defined, Optional, &format!("the device has no {part}"))
}
