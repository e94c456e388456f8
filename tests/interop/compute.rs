//! A few compute cases on real drivers. Compiling all of them takes minutes on each.

use rstest::rstest;
use urcts_testkit::opencl_driver;

use crate::run::Run;

/// Kernels of each shape, and a function that every one of these drivers gets wrong.
const SAMPLE: [&str; 6] = [
    "compute/compiler",
    "compute/relational/isless/f64",
    "compute/math/{exp,lgamma_r}/f32",
    "compute/geometric/length/f32",
    "compute/half/vloada_half",
    "compute/vectors/vstore_local/i16",
];

#[rstest]
#[case(Run::intel_loader(), "intel")]
#[case(Run::ours("opencl"), "pocl-3.1")]
#[case(Run::ours("opencl"), "pocl-7.1")]
#[ignore = "needs `cargo xtask interop`"]
fn drivers_compute_as_expected(#[case] run: Run, #[case] driver: &str) {
    let results = run.envs(opencl_driver(driver)).expect("opencl-numeric").passes(&SAMPLE);
    for case in results.cases.iter().filter(|case| !case.id.contains("/compiler/")) {
        let status = if case.id.contains("lgamma_r") { "fail" } else { "pass" };
        assert_eq!(case.status, status, "{case:?}");
    }
}

/// PoCL adds the options in this variable to every build, which plants faults in its compiler.
#[rstest]
#[case(
    "-Dcl_khr_gl_msaa_sharing -Dcl_khr_egl_image",
    "extension_macro/cl_khr_{gl_msaa_sharing,egl_image}"
)]
#[case("-DONE -DSUM=42 -cl-fast-relaxed-math", "options/{define,fast_relaxed_math}")]
#[case("-Dsizeof(x)=8", "options/single_precision_constant")]
#[case("-Werror", "logs/warnings")]
#[ignore = "needs `cargo xtask interop`"]
fn a_faulty_compiler_is_caught(#[case] options: &str, #[case] cases: &str) {
    let run =
        Run::ours("opencl").envs(opencl_driver("pocl-3.1")).env("POCL_EXTRA_BUILD_FLAGS", options);
    let results = run.ends_with(1, &[&format!("compute/compiler/{cases}")]);
    assert!(results.cases.iter().all(|case| case.status == "fail"), "{:?}", results.cases);
}
