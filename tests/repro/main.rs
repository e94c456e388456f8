//! `urcts repro` and `--trace`, on the planted adapter and our generated headers.

mod program;

use std::{
    ffi::OsString,
    os::unix::process::ExitStatusExt,
    path::{Path, PathBuf},
    sync::LazyLock,
};

use program::{Reproducer, urcts};
use rstest::rstest;
use urcts_testkit::built_library;

const VERSION: &str = "*/urPlatformGetApiVersion/simultaneous_reads";
const BITS: &str = "*/info.ADDRESS_BITS";
const PROBE: &str = "*/urPlatformGetApiVersion/rule.pVersion-null";

static HEADERS: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("repro-headers");
    assert!(urcts().args(["spec", "gen", "--out"]).arg(&folder).output().unwrap().status.success());
    folder
});

fn planted(defect: &str) -> [(&'static str, OsString); 1] {
    [(urcts_planted::DEFECT, defect.into())]
}

fn reproducer(defect: &str, options: &str) -> Reproducer {
    let (option, library) = match options.contains("api/loader") || options.contains("Selected") {
        true => ("--loader", built_library("urcts_planted_loader")),
        false => ("--adapter", built_library("urcts_planted")),
    };
    let mut arguments: Vec<_> =
        options.split(' ').chain(["--device=0"]).map(AsRef::as_ref).collect();
    arguments.extend([option.as_ref(), library.as_os_str()]);
    Reproducer::new(&arguments, &planted(defect), &HEADERS)
}

#[rstest]
#[case::code(
    "urDeviceGetInfo/ADDRESS_BITS.miscodes-a-short-buffer",
    BITS,
    "= UR_RESULT_ERROR_INVALID_VALUE"
)]
#[case::overrun(
    "urDeviceGetInfo/ADDRESS_BITS.writes-eight-bytes",
    BITS,
    "4 bytes has writes at offsets 4 to 7"
)]
#[case::stray("urDeviceGetInfo/ADDRESS_BITS.clears-a-short-buffer", BITS, "yet writes")]
#[case::value("urDeviceGetInfo/AVAILABLE.is-255", "*/info.AVAILABLE", "holds ff")]
#[case::data(
    "urEnqueueMemBufferRead/drops-the-last-byte",
    "*/urEnqueueMemBufferRead/reads_ranges",
    "1 of "
)]
#[case::callback(
    "urContextSetExtendedDeleter/loses-the-data",
    "*/runs_at_the_last_release",
    "callback_1(0)"
)]
#[case::loader(
    "urLoaderConfigEnableLayer/accepts-anything",
    "api/loader/*/unknown_layer",
    r#"Layer(*loader_config_2, "URCTS_NO_SUCH_LAYER") = UR_RESULT_SUCCESS"#
)]
fn a_fault_shows_again_until_it_is_fixed(
    #[case] defect: &str,
    #[case] id: &str,
    #[case] printed: &str,
) {
    let program = reproducer(defect, id);
    assert!(!program.notes.contains("warning"), "{}", program.notes);
    program.run(&planted(defect)).exited(1, printed);
    program.run(&[]).exited(0, "not reproduced");
}

/// The levels of the failing mipmap may have the handles of those that earlier trials freed.
#[test]
fn a_wrong_copy_is_shown_by_one_trial() {
    let defect = "urBindlessImagesImageCopyExp/writes-to-the-first-slice";
    let program = reproducer(defect, "*/urBindlessImagesImageCopyExp/copies_levels");
    assert_eq!(program.source.matches("CALL(urBindlessImagesImageAllocateExp(").count(), 2);
    program.run(&planted(defect)).exited(1, "reproduced");
    program.run(&[]).exited(2, "the data is right");
}

/// Some drivers make their sync points from addresses.
#[test]
fn a_sync_point_is_passed_on_as_the_target_gave_it() {
    let defect = "urCommandBufferAppendMemBufferCopyExp/is-overtaken";
    let program = reproducer(defect, "*/urEnqueueCommandBufferExp/follows_sync_points");
    assert!(program.source.contains("sync_point_t[]){*sync_point_"), "{}", program.source);
    program.run(&planted(defect)).exited(1, "reproduced");
}

#[test]
fn a_leak_is_left_to_a_tool() {
    let program = reproducer("urSamplerCreate/leaks-24-bytes", "*/urSamplerCreate/does_not_leak");
    program.run(&[]).exited(2, "it measures no leak");
}

#[test]
fn a_wrong_number_is_shown_by_one_launch() {
    let program = reproducer("three-ulp-out", "compute/math/exp/f32");
    assert!(program.source.len() < 1 << 20, "{} bytes", program.source.len());
    program.run(&planted("three-ulp-out")).exited(1, "holds");
    // It knows the wrong value, and not the bound.
    program.run(&[]).exited(2, "cannot tell");
}

#[rstest]
#[case::crash("crash-on-a-rule", PROBE, libc::SIGSEGV)]
#[case::hang("hang-on-a-rule", &format!("{PROBE} --timeout=3"), libc::SIGALRM)]
#[case::at_exit("crash-at-exit", "*/urAdapterRelease/in_exit_handler", libc::SIGSEGV)]
fn the_program_dies_as_the_worker_did(
    #[case] defect: &str,
    #[case] options: &str,
    #[case] signal: i32,
) {
    let program = reproducer(defect, options);
    let ran = program.run(&planted(defect));
    assert_eq!(ran.status.signal(), Some(signal), "{ran:?}");
    program.run(&[]).exited(0, "not reproduced");
}

#[test]
fn an_exit_with_status_0_is_not_taken_for_a_fix() {
    reproducer("exit", PROBE).run(&planted("exit")).exited(1, "the library has ended the process");
}

#[test]
fn threads_are_owned_up_to() {
    let program = reproducer("", VERSION);
    for text in [&program.source, &program.notes] {
        assert!(text.contains("threads, and it makes the calls one after another"), "{text}");
    }
    let program = reproducer(
        "urContextSetExtendedDeleter/loses-the-data",
        "*/urContextSetExtendedDeleter/simultaneous_calls",
    );
    program.run(&[]).exited(2, "cannot tell");
}

#[test]
fn a_random_sequence_is_cut_down_to_its_failing_trial() {
    let defect = "urEnqueueMemBufferCopy/drops-the-last-byte";
    let program = reproducer(defect, "*/random_buffer_sequences --seed=3");
    assert!(program.source.contains("--seed 3") && program.notes.contains("earlier trials"));
    assert!(program.source.matches("CALL(ur").count() < 150, "{}", program.source);
    program.run(&planted(defect)).exited(1, "bytes differ");
}

/// Kernels, callbacks, chains of structs, mappings and a variable of the environment.
#[rstest]
#[case("*/urEnqueueKernelLaunchWithArgsExp/uneven_groups", "UR_EXP_KERNEL_ARG_TYPE_MEM_OBJ")]
#[case("*/urEventSetCallback/is_called_once", "callback_3")]
#[case("*/urUSMHostAlloc/descriptors", ".pNext = &(ur_usm_host_desc_t)")]
#[case("*/urEnqueueMemBufferMap/for_writing", "memcpy(at(*")]
#[case("*/urProgramCreateWithBinary/round_trip", "(const uint8_t*[])")]
#[case("*/urDeviceGetSelected/selects_cpus", "setenv(\"ONEAPI_DEVICE_SELECTOR\"")]
fn a_case_that_passes_is_replayed_to_its_end(#[case] id: &str, #[case] part: &str) {
    let program = reproducer("", id);
    assert!(program.notes.contains("passes on") && program.source.contains(part));
    assert_eq!(program.notes.lines().count(), 1, "{}", program.notes);
    let ran = program.run(&[]);
    ran.exited(0, "the case passed");
    assert!(!ran.printed.contains("  line "), "{}", ran.printed);
}

#[test]
fn a_devices_name_stays_text() {
    let program = reproducer("escapes-in-names", "*/urDeviceGetInfo/info.NAME");
    assert!(program.source.contains(r"a\u{1b}[2J\u{fffd}\nb"), "{}", program.source);
}

#[rstest]
#[case("api/device", "matches")]
#[case("api/none", "no case matches")]
#[case("api/loader/urLoaderInit/rule.device_flags-unknown", "is a skip on [0]")]
fn there_is_no_program_without_one_case_that_runs(#[case] id: &str, #[case] why: &str) {
    let output = urcts().args(["repro", id]).output().unwrap();
    let error = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.code() == Some(2) && error.contains(why), "{error}");
    assert!(output.stdout.is_empty());
}

fn trace(defect: &str, filters: &[&str]) -> String {
    let mut run = urcts();
    run.args(["run", "--trace", "--jobs=2", "--device=0", "--adapter"]);
    run.arg(built_library("urcts_planted")).args(filters).envs(planted(defect));
    String::from_utf8(run.output().unwrap().stdout).unwrap()
}

#[test]
fn a_trace_gives_each_case_its_own_calls() {
    let printed = trace("escapes-in-names", &["*/urDeviceGetInfo/info.{NAME,TYPE,VENDOR_ID}"]);
    assert!(!printed.contains('\x1b'));
    let blocks: Vec<_> = printed.split("\ntrace api/device/urDeviceGetInfo/info.").collect();
    assert_eq!(blocks.len(), 1 + 3, "{printed}");
    for block in &blocks[1..] {
        let query = format!("propName=UR_DEVICE_INFO_{},", block.split(' ').next().unwrap());
        let calls: Vec<_> = block.lines().filter(|line| line.starts_with("  ur")).collect();
        assert!(calls.len() >= 5 && calls.iter().all(|call| call.contains(&query)), "{block}");
    }
    let name = r#"propSize=9, pPropValue->"a\x1b[2J\xff\nb", pPropSizeRet->9) = UR_RESULT_SUCCESS"#;
    assert!(printed.contains(name), "{printed}");
}

#[test]
fn a_trace_outlasts_a_crash_and_tells_threads_apart() {
    let printed = trace("crash-on-a-rule", &[PROBE, VERSION]);
    assert!(printed.contains(", pVersion=NULL) does not return\n"), "{printed}");
    assert!(printed.contains("  [thread 8] urPlatformGetApiVersion("), "{printed}");
}
