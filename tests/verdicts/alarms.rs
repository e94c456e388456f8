//! What must not be held against an adapter.

use std::process::Command;

use urcts_planted::{DEFECT, STUBS};

use crate::{Folder, adapter, assert_has, exits, urcts};

#[test]
fn an_adapter_may_read_a_binary_only_when_it_builds() {
    Folder::new().run("reads-il-late", "api/program/urProgramBuild", 0);
}

#[test]
fn a_failed_retain_leads_to_no_release() {
    let folder = Folder::new();
    let mut run =
        folder.planted("", "run --trace --json r.json api/memory/urMemRelease/rule.hMem-null");
    let printed = exits(run.env(STUBS, "urMemRetain"), 1);
    let case = &folder.cases()[0];
    assert_eq!([&case["skip"], &case["failed_in"]], ["blocked", "urMemRetain"]);
    assert_eq!(printed.matches("urMemRelease(").count(), 1, "{printed}");
}

#[test]
fn only_a_deprecated_query_may_be_an_invalid_enumeration() {
    let folder = Folder::new();
    folder.run("drops-a-deprecated-query", "*/urDeviceGetInfo/info.{BFLOAT16,NAME}", 0);
    assert_eq!(folder.cases()[0]["skip"], "optional");
    folder.run("drops-a-required-query", "*/info.ASYNC_BARRIER", 1);
    assert_eq!(folder.cases()[0]["expected"], "UR_RESULT_SUCCESS");
}

#[test]
fn an_inference_fails_a_run_only_with_strict() {
    const PROBE: &str = "api/memory/urMemBufferCreate/rule.hContext-null";
    let folder = Folder::new();
    assert_has(
        &folder.run("writes-a-handle", PROBE, 0),
        &[PROBE, "--strict makes 1 unmet inference fail"],
    );
    let case = &folder.cases()[0];
    assert_eq!([&case["status"], &case["ground"]], ["fail", "inference"]);
    exits(&mut folder.command("merge r.json"), 0);
    folder.run("writes-a-handle", &format!("{PROBE} --strict"), 1);
}

/// The limit on processes does not bind root, and this one binds anyone.
#[test]
fn a_machine_without_room_for_threads_is_not_the_adapters_fault() {
    let folder = Folder::new();
    let mut run = Command::new("sh");
    run.args(["-c", r#"ulimit -v 8000000; exec "$@""#, "sh"]).arg(urcts());
    run.args(["run", "-j1", "--json", "r.json", "api/platform", "--adapter"]).arg(adapter());
    run.current_dir(&folder.0).env(DEFECT, "");
    // With such stacks there is room for no thread, and then for a few.
    for stack in [16usize << 30, 2 << 30] {
        assert_has(
            &exits(run.env("RUST_MIN_STACK", stack.to_string()), 2),
            &["urcts itself has failed"],
        );
        assert!(
            folder.cases().iter().all(|case| case.get("harm").is_none()),
            "{}",
            folder.results()
        );
    }
}
