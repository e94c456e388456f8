//! What a device says of itself.

use std::{ffi::CStr, thread};

use rstest::rstest;
use urcts_api::{ur_device_info_t as Info, *};

use crate::{cl, on_device, sys::*, ur};

/// OpenCL's name for a query, which is mostly the same.
fn counterpart(name: &str) -> Option<u32> {
    let name = match name {
        // The core answers these, or the values have a test of their own.
        "TYPE" | "PLATFORM" | "PARENT_DEVICE" | "PARTITION_TYPE" | "UUID" => return None,
        "DRIVER_VERSION" => return cl::defined("CL_DRIVER_VERSION"),
        "NUM_COMPUTE_UNITS" => "MAX_COMPUTE_UNITS",
        "USM_HOST_SUPPORT" => "HOST_MEM_CAPABILITIES_INTEL",
        "USM_DEVICE_SUPPORT" => "DEVICE_MEM_CAPABILITIES_INTEL",
        "USM_SINGLE_SHARED_SUPPORT" => "SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL",
        "USM_CROSS_SHARED_SUPPORT" => "CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL",
        "USM_SYSTEM_SHARED_SUPPORT" => "SHARED_SYSTEM_MEM_CAPABILITIES_INTEL",
        "DEVICE_ID" => "ID_INTEL",
        "IP_VERSION" => "IP_VERSION_INTEL",
        name => &name.replace("LONG_LONG", "LONG"),
    };
    cl::defined(&format!("CL_DEVICE_{name}"))
}

/// The flags whose namesakes in the headers are set in `bits`.
fn namesakes<T: Enumeration>(prefix: &str, bits: u64) -> u64 {
    let set =
        |name| cl::defined(&format!("{prefix}{name}")).is_some_and(|b| bits & u64::from(b) != 0);
    T::VALUES.iter().filter(|(name, _)| set(name)).map(|(_, flag)| u64::from(flag.raw())).sum()
}

/// Compares each query that the driver answers under the same name, and returns how many there were.
pub fn compare(device: ur::Device, native: cl::Device) -> usize {
    let mut compared = 0;
    for &(name, query) in Info::VALUES {
        let Some(theirs) = counterpart(name).and_then(|name| native.info(name)) else { continue };
        let (ours, declared) = (device.info(query).expect(name), query.declared().unwrap());
        let numbers = |bytes: &[u8], width| bytes.chunks(width).map(cl::number).collect::<Vec<_>>();
        let expected = match declared.type_name {
            "ur_device_fp_capability_flags_t" => {
                vec![namesakes::<ur_device_fp_capability_flags_t>("CL_FP_", cl::number(&theirs))]
            }
            "ur_queue_flags_t" => {
                vec![namesakes::<ur_queue_flags_t>("CL_QUEUE_", cl::number(&theirs))]
            }
            _ if declared.count == Some(1) => vec![cl::number(&theirs)],
            _ if declared.element_size == 1 => numbers(&theirs, 1),
            _ => numbers(&theirs, 8),
        };
        assert_eq!(numbers(&ours, declared.element_size), expected, "{name}");
        compared += 1;
    }
    compared
}

#[rstest]
#[ignore = "needs `cargo xtask interop`"]
fn answers_are_the_drivers(#[values("intel", "pocl-3.1", "pocl-7.1", "rusticl")] driver: &str) {
    on_device(driver, |device, native| {
        let compared = compare(device, native);
        assert!(compared >= 70, "only {compared} queries have a counterpart");
        let unique = cl::text(native.info(CL_DEVICE_EXTENSIONS).unwrap()).contains("device_uuid");
        assert_eq!(
            device.info(Info::UUID).ok(),
            native.info(CL_DEVICE_UUID_KHR).filter(|_| unique)
        );
        for query in [Info::LUID, Info::NODE_MASK, Info::GPU_EU_COUNT] {
            assert_eq!(device.info(query), Err(ur_result_t::ERROR_UNSUPPORTED_ENUMERATION));
        }
    });
}

#[rstest]
#[ignore = "needs `cargo xtask interop`"]
fn every_required_query_is_answered_alike_on_every_thread(
    #[values("intel", "pocl-3.1", "pocl-7.1", "rusticl")] driver: &str,
) {
    on_device(driver, |device, _| {
        let all = || Info::VALUES.iter().map(|&(_, query)| device.info(query)).collect::<Vec<_>>();
        let seen =
            thread::scope(|scope| [(); 8].map(|()| scope.spawn(all)).map(|t| t.join().unwrap()));
        assert!(seen.iter().all(|answers| *answers == seen[0]));
        for (&(name, query), answer) in Info::VALUES.iter().zip(&seen[0]) {
            let excused =
                query.declared().unwrap().optional || name.ends_with("_EXP") || name == "BFLOAT16";
            let refused = *answer == Err(ur_result_t::ERROR_UNSUPPORTED_ENUMERATION);
            assert!(answer.is_ok() || (refused && excused), "{name}: {answer:?}");
        }
    });
}

/// The expected values are those in `clinfo`'s output and in the drivers' lists of image formats.
#[rstest]
#[case("intel", true, 0b11111, 0b11111, 0b11111)]
#[case("pocl-3.1", false, 0b11111, 0b11111, 0b01111)]
#[case("pocl-7.1", false, 0b11111, 0b11111, 0b01111)]
#[case("rusticl", false, 0b00001, 0b00111, 0b00111)]
#[ignore = "needs `cargo xtask interop`"]
fn derived_answers(
    #[case] driver: &str,
    #[case] srgb: bool,
    #[case] orders: u64,
    #[case] scopes: u64,
    #[case] fence_scopes: u64,
) {
    on_device(driver, |device, _| {
        assert_eq!(device.number(Info::IMAGE_SRGB), u64::from(srgb));
        assert_eq!(device.number(Info::ATOMIC_MEMORY_ORDER_CAPABILITIES), orders);
        assert_eq!(device.number(Info::ATOMIC_MEMORY_SCOPE_CAPABILITIES), scopes);
        assert_eq!(device.number(Info::ATOMIC_FENCE_SCOPE_CAPABILITIES), fence_scopes);
        assert_eq!(device.number(Info::IS_INTEGRATED_GPU), 0);
    });
}

#[rstest]
#[case("intel", Some(c"spir64_x86_64"))]
#[case("pocl-3.1", None)]
#[case("pocl-7.1", Some(c"spir64"))]
#[case("rusticl", None)]
#[ignore = "needs `cargo xtask interop`"]
fn the_best_binary_is_one_that_the_driver_takes(#[case] driver: &str, #[case] best: Option<&CStr>) {
    on_device(driver, |device, _| {
        let offered = [c"nvptx64", c"spir", c"spir64_gen", c"spir64", c"spir64_x86_64"];
        assert_eq!(device.select(&offered), best.ok_or(ur_result_t::ERROR_INVALID_BINARY));
    });
}

#[rstest]
#[ignore = "needs `cargo xtask interop`"]
fn timestamps_are_the_drivers(#[values("intel", "pocl-3.1", "pocl-7.1", "rusticl")] driver: &str) {
    on_device(driver, |device, native| {
        match (native.timers(), device.timestamps(), native.timers()) {
            (Some(before), Ok(ours), Some(after)) => {
                assert!((0..2).all(|clock| [before, ours, after].is_sorted_by_key(|t| t[clock])));
            }
            (None, Err(ur_result_t::ERROR_UNSUPPORTED_FEATURE), None) => {}
            other => panic!("{other:?}"),
        }
    });
}
