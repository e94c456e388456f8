//! Upstream's adapters of commit 578c2a84, ready-built in the folder that `--upstream-adapters` names.

use std::{env, path::Path};

use urcts_testkit::{intel_release, opencl_driver};

use crate::run::Run;

/// Drivers may cope badly with such a request, and these adapters pass it on.
const API: [&str; 3] =
    ["api", "--exclude=api/usm/urUSMSharedAlloc/refuses_an_excessive_*", "--timeout=20"];

fn adapter(name: &str) -> Run {
    let folder = env::var_os("URCTS_UPSTREAM_ADAPTERS").expect("xtask names the folder");
    Run::library(&Path::new(&folder).join(format!("libur_adapter_{name}.so")))
}

#[test]
#[ignore = "needs `cargo xtask interop --upstream-adapters`"]
fn opencl_runs_as_expected() {
    let run = adapter("opencl").envs(intel_release("2026.2.1")).envs(opencl_driver("intel"));
    let run = run.expect("intel-opencl").expect("intel-opencl-no-layer");
    let results = run.expect("intel-opencl-2026.2-no-layer").expect("upstream-opencl").passes(&API);
    assert_eq!(results.target().platform, "Intel(R) OpenCL");
}

#[test]
#[ignore = "needs `cargo xtask interop --upstream-adapters`, and an NVIDIA GPU"]
fn cuda_runs_as_expected() {
    let results = adapter("cuda").expect("upstream-cuda").passes(&API);
    assert_eq!(results.target().backend, "cuda");
}

#[test]
#[ignore = "needs `cargo xtask interop --upstream-adapters`, and an NVIDIA GPU"]
fn cuda_with_images_runs_as_expected() {
    let run = adapter("cuda").env("SYCL_UR_CUDA_ENABLE_IMAGE_SUPPORT", "1");
    let run = run.expect("upstream-cuda").expect("upstream-cuda-images");
    // These fail only with images off.
    let more = [
        "--exclude=*/urAdapterSetLoggerCallback*/{delivers_messages,starts_at_its_level,filters_messages}",
        "--exclude=*/agrees_with_image_support",
        "compute/images",
    ];
    assert_eq!(run.passes(&[&API[..], &more].concat()).target().backend, "cuda");
}

#[test]
#[ignore = "needs `cargo xtask interop --upstream-adapters`"]
fn native_cpu_runs_as_expected() {
    let results = adapter("native_cpu").expect("upstream-native-cpu").passes(&API);
    assert_eq!(results.target().backend, "native_cpu");
}
