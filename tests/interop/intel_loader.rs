//! Our adapter libraries behind Intel's loader.

use rstest::rstest;
use urcts_sim_cuda_hip_env::{HipVersion, cuda, hip};
use urcts_sim_level_zero::Loader;
use urcts_testkit::{built_library, opencl_driver};

use crate::run::Run;

/// The loader with only our adapter `name`, and only the loader's own faults expected.
fn force_load(name: &str) -> Run {
    let driver = match name {
        "opencl" => opencl_driver("pocl-3.1"),
        "cuda" => cuda(),
        "hip" => hip(HipVersion::Six),
        "level_zero" => urcts_sim_level_zero::environment(Loader::StandIn),
        _ => Vec::new(),
    };
    Run::intel_loader()
        .env("UR_ADAPTERS_FORCE_LOAD", built_library(&format!("ur_adapter_{name}")))
        .envs(driver)
        .expect("intel-loader")
}

fn passes_on(run: Run, backend: &str) {
    for target in run.passes_groups().targets {
        assert_eq!(target.backend, backend);
    }
}

#[rstest]
#[case::host("host", "native_cpu")]
#[case::opencl("opencl", "opencl")]
#[case::cuda("cuda", "cuda")]
#[case::hip("hip", "hip")]
#[case::level_zero("level_zero", "level_zero")]
#[ignore = "needs `cargo xtask interop`"]
fn only_the_loaders_faults_show(
    #[case] name: &str,
    #[case] backend: &str,
    #[values(false, true)] layer: bool,
) {
    passes_on(force_load(name).layer(layer), backend);
}

/// With one adapter the loader hands out that adapter's tables, unless it is told to intercept. It
/// then finds each function through the first word of our handles.
#[test]
#[ignore = "needs `cargo xtask interop`"]
fn it_dispatches_through_our_handles() {
    passes_on(force_load("host").env("UR_ENABLE_LOADER_INTERCEPT", "1"), "native_cpu");
}

/// The loader drops such adapters without a word.
#[rstest]
#[case("has-no-driver", "liburcts_planted.so", "urAdapterGet gives UR_RESULT_ERROR_UNINITIALIZED")]
#[case("", "libur_adapter_absent.so", "cannot read")]
#[ignore = "needs `cargo xtask interop`"]
fn an_adapter_that_vanishes_leaves_the_run_incomplete(
    #[case] defect: &str,
    #[case] name: &str,
    #[case] why: &str,
) {
    let host = built_library("ur_adapter_host");
    let both = format!("{},{}", host.display(), host.with_file_name(name).display());
    let run = Run::intel_loader().env("UR_ADAPTERS_FORCE_LOAD", both);
    let results = run.env(urcts_planted::DEFECT, defect).ends_with(2, &["api/platform"]);
    let [obstacle] = &results.obstacles[..] else { panic!("{:?}", results.obstacles) };
    assert!(obstacle.contains(name) && obstacle.contains(why), "{obstacle}");
}

/// The layer does not see a sub-buffer being made, so it takes its release for a mistake.
#[rstest]
#[case("api/queue/urQueueCreate/call.valid", None)]
#[case(
    "api/memory/urMemBufferPartition/call.valid",
    Some("Attempting to release nonexistent handle H")
)]
#[ignore = "needs `cargo xtask interop`"]
fn what_the_leak_checking_layer_prints_is_noted(#[case] id: &str, #[case] finding: Option<&str>) {
    let notes = force_load("host").checking_leaks().passes(&[id]).notes;
    let expected =
        finding.map(|it| format!("the leak-checking layer says \"{it}\", first in {id}"));
    assert_eq!(notes.first(), expected.as_ref(), "{notes:?}");
}
