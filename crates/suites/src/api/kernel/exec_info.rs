//! Execution attributes. They are hints and promises, so a kernel must run as before.

use crate::fixtures::{
    prelude::{ur_kernel_exec_info_t as Info, *},
    programs::runs_as_iota,
    rig::standard::STANDARD,
};

fn set_and_run(rig: &Rig, name: Info, value: &[u8]) -> CaseResult {
    let kernel = rig.kernel(&STANDARD, c"iota")?;
    let properties = [rig.tagged(ur_kernel_exec_info_properties_t::default())?];
    for properties in [None, Some(&properties[..])] {
        rig.urKernelSetExecInfo(kernel, name, value.len(), properties, value)?.ok()?;
    }
    runs_as_iota(rig, kernel)
}

/// Each cache configuration is accepted.
#[case(urKernelSetExecInfo, Spec)]
fn cache_configurations(rig: &Rig) -> CaseResult {
    use ur_kernel_cache_config_t as Cache;
    [Cache::DEFAULT, Cache::LARGE_SLM, Cache::LARGE_DATA].into_iter().try_for_each(|cache| {
        let value = rig.translate(Cache::NAME, cache.0)?.to_ne_bytes();
        set_and_run(rig, Info::CACHE_CONFIG, &value).during(format_args!("with {cache:?}"))
    })
}

/// A device with USM accepts indirect access, on and off.
#[case(urKernelSetExecInfo, Spec)]
fn indirect_access(rig: &Rig) -> CaseResult {
    require(UsmKind::Device.is_supported(rig)?, Optional, "the device has no device USM")?;
    [1, 0].into_iter().try_for_each(|on| set_and_run(rig, Info::USM_INDIRECT_ACCESS, &[on]))
}

/// A list of USM allocations is accepted.
#[case(urKernelSetExecInfo, Spec)]
fn usm_pointers(rig: &Rig) -> CaseResult {
    let allocations = [rig.new_usm(UsmKind::Device, 64)?, rig.new_usm(UsmKind::Device, 64)?];
    let pointers = allocations.map(|usm| usm.pointer.addr().to_ne_bytes());
    set_and_run(rig, Info::USM_PTRS, pointers.as_flattened())
}
