//! Which platforms and devices there are.

use std::{env, fs};

use rstest::rstest;
use urcts_api::{ur_device_type_t as Kind, ur_platform_info_t as Info, ur_result_t};
use urcts_testkit::{in_child, opencl_driver, runtime};

use crate::{POISON, cl, on_device, sys::*, ur};

#[test]
#[ignore = "needs `cargo xtask interop`"]
fn no_driver_gives_no_platform_and_says_why() {
    in_child(opencl_driver("none"), POISON, || {
        let log = ur::log(|| assert_eq!(ur::platforms(), []));
        assert!(log.contains("found no driver"), "{log}");
    });
}

#[test]
#[ignore = "needs `cargo xtask interop`"]
fn a_broken_loader_gives_no_platform_and_says_why() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("libOpenCL.so.1"), "").unwrap();
    in_child(vec![("LD_LIBRARY_PATH", folder.path().into())], POISON, || {
        let log = ur::log(|| assert_eq!(ur::platforms(), []));
        let folder = env::var("LD_LIBRARY_PATH").unwrap();
        assert!(log.contains(&format!("cannot open the OpenCL loader: {folder}")), "{log}");
    });
}

#[test]
#[ignore = "needs `cargo xtask interop`"]
fn a_driver_with_no_device_says_why() {
    in_child(
        [opencl_driver("rusticl"), vec![("RUSTICL_ENABLE", "".into())]].concat(),
        POISON,
        || {
            for kind in [Kind::ALL, Kind::DEFAULT] {
                let log = ur::log(|| assert_eq!(ur::platforms()[0].devices(kind), []));
                assert!(log.contains("\"rusticl\" has no device; RUSTICL_ENABLE"), "{log}");
            }
        },
    );
}

#[test]
#[ignore = "needs `cargo xtask interop`"]
fn several_drivers_keep_their_own_devices() {
    let folder = tempfile::tempdir().unwrap();
    for driver in ["intel", "pocl-3.1"] {
        let file = format!("{driver}.icd");
        fs::copy(runtime(&format!("icd/{driver}/{file}")), folder.path().join(file)).unwrap();
    }
    let vendors = ("OCL_ICD_VENDORS", folder.path().join("").into());
    let environment =
        [opencl_driver("none"), vec![vendors, ("POCL_DEVICES", "pthread basic".into())]].concat();
    in_child(environment, POISON, || {
        let natives = cl::platforms();
        let wrap = |&native| ur::Platform::from_native(native).unwrap();
        assert_eq!(natives.iter().map(wrap).collect::<Vec<_>>(), ur::platforms());
        let mut counts = Vec::new();
        for platform in ur::platforms() {
            let devices = platform.devices(Kind::ALL);
            counts.push(devices.len());
            let divisible = |d: &&ur::Device| d.native().number(CL_DEVICE_MAX_COMPUTE_UNITS) > 1;
            let root = *devices.iter().find(divisible).unwrap();
            let part = root.native().split(CL_DEVICE_PARTITION_EQUALLY, &[1]).unwrap()[0];
            assert_eq!(ur::Device::from_native(part, false).unwrap().parent(), root);
        }
        counts.sort();
        assert_eq!(counts, [1, 2]);
    });
}

#[rstest]
#[ignore = "needs `cargo xtask interop`"]
fn the_platform_is_the_drivers(#[values("intel", "pocl-3.1", "pocl-7.1", "rusticl")] driver: &str) {
    on_device(driver, |device, native| {
        let platform = ur::platforms()[0];
        for (query, name) in [
            (Info::NAME, CL_PLATFORM_NAME),
            (Info::VENDOR_NAME, CL_PLATFORM_VENDOR),
            (Info::VERSION, CL_PLATFORM_VERSION),
            (Info::EXTENSIONS, CL_PLATFORM_EXTENSIONS),
            (Info::PROFILE, CL_PLATFORM_PROFILE),
        ] {
            assert_eq!(platform.info(query), Ok(cl::platforms()[0].info(name)), "{query}");
        }
        for kind in [Kind::ALL, Kind::DEFAULT, Kind::CPU] {
            assert_eq!(platform.devices(kind), [device], "{kind}");
        }
        assert_eq!(platform.devices(Kind::GPU), []);
        assert_eq!(device.native(), native);
        assert_eq!(ur::Device::from_native(native, true), Ok(device));
        let null = ur::Device::from_native(cl::Device(0), false);
        assert_eq!(null, Err(ur_result_t::ERROR_INVALID_DEVICE));
        assert_eq!(platform.option(c"-O0"), Ok(c"-cl-opt-disable"));
        assert_eq!(platform.option(c"-O2"), Ok(c""));
        assert_eq!(platform.option(c"-O9"), Err(ur_result_t::ERROR_INVALID_VALUE));
    });
}
