//! Both adapters, as shared libraries, over the simulated drivers.

mod common;

use std::{ffi::c_int, ptr::null_mut, thread};

use common::{Ur, symbol, ur};
use rstest::rstest;
use urcts_api::{ur_device_info_t as Info, ur_result_t as Code, *};
use urcts_sim_cuda_hip_env::{HipVersion, cuda, hip, without};
use urcts_testkit::in_child;

#[derive(Clone, Copy, PartialEq)]
enum Sim {
    Cuda,
    Hip5,
    Hip6,
    Hip7,
}

use Sim::*;

impl Sim {
    fn run(self, settings: &[(&str, &str)], body: impl FnOnce(&Ur)) {
        let environment = match self {
            Cuda => cuda(),
            Hip5 => hip(HipVersion::Five),
            Hip6 => hip(HipVersion::Six),
            Hip7 => hip(HipVersion::Seven),
        };
        in_child(environment, settings, || body(&Ur::load(self.pick("cuda", "hip"))));
    }

    fn pick<T>(self, cuda: T, hip: T) -> T {
        if self == Cuda { cuda } else { hip }
    }
}

const FAIL: &str = "URCTS_SIM_CUDA_FAIL";
const ATTRIBUTES: &str = "URCTS_SIM_CUDA_ATTRIBUTES";
const REFUSED: &str = "ERROR_UNSUPPORTED_ENUMERATION";

/// The answers of all the devices.
fn column(ur: &Ur, query: Info) -> Vec<String> {
    ur.devices().into_iter().map(|device| ur.show(device, query)).collect()
}

#[rstest]
fn every_device_answers_every_required_query(#[values(Cuda, Hip5, Hip6)] sim: Sim) {
    sim.run(&[], |ur| {
        assert_eq!(ur.devices().len(), 3);
        ur.devices().into_iter().for_each(|device| ur.assert_complete(device));
    });
}

#[rstest]
fn answers_are_the_recorded_card_s(#[values(Cuda, Hip5, Hip6)] sim: Sim) {
    sim.run(&[], |ur| {
        let version = if sim == Hip5 { "5.2.21153" } else { sim.pick("13.0", "6.3.42134") };
        for (query, expected) in [
            (Info::DRIVER_VERSION, version),
            (Info::VENDOR_ID, sim.pick("4318", "4098")),
            (Info::DEVICE_ID, sim.pick("9013", REFUSED)),
            (Info::MAX_CLOCK_FREQUENCY, "1980"),
            (Info::MAX_WORK_ITEM_SIZES, "1024 1024 64"),
            (Info::MAX_WORK_GROUP_SIZE, "1024"),
            (Info::MAX_WORK_GROUPS_3D, "2147483647 65535 65535"),
            (Info::MAX_WORK_GROUPS, "9223090559730712575"),
            (Info::MAX_NUM_SUB_GROUPS, "32"),
            (Info::SUB_GROUP_SIZES_INTEL, "32"),
            (Info::MAX_REGISTERS_PER_WORK_GROUP, "65536"),
            (Info::LOCAL_MEM_SIZE, "49152"),
            (Info::MAX_CONSTANT_BUFFER_SIZE, "65536"),
            (Info::GLOBAL_MEM_CACHE_SIZE, "62914560"),
            (Info::MEMORY_CLOCK_RATE, "3201"),
            (Info::MEMORY_BUS_WIDTH, "6016"),
            (Info::MAX_MEMORY_BANDWIDTH, sim.pick("4814304000000", REFUSED)),
            (Info::PRINTF_BUFFER_SIZE, sim.pick("8650752", "4194304")),
            (Info::AVAILABLE, "1"),
            (Info::LUID, REFUSED),
        ] {
            assert_eq!(ur.show(ur.devices()[0], query), expected, "{query:?}");
        }
    });
}

#[rstest]
fn each_device_has_its_own_answers(#[values(Cuda, Hip6)] sim: Sim) {
    sim.run(&[], |ur| {
        for (query, expected) in [
            (Info::NAME, ["NVIDIA H200", "Simulated old GPU", "Simulated SoC"]),
            (Info::VERSION, sim.pick(["9.0", "5.2", "8.7"], ["sm_90", "sm_52", "sm_87"])),
            (Info::PCI_ADDRESS, ["0000:01:00.0", "0000:02:00.0", "0000:03:00.0"]),
            (Info::MAX_COMPUTE_UNITS, ["132", "13", "8"]),
            (Info::GLOBAL_MEM_SIZE, ["150109880320", "4294967296", "6442450944"]),
            (Info::GLOBAL_MEM_FREE, ["149573009408", "3758096384", "5905580032"]),
            (Info::ERROR_CORRECTION_SUPPORT, ["1", "0", "0"]),
            (Info::HOST_UNIFIED_MEMORY, ["0", "0", "1"]),
            (Info::NATIVE_VECTOR_WIDTH_HALF, ["1", "0", "1"]),
            (Info::SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS, sim.pick(["1", "0", "1"], ["0"; 3])),
            (Info::ATOMIC_MEMORY_ORDER_CAPABILITIES, sim.pick(["31", "15", "31"], ["31"; 3])),
        ] {
            assert_eq!(column(ur, query), expected, "{query:?}");
        }
        assert_eq!(ur.bytes(ur.devices()[2], Info::UUID).unwrap(), b"simulated GPU #2");
    });
}

#[rstest]
#[case::attribute_of_a_newer_driver("139=", Info::DEVICE_ID, REFUSED)]
#[case::unreadable_clock("36=0", Info::MAX_MEMORY_BANDWIDTH, REFUSED)]
#[case::integrated("18=1", Info::MAX_MEMORY_BANDWIDTH, REFUSED)]
#[case::no_cache("38=0", Info::GLOBAL_MEM_CACHE_TYPE, "0")]
#[case::prohibited("20=2", Info::AVAILABLE, "0")]
#[case::prohibited_context("20=2", Info::GLOBAL_MEM_FREE, "ERROR_DEVICE_NOT_AVAILABLE")]
#[case::vast_grid("6=2147483647,7=2147483647", Info::MAX_WORK_GROUPS, "18446744073709551615")]
fn odd_attributes(#[case] attributes: &str, #[case] query: Info, #[case] expected: &str) {
    Cuda.run(&[(ATTRIBUTES, attributes)], |ur| assert_eq!(column(ur, query)[0], expected));
}

#[rstest]
#[case(2, Code::ERROR_OUT_OF_RESOURCES, "CUDA_ERROR_OUT_OF_MEMORY", "hipErrorOutOfMemory")]
#[case(3, Code::ERROR_UNINITIALIZED, "CUDA_ERROR_NOT_INITIALIZED", "hipErrorNotInitialized")]
#[case(101, Code::ERROR_INVALID_DEVICE, "CUDA_ERROR_INVALID_DEVICE", "hipErrorInvalidDevice")]
#[case(700, Code::ERROR_DEVICE_LOST, "CUDA_ERROR_ILLEGAL_ADDRESS", "hipErrorIllegalAddress")]
#[case(999, Code::ERROR_ADAPTER_SPECIFIC, "CUDA_ERROR_UNKNOWN", "hipErrorUnknown")]
#[case(12345, Code::ERROR_ADAPTER_SPECIFIC, "an unknown error", "hipErrorUnknown")]
fn a_driver_s_error_is_mapped_and_kept(
    #[values(Cuda, Hip6)] sim: Sim,
    #[case] status: i32,
    #[case] code: Code,
    #[case] cuda: &str,
    #[case] hip: &str,
) {
    sim.run(&[(FAIL, &format!("cuDeviceTotalMem_v2={status}"))], |ur| {
        assert_eq!(ur.bytes(ur.devices()[1], Info::GLOBAL_MEM_SIZE), Err(code));
        let (function, name) = sim.pick(("cuDeviceTotalMem_v2", cuda), ("hipDeviceTotalMem", hip));
        assert_eq!(ur.last_error(), (status, format!("{function} returned {name} ({status})")));
    });
}

#[rstest]
fn an_unsupported_call_is_an_unsupported_query(#[values(Cuda, Hip6)] sim: Sim) {
    sim.run(&[(FAIL, "cuDeviceGetUuid_v2=801")], |ur| {
        assert_eq!(column(ur, Info::UUID), [REFUSED; 3]);
    });
}

#[rstest]
#[case(Cuda, "CUDA finds no GPU: cuInit returned CUDA_ERROR_NO_DEVICE (100)")]
#[case(Hip5, "HIP finds no GPU: hipInit returned hipErrorInvalidDevice (101)")]
#[case(Hip6, "HIP finds no GPU: hipInit returned hipErrorNoDevice (100)")]
fn no_device_is_no_platform(#[case] sim: Sim, #[case] why: &str) {
    sim.run(&[("URCTS_SIM_CUDA_DEVICES", "0")], |ur| {
        assert_eq!(ur.why_nothing(), format!("no platform: {why}"));
    });
}

#[rstest]
#[case("cuInit=803", "cuInit returned CUDA_ERROR_SYSTEM_DRIVER_MISMATCH (803)")]
#[case("cuDeviceGetCount=999", "cuDeviceGetCount returned CUDA_ERROR_UNKNOWN (999)")]
fn a_broken_driver_is_no_platform(#[case] fault: &str, #[case] why: &str) {
    Cuda.run(&[(FAIL, fault)], |ur| {
        assert_eq!(ur.why_nothing(), format!("no platform: CUDA does not start: {why}"));
    });
}

#[rstest]
#[case("cuda", &["libcuda.so.1"])]
#[case("hip", &["libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5"])]
fn a_library_that_does_not_load_is_named(#[case] adapter: &str, #[case] sonames: &[&str]) {
    in_child(without(sonames), &[], || {
        let why = Ur::load(adapter).why_nothing();
        assert!(why.contains("cannot load") && sonames.iter().all(|s| why.contains(s)), "{why}");
    });
}

#[rstest]
fn clocks_keep_time_on_many_threads(#[values(Cuda, Hip5, Hip7)] sim: Sim) {
    sim.run(&[], |ur| {
        thread::scope(|scope| {
            for device in ur.devices().repeat(3) {
                scope.spawn(move || ur.assert_clock_keeps_time(device));
            }
        });
    });
}

#[rstest]
fn the_clock_survives_a_failure_and_leaks_nothing(
    #[values(Cuda, Hip6)] sim: Sim,
    #[values(
        "cuDevicePrimaryCtxRetain=2@1",
        "cuStreamCreate=2@1",
        "cuEventCreate=2@2",
        "cuEventRecord=2@2",
        "cuEventSynchronize=2@2",
        "cuEventElapsedTime=2@1"
    )]
    fault: &str,
) {
    sim.run(&[(FAIL, fault)], |ur| {
        let device = ur.devices()[1];
        let failures: Vec<_> = (0..3).filter_map(|_| ur.timestamps(device).err()).collect();
        assert_eq!(failures, [Code::ERROR_OUT_OF_RESOURCES]);
        ur.assert_clock_keeps_time(device);
        // SAFETY: that is its type.
        let live: extern "C" fn() -> usize =
            unsafe { symbol("libcuda.so.1", "urctsSimLiveObjects") };
        assert_eq!(live(), 2, "one stream and the latest event");
    });
}

#[rstest]
fn the_thread_keeps_its_context_or_device(#[values(Cuda, Hip6)] sim: Sim) {
    sim.run(&[(FAIL, "cuMemGetInfo_v2=999@2")], |ur| {
        let (library, getter) =
            sim.pick(("libcuda.so.1", "cuCtxGetCurrent"), ("libamdhip64.so.6", "hipGetDevice"));
        // SAFETY: each writes at most a word through its one parameter.
        let get: extern "C" fn(&mut usize) -> c_int = unsafe { symbol(library, getter) };
        for succeeds in [true, false] {
            assert_eq!(ur.bytes(ur.devices()[2], Info::GLOBAL_MEM_FREE).is_ok(), succeeds);
            let mut current = 7;
            assert_eq!((get(&mut current), current), (0, 0));
        }
    });
}

#[rstest]
fn a_native_handle_is_the_driver_s_device(#[values(Cuda, Hip6)] sim: Sim) {
    sim.run(&[], |ur| {
        let wrap = |native| {
            let (create, mut device) = (ur.device.pfnCreateWithNativeHandle, ur.devices()[1]);
            ur!(create, native, ur.handle, null_mut(), &mut device).map(|()| device)
        };
        let mut native = 9;
        for (ordinal, device) in ur.devices().into_iter().enumerate() {
            ur!(ur.device.pfnGetNativeHandle, device, &mut native).unwrap();
            assert_eq!((native, wrap(native)), (ordinal, Ok(device)));
        }
        assert_eq!(wrap(3), Err(Code::ERROR_INVALID_DEVICE));
        let of_platform = ur!(ur.platform.pfnGetNativeHandle, ur.platforms()[0], &mut native);
        assert_eq!(of_platform, Err(Code::ERROR_UNSUPPORTED_FEATURE));
    });
}

#[rstest]
fn the_vendor_s_binary_is_selected(#[values(Cuda, Hip6)] sim: Sim) {
    sim.run(&[], |ur| {
        let binaries = [c"spir64", c"nvptx64", c"amdgcn"].map(|target| ur_device_binary_t {
            stype: ur_structure_type_t::DEVICE_BINARY,
            pNext: null_mut(),
            pDeviceTargetSpec: target.as_ptr(),
        });
        let select = |count| {
            let (select, mut index) = (ur.device.pfnSelectBinary, 9);
            ur!(select, ur.devices()[0], binaries.as_ptr(), count, &mut index).map(|()| index)
        };
        assert_eq!(select(3), Ok(sim.pick(1, 2)));
        assert_eq!(select(1), Err(Code::ERROR_INVALID_BINARY));
    });
}
