//! Defects of buffers, images, samplers, USM and virtual memory.

use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

use urcts_api::{ur_mem_flags_t as Flags, ur_usm_alloc_info_t as Allocation};

use super::prelude::*;

pub fn all() -> Vec<Defect> {
    let allocators = ["urUSMHostAlloc", "urUSMDeviceAlloc", "urUSMSharedAlloc"];
    let others = [buffers(), images(), usm(), virtual_memory()].into_iter().flatten();
    others.chain(allocators.into_iter().flat_map(allocator)).collect()
}

fn refuses_flag(function: &'static str, what: &str, flag: Flags) -> Defect {
    refuses(function, what, move |c| c.arg("flags") & word(flag) != 0)
}

/// Takes one way to start from host memory for another.
fn confuses(function: &'static str, name: &str, from: Flags, to: Flags) -> Defect {
    defect(function, name, move |c| match c.arg("flags") & word(from) {
        0 => c.forward(),
        _ => c.with("flags", c.arg("flags") ^ word(from) ^ word(to)).forward(),
    })
}

fn buffers() -> Vec<Defect> {
    let (create, partition) = ("urMemBufferCreate", "urMemBufferPartition");
    let (copy, keep) = (Flags::ALLOC_COPY_HOST_POINTER, Flags::USE_HOST_POINTER);
    // A large copy has not arrived when the next command starts.
    let late_copy = defect(create, "copies-in-the-background", move |c| match c.arg("size") {
        ..0x10_0000 => c.forward(),
        _ => c.with("flags", c.arg("flags") & !word(copy)).with("pProperties", 0).forward(),
    });
    vec![
        refuses_flag(create, "write-only", Flags::WRITE_ONLY).caught_by("access_flags"),
        refuses_flag(create, "host-memory", Flags::ALLOC_HOST_POINTER).caught_by("allocates_host_memory"),
        refuses_flag(create, "a-host-pointer", keep).caught_by("uses_host_memory"),
        confuses(create, "keeps-what-it-should-copy", copy, keep).caught_by("copies_host_memory"),
        late_copy.caught_by("holds_its_copy_at_once"),
        misreads(create, "has-a-16-bit-size", "size", |size| size & 0xffff).caught_by("sizes"),
        defect(partition, "starts-at-zero", |c| c.edited("pRegion", |r: &mut ur_buffer_region_t| r.origin = 0))
            .caught_by("aliases_its_parent sees_later_writes flags_and_regions parent_in_unaligned_host_memory"),
        lie(ur_mem_info_t::SIZE, 1).caught_by("describes_a_buffer describes_a_sub_buffer describes_an_image"),
    ]
}

fn images() -> Vec<Defect> {
    let create = "urMemImageCreate";
    let format = |c: &Call| c.read::<ur_image_format_t>("pImageFormat", 0).unwrap_or_default();
    let shape = |name, number| defect("urMemImageGetInfo", name, move |c| c.reply_number(number));
    vec![
        lie(Info::IMAGE_SUPPORT, 0).caught_by(
            "urMemImageCreate/agrees_with_image_support urSamplerCreate/agrees_with_image_support",
        ),
        refuses_flag(create, "write-only", Flags::WRITE_ONLY).caught_by("types_and_flags"),
        refuses(create, "halves", move |c| {
            format(c).channelType == ur_image_channel_type_t::HALF_FLOAT
        })
        .caught_by("primary_formats optional_formats"),
        defect(create, "copies-before-it-checks", |c| match c.arg("pHost") {
            0 => c.forward(),
            _ => c.forward().or(Err(Code::ERROR_UNKNOWN)),
        })
        .caught_by("copies_only_within_the_limits"),
        defect("urMemBufferCreate", "stumbles-over-a-chain", |c| {
            let properties = c.read::<ur_buffer_properties_t>("pProperties", 0);
            if properties.is_some_and(|it| !it.pNext.is_null()) {
                Err(Code::ERROR_UNKNOWN)
            } else {
                c.forward()
            }
        })
        .caught_by("takes_or_refuses_a_placement"),
        defect(create, "ignores-the-pitches", |c| {
            c.edited("pImageDesc", |d: &mut ur_image_desc_t| (d.rowPitch, d.slicePitch) = (0, 0))
        })
        .caught_by("copies_host_memory uses_host_memory"),
        shape("answers-one", 1).caught_by("describes_the_format describes_the_shape"),
        defect("urSamplerCreate", "always-clamps", |c| {
            c.edited("pDesc", |d: &mut ur_sampler_desc_t| {
                d.addressingMode = ur_sampler_addressing_mode_t::CLAMP
            })
        })
        .caught_by("every_mode urEnqueueKernelLaunchWithArgsExp/samplers"),
    ]
}

fn allocator(function: &'static str) -> [Defect; 4] {
    let descriptor = |c: &Call| c.read::<ur_usm_desc_t>("pUSMDesc", 0).unwrap_or_default();
    [
        misreads(function, "has-a-16-bit-size", "size", |size| size & 0xffff).caught_by("sizes"),
        misreports(function, "is-misaligned", "ppMem", |at| at + 1).caught_by("alignments"),
        refuses(function, "a-chain", move |c| !descriptor(c).pNext.is_null())
            .caught_by("descriptors"),
        defect(function, "denies-its-kind", |_| Err(Code::ERROR_INVALID_OPERATION))
            .caught_by("agrees_with_usm_support"),
    ]
}

fn usm() -> Vec<Defect> {
    let info = "urUSMGetMemAllocInfo";
    let answering = |name, query: Allocation, answer: fn(&Call) -> u64| {
        defect(info, name, move |c| match c.arg(QUERY) == word(query) {
            true => c.reply_number(answer(c)),
            false => c.forward(),
        })
    };
    vec![
        answering("has-no-size", Allocation::SIZE, |_| 0).caught_by("describes_an_allocation"),
        answering("takes-any-pointer-for-a-base", Allocation::BASE_PTR, |c| c.arg("pMem"))
            .caught_by("describes_inner_pointers"),
        answering("takes-all-for-host-memory", Allocation::TYPE, |_| word(ur_usm_type_t::HOST))
            .caught_by("plain_memory_is_unknown"),
        destroys("urUSMFree", "its-neighbours", "urEnqueueUSMMemcpy")
            .caught_by("frees_only_its_allocation"),
        does_nothing("urUSMFree").caught_by("waits_for_commands").race(),
    ]
}

fn virtual_memory() -> Vec<Defect> {
    let (map, unmap, reserve) = ("urVirtualMemMap", "urVirtualMemUnmap", "urVirtualMemReserve");
    let writable = |f| {
        misreads(f, "always-grants-all", "flags", |_| {
            word(ur_virtual_mem_access_flags_t::READ_WRITE)
        })
    };
    vec![
        defect("urVirtualMemGranularityGetInfo", "recommends-an-odd-size", |c| {
            let is_odd = c.arg(QUERY) == word(ur_virtual_mem_granularity_info_t::RECOMMENDED);
            c.amend(VALUE, |size: u64| size + u64::from(is_odd))
        })
        .caught_by("granularities_agree"),
        misreads(reserve, "reserves-one-page", "size", |_| 4096).caught_by("ranges_are_apart"),
        defect(reserve, "grants-any-start", |c| match c.arg("pStart") {
            0 => c.forward(),
            start => c.write("ppStart", start),
        })
        .caught_by("takes_a_start"),
        refuses("urVirtualMemFree", "all-but-one-range", |_| tick() > 0)
            .caught_by("frees_in_any_order"),
        misreads(map, "maps-from-the-start", "offset", |_| 0).caught_by("starts_at_the_offset"),
        maps_again_from_the_start(),
        refuses(map, "a-second-part", |_| tick() == 1).caught_by("holds_data"),
        destroys(unmap, "the-reservation", map).caught_by("leaves_the_range_ready"),
        destroys(unmap, "its-neighbour", "urEnqueueUSMMemcpy").caught_by("spares_its_neighbour"),
        misreads(unmap, "unmaps-one-page", "size", |_| 4096).caught_by("frees_every_page"),
        misreads("urVirtualMemSetAccess", "changes-one-page", "size", |_| 4096)
            .caught_by("reaches_every_page"),
        writable(map).caught_by("urVirtualMemGetInfo/reports_the_access"),
        writable("urVirtualMemSetAccess").caught_by("changes_only_the_access"),
        lie(ur_physical_mem_info_t::SIZE, 0).caught_by("describes_the_memory"),
    ]
}

/// As Intel's Level Zero driver does, it changes the access by mapping the range again.
fn maps_again_from_the_start() -> Defect {
    static MAPPED: AtomicU64 = AtomicU64::new(0);
    let hook = |c: &Call| {
        if c.is("urVirtualMemMap") {
            MAPPED.store(c.arg("hPhysicalMem"), SeqCst);
            return c.forward();
        }
        let range = &c.words[..3];
        c.other("urVirtualMemUnmap", range).forward()?;
        let memory = [MAPPED.load(SeqCst), 0, c.arg("flags")];
        c.other("urVirtualMemMap", &[range, &memory].concat()).forward()
    };
    defect("urVirtualMemSetAccess", "maps-again-from-the-start", hook)
        .also("urVirtualMemMap")
        .caught_by("keeps_the_offset")
}
