//! One fault is one finding, which claims only what was seen.

use serde_json::{Value, json};
use urcts_planted::STUBS;

use crate::{Folder, assert_has, exits};

const FILL: &str = "api/enqueue/urEnqueueMemBufferFill";

/// The function, the fault, and how many cases show it and how many it blocks.
fn findings(folder: &Folder) -> Value {
    let count = |list: &Value| list.as_array().unwrap().len();
    let brief = |it: &Value| {
        json!([it["function"], it["fault"], count(&it["cases"]), count(&it["blocked"])])
    };
    folder.results()["findings"].as_array().unwrap().iter().map(brief).collect()
}

#[test]
fn a_function_that_is_not_implemented_blocks_the_cases_of_others() {
    let folder = Folder::new();
    let cases = format!("{FILL}/keeps_its_place api/queue/urQueueFlush/{{call.valid,rule.*}}");
    exits(folder.planted("", &format!("run --json r.json {cases}")).env(STUBS, "urQueueFlush"), 1);
    let fault = "a valid call fails (UR_RESULT_ERROR_UNSUPPORTED_FEATURE)";
    assert_eq!(findings(&folder), json!([["urQueueFlush", fault, 1, 2]]));
}

#[test]
fn a_failed_set_up_blocks_its_case_and_a_baseline_that_lists_the_failure_stays_green() {
    let folder = Folder::new();
    let cases = format!(
        "{FILL}/event_completes api/memory/urMemBufferCreate/{{call.valid,rule.hContext-null}}"
    );
    folder.run("makes-no-buffer", &cases, 1);
    let fault = "a valid call fails (UR_RESULT_ERROR_OUT_OF_RESOURCES)";
    assert_eq!(findings(&folder), json!([["urMemBufferCreate", fault, 1, 2]]));
    let entry =
        "cases = ['api']\nstatus = ['fail']\nmessage = ['=a valid call fails']\nreason = ''";
    folder.write("e.toml", &format!("format = 1\n[[expect]]\n{entry}"));
    exits(&mut folder.command("merge r.json --expect e.toml"), 0);
}

#[test]
fn a_stale_status_is_not_taken_for_a_wrong_order() {
    let (folder, defect) =
        (Folder::new(), "urEventGetInfo/COMMAND_EXECUTION_STATUS.stays-submitted");
    let printed = folder.run(defect, &format!("{FILL}/keeps_its_place"), 1);
    let fault = "an event does not become complete when its command has ended";
    assert_eq!(findings(&folder), json!([["urEventGetInfo", fault, 0, 1]]));
    assert!(!printed.contains("overtakes") && !printed.contains("wrong data"), "{printed}");
    let message = "message = ['=a command overtakes another in an in-order queue']";
    folder.write(
        "e.toml",
        &format!("format = 1\n[[expect]]\ncases = ['api']\nstatus = ['fail']\n{message}"),
    );
    exits(&mut folder.command("merge r.json --expect e.toml"), 0);
}

#[test]
fn a_case_of_several_limits_names_each_that_is_wrong() {
    let folder = Folder::new();
    let printed = folder.run("has-tiny-images", "*/urDeviceGetInfo/images_have_a_usable_size", 1);
    assert_has(&printed, &["IMAGE2D_MAX_WIDTH: 1; ", "IMAGE2D_MAX_HEIGHT: 2\n"]);
    let message = folder.cases()[0]["message"].as_str().unwrap().to_owned();
    assert!(message.ends_with(": IMAGE2D_MAX_WIDTH, IMAGE2D_MAX_HEIGHT"), "{message}");
}

#[test]
fn a_random_sequence_is_shown_with_its_call_and_not_in_the_title() {
    let folder = Folder::new();
    folder.run("flips-all", "*/urEnqueueMemBufferCopy/random_buffer_sequences", 1);
    let (case, findings) = (&folder.cases()[0], findings(&folder));
    let [fault, call, alias] =
        [&findings[0][1], &case["call"], &case["alias"]].map(|it| it.as_str().unwrap());
    let sequence = alias.strip_prefix(fault).unwrap();
    assert!(sequence.starts_with(", with --seed 0, in: ") && call.ends_with(sequence), "{case}");
}

#[test]
fn only_a_crash_among_threads_is_not_laid_at_its_call() {
    let folder = Folder::new();
    folder.run(
        "dies-in-wait",
        "*/urQueueRelease/random_lifetimes_among_threads */urEventWait/call.valid",
        1,
    );
    let expected = json!([
        ["urEventWait", "the target dies (SIGSEGV)", 1, 0],
        ["urQueueRelease", "the target dies in a case of it, at no fixed place", 1, 0],
    ]);
    assert_eq!(findings(&folder), expected);
}
