//! Answers that must agree with each other.

use urcts_api::{ur_device_info_t as Info, ur_device_usm_access_capability_flags_t as Usm};

use crate::fixtures::{limits::Limits, prelude::*, rig::image::require_images};

fn positive(cx: &Cx, message: &str, queries: &[Info]) -> CaseResult {
    Limits::all(|limits| {
        let mut answered = false;
        for &query in queries {
            let Some(value) = cx.optional(cx.device, query)? else { continue };
            limits.note(query, ensure(value > 0, message, "more than 0", value));
            answered = true;
        }
        require(answered, Optional, "the queries are unsupported")
    })
}

/// Reads both answers, and sees that the first is at most the second.
fn at_most(cx: &Cx, message: &str, small: Info, large: Info) -> Step<CaseResult> {
    let (limit, value) = (cx.number(cx.device, large)?, cx.number(cx.device, small)?);
    Ok(ensure(value <= limit, message, format_args!("at most {limit}, the {large}"), value))
}

/// A device has compute units, memory, and room for one work-item.
#[case(urDeviceGetInfo, Analogue)]
fn can_do_work(cx: &Cx) -> CaseResult {
    let queries = [
        Info::MAX_COMPUTE_UNITS,
        Info::NUM_COMPUTE_UNITS,
        Info::MAX_WORK_ITEM_DIMENSIONS,
        Info::MAX_WORK_GROUP_SIZE,
        Info::GLOBAL_MEM_SIZE,
        Info::MAX_MEM_ALLOC_SIZE,
        Info::ADDRESS_BITS,
    ];
    positive(cx, "a limit is 0, with which no kernel could run", &queries)
}

/// `MAX_WORK_ITEM_SIZES` has one positive size per dimension.
#[case(urDeviceGetInfo, Analogue)]
fn one_size_per_dimension(cx: &Cx) -> CaseResult {
    let dimensions = cx.number(cx.device, Info::MAX_WORK_ITEM_DIMENSIONS)?;
    let sizes: Vec<usize> = cx.array(cx.device, Info::MAX_WORK_ITEM_SIZES)?;
    ensure_eq("the work-item sizes are not one per dimension", dimensions, sizes.len() as u64)?;
    ensure(!sizes.contains(&0), "a limit is 0, with which no kernel could run", "no 0", sizes)
}

/// A sub-group is not empty. It is a part of a work-group, so we infer that it is no larger.
#[case(urDeviceGetInfo, Spec)]
fn sub_groups_fit(cx: &Cx) -> CaseResult {
    let limit = cx.number(cx.device, Info::MAX_WORK_GROUP_SIZE)?;
    let sizes: Vec<u32> = cx.array(cx.device, Info::SUB_GROUP_SIZES_INTEL)?;
    require(!sizes.is_empty(), Optional, "the device has no sub-groups")?;
    sizes.into_iter().map(u64::from).try_for_each(|size| {
        let (fits, message) = ((1..=limit).contains(&size), "a sub-group size fits no work-group");
        let checked = ensure(fits, message, format_args!("1 to {limit}"), size);
        if size == 0 { checked } else { inferred(checked) }
    })
}

/// The largest allocation fits in global memory. No text relates the two.
#[case(urDeviceGetInfo, Inference)]
fn allocation_fits_memory(cx: &Cx) -> CaseResult {
    inferred(at_most(
        cx,
        "the largest allocation exceeds the memory that holds it",
        Info::MAX_MEM_ALLOC_SIZE,
        Info::GLOBAL_MEM_SIZE,
    )?)
}

/// No more memory is free than there is.
#[case(urDeviceGetInfo, Spec)]
fn free_memory_fits(cx: &Cx) -> CaseResult {
    at_most(cx, "more memory is free than there is", Info::GLOBAL_MEM_FREE, Info::GLOBAL_MEM_SIZE)?
}

/// Alignments are powers of two, as in C. The texts give this one only a minimum.
#[case(urDeviceGetInfo, Inference)]
fn alignment_is_a_power_of_two(cx: &Cx) -> CaseResult {
    let alignment = cx.number(cx.device, Info::MEM_BASE_ADDR_ALIGN)?;
    inferred(ensure(
        alignment.is_power_of_two(),
        "the alignment is one that no address scheme has",
        "a power of two",
        alignment,
    ))
}

/// A device with local memory has some.
#[case(urDeviceGetInfo, Analogue)]
fn local_memory_has_a_size(cx: &Cx) -> CaseResult {
    let kind: ur_device_local_mem_type_t = cx.named(cx.device, Info::LOCAL_MEM_TYPE)?;
    require(kind != ur_device_local_mem_type_t::NONE, Optional, "the device has no local memory")?;
    positive(cx, "local memory is advertised, with a size of 0", &[Info::LOCAL_MEM_SIZE])
}

/// A floating-point type has vector widths just if it has capabilities. We infer that from
/// `clGetDeviceInfo`, which ties each of them to support for the type.
#[case(urDeviceGetInfo, Inference)]
fn float_types_agree(cx: &Cx) -> CaseResult {
    let types = [
        (Info::HALF_FP_CONFIG, [Info::PREFERRED_VECTOR_WIDTH_HALF, Info::NATIVE_VECTOR_WIDTH_HALF]),
        (
            Info::SINGLE_FP_CONFIG,
            [Info::PREFERRED_VECTOR_WIDTH_FLOAT, Info::NATIVE_VECTOR_WIDTH_FLOAT],
        ),
        (
            Info::DOUBLE_FP_CONFIG,
            [Info::PREFERRED_VECTOR_WIDTH_DOUBLE, Info::NATIVE_VECTOR_WIDTH_DOUBLE],
        ),
    ];
    let message = "a type's vector width and capabilities disagree on whether it is supported, \
                   which the OpenCL analogue forbids";
    Limits::inferred(|limits| {
        for (config, widths) in types {
            let flags = cx.number(cx.device, config)?;
            let least = if flags == 0 { "0" } else { "more than 0" };
            for query in widths {
                let width = cx.number(cx.device, query)?;
                let expected = format_args!("{least}, as {config} is");
                limits.note(query, ensure((flags == 0) == (width == 0), message, expected, width));
            }
        }
        Ok(())
    })
}

/// A device that supports images allows a two-dimensional one of some size.
#[case(urDeviceGetInfo, Analogue)]
fn images_have_limits(cx: &Cx) -> CaseResult {
    require_images(cx)?;
    let queries = [Info::IMAGE2D_MAX_WIDTH, Info::IMAGE2D_MAX_HEIGHT, Info::MAX_READ_IMAGE_ARGS];
    positive(cx, "images are advertised, with a limit of 0", &queries)
}

/// Memory that can be accessed atomically or concurrently can be accessed. No text relates the flags.
#[case(urDeviceGetInfo, Inference)]
fn usm_access_is_implied(cx: &Cx) -> CaseResult {
    let queries = [
        Info::USM_HOST_SUPPORT,
        Info::USM_DEVICE_SUPPORT,
        Info::USM_SINGLE_SHARED_SUPPORT,
        Info::USM_CROSS_SHARED_SUPPORT,
        Info::USM_SYSTEM_SHARED_SUPPORT,
    ];
    let message = "a special kind of USM access is advertised without access";
    Limits::inferred(|limits| {
        for query in queries {
            let flags: Usm = cx.named(cx.device, query)?;
            let implied = flags.0 == 0 || flags.contains(Usm::ACCESS);
            limits.note(query, ensure(implied, message, Usm::ACCESS, flags));
        }
        Ok(())
    })
}
