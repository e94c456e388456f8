//! Intel's own adapters: directly, and behind its loader.
//!
//! With `URCTS_EXHAUSTIVE` set, each runs all of `api`, which takes minutes.

use std::{collections::BTreeSet, fs};

use rstest::rstest;
use urcts_sim_level_zero::Loader;
use urcts_testkit::{intel_release, opencl_driver, runtime, workspace};

use crate::run::{GROUPS, Results, Run};

const OPENCL: &str = "libur_adapter_opencl.so.0";
const LEVEL_ZERO: &str = "libur_adapter_level_zero.so.0";
const LEVEL_ZERO_V2: &str = "libur_adapter_level_zero_v2.so.0";
const LOADER: &str = "libur_loader.so.0";

/// Gives a library of `release` its driver: the simulation, or else Intel CPU OpenCL.
fn with_driver(run: Run, release: &str, library: &str) -> Run {
    match library {
        LEVEL_ZERO | LEVEL_ZERO_V2 => {
            let folders = ["level-zero-1.33/lib", &format!("intel-{release}/lib")].map(runtime);
            run.envs(urcts_sim_level_zero::environment(Loader::V1_33))
                .env("LD_LIBRARY_PATH", std::env::join_paths(folders).unwrap())
                .env("UR_LOADER_USE_LEVEL_ZERO_V2", if library == LEVEL_ZERO { "0" } else { "1" })
        }
        _ => run.envs(intel_release(release)).envs(opencl_driver("intel")),
    }
}

fn installed(release: &str, library: &str) -> Run {
    let path = runtime(&format!("intel-{release}/lib/{library}"));
    with_driver(Run::library(&path), release, library)
}

fn is_exhaustive() -> bool {
    std::env::var_os("URCTS_EXHAUSTIVE").is_some()
}

fn passes_its_share(run: Run) -> Results {
    // Some cases hang, as expected.
    if is_exhaustive() { run.passes(&["api", "--timeout=20"]) } else { run.passes_groups() }
}

fn ran_on_intel_opencl(results: &Results, abi: &str) {
    let target = results.target();
    assert_eq!((target.abi.as_str(), target.platform.as_str()), (abi, "Intel(R) OpenCL"));
}

#[rstest]
#[case("2026.0.0", "2026.0")]
#[case("2026.1.2", "2026.1")]
#[ignore = "needs `cargo xtask interop`"]
fn opencl_adapter_runs_as_expected(#[case] release: &str, #[case] abi: &str) {
    let run = installed(release, OPENCL).expect("intel-opencl").expect("intel-opencl-2026.0");
    ran_on_intel_opencl(&passes_its_share(run.expect("intel-opencl-no-layer")), abi);
}

/// Cases that need what these releases declare or name differently.
const TRANSLATED: [&str; 3] = [
    "api/kernel/urKernelRelease/launches_outlive_it",
    "api/memory/urMemImageCreate/agrees_with_image_support",
    "api/enqueue/urEnqueueUSMPrefetch/event_completes",
];

#[rstest]
#[case("2025.3.3", "2025.3")]
#[case("2025.2.2", "2025.2")]
#[ignore = "needs `cargo xtask interop`"]
fn a_loader_of_2025_runs_as_expected(#[case] release: &str, #[case] abi: &str) {
    let run = installed(release, LOADER).layer(true).expect("intel-loader").expect("intel-opencl");
    let results = run.expect(&format!("intel-{abi}")).passes(&[&GROUPS[..], &TRANSLATED].concat());
    ran_on_intel_opencl(&results, abi);
    let passed: Vec<_> = results.cases.iter().filter(|case| case.status == "pass").collect();
    assert!(passed.len() > 150, "{}", passed.len());
    for id in TRANSLATED {
        assert!(passed.iter().any(|case| case.id == id), "{id}");
    }
}

#[test]
#[ignore = "needs `cargo xtask interop`"]
fn loader_runs_as_expected() {
    let run = installed("2026.2.1", LOADER).expect("intel-loader").expect("intel-opencl");
    let run = run.expect("intel-opencl-no-layer").expect("intel-opencl-2026.2-no-layer");
    ran_on_intel_opencl(&passes_its_share(run), "2026.2");
}

#[rstest]
#[case("2026.1.2", OPENCL)]
#[case("2026.2.1", LOADER)]
#[ignore = "needs `cargo xtask interop`"]
fn with_no_layer_the_listed_rules_get_other_codes(#[case] release: &str, #[case] library: &str) {
    let path = workspace().join("tests/expectations/intel-opencl-no-layer.toml");
    let file: toml::Value = toml::from_str(&fs::read_to_string(path).unwrap()).unwrap();
    let entries = file["expect"].as_array().unwrap().iter();
    let cases = entries.flat_map(|entry| entry["cases"].as_array().unwrap());
    let filters: Vec<_> = cases.map(|filter| filter.as_str().unwrap()).collect();
    let results = installed(release, library).expect("intel-opencl-no-layer").passes(&filters);
    assert_eq!(results.cases.iter().filter(|case| case.status == "fail").count(), 80);
}

/// The layer is generated from the same rules by other code, so it is the check on our probes.
#[test]
#[ignore = "needs `cargo xtask interop`"]
fn behind_the_layer_every_rule_probe_passes() {
    let run = installed("2026.2.1", LOADER).layer(true);
    let results = run.expect("intel-loader").expect("intel-opencl").passes_api();
    ran_on_intel_opencl(&results, "2026.2");
    assert!(results.strict);
    let probes = || results.cases.iter().filter(|case| case.id.contains("/rule."));
    let core = || probes().filter(|case| !case.id.contains("Exp/"));
    assert_eq!(core().count(), 513);
    assert!(core().filter(|case| case.status == "pass").count() >= 500);
    let needs_context = |id: &str| !GROUPS.iter().any(|group| id.starts_with(group));
    let others = probes().filter(|case| {
        case.status != "pass" && !(case.status == "skip" && needs_context(&case.id))
    });
    let others: BTreeSet<_> = others.map(|case| case.id.as_str()).collect();
    // No layer sees this function.
    let explained = ["api/loader/urLoaderConfigGetInfo/rule.pPropValue-null+propSize-nonzero"];
    assert_eq!(others, explained.into());
}

fn level_zero(library: &str) -> Run {
    let own = if library == LEVEL_ZERO { "intel-level-zero-v1" } else { "intel-level-zero-v2" };
    installed("2026.2.1", library).expect("intel-level-zero").expect(own)
}

/// These use each kind of list and event that the simulation has for Intel's adapters. For v1, the
/// Arc has immediate lists, and the Iris has queues and fences.
#[rstest]
#[ignore = "needs `cargo xtask interop`"]
fn level_zero_adapter_runs_commands(#[values(LEVEL_ZERO, LEVEL_ZERO_V2)] library: &str) {
    let results = level_zero(library).passes(&[
        "*/urEnqueueMemBufferFill/{event_completes,has_its_own_times,waits_for_its_list}",
        "*/urEnqueueKernelLaunchWithArgsExp/{buffers,local_memory}",
        "*/urQueueCreate/accepts_submission_hints",
        "*/urUSMDeviceAlloc/pools_are_isolated",
        "*/urVirtualMemSetAccess/reaches_every_page",
    ]);
    assert_eq!(results.cases.iter().filter(|case| case.status == "pass").count(), 3 * 8);
}

#[rstest]
#[case(LEVEL_ZERO, "over Level-Zero")]
#[case(LEVEL_ZERO_V2, "over Level-Zero V2")]
#[ignore = "needs `cargo xtask interop`"]
fn level_zero_adapter_runs_as_expected(#[case] library: &str, #[case] platform: &str) {
    let results = passes_its_share(level_zero(library));
    assert_eq!(results.devices(), ["Simulated Max", "Simulated Arc", "Simulated Iris"]);
    for target in results.targets {
        assert!(target.abi == "2026.2" && target.platform.ends_with(platform), "{target:?}");
    }
}

/// On these GPUs v1 is the default.
#[test]
#[ignore = "needs `cargo xtask interop`"]
fn level_zero_v2_says_how_to_choose_it() {
    let run = installed("2026.2.1", LEVEL_ZERO_V2).without("UR_LOADER_USE_LEVEL_ZERO_V2");
    run.finds_no_device("set UR_LOADER_USE_LEVEL_ZERO_V2");
}

#[rstest]
#[case("2025.2.2", OPENCL, &["2025.2"])]
#[case("2025.2.2", LOADER, &["2025.2"])]
#[case("2025.3.3", OPENCL, &["2025.3"])]
#[case("2025.3.3", LOADER, &["2025.3"])]
#[case("2026.0.0", OPENCL, &["2026.0"])]
#[case("2026.0.0", LOADER, &["2026.0"])]
#[case("2026.1.2", OPENCL, &["2026.1"])]
#[case("2026.1.2", LOADER, &["2026.1"])]
#[case("2026.2.1", LOADER, &["2026.2", "main"])]
#[case("2026.2.1", LEVEL_ZERO, &["2026.2", "main"])]
#[case("2026.2.1", LEVEL_ZERO_V2, &["2026.2", "main"])]
#[ignore = "needs `cargo xtask interop`"]
fn a_copy_is_recognised_without_its_package(
    #[case] release: &str,
    #[case] library: &str,
    #[case] revisions: &[&str],
) {
    let folder = tempfile::tempdir().unwrap();
    let copy = folder.path().join(library);
    fs::copy(runtime(&format!("intel-{release}/lib/{library}")), &copy).unwrap();
    let run = with_driver(Run::library(&copy), release, library);
    let target = &run.passes(&["api/device/urDeviceGet/exact_entries"]).targets[0];
    assert!(revisions.contains(&target.abi.as_str()), "{target:?}");
}

/// A probe, the code of its rule, and what comes instead where nothing checks that rule.
const OUTCOMES: [(&str, &str, Option<&str>); 6] = [
    ("api/adapter/urAdapterGet/rule.NumEntries-zero+phAdapters-set", "INVALID_SIZE", ACCEPTED),
    ("api/platform/urPlatformGet/rule.NumEntries-zero+phPlatforms-set", "INVALID_SIZE", ACCEPTED),
    ("api/device/urDeviceGet/rule.NumEntries-zero+phDevices-set", "INVALID_SIZE", ACCEPTED),
    (
        "api/device/urDeviceGet/rule.NumEntries-nonzero+phDevices-null",
        "INVALID_NULL_POINTER",
        ACCEPTED,
    ),
    ("api/device/urDeviceGet/rule.hPlatform-null", "INVALID_NULL_HANDLE", Some("SIGSEGV")),
    ("api/device/urDeviceGet/rule.DeviceType-unknown", "INVALID_ENUMERATION", None),
];
const ACCEPTED: Option<&str> = Some("UR_RESULT_SUCCESS");

#[rstest]
#[case::directly("2026.1.2", OPENCL, false)]
#[case::no_layer("2026.2.1", LOADER, false)]
#[case::layer("2026.2.1", LOADER, true)]
#[ignore = "needs `cargo xtask interop`"]
fn listing_rules_have_their_known_outcomes(
    #[case] release: &str,
    #[case] library: &str,
    #[case] layer: bool,
) {
    let results = installed(release, library).layer(layer).passes(&OUTCOMES.map(|(id, ..)| id));
    for (id, code, unchecked) in OUTCOMES {
        let case = results.cases.iter().find(|case| case.id == id).expect(id);
        assert_eq!(case.expected, Some(format!("UR_RESULT_ERROR_{code}")), "{id}");
        let outcome = match unchecked.filter(|_| !layer) {
            Some(actual) => ("unchecked", Some(actual)),
            None => ("pass", None),
        };
        assert_eq!((case.status.as_str(), case.actual.as_deref()), outcome, "{id}");
    }
}
