//! The adapters over the vendors' real libraries, with every GPU hidden.

mod common;

use std::{ffi::c_int, fs};

use common::{Ur, symbol};
use rstest::rstest;
use urcts_sim_cuda_hip_env::without;
use urcts_testkit::{in_child, runtime};

#[rstest]
#[case::hip_5_2(502, "hipErrorInvalidDevice (101)")]
#[case::hip_6_3(603, "hipErrorNoDevice (100)")]
#[ignore = "needs `cargo xtask interop`"]
fn hip_with_no_gpu_lists_nothing(#[case] release: c_int, #[case] status: &str) {
    let environment = match release {
        502 => without(&["libamdhip64.so.6"]),
        _ => vec![("LD_LIBRARY_PATH", runtime("hip-6.3/lib").into())],
    };
    in_child(environment, &[("ROCR_VISIBLE_DEVICES", "-1")], || {
        let why = Ur::load("hip").why_nothing();
        assert_eq!(why, format!("no platform: HIP finds no GPU: hipInit returned {status}"));

        let soname = format!("libamdhip64.so.{}", release / 100);
        assert!(fs::read_to_string("/proc/self/maps").unwrap().contains(&soname));
        // SAFETY: that is its type.
        let get: extern "C" fn(&mut c_int) -> c_int =
            unsafe { symbol(&soname, "hipRuntimeGetVersion") };
        let mut version = 0;
        assert_eq!((get(&mut version), version / 100_000), (0, release));
    });
}

#[test]
#[ignore = "needs `cargo xtask interop`"]
fn cuda_with_no_driver_or_no_gpu_lists_nothing() {
    in_child(Vec::new(), &[("CUDA_VISIBLE_DEVICES", "")], || {
        let why = Ur::load("cuda").why_nothing();
        let installed = fs::read_to_string("/proc/self/maps").unwrap().contains("/libcuda.so");
        let expected = if installed { "finds no GPU" } else { "libcuda.so.1: cannot open" };
        assert!(why.contains(expected), "{why}");
    });
}
