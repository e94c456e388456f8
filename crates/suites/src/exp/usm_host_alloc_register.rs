//! Registering host memory as USM.

use ur_exp_usm_host_alloc_register_flags_t as Flags;

use super::prelude::*;
use crate::fixtures::rig::{
    Made,
    host::{PAGES, pages, peek, poke, serves_copies},
};

#[distributed_slice(FEATURES)]
static FEATURE: Feature = Feature {
    callable: All,
    adjust,
    spending: &["urUSMHostAllocRegisterExp", "urUSMHostAllocUnregisterExp"],
    undoing: &[(
        "urUSMHostAllocRegisterExp",
        "urUSMHostAllocUnregisterExp",
        &["hContext", "pHostMem"],
    )],
    ..Feature::new(
        "exp_usm_host_alloc_register",
        &[(queried("registering of host memory", Info::USM_HOST_ALLOC_REGISTER_SUPPORT_EXP), All)],
    )
};

fn adjust(calls: &mut ValidCalls<'_>, param: &Field, valid: &mut ValidCall) -> CaseResult {
    let value = match (valid.arguments.function.name.as_str(), param.name.as_str()) {
        (_, "size") => Value::Scalar(PAGES as u64),
        ("urUSMHostAllocRegisterExp", "pHostMem") => Value::at(pages(calls.rig()?) as u64),
        (_, "pHostMem") => Value::at(calls.output("urUSMHostAllocRegisterExp", "pHostMem")?),
        _ => return Ok(()),
    };
    valid.arguments.set(&param.name, value);
    Ok(())
}

fn register(rig: &Rig, start: *mut c_void, flags: Option<Flags>) -> Step<Made<'_, *mut c_void>> {
    rig.require_for("urUSMHostAllocRegisterExp")?;
    let describe = |flags: Flags| {
        let flags = Flags(rig.translate(Flags::NAME, flags.0)?);
        rig.tagged(ur_exp_usm_host_alloc_register_properties_t { flags, ..Default::default() })
            .map(|it| [it])
    };
    let properties = flags.map(describe).transpose()?;
    rig.urUSMHostAllocRegisterExp(
        rig.context,
        start,
        PAGES,
        properties.as_ref().map(|it| &it[..]),
    )?
    .ok()?;
    Ok(rig.until_the_end(start, |cx, start| cx.urUSMHostAllocUnregisterExp(cx.context, start)))
}

/// The range is host USM from its first byte to its last, which copies and kernels use in place.
#[case(urUSMHostAllocRegisterExp, Spec)]
fn makes_host_usm(rig: &Rig) -> CaseResult {
    let start = *register(rig, pages(rig), None)?;
    for offset in [0, PAGES - 1] {
        let kind = rig.usm_type(start.wrapping_byte_add(offset))?;
        ensure_eq("registered memory is not host USM", ur_usm_type_t::HOST, kind)?;
    }
    serves_copies(rig, start, 1)?;
    let last = start.wrapping_byte_add(PAGES - 256);
    rig.kernel_reaches(last, "a kernel cannot use registered memory").unless_skipped().map(drop)
}

/// A range that is registered as read-only keeps its data, which the device can read.
#[case(urUSMHostAllocRegisterExp, Spec)]
fn may_be_read_only(rig: &Rig) -> CaseResult {
    let (start, bytes) = (pages(rig), pattern(1, PAGES));
    // SAFETY: the memory is new, and that large.
    unsafe { poke(start, &bytes) };
    register(rig, start, Some(Flags::READ_ONLY))?;
    rig.holds_at(start, &bytes, "the device reads other data from registered memory")
}

/// The memory keeps its data and is no longer USM. It can be registered again.
#[case(urUSMHostAllocUnregisterExp, Spec)]
fn leaves_plain_memory(rig: &Rig) -> CaseResult {
    let (registered, bytes) = (register(rig, pages(rig), None)?, pattern(1, PAGES));
    let start = *registered;
    rig.write_at(start, &bytes)?;
    registered.give_back()?;
    // SAFETY: the memory is the rig's, and no command is running.
    same_bytes("unregistering memory changes its data", &bytes, &unsafe { peek(start, PAGES) })?;
    ensure_eq("unregistered memory is still USM", ur_usm_type_t::UNKNOWN, rig.usm_type(start)?)?;
    serves_copies(rig, *register(rig, start, None)?, 2)
}
