//! What the header and each view say.

use super::{
    IDS,
    runs::{ACCEPTED, BLOCKED, CRASH, FATAL, FLUSH, WRONG_CODE},
    visit,
};
use crate::reports::SHOWN;

const OPEN: &str = ".cases details[open] > summary code";

#[test]
#[ignore = "needs `cargo xtask interop`"]
fn it_opens_on_the_findings_with_the_worst_first() {
    let mut page = visit("faults", "");
    let harms = ["crash", "memory", "wrong data", "wrong answer", "wrong code", "wrong answer"];
    assert_eq!(page.texts(".findings summary > .badge"), harms);
    assert_eq!(page.texts(".fault .badge"), ["flake", "fails only with --strict"]);
    assert_eq!(page.texts(".legend a")[5..], ["2 skip", "1 of them blocked"]);
    assert_eq!(page.texts(".size")[3], "1 case, 1 blocked");

    page.click("summary", "urQueueFlush");
    let rerun = format!("urcts run {FLUSH} --adapter ./lib.so");
    assert_eq!(page.texts(".command code")[0], rerun);
    page.click(".copy", "");
    assert_eq!(page.evaluate("getSelection().toString()"), rerun);
    assert_eq!(page.texts(".links a"), [FLUSH, BLOCKED]);

    page.follow(".links a", BLOCKED);
    assert_eq!(page.texts(OPEN), [BLOCKED]);
    page.follow(".detail a", "urQueueFlush");
    assert_eq!(page.texts(".findings details[open] .fault code"), ["urQueueFlush"]);
    page.click(".chip", "memory");
    assert_eq!(page.texts(".fault code"), ["urUSMFree"]);
}

#[test]
#[ignore = "needs `cargo xtask interop`"]
fn what_fails_a_run_without_a_fault_is_on_the_first_view_too() {
    let mut page = visit("hostile", "");
    assert_eq!(page.texts(".departures a"), ["1 unexpected pass", "1 lost pass"]);
    page.follow(".departures a", "lost pass");
    assert_eq!(page.texts(IDS), ["a/lost"]);
    page.click(".chip", "known");
    page.click(".chip", "device 0");
    assert_eq!(page.texts(IDS), ["a/known"]);
}

#[test]
#[ignore = "needs `cargo xtask interop`"]
fn the_header_says_which_cases_were_chosen() {
    let choice = |name| visit(name, "").texts("#choice").concat();
    let few =
        "210 of 3720 cases chosen, to run 5 times each, by api/queue */waits without */rule.*";
    assert_eq!(choice("green"), few);
    assert_eq!(choice("faults"), "All 12 cases chosen, for the plan plan.csv");
}

#[test]
#[ignore = "needs `cargo xtask interop`"]
fn the_header_explains_unchecked_and_tells_fatal_probes_from_accepted_ones() {
    let mut page = visit("faults", "");
    assert!(page.texts(".meaning")[0].contains("validation layer, so it fails only with --strict"));
    assert_eq!(page.texts(".meaning a"), ["2 accepted", "1 fatal"]);
    page.follow(".meaning a", "fatal");
    assert_eq!(page.texts(IDS), [FATAL]);
    page.follow("nav a", "Rules");
    let enforcers = ["probe fails", "nobody: accepted", "nobody: accepted", "nobody: fatal"];
    assert_eq!(page.texts(".rules .badge"), enforcers);
}

#[test]
#[ignore = "needs `cargo xtask interop`"]
fn coverage_tells_failed_from_unchecked_and_from_only_probed() {
    let mut page = visit("faults", "view=coverage");
    assert_eq!(page.texts(".key b"), ["passed", "failed", "unchecked", "only probed", "other"]);
    assert_eq!(page.texts(".counts th")[3..7], ["exercised", "passed", "failed", "unchecked"]);
    assert_eq!(page.texts(".counts tr:nth-child(1) td")[3..7], ["3", "1", "2", "0"]);
    assert_eq!(page.texts(".counts tr:nth-child(3) td")[3..7], ["4", "0", "1", "3"]);
    let tones = "[...document.querySelectorAll('.counts tr:nth-child(3) .bar span')].map(it => it.className).join()";
    assert_eq!(page.evaluate(tones), "fail,unchecked,skip");

    page.click("summary", "Core functions only probed (1)");
    page.click("summary", "Core rules that failed (1)");
    let listed = ["urQueueRetain", "urQueueFinish/rule.hQueue-null"];
    assert_eq!(page.texts(".links a"), listed);
    page.follow(".links a", listed[1]);
    assert_eq!(page.texts(OPEN), [WRONG_CODE]);
    page.back();
    assert_eq!(page.texts(".links a"), listed);
    page.click("summary", "Core rules unchecked (3)");
    page.follow(".links a", "urQueueRelease");
    assert_eq!(page.texts(OPEN), [ACCEPTED]);
}

#[test]
#[ignore = "needs `cargo xtask interop`"]
fn a_plans_failing_cases_are_links_and_output_keeps_its_tabs() {
    let mut page = visit("faults", "view=plan");
    page.click("summary", "Queues");
    assert_eq!(page.texts(".plan .links a"), [CRASH, WRONG_CODE, FLUSH]);
    page.follow(".links a", CRASH);
    assert_eq!(page.texts(OPEN), [CRASH]);
    assert_eq!(page.texts(".output"), ["name\tvalue\nout of range"]);
    page.back();
    assert_eq!(page.texts(".plan details[open] b"), ["Queues"]);
}

#[test]
#[ignore = "needs `cargo xtask interop`"]
fn text_stays_text_and_nothing_else_is_loaded() {
    let mut page = visit("hostile", "");
    assert_eq!(page.texts("#targets h2"), [format!("[0] {SHOWN}"), "[1] Beta".to_owned()]);
    assert!(page.texts("#facts div").contains(&"seed 42".to_owned()));
    assert!(
        page.texts("#choice")[0].ends_with(&format!("for the plan {SHOWN}, without <img src=x>"))
    );
    assert_eq!(page.texts("#obstacles pre, #notes pre"), [SHOWN; 2]);
    page.click(".findings summary", SHOWN);
    assert_eq!(page.texts(".output"), [format!("needle\n{SHOWN}")]);

    page.follow(".links a", "a/crash");
    assert_eq!(page.texts(".detail dd")[1..4], [SHOWN; 3]);
    page.enter("#search", "sin/f32");
    assert_eq!(page.texts(".cause"), ["1.250 ULP at most over 4096 inputs"]);
    page.enter("#search", " ");
    page.follow("nav a", "Plan");
    assert_eq!(page.texts(".plan summary b"), [SHOWN; 2]);
    assert_eq!(page.texts(".plan .badge"), ["fail", "incomplete"]);
    page.follow("nav a", "Rules");
    assert_eq!(page.texts(".rules td"), ["urQueueRetain", SHOWN, "adapter ", "nobody "]);
    page.follow(".rules a", "nobody");
    assert_eq!(page.texts(".cases details[open] > summary > .badge"), ["unchecked"]);

    assert_eq!(page.evaluate("document.images.length + document.scripts.length"), 2);
    assert_eq!(page.events("Network.requestWillBeSent").len(), 1);
}

#[test]
#[ignore = "needs `cargo xtask interop`"]
fn the_last_releases_results_show_whole() {
    let mut page = visit("released", "view=cases");
    let results: serde_json::Value = serde_json::from_str(&super::runs::all()[3].1).unwrap();
    let count = results["cases"].as_array().unwrap().len();
    assert_eq!(page.texts(IDS).len(), count);
    assert!(page.texts("#choice")[0].contains("of a total that the results do not record"));
    page.follow("nav a", "Findings");
    assert_eq!(page.texts(".fault .badge")[0], "known");
}
