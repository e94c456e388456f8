//! `--max-fail` ends a run early, and such a run is never green.

use serde_json::json;

use crate::{
    Desk, assert_has,
    scripted::{CASE, STEADY},
};

/// The test adapter refuses each of these required queries.
const REFUSED: &str =
    "api/device/urDeviceGetInfo/info.MAX_{CLOCK,COMPUTE_UNITS,CONSTANT,MEM_ALLOC,PARAM,WORK_ITEM}*";

#[test]
fn it_stops_at_the_limit() {
    let desk = Desk::with_adapter("main", 2);
    for workers in ["-j1", "-j1 --isolate", "-j3"] {
        let run = format!("run {REFUSED} --adapter lib.so {workers} --max-fail 2");
        let printed = desk.urcts(&format!("{run} --json r.json --junit r.xml"), 1).out;
        assert_has(&printed, &["FAILED: ", "--max-fail 2 stopped the run"]);
        let (results, ran) = (desk.json("r.json"), desk.ids("r.json").len());
        assert_eq!([&results["complete"], &results["stopped_after"]], [&json!(false), &json!(2)]);
        // The cases that were under way go on to their ends.
        assert!(ran == 2 || workers == "-j3" && (2..=4).contains(&ran), "{printed}");
        assert_has(&desk.read("r.xml"), &["<testcase name=\"run\"", "stopped the run"]);
    }
}

#[test]
fn only_what_fails_the_run_counts() {
    let desk = Desk::scripted();
    let known = format!("{REFUSED} --expect k.toml");
    desk.play("p", &format!("{known} --update-expect"), 0);
    desk.play("p", &format!("{known} --max-fail 1 --json r.json"), 0);
    assert_eq!(desk.json("r.json")["complete"], true);

    // A limit that the last case reaches has kept nothing from running.
    desk.write("script", "f");
    desk.urcts(&format!("run {CASE} --adapter lib.so --max-fail 1 --json r.json"), 1);
    assert_eq!(desk.json("r.json")["complete"], true);
}

#[test]
fn a_failure_that_is_not_confirmed_stops_nothing() {
    const EARLIER: &str = "api/device/urDeviceGetInfo/info.GLOBAL_MEM_FREE";
    let desk = Desk::scripted();
    let known = format!("{EARLIER} --expect k.toml");
    desk.play("c", &format!("{known} --update-expect"), 0);
    // A used worker gives a new failure, and the next two the known crash.
    desk.play("fc", &format!("{known} --max-fail 1 --json r.json"), 0);
    assert_eq!(desk.ids("r.json"), [EARLIER, CASE, STEADY]);
}

#[test]
fn a_stopped_run_is_not_green_once_its_failure_is_accepted() {
    let desk = Desk::scripted();
    desk.play("f", "--expect k.toml --update-expect --json whole.json", 0);
    // The unexpected pass stops the run, and its rerun then makes it a known flake.
    let printed = desk.play("pf", "--expect k.toml --max-fail 1 --json r.json", 2);
    assert_has(&printed, &["incomplete: ", "--max-fail 1 stopped the run"]);
    assert_eq!(desk.ids("r.json"), [CASE]);

    let before = desk.read("k.toml");
    desk.refuses("merge r.json --expect k.toml --update-expect", &["it reached --max-fail 1"]);
    desk.refuses("run --max-fail 1 --expect k.toml --update-expect", &["cannot be used with"]);
    assert_eq!(desk.read("k.toml"), before);
    let compared = desk.command("compare whole.json r.json").output().unwrap();
    assert!(!compared.status.success(), "{compared:?}");
}

#[test]
fn a_stopped_shard_is_not_merged() {
    let desk = Desk::scripted();
    let run = format!("run {REFUSED} --adapter lib.so -j1");
    desk.urcts(&format!("{run} --shard 1/2 --json 1.json"), 1);
    desk.urcts(&format!("{run} --shard 2/2 --json 2.json --max-fail 1"), 1);
    desk.refuses("merge 1.json 2.json", &["2.json is incomplete", "--max-fail 1"]);
}
