//! Answers that no working device could give.
//!
//! Where `clGetDeviceInfo` has a minimum, that of its embedded profile is used, since UR has no profiles.

use urcts_api::ur_device_info_t as Info;
use urcts_target::outcome::{Status, Stop};

use crate::fixtures::{limits::Limits, prelude::*, rig::image::require_images};

/// `None` without an answer. The query's own case judges that, and the other queries are still judged here.
fn answer(cx: &Cx, query: Info) -> Step<Option<u64>> {
    let blocking = |stop: Stop| if stop.status == Status::Fail { stop.blocking() } else { stop };
    cx.number(cx.device, query).map_err(blocking).unless_skipped()
}

/// Sees that each query, if it is supported, has at least its minimum.
fn at_least(cx: &Cx, limits: &mut Limits, message: &str, minima: &[(Info, u64)]) -> CaseResult {
    for &(query, least) in minima {
        let Some(value) = answer(cx, query)? else { continue };
        limits
            .note(query, ensure(value >= least, message, format_args!("at least {least}"), value));
    }
    Ok(())
}

/// `ADDRESS_BITS` is 32 or 64, the only values of `clGetDeviceInfo`.
#[case(urDeviceGetInfo, Analogue)]
fn addresses_have_32_or_64_bits(cx: &Cx) -> CaseResult {
    let bits = cx.number(cx.device, Info::ADDRESS_BITS)?;
    ensure([32, 64].contains(&bits), "an address has a width that no kernel has", "32 or 64", bits)
}

/// The largest allocation, and so global memory, has at least 1 MiB, where `clGetDeviceInfo` asks for
/// 32. Local memory, if there is any, has at least 1 KiB.
#[case(urDeviceGetInfo, Analogue)]
fn memory_has_a_usable_size(cx: &Cx) -> CaseResult {
    let message = "a size of memory is below what clGetDeviceInfo allows any device";
    let global = [(Info::GLOBAL_MEM_SIZE, 1 << 20), (Info::MAX_MEM_ALLOC_SIZE, 1 << 20)];
    Limits::all(|limits| {
        at_least(cx, limits, message, &global)?;
        let kind: ur_device_local_mem_type_t = cx.named(cx.device, Info::LOCAL_MEM_TYPE)?;
        if kind == ur_device_local_mem_type_t::NONE {
            return Ok(());
        }
        at_least(cx, limits, message, &[(Info::LOCAL_MEM_SIZE, 1 << 10)])
    })
}

/// A launch may have three dimensions, as `clGetDeviceInfo` demands.
#[case(urDeviceGetInfo, Analogue)]
fn has_three_dimensions(cx: &Cx) -> CaseResult {
    let message = "a launch cannot have three dimensions";
    Limits::all(|limits| at_least(cx, limits, message, &[(Info::MAX_WORK_ITEM_DIMENSIONS, 3)]))
}

/// A two-dimensional image may have 2,048 pixels a side, as `clGetDeviceInfo` demands.
#[case(urDeviceGetInfo, Analogue)]
fn images_have_a_usable_size(cx: &Cx) -> CaseResult {
    require_images(cx)?;
    let message = "a limit of images is below what clGetDeviceInfo allows any device";
    let minima = [(Info::IMAGE2D_MAX_WIDTH, 2048), (Info::IMAGE2D_MAX_HEIGHT, 2048)];
    Limits::all(|limits| at_least(cx, limits, message, &minima))
}

/// The limits allow one queue, and a launch of one work-group with one pointer, at some alignment.
#[case(urDeviceGetInfo, Spec)]
fn allows_a_launch(cx: &Cx) -> CaseResult {
    let message = "a limit is too low for any launch";
    let minima = [
        (Info::MAX_COMPUTE_QUEUE_INDICES, 1),
        (Info::MAX_WORK_GROUPS, 1),
        (Info::MAX_PARAMETER_SIZE, cx.number(cx.device, Info::ADDRESS_BITS)?.min(64) / 8),
        (Info::MEM_BASE_ADDR_ALIGN, 1),
    ];
    Limits::all(|limits| {
        at_least(cx, limits, message, &minima)?;
        let groups: Vec<usize> = cx.array(cx.device, Info::MAX_WORK_GROUPS_3D)?;
        limits
            .note(Info::MAX_WORK_GROUPS_3D, ensure(!groups.contains(&0), message, "no 0", groups));
        Ok(())
    })
}

/// Its profile, its version and its driver's version are not blank, since OpenCL gives each a form. We
/// infer the same of its name, its vendor's and its runtime's version.
#[case(urDeviceGetInfo, Analogue)]
fn names_are_not_empty(cx: &Cx) -> CaseResult {
    cx.names_something(cx.device, &[Info::PROFILE, Info::VERSION, Info::DRIVER_VERSION])?;
    inferred(
        cx.names_something(cx.device, &[Info::NAME, Info::VENDOR, Info::BACKEND_RUNTIME_VERSION]),
    )
}

/// Sizes, counts and rates are those of real hardware, with a wide margin. No text bounds them.
#[case(urDeviceGetInfo, Inference)]
fn numbers_are_realistic(cx: &Cx) -> CaseResult {
    // The bandwidth counts bytes each second. Until March 2025 it had 32 bits, and counted megabits.
    let bandwidth = cx.bytes(cx.device, Info::MAX_MEMORY_BANDWIDTH);
    let fastest = if bandwidth.is_ok_and(|it| it.len() == 4) { 1 << 28 } else { 1 << 50 };
    let bounds = [
        (Info::MAX_MEMORY_BANDWIDTH, 0, fastest),
        (Info::MAX_COMPUTE_UNITS, 1, 1 << 24),
        (Info::NUM_COMPUTE_UNITS, 1, 1 << 24),
        (Info::MAX_WORK_ITEM_DIMENSIONS, 1, 16),
        (Info::GLOBAL_MEM_SIZE, 1, 1 << 56),
        (Info::MAX_MEM_ALLOC_SIZE, 1, 1 << 56),
        (Info::LOCAL_MEM_SIZE, 0, 1 << 40),
        (Info::GLOBAL_MEM_CACHE_SIZE, 0, 1 << 40),
        (Info::GLOBAL_MEM_CACHELINE_SIZE, 0, 1 << 16),
        (Info::MAX_CLOCK_FREQUENCY, 0, 100_000),
        (Info::PROFILING_TIMER_RESOLUTION, 1, 1_000_000_000),
        (Info::PREFERRED_VECTOR_WIDTH_INT, 1, 1 << 10),
        (Info::NATIVE_VECTOR_WIDTH_INT, 1, 1 << 10),
    ];
    let message = "a number is one that no hardware has";
    Limits::inferred(|limits| {
        for (query, least, most) in bounds {
            let Some(value) = answer(cx, query)? else { continue };
            let is_within = (least..=most).contains(&value);
            limits
                .note(query, ensure(is_within, message, format_args!("{least} to {most}"), value));
        }
        Ok(())
    })
}
