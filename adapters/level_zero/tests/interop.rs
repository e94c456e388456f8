//! The real Level Zero loaders, and Intel's adapters as a check on the simulation.

mod support;

use rstest::rstest;
use support::{
    cases::{DEVICES, STEP, cases},
    ur::Ur,
};
use urcts_api::{Enumeration, ur_device_info_t as Info, ur_device_partition_t};
use urcts_sim_level_zero::{Loader, environment};
use urcts_testkit::in_child;

mod loader_1_8 {
    super::cases!(super::Loader::V1_8, #[ignore = "needs `cargo xtask interop`"]);
}

mod loader_1_33 {
    super::cases!(super::Loader::V1_33, #[ignore = "needs `cargo xtask interop`"]);
}

/// Holds on a machine with no Intel GPU.
#[rstest]
#[ignore = "needs `cargo xtask interop`"]
fn with_no_gpu_nothing_is_listed(#[values(Loader::V1_8, Loader::V1_33)] loader: Loader) {
    in_child(loader.environment(), &[], || {
        assert_eq!(
            Ur::ours().why_nothing(),
            "no platform: found no Level Zero driver with a usable GPU: \
             zeInit returned ZE_RESULT_ERROR_UNINITIALIZED"
        );
    });
}

/// Runs `body` on one of Intel's adapters. Each declines the machines that it leaves to the other,
/// unless it is asked for.
///
/// Loader 1.8 will not do: it has no `zeDeviceGetRootDevice`, and they call through the null slot.
fn intel(v2: bool, settings: &[(&str, &str)], body: impl FnOnce(Ur)) {
    let (suffix, choice) = if v2 { ("_v2", "1") } else { ("", "0") };
    let library = format!("intel-2026.2.1/lib/libur_adapter_level_zero{suffix}.so.0");
    let settings = [settings, &[("UR_LOADER_USE_LEVEL_ZERO_V2", choice)]].concat();
    in_child(environment(Loader::V1_33), &settings, || {
        body(Ur::open(&urcts_testkit::runtime(&library)))
    });
}

#[rstest]
#[ignore = "needs `cargo xtask interop`"]
fn intel_adapters_enumerate_the_simulation(#[values(false, true)] v2: bool) {
    intel(v2, &[(STEP, "1000000000")], |ur| {
        let roots = ur.roots();
        assert_eq!(ur.names(&roots), ["Simulated Max", "Simulated Arc", "Simulated Iris"]);
        assert_eq!(ur.through_native(ur.platforms()[0]), Ok(ur.platforms()[0]));
        assert_eq!(ur.text(roots[0], Info::DRIVER_VERSION), "1.14.36300");
        let tiles = ur.tiles(roots[0]).unwrap();
        let slices = ur.split(tiles[1], ur_device_partition_t::BY_CSLICE, 0).unwrap();
        assert_eq!((tiles.len(), slices.len()), (2, 4));
        for device in [roots, tiles].concat() {
            assert_eq!(ur.wrap(ur.native(device)), Ok(device));
            let [first, second] = [(); 2].map(|()| ur.timestamps(device).unwrap());
            assert_eq!(second.1 - first.1, 1_000_000_000);
            assert!((second.0 - first.0).abs_diff(1_000_000_000) <= 1, "{first:?}, {second:?}");
        }
    });
}

/// Where Intel's adapter and ours may part over one driver.
const MAY_DIFFER: &[&[&str]] = &[
    // Handles and strings of an adapter's own.
    &["PLATFORM", "PARENT_DEVICE", "REFERENCE_COUNT", "COMPONENT_DEVICES", "COMPOSITE_DEVICE"],
    &["VERSION", "DRIVER_VERSION", "BACKEND_RUNTIME_VERSION", "IL_VERSION", "EXTENSIONS"],
    // Features that only Intel's has, such as compute slices.
    &["ESIMD_SUPPORT", "GLOBAL_VARIABLE_SUPPORT", "VIRTUAL_MEMORY_SUPPORT"],
    &["KERNEL_LAUNCH_CAPABILITIES", "PROGRAM_SET_SPECIALIZATION_CONSTANTS", "USE_NATIVE_ASSERT"],
    &["SUPPORTED_PARTITIONS", "PARTITION_MAX_SUB_DEVICES", "PARTITION_AFFINITY_DOMAIN"],
    // What no driver says, and each adapter decides.
    &["MAX_CONSTANT_ARGS", "MAX_CONSTANT_BUFFER_SIZE", "MEM_BASE_ADDR_ALIGN"],
    &["EXECUTION_CAPABILITIES", "QUEUE_ON_HOST_PROPERTIES"],
    // Intel's gives the physical size, the whole card's reasons, and a flag's bit for true.
    &["GLOBAL_MEM_SIZE", "CURRENT_CLOCK_THROTTLE_REASONS", "ATOMIC_64", "ERROR_CORRECTION_SUPPORT"],
];

/// Intel's adapters are built from the real headers. So agreement checks our declarations of the
/// later extensions, our reading of the driver, and that the simulation leaves nothing unanswered.
#[rstest]
#[ignore = "needs `cargo xtask interop`"]
fn intel_adapters_agree_with_ours(
    #[values(false, true)] v2: bool,
    #[values("max,arc,iris", "xe2")] devices: &str,
) {
    intel(v2, &[(DEVICES, devices)], |theirs| {
        let ours = Ur::ours();
        let all = |ur: &Ur| [ur.roots(), ur.tiles(ur.roots()[0]).unwrap_or_default()].concat();
        let (our_devices, their_devices) = (all(&ours), all(&theirs));
        assert_eq!(ours.names(&our_devices), theirs.names(&their_devices));
        for (our_device, their_device) in our_devices.into_iter().zip(their_devices) {
            for &(name, query) in Info::VALUES {
                let free = name.ends_with("_EXP") || MAY_DIFFER.concat().contains(&name);
                match (ours.info(our_device, query), theirs.info(their_device, query)) {
                    (_, Ok(_)) if free => {}
                    // Where the driver does not know, Intel's says zero.
                    (Err(_), Ok(zero)) if zero.iter().all(|&byte| byte == 0) => {}
                    // It passes on the code with which a Linux driver refuses these.
                    (Err(_), Err(_)) if matches!(query, Info::LUID | Info::NODE_MASK) => {}
                    (our, their) => assert_eq!(our, their, "{name}"),
                }
            }
        }
    });
}

/// These have no counterpart in our adapter, and stay zero if the driver ignores their structs.
#[rstest]
#[ignore = "needs `cargo xtask interop`"]
fn intel_adapters_find_the_experimental_properties(#[values(false, true)] v2: bool) {
    intel(v2, &[(DEVICES, "xe2")], |ur| {
        for (query, expected) in [
            (Info::_2D_BLOCK_ARRAY_CAPABILITIES_EXP, 0b11),
            (Info::COMMAND_BUFFER_UPDATE_CAPABILITIES_EXP, 0b1111),
            (Info::BINDLESS_IMAGES_SUPPORT_EXP, 1),
            (Info::EXTERNAL_SEMAPHORE_IMPORT_SUPPORT_EXP, 1),
            (Info::DEVICE_WAIT_SUPPORT_EXP, 1),
            (Info::MAX_IMAGE_LINEAR_WIDTH_EXP, 16384),
            (Info::IMAGE_PITCH_ALIGN_EXP, 64),
        ] {
            assert_eq!(ur.number(ur.roots()[0], query), Ok(expected), "{query:?}");
        }
    });
}
