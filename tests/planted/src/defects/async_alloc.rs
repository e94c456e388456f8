//! Enqueued allocations that are too small or freed too soon, and pools that miscount.

use super::{commands::another_queue, prelude::*};

const ALLOCATE: &str = "urEnqueueUSMDeviceAllocExp";
const FREE: &str = "urEnqueueUSMFreeExp";
const DEFAULT: &str = "urUSMPoolGetDefaultDevicePoolExp";
const SET: &str = "urUSMPoolSetInfoExp";
const TRIM: &str = "urUSMPoolTrimToExp";

pub fn all() -> Vec<Defect> {
    let small =
        [ALLOCATE, "urEnqueueUSMSharedAllocExp", "urEnqueueUSMHostAllocExp"].map(|function| {
            misreads(function, "gives-half", "size", |size| size.div_ceil(2))
                .caught_by("gives_usable_memory")
        });
    let others = [
        defect(FREE, "frees-at-once", |c| {
            let queue = another_queue(c)?;
            c.with("hQueue", queue).forward().and(c.other("urQueueFinish", &[queue]).forward())
        })
        .caught_by("spares_earlier_commands")
        .race(),
        destroys(FREE, "its-pool", ALLOCATE).caught_by("may_be_followed_by_reuse"),
        refuses("urUSMPoolCreateExp", "limits", |c| {
            c.read::<ur_usm_pool_desc_t>("pPoolDesc", 0).is_some_and(|it| !it.pNext.is_null())
        })
        .caught_by("takes_limits"),
        misreads(ALLOCATE, "ignores-its-pool", "pPool", |_| 0)
            .caught_by("urUSMPoolCreateExp/serves_its_allocations"),
        destroys("urUSMPoolDestroyExp", "every-pool", ALLOCATE).caught_by("leaves_other_pools"),
        defect(DEFAULT, "makes-a-new-pool", |c| {
            let mut description = ur_usm_pool_desc_t::default();
            c.other(
                "urUSMPoolCreateExp",
                &[c.words[0], c.words[1], out(&mut description), c.words[2]],
            )
            .forward()
        })
        .caught_by("serves_by_default"),
        defect("urUSMPoolGetDevicePoolExp", "gives-the-default", |c| {
            c.other(DEFAULT, &c.words).forward()
        })
        .caught_by("names_the_chosen_pool"),
        does_nothing("urUSMPoolSetDevicePoolExp").caught_by("redirects_allocations"),
        defect("urUSMPoolGetInfoExp", "has-no-marks", |c| {
            match c.arg("propName") == word(ur_usm_pool_info_t::USED_HIGH_EXP) {
                true => c.with("propName", word(ur_usm_pool_info_t::USED_CURRENT_EXP)).forward(),
                false => c.forward(),
            }
        })
        .caught_by("follows_the_use")
        .saying("falls"),
        defect(SET, "takes-32-bits", |c| {
            c.edited("pPropValue", |value: &mut u64| *value &= 0xffff_ffff)
        })
        .caught_by("sets_the_threshold"),
        does_nothing(SET).caught_by("resets_the_mark"),
        misreads(TRIM, "keeps-nothing", "minBytesToKeep", |_| 0)
            .caught_by("releases_only_the_rest")
            .saying("keeps less"),
        does_nothing(TRIM).caught_by("releases_only_the_rest").saying("releases nothing"),
    ];
    small.into_iter().chain(others).collect()
}
