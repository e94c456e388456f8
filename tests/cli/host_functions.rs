//! Kernels as a table of host functions, on a small adapter that takes them as native_cpu does.

use std::sync::LazyLock;

use rstest::rstest;
use serde_json::Value;
use urcts_spec::{Api, profile};

use crate::{Desk, assert_has, library::getters};

const LAUNCH: &str = "api/*/urEnqueueKernelLaunchWithArgsExp";

static BUILT: LazyLock<Desk> = LazyLock::new(|| {
    let desk = Desk::lasting();
    desk.urcts("spec gen --out .", 0);
    compile(&desk, &profile::read_trusted(urcts_api::PROFILE), "");
    desk
});

/// Builds the adapter, with `more` source, as `lib.so`. The desk has the headers of `api`.
pub fn compile(desk: &Desk, api: &Api, more: &str) {
    let source = format!("{}{more}", include_str!("host_functions.c"));
    let entry = |name: &str| {
        let own = &name["ur".len()..];
        let is_there = [format!("int {own}("), format!("#define {own} ")];
        if is_there.iter().any(|it| source.contains(it)) { own } else { "unsupported" }.to_owned()
    };
    desk.compile("lib.so", &format!("{source}{}", getters(api, |_| 0, entry)), &[]);
}

/// What `urcts` prints, and its results.
fn urcts(trait_name: &str, arguments: &str) -> (String, Vec<Value>) {
    let desk = Desk::new();
    let mut command = desk.command(&format!("{arguments} --abi main --adapter"));
    let output = command.arg(BUILT.0.path().join("lib.so")).env("TRAIT", trait_name).output();
    let output = output.unwrap();
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    let has_results = arguments.contains("r.json");
    let cases = has_results.then(|| desk.json("r.json")["cases"].as_array().unwrap().clone());
    (printed, cases.unwrap_or_default())
}

#[rstest]
fn a_sound_adapter_passes(#[values("by-item", "by-group")] calls: &str) {
    let cases = format!(
        "{LAUNCH}/{{covers_the_range,values,offsets,local_sizes,local_memory}} \
         compute/basic/{{barrier/local_memory,work_item}}"
    );
    let (printed, cases) = urcts(calls, &format!("run --json r.json {cases}"));
    assert!(cases.len() == 7 && cases.iter().all(|it| it["status"] == "pass"), "{printed}");
}

#[rstest]
#[case("drops-the-offset", "offsets", "fail")]
#[case("drops-an-item", "local_sizes", "fail")]
#[case("drops-a-group", "local_sizes", "fail")]
#[case("null-local", "local_memory", "crash")]
fn a_fault_is_caught(#[case] fault: &str, #[case] case: &str, #[case] status: &str) {
    let (printed, cases) = urcts(fault, &format!("run --json r.json {LAUNCH}/{case}"));
    assert_eq!(cases[0]["status"], status, "{printed}");
}

#[test]
fn what_would_test_only_urcts_does_not_apply() {
    let (_, cases) =
        urcts("by-item", "run --json r.json compute/{math/sin,printf,sub_group/*/u32}");
    assert!(cases.len() > 12 && cases.iter().all(|it| it["skip"] == "not_applicable"), "{cases:?}");
}

#[test]
fn a_reproducer_says_that_it_lacks_the_kernel() {
    let (printed, _) = urcts("drops-the-offset", &format!("repro {LAUNCH}/offsets"));
    assert_has(&printed, &["warning: ", "ends early, at a kernel that is a host function"]);
    assert!(!printed.contains("urProgramCreateWithBinary"), "{printed}");
}
