//! Our adapter libraries, directly, over third-party drivers and loaders.

use rstest::rstest;
use urcts_sim_cuda_hip_env::{HipVersion, hip, without};
use urcts_sim_level_zero::{Loader, environment};
use urcts_testkit::{Environment, opencl_driver, runtime};

use crate::run::Run;

fn strictly(name: &str, driver: Environment) -> Run {
    Run::ours(name).envs(driver).strict().expect(name)
}

#[rstest]
#[case("intel", "Intel(R) OpenCL", "", "2026.")]
#[case("pocl-3.1", "Portable Computing Language", "pthread-", "3.1")]
#[case("pocl-7.1", "Portable Computing Language", "cpu-", "7.1")]
#[case("rusticl", "rusticl", "llvmpipe", "22.3")]
#[ignore = "needs `cargo xtask interop`"]
fn opencl_passes(
    #[case] driver: &str,
    #[case] platform: &str,
    #[case] device: &str,
    #[case] version: &str,
) {
    let run = strictly("opencl", opencl_driver(driver));
    // The older two would only add time.
    let results =
        if matches!(driver, "intel" | "pocl-7.1") { run.passes_api() } else { run.passes_groups() };
    let target = results.target();
    assert_eq!(target.platform, platform);
    assert!(target.device.starts_with(device) && target.driver.starts_with(version), "{target:?}");
}

#[test]
#[ignore = "needs `cargo xtask interop`"]
fn opencl_with_no_driver_says_why() {
    Run::ours("opencl").envs(opencl_driver("none")).finds_no_device("OpenCL");
}

#[rstest]
#[ignore = "needs `cargo xtask interop`"]
fn level_zero_passes_behind_a_real_loader(#[values(Loader::V1_8, Loader::V1_33)] loader: Loader) {
    let results = strictly("level_zero", environment(loader)).passes_groups();
    assert_eq!(results.devices(), ["Simulated Max", "Simulated Arc", "Simulated Iris"]);
}

#[test]
#[ignore = "needs `cargo xtask interop`"]
fn hip_passes_as_hip_5() {
    let results = strictly("hip", hip(HipVersion::Five)).passes_groups();
    assert_eq!(results.targets.len(), 3);
    assert!(results.targets[0].driver.contains("5.2"), "{:?}", results.targets);
}

/// Holds on a machine with no Intel GPU.
#[rstest]
#[ignore = "needs `cargo xtask interop`"]
fn level_zero_with_no_gpu_says_why(#[values(Loader::V1_8, Loader::V1_33)] loader: Loader) {
    let run = Run::ours("level_zero").envs(loader.environment());
    run.finds_no_device("zeInit returned ZE_RESULT_ERROR_UNINITIALIZED");
}

#[rstest]
#[case::hip_5_2(without(&["libamdhip64.so.6"]), "hipErrorInvalidDevice")]
#[case::hip_6_3(vec![("LD_LIBRARY_PATH", runtime("hip-6.3/lib").into())], "hipErrorNoDevice")]
#[ignore = "needs `cargo xtask interop`"]
fn hip_with_no_gpu_says_why(#[case] release: Environment, #[case] status: &str) {
    let run = Run::ours("hip").envs(release).env("ROCR_VISIBLE_DEVICES", "-1");
    run.finds_no_device(&format!("hipInit returned {status}"));
}
