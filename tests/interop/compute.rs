//! A few compute cases on real drivers. Compiling all of them takes minutes on each.

use std::process::Command;

use rstest::rstest;
use urcts_testkit::{opencl_driver, workspace};

use crate::run::{Case, Run};

/// Kernels of each shape, and a function that every one of these drivers gets wrong.
const SAMPLE: [&str; 7] = [
    "compute/compiler",
    "compute/relational/isless/f64",
    "compute/math/{exp,lgamma_r}/f32",
    "compute/geometric/length/f32",
    "compute/half/vloada_half",
    "compute/vectors/vstore_local/i16",
    "compute/{flushing/multiply,opencl_c/layout,pointers/modf}/f32",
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

/// Each use of an image, and a format that PoCL gets wrong.
#[rstest]
#[case(Run::intel_loader(), "intel", "pass")]
#[case(Run::ours("opencl"), "pocl-7.1", "fail")]
#[ignore = "needs `cargo xtask interop`"]
fn drivers_treat_images_as_expected(#[case] run: Run, #[case] driver: &str, #[case] border: &str) {
    let sample =
        ["compute/images/{linear/half,write/normalized,copy/pitched,query_size/small}/image3d"];
    let results = run.envs(opencl_driver(driver)).expect("opencl-images").passes(&sample);
    for case in &results.cases {
        assert_eq!(
            case.status,
            if case.id.contains("linear") { border } else { "pass" },
            "{case:?}"
        );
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

/// Of these drivers, only Intel's has non-uniform work-groups and queues on the device.
#[rstest]
#[case(Run::intel_loader(), "{device_enqueue/nesting,thread_dimensions/non_uniform/offsets}")]
#[case(
    Run::ours("opencl"),
    "{device_enqueue,thread_dimensions/non_uniform/{barrier,required_size}}"
)]
#[ignore = "needs `cargo xtask interop`"]
fn opencl_2_runs(#[case] run: Run, #[case] cases: &str) {
    let results = run.envs(opencl_driver("intel")).passes(&[&format!("compute/{cases}")]);
    assert!(results.cases.iter().all(|case| case.status == "pass"), "{:?}", results.cases);
}

#[rstest]
#[case("-Denqueue_kernel(...)=0", "{nesting,children/{captures,local_memory}}")]
#[case(
    "-Denqueue_kernel(q,f,r,...)=({void(^b)(void)=__VA_ARGS__;b();0;})",
    "order/after_the_{group,kernel}"
)]
#[case("-Dndrange_2D(offset,size,group)=ndrange_2D(size,group)", "children/ranges")]
#[case("-Denqueue_kernel(q,f,r,n,w,...)=enqueue_kernel(q,f,r,0,0,__VA_ARGS__)", "order/events")]
#[ignore = "needs `cargo xtask interop`"]
fn a_faulty_device_queue_is_caught(#[case] options: &str, #[case] cases: &str) {
    for case in failures_on_intel(options, &format!("compute/device_enqueue/{cases}")) {
        let differs = case.expected.as_ref().is_some_and(|it| it.contains("in element"));
        assert!(case.status == "fail" && differs, "{case:?}");
    }
}

#[test]
#[ignore = "needs `cargo xtask interop`"]
fn an_ignored_language_version_is_caught() {
    let case =
        failures_on_intel("-cl-std=CL1.2", "compute/compiler/options/language_version").remove(0);
    assert_eq!((case.expected.as_deref(), case.actual.as_deref()), (Some("[300]"), Some("[120]")));
}

/// The results of a run that must fail, when Intel's compiler gets these options after all others.
fn failures_on_intel(options: &str, filter: &str) -> Vec<Case> {
    with_layer(Run::ours("opencl").env("URCTS_EXTRA_BUILD_OPTIONS", options), &[filter])
}

/// The results of a run that must fail, with `options_layer.c` above Intel's driver.
fn with_layer(run: Run, arguments: &[&str]) -> Vec<Case> {
    let folder = tempfile::tempdir().unwrap();
    let (source, layer) =
        (workspace().join("tests/interop/options_layer.c"), folder.path().join("layer.so"));
    let built =
        Command::new("cc").args(["-shared", "-fPIC", "-o"]).args([&layer, &source]).status();
    assert!(built.unwrap().success());
    run.envs(opencl_driver("intel")).env("OPENCL_LAYERS", layer).ends_with(1, arguments).cases
}

/// With the option, the driver really flushes: that fails the plain case, and the one with the option accepts it.
#[test]
#[ignore = "needs `cargo xtask interop`"]
fn a_flushed_result_passes_only_with_the_option() {
    let cases = failures_on_intel("-cl-denorms-are-zero", "compute/{flushing,math}/multiply/f32");
    let outcomes = Vec::from_iter(cases.iter().map(|it| (&*it.id, &*it.status)));
    assert_eq!(
        outcomes,
        [("compute/flushing/multiply/f32", "pass"), ("compute/math/multiply/f32", "fail")]
    );
    assert!(cases[1].message.contains("zero where it must be denormal"), "{cases:?}");
}

/// A compiler that reads one piece of source, or one option, as another.
#[rstest]
#[case::comparison(
    " >= ",
    " >  ",
    "opencl_c/{operators/{u8,f32},vector_scalar/i64}",
    4,
    "a result is wrong"
)]
#[case::increment("copy++", "++copy", "opencl_c/assignments/i16", 4, "a result is wrong")]
#[case::condition(" : v", " :~v", "opencl_c/conditional/i32", 4, "a result is wrong")]
#[case::not("= !v", "=!!v", "opencl_c/not/f64", 4, "a result is wrong")]
#[case::contraction(
    "CONTRACT OFF",
    "CONTRACT ON ",
    "opencl_c/contractions/f32",
    4,
    "a result is wrong"
)]
#[case::implicit("uint v", " int v", "opencl_c/implicit_to_f32/u32", 1, "a result is wrong")]
#[case::same_type(
    "_sat_rtp(",
    "_sat(-   ",
    "opencl_c/redundant_conversions/u8",
    4,
    "a result is wrong"
)]
#[case::bit_field(
    "_unsigned(",
    "_signed  (",
    "opencl_c/bit_operations/u16",
    4,
    "a result is wrong"
)]
#[case::dot_product("_su_", "_us_", "opencl_c/packed_dot_product", 1, "a result is wrong")]
#[case::swizzle("]).s1", "]).s0", "opencl_c/swizzles/i8", 4, "a swizzle moves the wrong lanes")]
#[case::packing(
    "((packed))",
    "((unused))",
    "opencl_c/layout/i16",
    4,
    "a vector has the wrong offset"
)]
#[case::alignment(
    "{ char a; float4",
    "{ char a; uchar4",
    "opencl_c/layout/f32",
    4,
    "a vector is misaligned"
)]
#[case::step("vec_step", "  sizeof", "opencl_c/layout/u32", 4, "vec_step is wrong")]
#[case::options("-cl-", "-no-", "{flushing,relaxed}/divide", 4, "a valid call fails")]
#[ignore = "needs `cargo xtask interop`"]
fn a_faulty_front_end_is_caught(
    #[case] old: &str,
    #[case] new: &str,
    #[case] cases: &str,
    #[case] width: u8,
    #[case] message: &str,
) {
    let run = Run::ours("opencl").env("URCTS_REPLACED", old).env("URCTS_REPLACEMENT", new);
    for case in with_layer(run, &[&format!("compute/{cases}"), &format!("--width={width}")]) {
        assert!(case.status == "fail" && case.message.contains(message), "{case:?}");
    }
}
