//! Defects of devices, other than in partitioning.

use urcts_api::{ur_device_type_t as Type, ur_device_usm_access_capability_flags_t as Usm};

use super::prelude::*;

pub fn all() -> Vec<Defect> {
    let groups = [
        types(),
        answers(),
        implausible(),
        references(),
        binaries(),
        native_handles(),
        timestamps(),
    ];
    groups.into_iter().flatten().collect()
}

fn types() -> Vec<Defect> {
    let mistaking = |name, asked: Type, taken: Type| {
        defect("urDeviceGet", name, move |c| match c.arg("DeviceType") == word(asked) {
            true => c.with("DeviceType", word(taken)).forward(),
            false => c.forward(),
        })
    };
    vec![
        mistaking("default-is-all", Type::DEFAULT, Type::ALL).caught_by("default_is_one_device"),
        mistaking("default-is-none", Type::DEFAULT, Type::FPGA).caught_by("default_is_one_device"),
        mistaking("stops-after-the-first", Type::ALL, Type::DEFAULT).caught_by("type_filters"),
        mistaking("gpu-is-all", Type::GPU, Type::ALL).caught_by("type_filters"),
        defect("urDeviceGet", "fails-on-an-absent-type", |c| match c.list()?.len() {
            0 => Err(Code::ERROR_DEVICE_NOT_FOUND),
            _ => c.forward(),
        })
        .caught_by("type_filters"),
    ]
}

fn answers() -> Vec<Defect> {
    vec![
        lie(Info::TYPE, word(Type::ALL)).caught_by("type_is_not_all"),
        lie(Info::PLATFORM, 0).caught_by("platform_is_its_own"),
        query(Info::PARENT_DEVICE, "is-itself", |c| c.reply_number(c.words[0]))
            .caught_by("root_is_unpartitioned"),
        query(Info::PARTITION_TYPE, "has-a-blank-entry", |c| c.reply(&[0; 8]))
            .caught_by("root_is_unpartitioned"),
        query(Info::COMPOSITE_DEVICE, "omits-its-component", |c| c.reply_number(c.words[0]))
            .caught_by("composite_contains_it"),
        query(Info::VENDOR, "is-unterminated-on-a-part", |c| {
            if c.on_sub_device() { c.reply(b"vendor") } else { c.forward() }
        })
        .caught_by("sub_device_answers"),
        lie(Info::MAX_WORK_GROUP_SIZE, 0).caught_by("can_do_work sub_groups_fit"),
        lie(Info::MAX_WORK_ITEM_DIMENSIONS, 2).caught_by("one_size_per_dimension"),
        lie(Info::MAX_MEM_ALLOC_SIZE, 1 << 60).caught_by("allocation_fits_memory"),
        lie(Info::GLOBAL_MEM_FREE, 1 << 60).caught_by("free_memory_fits"),
        lie(Info::MEM_BASE_ADDR_ALIGN, 24).caught_by("alignment_is_a_power_of_two"),
        lie(Info::LOCAL_MEM_SIZE, 0).caught_by("local_memory_has_a_size"),
        lie(Info::DOUBLE_FP_CONFIG, 0).caught_by("float_types_agree"),
        lie(Info::USM_HOST_SUPPORT, word(Usm::ATOMIC_ACCESS)).caught_by("usm_access_is_implied"),
        defect("urDeviceGetInfo", "has-images-of-no-width", |c| match Info(c.arg(QUERY) as u32) {
            Info::IMAGE_SUPPORT => c.reply_number(1),
            Info::IMAGE2D_MAX_WIDTH => c.reply_number(0),
            _ => c.forward(),
        })
        .caught_by("images_have_limits"),
    ]
}

fn implausible() -> Vec<Defect> {
    let numbers = [
        (Info::ADDRESS_BITS, 1, "addresses_have_32_or_64_bits"),
        (Info::GLOBAL_MEM_SIZE, 1, "memory_has_a_usable_size"),
        (Info::MAX_MEM_ALLOC_SIZE, 1, "memory_has_a_usable_size"),
        (Info::LOCAL_MEM_SIZE, 1, "memory_has_a_usable_size"),
        (Info::MAX_WORK_ITEM_DIMENSIONS, 1, "has_three_dimensions"),
        (Info::IMAGE2D_MAX_HEIGHT, 1, "images_have_a_usable_size"),
        (Info::MAX_PARAMETER_SIZE, 1, "allows_a_launch"),
        (Info::MAX_WORK_GROUPS, 0, "allows_a_launch"),
        (Info::GLOBAL_MEM_SIZE, u64::MAX, "numbers_are_realistic"),
    ]
    .map(|(which, number, case)| lie(which, number).caught_by(case));
    let names = [Info::NAME, Info::VERSION, Info::DRIVER_VERSION]
        .map(|which| query(which, "is-blank", |c| c.reply(b"\0")).caught_by("names_are_not_empty"));
    let groups = query(Info::MAX_WORK_GROUPS_3D, "is-zeros", |c| c.reply(&[0; 24]))
        .caught_by("allows_a_launch");
    numbers.into_iter().chain(names).chain([groups]).collect()
}

fn references() -> Vec<Defect> {
    vec![
        query(Info::REFERENCE_COUNT, "drifts", |c| c.reply_number(100 + tick()))
            .caught_by("urDeviceRetain/root_is_not_counted urDeviceRelease/root_outlives_release"),
        defect("urDeviceRelease", "refuses-a-root", |c| {
            if c.on_sub_device() { c.forward() } else { Err(Code::ERROR_INVALID_DEVICE) }
        })
        .caught_by("root_outlives_release"),
        defect("urDeviceRetain", "adds-two", |c| c.forward().and(c.forward()))
            .caught_by("adds_a_reference"),
        defect("urDeviceRelease", "does-nothing", |_| Ok(())).caught_by("removes_a_reference"),
    ]
}

fn binaries() -> Vec<Defect> {
    const SELECT: &str = "urDeviceSelectBinary";
    const INDEX: &str = "pSelectedBinary";
    vec![
        defect(SELECT, "takes-the-first-that-runs", |c| {
            let mut prefixes = (1..=c.arg("NumBinaries")).map(|n| c.with("NumBinaries", n));
            prefixes.find_map(|prefix| prefix.forward().ok()).ok_or(Code::ERROR_INVALID_BINARY)
        })
        .caught_by("ignores_order"),
        defect(SELECT, "misses-the-last", |c| match c.arg("NumBinaries") {
            1 => c.forward(),
            count => c.with("NumBinaries", count - 1).forward(),
        })
        .caught_by("finds_the_suitable_one ignores_order"),
        defect(SELECT, "counts-from-one", |c| c.amend(INDEX, |index: u32| index + 1))
            .caught_by("finds_the_suitable_one"),
        defect(SELECT, "falls-back-on-the-first", |c| {
            c.forward().or_else(|_| c.write(INDEX, 0u32))
        })
        .caught_by("none_suitable"),
        defect(SELECT, "miscodes-none", |c| c.forward().or(Err(Code::ERROR_INVALID_VALUE)))
            .caught_by("none_suitable"),
    ]
}

fn native_handles() -> Vec<Defect> {
    const WRAP: &str = "urDeviceCreateWithNativeHandle";
    let wrapped = |c: &Call| c.forward().map(|()| c.read("phDevice", 0).unwrap_or(0u64));
    vec![
        defect("urDeviceGetNativeHandle", "drifts", |c| c.write("phNativeDevice", tick()))
            .caught_by("is_stable"),
        defect(WRAP, "gives-the-next-device", |c| {
            c.with("hNativeDevice", c.arg("hNativeDevice") + 8).forward()
        })
        .caught_by("root_round_trip sub_device_round_trip"),
        defect(WRAP, "refuses-a-sub-device", move |c| {
            match c.ask(wrapped(c)?, Info::PARENT_DEVICE)? {
                0 => Ok(()),
                _ => Err(Code::ERROR_INVALID_DEVICE),
            }
        })
        .caught_by("sub_device_round_trip"),
        defect(WRAP, "takes-no-reference", move |c| {
            c.other("urDeviceRelease", &[wrapped(c)?]).forward()
        })
        .caught_by("release_spares_the_owner"),
    ]
}

fn timestamps() -> Vec<Defect> {
    const READ: &str = "urDeviceGetGlobalTimestamps";
    const CLOCKS: [&str; 2] = ["pDeviceTimestamp", "pHostTimestamp"];
    let slow = CLOCKS.map(|clock| {
        defect(READ, &format!("{clock}.is-in-microseconds"), move |c| {
            c.amend(clock, |time: u64| time / 1000)
        })
        .caught_by("count_nanoseconds")
    });
    let alone = [
        defect(READ, "needs-both-outputs", |c| {
            if c.words.contains(&0) { Err(Code::ERROR_INVALID_VALUE) } else { c.forward() }
        }),
        defect(READ, "gives-the-host-clock-alone", |c| match CLOCKS.map(|clock| c.arg(clock)) {
            [device, 0] => c.with(CLOCKS[0], 0).with(CLOCKS[1], device).forward(),
            _ => c.forward(),
        }),
    ];
    let shifted = defect(READ, "has-an-epoch-of-its-own", |c| {
        c.amend(CLOCKS[0], |time: u64| time + (1 << 40))
    })
    .caught_by("urEventGetProfilingInfo/shares_the_clock_of_timestamps");
    let apart = defect(READ, "waits-between-its-clocks", |c| {
        c.with(CLOCKS[0], 0).forward()?;
        std::thread::sleep(std::time::Duration::from_millis(200 * (tick() % 2)));
        c.with(CLOCKS[1], 0).forward()
    })
    .caught_by("are_of_one_moment");
    let alone = alone.map(|defect| defect.caught_by("outputs_are_optional"));
    alone.into_iter().chain(slow).chain([shifted, apart]).collect()
}
