//! The extensions that a device reports, against the macros that its kernels see.

use std::{collections::BTreeMap, sync::OnceLock};

use urcts_api::ur_device_info_t as Info;
use urcts_target::outcome::{CaseResult, NotApplicable, Step, Untested, mismatch, require};

use super::known_extensions::{HOST_EXTENSIONS, KERNEL_EXTENSIONS};
use crate::{
    compute::features::newest_opencl_c,
    declare::{Catalogue, Compute, Ground, Heading, Setting},
    fixtures::rig::Rig,
};

#[derive(Clone, Copy)]
struct Standing {
    reported: bool,
    /// In the default language version or in the device's own.
    defined: bool,
    /// In the device's own version, and in the default one too if that has the extension.
    defined_throughout: bool,
}

/// Whether OpenCL C 1.2 has the extension. Others, such as sub-groups, may exist only from 2.0 on.
fn is_early(name: &str) -> bool {
    let is_atomic = name.starts_with("cl_khr_") && name.ends_with("_atomics");
    is_atomic || ["cl_khr_byte_addressable_store", "cl_khr_fp16", "cl_khr_fp64"].contains(&name)
}

/// Every known or reported extension. A worker serves one device, and surveys it once.
fn survey(rig: &Rig) -> Step<&'static BTreeMap<String, Standing>> {
    static SURVEY: OnceLock<BTreeMap<String, Standing>> = OnceLock::new();
    if let Some(survey) = SURVEY.get() {
        return Ok(survey);
    }
    let reported = rig.text(rig.device, Info::EXTENSIONS)?;
    // An adapter adds names of its own, and nothing but an identifier may go into the source.
    let is_opencl = |name: &&str| {
        (name.starts_with("cl_") || name.starts_with("cles_"))
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    let reported: Vec<_> = reported.split_whitespace().collect();
    let mut names = [KERNEL_EXTENSIONS, HOST_EXTENSIONS, &reported].concat();
    names.retain(is_opencl);
    let by_default = crate::compute::opencl_c::defined(rig, &names, "")?;
    let in_newest = match newest_opencl_c(rig)? {
        Some(options) => {
            crate::compute::opencl_c::defined(rig, &names, &options.to_string_lossy())?
        }
        None => by_default.clone(),
    };
    let standing = |(name, (by_default, in_newest)): (&str, (bool, bool))| {
        let (reported, defined) = (reported.contains(&name), by_default || in_newest);
        let defined_throughout = in_newest && (by_default || !is_early(name));
        (name.to_owned(), Standing { reported, defined, defined_throughout })
    };
    let all = names.into_iter().zip(by_default.into_iter().zip(in_newest));
    Ok(SURVEY.get_or_init(|| all.map(standing).collect()))
}

#[cases]
fn each_extension(catalogue: &mut Catalogue<'_>) {
    for &name in KERNEL_EXTENSIONS.iter().chain(HOST_EXTENSIONS) {
        let heading = Heading { name, description: &describe(name), ground: Ground::Language };
        let body = Rig::body(Box::new(move |rig| check(rig, name)));
        catalogue.add_compute(Compute("compiler", "extension_macro"), heading, body);
    }
}

fn describe(name: &str) -> String {
    match KERNEL_EXTENSIONS.contains(&name) {
        true => format!(
            "The macro {name} is defined in OpenCL C if the device reports the extension, and only then."
        ),
        false => format!(
            "{name} has no kernel side, so it needs no macro; it has none unless the device reports it."
        ),
    }
}

fn check(rig: &Rig, name: &str) -> CaseResult {
    let (message, expected, actual) = match survey(rig)?[name] {
        Standing { reported: false, defined: true, .. } => {
            ("an extension is defined in kernels, and not reported", "no macro", "a macro")
        }
        Standing { reported: true, defined_throughout: false, .. }
            if KERNEL_EXTENSIONS.contains(&name) =>
        {
            ("an extension is reported, and not defined in kernels", "a macro", "none")
        }
        _ => return Ok(()),
    };
    let mut stop = mismatch(message, expected, actual);
    (stop.call, stop.harmless) = (Some(format!("#ifdef {name}")), true);
    Err(stop)
}

/// Each reported extension that urcts does not know is defined in OpenCL
/// C. One that is not may have no kernel side, so that is a skip which names it.
#[case(Compute("compiler", "extension_macro"), Language)]
fn others(rig: &Rig) -> CaseResult {
    let is_known =
        |name: &str| KERNEL_EXTENSIONS.contains(&name) || HOST_EXTENSIONS.contains(&name);
    let others: Vec<_> = survey(rig)?.iter().filter(|(name, _)| !is_known(name)).collect();
    require(!others.is_empty(), NotApplicable, "the device has no other extensions")?;
    let undefined: Vec<_> =
        others.iter().filter(|(_, it)| !it.defined).map(|(name, _)| name.as_str()).collect();
    require(
        undefined.is_empty(),
        Untested,
        &format!(
            "the suite has no way to tell whether these need a macro: {}",
            undefined.join(" ")
        ),
    )
}
