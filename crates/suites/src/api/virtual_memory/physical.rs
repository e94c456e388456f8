//! Physical memory objects.

use urcts_api::ur_physical_mem_info_t as Info;
use urcts_target::Word;

use crate::fixtures::{
    prelude::*,
    rig::lifetime,
    virtual_memory::{new_physical, page, physical},
};

/// A size that is not a multiple of the granularity gives `INVALID_SIZE`.
#[case(urPhysicalMemCreate, Spec)]
fn refuses_a_partial_page(rig: &Rig) -> CaseResult {
    let page = page(rig)?;
    require(page > 1, NotApplicable, "the device has no granularity above one byte")?;
    [page - 1, page + 1, page + page / 2].into_iter().try_for_each(|size| {
        let out = Out::<ur_physical_mem_handle_t>::new();
        let message = "a size off the granularity is not refused as the spec says";
        rig.urPhysicalMemCreate(rig.context, rig.device, size, Null, &out)?
            .returns(Code::ERROR_INVALID_SIZE, message)
    })
}

/// It reports the context, the device, the size and the flags that it was
/// made with.
#[case(urPhysicalMemGetInfo, Spec)]
fn describes_the_memory(rig: &Rig) -> CaseResult {
    let (page, properties) = (page(rig)?, [rig.tagged(ur_physical_mem_properties_t::default())?]);
    for (size, properties) in [(page, None), (2 * page, Some(&properties[..]))] {
        let memory = new_physical(rig, size, properties)?;
        let (context, device) = (rig.get(*memory, Info::CONTEXT)?, rig.get(*memory, Info::DEVICE)?);
        listing::same(
            "an object reports another context than its own",
            &[rig.context],
            &[context],
        )?;
        listing::same(
            "physical memory reports another device than its own",
            &[rig.device],
            &[device],
        )?;
        let message = "physical memory reports another size than it was made with";
        ensure_eq(message, size, rig.get(*memory, Info::SIZE)?)?;
        let reported = rig.bytes(*memory, Info::PROPERTIES)?;
        let at = std::mem::offset_of!(ur_physical_mem_properties_t, flags);
        let flags = reported.get(at..at + 4).map(u32::from_bytes);
        ensure_eq("physical memory reports other flags than it was made with", Some(0), flags)?;
        memory.release()?;
    }
    Ok(())
}

/// The count goes up by one.
#[case(urPhysicalMemRetain, Spec)]
fn adds_a_reference(rig: &Rig) -> CaseResult {
    lifetime::adds_a_reference(rig, physical(rig, page(rig)?)?)
}

/// The count goes down by one.
#[case(urPhysicalMemRelease, Spec)]
fn removes_a_reference(rig: &Rig) -> CaseResult {
    lifetime::counts_releases(rig, physical(rig, page(rig)?)?)
}

/// Simultaneous threads may retain and release objects of their own, and no count is lost.
#[case(urPhysicalMemRelease, Spec)]
fn simultaneous_calls(rig: &Rig) -> CaseResult {
    lifetime::keeps_own_counts_among_threads(rig, || physical(rig, page(rig)?))
}

/// The handle starts with a pointer to the adapter's `ur_dditable_t`. No text says so, but
/// upstream's loader dispatches through it.
#[case(urPhysicalMemCreate, Inference)]
fn can_be_dispatched(rig: &Rig) -> CaseResult {
    rig.can_dispatch(physical(rig, page(rig)?)?)
}
