//! Reproducers of Intel's faults, built with the headers of its releases.

#[path = "../repro/program.rs"]
mod program;

use std::{ffi::OsStr, os::unix::process::ExitStatusExt};

use program::{Ran, Reproducer};
use rstest::rstest;
use urcts_testkit::{intel_release, opencl_driver, runtime};

const ADAPTER: (&str, &str) = ("2026.1.2", "--adapter");
const LOADER: (&str, &str) = ("2026.2.1", "--loader");
const PROBE: &str = "api/device/urDeviceGet/rule.NumEntries-zero+phDevices-set";
const LAYER: &str = "--layer UR_LAYER_PARAMETER_VALIDATION";

fn reproduce((release, option): (&str, &str), driver: &str, options: &str) -> (Reproducer, Ran) {
    let name = if option == "--loader" { "loader" } else { "adapter_opencl" };
    let library = runtime(&format!("intel-{release}/lib/libur_{name}.so.0"));
    let mut arguments: Vec<&OsStr> =
        options.split(' ').chain([option]).map(AsRef::as_ref).collect();
    arguments.push(library.as_os_str());
    let variables = [intel_release(release), opencl_driver(driver)].concat();
    let program = Reproducer::new(&arguments, &variables, &runtime(&format!("headers-{release}")));
    let ran = program.run(&variables);
    (program, ran)
}

#[rstest]
#[case::probe(ADAPTER, PROBE, ") = UR_RESULT_SUCCESS\nurcts found unchecked")]
#[case::info(ADAPTER, "*/info.SUB_GROUP_SIZES_INTEL", "19 bytes has writes at offsets 19 to 19")]
#[case::chain(ADAPTER, "*/urUSMSharedAlloc/descriptors", ") = UR_RESULT_ERROR_UNKNOWN")]
#[case::kernel(LOADER, &format!("*/uneven_groups {LAYER}"), "the result holds 30 00 00 00")]
#[ignore = "needs `cargo xtask interop`"]
fn a_fault_shows_again(#[case] target: (&str, &str), #[case] options: &str, #[case] text: &str) {
    let (program, ran) = reproduce(target, "intel", options);
    // The loader's Level Zero adapters find no driver, which says nothing of the reproducer.
    let mut notes = program.notes.lines().filter(|line| !line.contains("libur_adapter_level_zero"));
    assert!(!notes.any(|line| line.contains("warning")), "{}", program.notes);
    ran.exited(1, text);
}

#[test]
#[ignore = "needs `cargo xtask interop`"]
fn a_crash_shows_again() {
    let (_, ran) = reproduce(ADAPTER, "intel", "api/device/urDeviceGet/rule.hPlatform-null");
    assert_eq!(ran.status.signal(), Some(libc::SIGSEGV), "{ran:?}");
    let (_, last_call) = ran.printed.split_once("actual   SIGSEGV\n").expect(&ran.printed);
    assert!(last_call.starts_with("urDeviceGet(NULL, ") && last_call.ends_with(')'), "{ran:?}");
}

#[test]
#[ignore = "needs `cargo xtask interop`"]
fn the_headers_of_another_revision_are_refused() {
    let (program, _) = reproduce(ADAPTER, "intel", "*/urEnqueueMemBufferRead/rule.pDst-null");
    let errors = program.compile(&runtime("headers-2026.2.1")).unwrap_err();
    assert!(errors.contains("these headers are of another revision"), "{errors}");
}

#[test]
#[ignore = "needs `cargo xtask interop`"]
fn the_layer_is_enabled() {
    let (_, ran) = reproduce(LOADER, "intel", &format!("{PROBE} {LAYER}"));
    ran.exited(0, ") = UR_RESULT_ERROR_INVALID_SIZE");
}

/// A driver without SPIR-V gets its programs through OpenCL itself.
#[test]
#[ignore = "needs `cargo xtask interop`"]
fn calls_into_opencl_are_replayed() {
    let (program, ran) = reproduce(ADAPTER, "pocl-3.1", "*/urProgramCompile/makes_an_object");
    assert!(program.source.contains("OPENCL(clCreateProgramWithSource"), "{}", program.source);
    ran.exited(1, "reproduced");
}
