//! Bindless images whose levels, copies and handles go wrong.

use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

use urcts_api::ur_sampler_filter_mode_t as Filter;

use super::prelude::*;

const ALLOCATE: &str = "urBindlessImagesImageAllocateExp";
const COPY: &str = "urBindlessImagesImageCopyExp";
const INFO: &str = "urBindlessImagesImageGetInfoExp";
const LEVEL: &str = "urBindlessImagesMipmapGetLevelExp";
const SAMPLED: &str = "urBindlessImagesSampledImageCreateExp";
const UNSAMPLED: &str = "urBindlessImagesUnsampledImageCreateExp";

pub fn all() -> Vec<Defect> {
    [memory(), copies(), handles()].into_iter().flatten().collect()
}

fn denies(function: &'static str) -> Defect {
    defect(function, "supports-nothing", |c| c.write("pSupportedRet", 0u8))
}

/// Every call gives what the first gave.
fn repeats(function: &'static str, output: &'static str) -> Defect {
    static FIRST: AtomicU64 = AtomicU64::new(0);
    let first = |own| FIRST.compare_exchange(0, own, SeqCst, SeqCst).err().unwrap_or(own);
    misreports(function, "repeats-a-handle", output, first)
}

fn memory() -> Vec<Defect> {
    let allocates = |name, change: fn(&mut ur_image_desc_t)| {
        defect(ALLOCATE, name, move |c| c.edited("pImageDesc", change))
    };
    let answers = |name, query: ur_image_info_t, change: fn(u64) -> u64| {
        defect(INFO, name, move |c| match c.arg("propName") == word(query) {
            true => c.amend("pPropValue", change),
            false => c.forward(),
        })
    };
    vec![
        denies("urBindlessImagesGetImageMemoryHandleTypeSupportExp")
            .caught_by("agrees_with_allocation"),
        defect("urBindlessImagesGetImageMemoryHandleTypeSupportExp", "supports-everything", |c| {
            c.write("pSupportedRet", 1u8)
        })
        .caught_by("denies_an_impossible_size"),
        allocates("drops-the-last-level", |it| it.numMipLevel -= u32::from(it.numMipLevel > 2))
            .caught_by("allocates_mipmaps"),
        allocates("cuts-sizes-to-16-bits", |it| it.width = (it.width & 0xffff).max(1))
            .caught_by("refuses_an_impossible_size"),
        allocates("takes-zero-levels-for-none", |it| it.width *= it.numMipLevel.min(1) as usize)
            .caught_by("takes_zero_for_one_level"),
        answers("is-one-slice-deep", ur_image_info_t::DEPTH, |_| 1)
            .caught_by("gives_the_size gives_the_size_of_a_mipmap"),
        answers("has-rows-of-all-layers", ur_image_info_t::HEIGHT, |it| it * 6)
            .caught_by("gives_the_size_of_a_layer gives_the_size_of_a_face"),
        answers("forgets-the-channel-type", ur_image_info_t::FORMAT, |it| it & 0xffff_ffff)
            .caught_by("gives_the_format"),
        answers("halves-a-height-to-nothing", ur_image_info_t::HEIGHT, |it| it * u64::from(it > 1))
            .caught_by("urBindlessImagesMipmapGetLevelExp/sizes_halve"),
        misreads(LEVEL, "has-two-levels", "mipmapLevel", |level| level.min(1))
            .caught_by("levels_are_independent no_level_after_the_last sizes_halve"),
        destroys("urBindlessImagesImageFreeExp", "other-images", COPY)
            .caught_by("frees_only_its_image"),
        destroys("urBindlessImagesMipmapFreeExp", "other-mipmaps", COPY)
            .caught_by("frees_only_its_mipmap"),
    ]
}

fn copies() -> Vec<Defect> {
    let region = |name, change: fn(&mut ur_exp_image_copy_region_t)| {
        defect(COPY, name, move |c| c.edited("pCopyRegion", change))
    };
    let unpitched = |name, side: &'static str| {
        defect(COPY, name, move |c| {
            c.edited(side, |it: &mut ur_image_desc_t| (it.rowPitch, it.slicePitch) = (0, 0))
        })
    };
    vec![
        region("reads-from-the-left-edge", |it| it.srcOffset.x = 0).caught_by(
            "writes_images writes_levels reads_images reads_levels copies_images copies_levels \
             copies_within_a_mipmap copies_device_memory",
        ),
        region("writes-to-the-first-slice", |it| it.dstOffset.z = 0).caught_by(
            "writes_levels reads_levels copies_levels copies_within_a_mipmap \
             copies_arrays copies_cubemaps",
        ),
        unpitched("ignores-the-source-pitch", "pSrcImageDesc")
            .caught_by("writes_images writes_levels copies_device_memory"),
        unpitched("ignores-the-destination-pitch", "pDstImageDesc")
            .caught_by("reads_images reads_levels copies_device_memory"),
        defect(COPY, "copies-at-once", |c| {
            c.with("numEventsInWaitList", 0).with("phEventWaitList", 0).forward()
        })
        .caught_by("reads_after_its_wait_list")
        .race(),
        defect(COPY, "takes-a-null-event", |c| {
            c.forward()
                .or_else(|it| (it == Code::ERROR_INVALID_EVENT_WAIT_LIST).then_some(()).ok_or(it))
        })
        .caught_by("prose.null_event")
        .catch(Catch::Each("unchecked")),
    ]
}

fn handles() -> Vec<Defect> {
    vec![
        denies("urBindlessImagesGetImageUnsampledHandleSupportExp")
            .caught_by("agrees_with_unsampled_handles"),
        denies("urBindlessImagesGetImageSampledHandleSupportExp")
            .caught_by("agrees_with_sampled_handles"),
        repeats(SAMPLED, "phImage").caught_by("takes_a_mipmap samples_an_array samples_a_cubemap"),
        repeats(UNSAMPLED, "phImage").caught_by("takes_a_level takes_an_array takes_a_cubemap"),
        destroys("urBindlessImagesUnsampledImageHandleDestroyExp", "unsampled-memory", COPY)
            .caught_by("spares_unsampled_memory"),
        destroys("urBindlessImagesSampledImageHandleDestroyExp", "sampled-memory", COPY)
            .caught_by("spares_sampled_memory"),
    ]
}

/// Handles through which kernels see the wrong thing. `tests/execution.rs` plants these.
pub fn in_kernels() -> Vec<Defect> {
    type Change = fn(&mut ur_sampler_desc_t, &mut ur_exp_sampler_mip_properties_t);
    let samples = |name, change: Change| {
        let hook = move |c: &Call| {
            let mut sampler: ur_sampler_desc_t = c.read("pSamplerDesc", 0).expect("it is valid");
            let chain = c.with("pSamplerDesc", sampler.pNext as u64);
            let Some(mut mip) = chain.read("pSamplerDesc", 0) else { return c.forward() };
            change(&mut sampler, &mut mip);
            sampler.pNext = out(&mut mip) as _;
            c.with("pSamplerDesc", out(&mut sampler)).forward()
        };
        defect(SAMPLED, name, hook).bare()
    };
    // The handle is of new memory like the level, which is never freed.
    let elsewhere = |c: &Call| {
        let (mut memory, given) = (0u64, ["hContext", "hDevice", "pImageFormat", "pImageDesc"]);
        c.other(ALLOCATE, &[&given.map(|it| c.arg(it))[..], &[out(&mut memory)]].concat())
            .forward()?;
        c.with("hImageMem", memory).forward()
    };
    vec![
        samples("samples-the-first-level", |_, mip| {
            (mip.minMipmapLevelClamp, mip.maxMipmapLevelClamp) = (0.0, 0.0)
        }),
        samples("has-no-least-level", |_, mip| mip.minMipmapLevelClamp = 0.0),
        samples("has-no-greatest-level", |_, mip| mip.maxMipmapLevelClamp = 99.0),
        samples("rounds-the-clamps", |_, mip| {
            mip.maxMipmapLevelClamp = mip.maxMipmapLevelClamp.ceil()
        }),
        samples("never-blends-levels", |_, mip| mip.mipFilterMode = Filter::NEAREST),
        samples("never-blends-pixels", |sampler, _| sampler.filterMode = Filter::NEAREST),
        samples("blends-levels-like-pixels", |sampler, mip| mip.mipFilterMode = sampler.filterMode),
        defect(SAMPLED, "views-other-memory", elsewhere).also(UNSAMPLED).bare(),
    ]
}
