//! Partitions, and who holds the driver's references. The machine needs two processors.

use std::thread;

use rstest::rstest;
use urcts_api::{
    ur_device_info_t as Info, ur_device_partition_t, ur_device_type_t as Kind, ur_result_t,
};
use urcts_testkit::{in_child, opencl_driver};

use crate::{
    POISON, cl, info, on_device,
    sys::{
        CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN as BY_DOMAIN,
        CL_DEVICE_PARTITION_BY_COUNTS as BY_COUNTS, CL_DEVICE_PARTITION_EQUALLY as EQUALLY, *,
    },
    ur,
};

#[rstest]
#[ignore = "needs `cargo xtask interop`"]
fn parts_are_the_drivers(#[values("intel", "pocl-3.1", "pocl-7.1")] driver: &str) {
    on_device(driver, |device, native| {
        let units = native.number(CL_DEVICE_MAX_COMPUTE_UNITS) as u32;
        for (kind, values) in [(EQUALLY, &[1][..]), (BY_COUNTS, &[1, units - 1]), (BY_COUNTS, &[2])]
        {
            let (ours, theirs) =
                (device.split(kind, values).unwrap(), native.split(kind, values).unwrap());
            assert_eq!(ours.len(), theirs.len());
            let request: Vec<_> = values.iter().flat_map(|&value| [kind, value]).collect();
            for (part, twin) in ours.into_iter().zip(theirs) {
                assert!(info::compare(part, twin) >= 70);
                assert_eq!(part.info(Info::IMAGE_SRGB), device.info(Info::IMAGE_SRGB));
                assert_eq!(part.list(Info::PARTITION_TYPE), request);
                assert_eq!((part.parent(), part.native().references()), (device, 1));
                part.release();
            }
        }
    });
}

#[test]
#[ignore = "needs `cargo xtask interop`"]
fn each_count_gets_its_own_part() {
    let threads = vec![("POCL_CPU_MAX_CU_COUNT", "6".into())];
    in_child([opencl_driver("pocl-7.1"), threads].concat(), POISON, || {
        let root = ur::platforms()[0].devices(Kind::ALL)[0];
        let parts = root.split(BY_COUNTS, &[1, 3, 2]).unwrap();
        let units: Vec<_> = parts.iter().map(|p| p.number(Info::MAX_COMPUTE_UNITS)).collect();
        assert_eq!(units, [1, 3, 2]);
    });
}

#[rstest]
#[ignore = "needs `cargo xtask interop`"]
fn a_refusal_carries_the_drivers_status(#[values("intel", "pocl-3.1", "pocl-7.1")] driver: &str) {
    on_device(driver, |device, native| {
        let too_many = [native.number(CL_DEVICE_MAX_COMPUTE_UNITS) as u32 + 1];
        for kind in [EQUALLY, BY_COUNTS] {
            let status = native.split(kind, &too_many).unwrap_err();
            let code = match status {
                CL_INVALID_DEVICE_PARTITION_COUNT => {
                    ur_result_t::ERROR_INVALID_DEVICE_PARTITION_COUNT
                }
                _ => ur_result_t::ERROR_DEVICE_PARTITION_FAILED,
            };
            assert_eq!(device.split(kind, &too_many), Err(code));
            let (reported, message) = ur::last_error();
            assert!(reported == status && message.contains("clCreateSubDevices"), "{message}");
        }
    });
}

#[rstest]
#[case("intel", &[BY_COUNTS, EQUALLY])]
#[case("pocl-3.1", &[EQUALLY, BY_COUNTS])]
#[case("pocl-7.1", &[EQUALLY, BY_COUNTS])]
#[case("rusticl", &[])]
#[ignore = "needs `cargo xtask interop`"]
fn only_the_kinds_on_offer_work(#[case] driver: &str, #[case] usual: &[u32]) {
    on_device(driver, |device, _| {
        let offered = device.list(Info::SUPPORTED_PARTITIONS);
        // Intel's driver adds affinity domains on a machine with several NUMA nodes.
        assert!(offered.iter().filter(|&&kind| kind != BY_DOMAIN).eq(usual), "{offered:x?}");
        for kind in [EQUALLY, BY_COUNTS, BY_DOMAIN, ur_device_partition_t::BY_CSLICE.0] {
            let refusal = ur_result_t::ERROR_DEVICE_PARTITION_FAILED;
            assert_eq!(
                device.split(kind, &[1]).err(),
                (!offered.contains(&kind)).then_some(refusal)
            );
        }
    });
}

#[rstest]
#[ignore = "needs `cargo xtask interop`"]
fn the_last_release_reaches_the_driver(#[values("intel", "pocl-3.1", "pocl-7.1")] driver: &str) {
    on_device(driver, |device, _| {
        let part = device.split(EQUALLY, &[1]).unwrap()[0];
        let native = part.native();
        native.retain();
        assert_eq!(ur::Device::from_native(native, false), Ok(part));
        part.release();
        assert_eq!(native.references(), 2);
        part.release();
        assert_eq!(native.references(), 1);
    });
}

#[rstest]
#[ignore = "needs `cargo xtask interop`"]
fn a_foreign_part_is_borrowed_or_owned(
    #[values("intel", "pocl-3.1", "pocl-7.1")] driver: &str,
    #[values(false, true)] owned: bool,
) {
    on_device(driver, |device, native| {
        let foreign = native.split(BY_COUNTS, &[1, 1]).unwrap()[1];
        foreign.retain();
        let part = ur::Device::from_native(foreign, owned).unwrap();
        assert_eq!((part.native(), part.parent()), (foreign, device));
        assert_eq!(part.list(Info::PARTITION_TYPE), [BY_COUNTS, 1, BY_COUNTS, 1]);
        part.release();
        assert_eq!(foreign.references(), if owned { 1 } else { 2 });
    });
}

#[rstest]
#[ignore = "needs `cargo xtask interop`"]
fn a_foreign_part_brings_its_ancestors(#[values("intel", "pocl-3.1", "pocl-7.1")] driver: &str) {
    on_device(driver, |device, native| {
        let middle = native.split(BY_COUNTS, &[2]).unwrap()[0];
        let leaf = middle.split(EQUALLY, &[1]).unwrap()[0];
        let before = middle.references();
        let adopt = || ur::Device::from_native(leaf, false).unwrap();
        let parts =
            thread::scope(|scope| [(); 8].map(|()| scope.spawn(adopt)).map(|t| t.join().unwrap()));
        assert_eq!(parts, [parts[0]; 8]);
        assert_eq!((parts[0].parent().native(), parts[0].parent().parent()), (middle, device));
        parts.into_iter().for_each(ur::Device::release);
        assert_eq!((leaf.references(), middle.references()), (1, before));
    });
}

/// Only PoCL 7.1 keeps a released parent alive for its parts.
#[test]
#[ignore = "needs `cargo xtask interop`"]
fn a_foreign_part_may_outlive_its_parent() {
    on_device("pocl-7.1", |device, native| {
        let middle = native.split(BY_COUNTS, &[2]).unwrap()[0];
        let leaf = middle.split(EQUALLY, &[1]).unwrap()[0];
        middle.release();
        let part = ur::Device::from_native(leaf, true).unwrap();
        assert_eq!(part.parent().parent(), device);
        part.release();
    });
}

#[rstest]
#[ignore = "needs `cargo xtask interop`"]
fn many_threads_split_one_device(#[values("intel", "pocl-3.1", "pocl-7.1")] driver: &str) {
    on_device(driver, |device, _| {
        let work = || {
            let parts = (0..1000).flat_map(|_| device.split(BY_COUNTS, &[1, 1]).unwrap());
            for (at, part) in parts.enumerate() {
                if at % 100 == 0 {
                    assert_eq!(part.info(Info::IMAGE_SRGB), device.info(Info::IMAGE_SRGB));
                }
                assert_eq!(part.number(Info::MAX_COMPUTE_UNITS), 1);
                part.release();
            }
        };
        thread::scope(|scope| (0..8).for_each(|_| drop(scope.spawn(work))));
    });
}

#[rstest]
#[ignore = "needs `cargo xtask interop`"]
fn parts_made_before_discovery_are_not_roots(
    #[values("intel", "pocl-3.1", "pocl-7.1")] driver: &str,
) {
    in_child(opencl_driver(driver), POISON, || {
        let root = cl::platforms()[0].device();
        root.split(EQUALLY, &[1]).unwrap()[0].release();
        let listed = ur::platforms()[0].devices(Kind::ALL);
        assert_eq!(listed.into_iter().map(ur::Device::native).collect::<Vec<_>>(), [root]);
    });
}
