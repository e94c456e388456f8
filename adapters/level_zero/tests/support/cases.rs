//! Our adapter over the simulation. Each case runs behind every loader.

use std::sync::atomic::{AtomicU32, Ordering::SeqCst};

use urcts_api::{
    ur_device_affinity_domain_flags_t as Domain, ur_device_info_t as Info,
    ur_device_partition_t as Split, ur_result_t as Code, *,
};
use urcts_sim_level_zero::{Loader, environment};
use urcts_testkit::in_child;

use super::ur::Ur;

pub const DEVICES: &str = "URCTS_SIM_ZE_DEVICES";
pub const FAIL: &str = "URCTS_SIM_ZE_FAIL";
pub const STEP: &str = "URCTS_SIM_ZE_STEP";
const OLD: (&str, &str) = ("URCTS_SIM_ZE_OLD", "1");
const UNSUPPORTED: Result<u64, Code> = Err(Code::ERROR_UNSUPPORTED_ENUMERATION);

/// Makes a test of every case.
macro_rules! cases {
    ($loader:expr $(, #[$attribute:meta])?) => {
        $crate::support::cases::cases!(@each [$(#[$attribute])?] $loader;
            lists_every_device describes_the_platform answers_every_required_query
            answers_come_from_the_driver falls_back_without_extensions reads_sensors
            splits_into_tiles finds_devices_by_native_handle selects_binaries counts_nanoseconds
            reports_driver_errors survives_failures_of_one_call says_why_there_is_nothing
            a_failed_copy_leaves_no_row_running);
    };
    (@each $attributes:tt $loader:expr; $($name:ident)*) => {
        $($crate::support::cases::cases!(@one $attributes $loader; $name);)*
    };
    (@one [$($attribute:tt)*] $loader:expr; $name:ident) => {
        #[test]
        $($attribute)*
        fn $name() {
            $crate::support::cases::$name($loader);
        }
    };
}

pub(crate) use cases;

fn over(loader: Loader, settings: &[(&str, &str)], body: impl FnOnce(Ur)) {
    in_child(environment(loader), settings, || body(Ur::ours()));
}

pub fn lists_every_device(loader: Loader) {
    over(loader, &[(DEVICES, "iris,max,arc")], |ur| {
        assert_eq!(ur.names(&ur.roots()), ["Simulated Iris", "Simulated Max", "Simulated Arc"]);
        assert_eq!(ur.devices(ur_device_type_t::GPU), ur.roots());
        assert_eq!(ur.devices(ur_device_type_t::CPU), []);
        assert_eq!(ur.names(&ur.devices(ur_device_type_t::DEFAULT)), ["Simulated Max"]);
        let maps = std::fs::read_to_string("/proc/self/maps").unwrap();
        let layer = match loader {
            Loader::StandIn => return,
            Loader::V1_8 => "libze_validation_layer.so.1.8.",
            Loader::V1_33 => "libze_validation_layer.so.1.33.",
        };
        assert!(maps.contains(layer), "{layer} is not loaded");
    });
}

pub fn describes_the_platform(loader: Loader) {
    over(loader, &[], |ur| {
        let [platform] = ur.platforms()[..] else { panic!("one driver is one platform") };
        assert_eq!(ur.through_native(platform), Ok(platform));
        assert_eq!(ur.platform_text(ur_platform_info_t::VERSION), "1.14");
        let extensions = ur.platform_text(ur_platform_info_t::EXTENSIONS);
        assert!(extensions.split(' ').any(|name| name == "ZE_extension_eu_count"), "{extensions}");
        assert_eq!(ur.option(c"-O0").unwrap(), "-ze-opt-disable");
        assert_eq!(ur.option(c"-O3").unwrap(), "-ze-opt-level=2");
        assert_eq!(ur.option(c"-O4"), Err(Code::ERROR_INVALID_VALUE));
    });
}

pub fn answers_every_required_query(loader: Loader) {
    for settings in [&[(DEVICES, "max,arc,iris,xe2,other")][..], &[OLD]] {
        over(loader, settings, |ur| {
            let other = ur.roots().get(4).copied();
            for device in [ur.roots(), ur.tiles(ur.roots()[0]).unwrap()].concat() {
                for &(name, query) in Info::VALUES {
                    // Loader 1.8 cannot ask for widths, and only Intel's are known without asking.
                    let excused = query.declared().is_none_or(|declared| declared.optional)
                        || name.ends_with("_EXP")
                        || query == Info::BFLOAT16
                        || (loader == Loader::V1_8
                            && Some(device) == other
                            && name.contains("VECTOR"));
                    match ur.info(device, query) {
                        Err(Code::ERROR_UNSUPPORTED_ENUMERATION) if excused => {}
                        answer => assert!(answer.is_ok(), "{name}: {answer:?}"),
                    }
                }
            }
        });
    }
}

pub fn answers_come_from_the_driver(loader: Loader) {
    use ur_device_fp_capability_flags_t as Fp;
    over(loader, &[(DEVICES, "max,iris,xe2,other")], |ur| {
        let devices = ur.roots();
        let ieee = Fp::DENORM | Fp::INF_NAN | Fp::FMA | Fp::ROUND_TO_NEAREST;
        let ieee = (ieee | Fp::ROUND_TO_ZERO | Fp::ROUND_TO_INF).0.into();
        for (query, expected) in [
            (Info::DEVICE_ID, [0x0bd5, 0x9a49, 0xe20b]),
            (Info::IP_VERSION, [0x030f_0007, 0x0300_0000, 0x0500_4000]),
            (Info::MAX_COMPUTE_UNITS, [1024, 96, 160]),
            (Info::NUM_COMPUTE_UNITS, [128, 6, 20]),
            (Info::XE_STACK_COUNT, [2, 1, 1]),
            (Info::MAX_NUM_SUB_GROUPS, [64, 128, 64]),
            (Info::MAX_WORK_GROUPS, [u64::MAX; 3]),
            (Info::GLOBAL_MEM_SIZE, [120 << 30, 15 << 29, 45 << 28]),
            (Info::GLOBAL_MEM_CACHELINE_SIZE, [64, 64, 256]),
            (Info::LOCAL_MEM_SIZE, [128 << 10, 64 << 10, 128 << 10]),
            (Info::ERROR_CORRECTION_SUPPORT, [1, 0, 0]),
            (Info::IS_INTEGRATED_GPU, [0, 1, 0]),
            (Info::IMAGE_SUPPORT, [0, 1, 1]),
            (Info::IMAGE3D_MAX_DEPTH, [0, 2048, 2048]),
            (Info::USM_SINGLE_SHARED_SUPPORT, [0b1111, 0b11, 0b11]),
            (Info::DOUBLE_FP_CONFIG, [ieee, 0, ieee]),
            (Info::NATIVE_VECTOR_WIDTH_DOUBLE, [1, 0, 1]),
            (Info::PREFERRED_VECTOR_WIDTH_HALF, [8; 3]),
            (Info::PROFILING_TIMER_RESOLUTION, [80, 52, 52]),
        ] {
            let answers = [0, 1, 2].map(|index| ur.number(devices[index], query).unwrap());
            assert_eq!(answers, expected, "{query:?}");
        }
        assert_eq!(ur.number(devices[0], Info::MAX_MEMORY_BANDWIDTH), Ok(3_276_000_000_000));
        assert_eq!(ur.number(devices[1], Info::MAX_MEMORY_BANDWIDTH), UNSUPPORTED);
        assert_eq!(ur.number(devices[0], Info::LUID), UNSUPPORTED);
        assert_eq!(ur.text(devices[1], Info::PCI_ADDRESS), "0000:1b:00.0");
        assert_eq!(ur.text(devices[1], Info::IL_VERSION), "SPIR-V_1.2");
        assert_eq!(ur.text(devices[3], Info::VENDOR), "PCI vendor 0x1234");
    });
}

pub fn falls_back_without_extensions(loader: Loader) {
    over(loader, &[OLD, (DEVICES, "arc,other")], |ur| {
        let answers = |query| [0, 1].map(|index| ur.number(ur.roots()[index], query));
        assert_eq!(answers(Info::MAX_COMPUTE_UNITS), [Ok(512); 2]);
        assert_eq!(answers(Info::PROFILING_TIMER_RESOLUTION), [Ok(52); 2]);
        assert_eq!(answers(Info::IP_VERSION), [UNSUPPORTED; 2]);
        assert_eq!(answers(Info::GLOBAL_MEM_FREE), [UNSUPPORTED; 2]);
        assert_eq!(answers(Info::GLOBAL_MEM_CACHELINE_SIZE), [Ok(64), UNSUPPORTED]);
        assert_eq!(answers(Info::NATIVE_VECTOR_WIDTH_SHORT), [Ok(8), UNSUPPORTED]);
    });
}

pub fn reads_sensors(loader: Loader) {
    for legacy in ["0", "1"] {
        over(loader, &[("ZES_ENABLE_SYSMAN", legacy)], |ur| {
            let [max, arc, iris] = ur.roots()[..] else { panic!("three devices") };
            if loader == Loader::V1_8 && legacy == "0" {
                return assert_eq!(ur.number(max, Info::GLOBAL_MEM_FREE), UNSUPPORTED);
            }
            let tiles = ur.tiles(max).unwrap();
            let parts = |query| [max, tiles[0], tiles[1]].map(|d| ur.number(d, query).unwrap());
            assert_eq!(parts(Info::GLOBAL_MEM_FREE), [80 << 30, 32 << 30, 48 << 30]);
            let hot = ur_device_throttle_reasons_flags_t::THERMAL_LIMIT.0.into();
            assert_eq!(parts(Info::CURRENT_CLOCK_THROTTLE_REASONS), [hot, 0, hot]);
            assert_eq!([arc, max].map(|d| ur.number(d, Info::FAN_SPEED)), [Ok(35), UNSUPPORTED]);
            let limits = [arc, iris].map(|device| ur.number(device, Info::MAX_POWER_LIMIT));
            assert_eq!(limits, [Ok(225_000), UNSUPPORTED]);
        });
    }
}

pub fn splits_into_tiles(loader: Loader) {
    over(loader, &[], |ur| {
        let (max, arc) = (ur.roots()[0], ur.roots()[1]);
        let tiles = ur.tiles(max).unwrap();
        let answers = |query| [max, tiles[1], arc].map(|device| ur.number(device, query).unwrap());
        assert_eq!(answers(Info::PARTITION_MAX_SUB_DEVICES), [2, 0, 0]);
        assert_eq!(answers(Info::SUPPORTED_PARTITIONS), [Split::BY_AFFINITY_DOMAIN.0.into(), 0, 0]);
        assert_eq!(answers(Info::PARENT_DEVICE), [0, max.as_ptr() as u64, 0]);
        assert_eq!(answers(Info::MAX_COMPUTE_UNITS), [1024, 512, 512]);
        assert_eq!(answers(Info::MAX_COMPUTE_QUEUE_INDICES), [1, 4, 1]);
        assert_ne!(ur.info(tiles[0], Info::UUID), ur.info(tiles[1], Info::UUID));

        let by = |domain: Domain| ur.split(max, Split::BY_AFFINITY_DOMAIN, domain.0);
        let natives = |all: &[_]| all.iter().map(|&tile| ur.native(tile)).collect::<Vec<_>>();
        assert_eq!(natives(&by(Domain::NEXT_PARTITIONABLE).unwrap()), natives(&tiles));
        let equally = ur.split(max, Split::EQUALLY, 512);
        for refused in [by(Domain::L2_CACHE), equally, ur.tiles(arc), ur.tiles(tiles[0])] {
            assert_eq!(refused, Err(Code::ERROR_DEVICE_PARTITION_FAILED));
        }
    });
}

pub fn finds_devices_by_native_handle(loader: Loader) {
    // A loader that intercepts wraps every handle, as it does when there are several drivers.
    for intercept in ["0", "1"] {
        over(loader, &[("ZE_ENABLE_LOADER_INTERCEPT", intercept), (DEVICES, "arc,max")], |ur| {
            let max = ur.roots()[1];
            let tile = ur.tiles(max).unwrap()[1];
            let (native, uuid) = (ur.native(tile), ur.info(tile, Info::UUID));
            ur.release(tile);
            let adopted = ur.wrap(native).unwrap();
            assert_eq!(ur.info(adopted, Info::UUID), uuid);
            assert_eq!(ur.number(adopted, Info::PARENT_DEVICE), Ok(max.as_ptr() as u64));
            assert_eq!([native, ur.native(max)].map(|n| ur.wrap(n)), [Ok(adopted), Ok(max)]);
            assert_eq!(ur.wrap(0x10), Err(Code::ERROR_INVALID_DEVICE));
        });
    }
}

pub fn selects_binaries(loader: Loader) {
    over(loader, &[(DEVICES, "arc,other")], |ur| {
        let choices = |offered| [0, 1].map(|index| ur.select(ur.roots()[index], offered));
        assert_eq!(choices(&[c"nvptx64", c"spir64", c"spir64_gen"]), [Ok(2), Ok(1)]);
        assert_eq!(choices(&[c"spir", c"amdgcn"]), [Err(Code::ERROR_INVALID_BINARY); 2]);
    });
}

pub fn counts_nanoseconds(loader: Loader) {
    // The 36-bit counter starts just short of wrapping, and wraps again within each two hours.
    let (step, nearly) = (7_200_000_000_000_u64, ((1_u64 << 36) - 1000).to_string());
    let step_text = step.to_string();
    let clock = [(STEP, &*step_text), ("URCTS_SIM_ZE_TICKS", &nearly)];
    // An old driver gives whole nanoseconds per tick, which is exact for this card alone.
    for driver in [&[(DEVICES, "arc")][..], &[(DEVICES, "xe2")], &[(DEVICES, "max"), OLD]] {
        over(loader, &[&clock, driver].concat(), |ur| {
            let [first, second] = [(); 2].map(|()| ur.timestamps(ur.roots()[0]).unwrap());
            assert_eq!((second.0 - first.0, second.1 - first.1), (step, step));
        });
    }
}

pub fn reports_driver_errors(loader: Loader) {
    for (native, name, code) in [
        (0x7000_0001, "ZE_RESULT_ERROR_DEVICE_LOST", Code::ERROR_DEVICE_LOST),
        (0x7000_0002, "ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY", Code::ERROR_OUT_OF_HOST_MEMORY),
        (0x7800_0007, "ZE_RESULT_ERROR_INVALID_NULL_POINTER", Code::ERROR_ADAPTER_SPECIFIC),
        (0x7123_4567, "0x71234567", Code::ERROR_ADAPTER_SPECIFIC),
    ] {
        let functions = [
            "zeDeviceGetComputeProperties",
            "zeDeviceGetGlobalTimestamps",
            "zeDeviceGetSubDevices",
        ];
        let failures = functions.map(|function| format!("{function}={native:x}")).join(",");
        over(loader, &[(FAIL, &failures)], |ur| {
            let device = ur.roots()[0];
            let outcomes = [
                (ur.info(device, Info::LOCAL_MEM_SIZE).err(), ur.last_error()),
                (ur.timestamps(device).err(), ur.last_error()),
                (ur.tiles(device).err(), ur.last_error()),
            ];
            let expected = |function| (Some(code), (native, format!("{function} returned {name}")));
            assert_eq!(outcomes, functions.map(expected));
        });
    }
}

pub fn survives_failures_of_one_call(loader: Loader) {
    let failures = "zeDeviceGetStatus=70000001,zeDevicePciGetPropertiesExt=78000003,\
                    zesMemoryGetState=70010000";
    over(loader, &[(FAIL, failures), ("ZES_ENABLE_SYSMAN", "1")], |ur| {
        let queries = [Info::AVAILABLE, Info::PCI_ADDRESS, Info::GLOBAL_MEM_FREE, Info::FAN_SPEED];
        let answers = queries.map(|query| ur.number(ur.roots()[1], query));
        assert_eq!(answers, [Ok(0), UNSUPPORTED, UNSUPPORTED, Ok(35)]);
    });
}

pub fn says_why_there_is_nothing(loader: Loader) {
    for (setting, reason) in [
        ((DEVICES, ""), "the Level Zero driver lists no device"),
        ((FAIL, "zeInit=78000001"), "found no Level Zero driver with a usable GPU"),
        ((FAIL, "zeDriverGetApiVersion=70000002"), "ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY"),
        ((FAIL, "zeDeviceGetModuleProperties=70000001"), "ZE_RESULT_ERROR_DEVICE_LOST"),
    ] {
        over(loader, &[setting], |ur| {
            let why = ur.why_nothing();
            assert!(why.contains(reason), "{why}");
        });
    }
}

pub fn a_failed_copy_leaves_no_row_running(loader: Loader) {
    static HOST: [AtomicU32; 6] = [const { AtomicU32::new(7) }; 6];
    let third_row = (FAIL, "zeCommandListAppendImageCopyToMemory=70000002@3");
    over(loader, &[(DEVICES, "arc"), third_row, ("URCTS_SIM_ZE_PAUSE", "50")], |ur| {
        assert_eq!(ur.read_rows(ur.roots()[0], &HOST), Err(Code::ERROR_OUT_OF_HOST_MEMORY));
        assert_eq!(HOST.each_ref().map(|word| word.load(SeqCst)), [0, 7, 0, 7, 7, 7]);
    });
}
