//! A device that takes none of our forms, and gets its binaries from the user's compiler.

use std::fs;

use rstest::rstest;

use crate::{Folder, assert_has, exits};

const CASES: &str = "compute/math/sin/f32 */urEnqueueKernelLaunchWithArgsExp/values \
    */urProgramCreateWithBinary/call.valid";

/// What the run prints, and the log of one case.
fn run(compiler: &str, status: i32) -> String {
    let folder = Folder::new();
    let mut run = folder.planted("takes-no-kernels", &format!("run --verbose {CASES}"));
    let printed = exits(run.args(["--logs=logs", "--kernel-compiler", compiler]), status);
    let log = folder.0.path().join("logs/0/compute/math/sin/f32.log");
    printed + &fs::read_to_string(log).unwrap_or_default()
}

/// The planted adapter takes SPIR-V as a binary too.
#[test]
fn its_binaries_run() {
    assert_has(&run("dd status=none if={spirv} of={binary}", 0), &["3 pass"]);
}

#[test]
fn the_adapter_gets_what_it_writes() {
    assert_has(&run("cp {opencl_c} {binary}", 1), &["0 pass", "urProgramCreateWithBinary("]);
}

#[rstest]
#[case("sh -c 'echo no such target; exit 3' {spirv} {binary}", &["exit status: 3", "no such target"])]
#[case("true {spirv} {binary}", &["it has written no {binary}"])]
#[case("./missing {spirv} {binary}", &["No such file"])]
fn its_failure_is_not_the_adapters(#[case] compiler: &str, #[case] parts: &[&str]) {
    let printed = run(compiler, 2);
    assert_has(&printed, &["the kernel compiler fails", "0 fail"]);
    assert_has(&printed, parts);
}

#[rstest]
#[case("cc {spirv}", "its output as {binary}")]
#[case("cc {binary}", "its input as either")]
#[case("cc {spirv} {opencl_c} {binary}", "its input as either")]
fn a_command_without_its_placeholders_is_refused(#[case] compiler: &str, #[case] part: &str) {
    assert_has(&run(compiler, 2), &["--kernel-compiler", part]);
}

/// The compiler is the one piece of a worker's own work that a test can make fatal.
#[rstest]
#[case::only_after_another_case("test -e $PPID", 1, "it leaves the process damaged")]
#[case::always("true", 2, "urcts itself has failed")]
fn a_death_in_a_workers_own_work_is_ours_unless_an_earlier_case_causes_it(
    #[case] condition: &str,
    #[case] status: i32,
    #[case] part: &str,
) {
    let (folder, script) = (Folder::new(), "kill -KILL $PPID; touch $PPID; cp $0 $1");
    let compiler = format!("sh -c '{condition} && {script}' {{spirv}} {{binary}}");
    let mut run = folder.planted("", "run -j1 compute/math/{sin,cos}/f32 --width=1");
    assert_has(&exits(run.args(["--kernel-compiler", &compiler]), status), &[part]);
}
