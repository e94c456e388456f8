//! The daily loop: accept a baseline, and hear of each departure from it.

use std::{
    fs,
    os::unix::fs::{PermissionsExt, symlink},
    panic::{self, AssertUnwindSafe},
};

use rstest::rstest;
use serde_json::json;
use urcts::Harness;

use crate::{
    Desk, PROBE, assert_has,
    library::source,
    scripted::{CASE, STEADY},
};

const EXPECT: &str = "--expect known.toml";
const UPDATE: &str = "--expect known.toml --update-expect";
const REPORTS: &str = "--json r.json --junit r.xml --html r.html";

#[rstest]
#[case("p", "f", "wrong code   NEW FAILURE", "new failure")]
#[case("p", "s", "skip         LOST PASS", "lost pass")]
#[case("f", "c", "crash        CHANGED FAILURE", "changed failure")]
#[case("c", "v", "crash        CHANGED FAILURE", "changed failure")]
#[case("f", "g", "wrong code   CHANGED FAILURE", "changed failure")]
#[case("f", "s", "skip         CHANGED FAILURE", "changed failure")]
#[case("f", "p", "pass         UNEXPECTED PASS", "unexpected pass")]
#[case("p", "fp", "wrong code   FLAKE", "flake")]
#[case("p", "fcf", "wrong code   NEW FAILURE", "new failure")]
fn a_departure_is_named_and_then_accepted(
    #[case] before: &str,
    #[case] after: &str,
    #[case] heading: &str,
    #[case] verdict: &str,
) {
    let desk = Desk::scripted();
    assert_has(&desk.play(before, UPDATE, 0), &["created known.toml"]);
    desk.write("known.toml", desk.read("known.toml").replace("[[", "# Mine.\n[["));
    desk.play(before, EXPECT, 0);

    let red = desk.play(after, &format!("{EXPECT} --json r.json"), 1);
    assert_has(&red, &[&format!("\n 1. {heading}: "), CASE, &format!("FAILED: 1 {verdict}\n")]);
    assert_eq!(desk.json("r.json")["cases"][0]["verdict"], verdict.replace(' ', "_"));

    assert_has(&desk.play(after, UPDATE, 0), &[&format!("it now accepts 1 {verdict}\n"), CASE]);
    assert_has(&desk.read("known.toml"), &["# Mine."]);
    // Whichever of the attempts comes first next time, it is accepted.
    for letter in after.chars() {
        desk.play(&letter.to_string(), EXPECT, 0);
    }
}

#[test]
fn a_flake_shows_in_every_report_even_where_it_is_known() {
    let desk = Desk::scripted();
    desk.play("f", UPDATE, 0);
    let printed = desk.play("pf", &format!("{EXPECT} {REPORTS}"), 0);
    assert_has(&printed, &["a flake, as expected", CASE, "1 pass, 1 fail", "1 flake among them"]);
    let case = &desk.json("r.json")["cases"][0];
    assert_eq!((&case["status"], &case["flaky"]), (&json!("fail"), &json!(true)));
    assert_has(&desk.read("r.xml"), &["<skipped message=\"fail: a flake", "name=\"flaky\""]);
    assert_has(&desk.read("r.html"), &[r#""tags":["known","flake"]"#]);
}

#[test]
fn a_failure_that_another_worker_does_not_repeat_is_a_flake() {
    let desk = Desk::scripted();
    desk.write("script", "cp");
    let earlier = "api/device/urDeviceGetInfo/info.GLOBAL_MEM_FREE";
    let printed = desk.urcts(&format!("run {earlier} {CASE} --adapter lib.so -j1"), 1).out;
    assert_has(&printed, &["crash        FLAKE: urDeviceGetInfo: the target dies"]);
}

#[rstest]
#[case("cf", "fail")]
#[case("cs", "skip")]
fn one_that_never_passes_is_no_flake(#[case] script: &str, #[case] milder: &str) {
    let desk = Desk::scripted();
    desk.write("script", script);
    let earlier = "api/device/urDeviceGetInfo/info.GLOBAL_MEM_FREE";
    desk.urcts(&format!("run {earlier} {CASE} --adapter lib.so -j1 --json r.json {UPDATE}"), 0);
    let case = &desk.json("r.json")["cases"][1];
    assert_eq!([&case["status"], &case["reruns"][0]["status"]], ["crash", milder]);
    assert_eq!(case.get("flaky"), None);
    assert_has(&desk.play("p", EXPECT, 1), &["UNEXPECTED PASS"]);
}

#[test]
fn a_test_binary_judges_alike() {
    let desk = Desk::scripted();
    desk.play("f", UPDATE, 0);
    let check = |script: &str| {
        desk.write("script", script);
        let path = |name: &str| desk.0.path().join(name);
        let program = urcts_testkit::program(env!("CARGO_BIN_EXE_urcts"));
        let harness = Harness::adapter(program, path("lib.so")).expectations(path("known.toml"));
        let harness = Box::leak(Box::new(harness.envs([("SCRIPT", path("script"))])));
        let checked = panic::catch_unwind(AssertUnwindSafe(|| harness.check(CASE)));
        checked.err().map(|panic| *panic.downcast::<String>().unwrap())
    };
    assert_eq!(check("f"), None);
    for (script, verdict) in
        [("p", "unexpected pass: "), ("c", "changed failure: "), ("cp", "flake: ")]
    {
        assert_has(&check(script).unwrap(), &[verdict]);
    }

    // The passes of another device would let this one lose any of its own.
    desk.write("known.toml", "format = 1\n[[passes]]\ncases = ['api']\ndevice = 'Omega'");
    assert_has(&check("p").unwrap(), &["the expectations record no run on [0] Alpha"]);
}

#[test]
fn an_update_keeps_what_the_run_leaves_out() {
    let desk = Desk::scripted();
    desk.play("f", UPDATE, 0);
    let file = desk.read("known.toml");
    let printed = desk.urcts(&format!("run {STEADY} --adapter lib.so {UPDATE}"), 0).out;
    assert_has(&printed, &["no change to known.toml"]);
    let other = desk.urcts(&format!("run {CASE} {STEADY} {EXPECT}"), 2).err;
    assert_has(&other, &["the expectations record no run on"]);
    desk.urcts(&format!("run {CASE} {STEADY} {UPDATE}"), 0);
    assert!(desk.read("known.toml").lines().count() > file.lines().count());
    desk.play("f", EXPECT, 0);
    desk.play("p", EXPECT, 1);
}

#[test]
fn a_device_that_vanishes_is_missed_until_that_is_accepted() {
    let desk = Desk::with_adapter("main", 2);
    let run = format!("run {PROBE} --adapter lib.so");
    let list = |devices| desk.compile("lib.so", &source("main", devices, |_| 0), &[]);
    desk.urcts(&format!("{run} {UPDATE}"), 0);
    desk.write("known.toml", desk.read("known.toml").replace("= 2", "= 2 # Mine."));

    list(1);
    let cause = ["record 2 devices, and the library lists 1", "[0] Alpha"];
    desk.refuses(&format!("{run} {EXPECT}"), &cause);
    desk.urcts(&format!("{run} --json r.json"), 0);
    desk.refuses(&format!("merge r.json {EXPECT}"), &cause);

    // To choose a device is to say nothing of the others.
    desk.urcts(&format!("{run} --device Alpha {EXPECT} --json r.json"), 0);
    assert_has(&desk.urcts(&format!("merge r.json {UPDATE}"), 0).out, &["no change"]);

    // Machines with one device and with two can then share the file.
    desk.urcts(&format!("{run} {UPDATE}"), 0);
    assert_has(&desk.read("known.toml"), &["devices = 1 # Mine."]);
    desk.urcts(&format!("{run} {EXPECT}"), 0);
    list(2);
    assert_has(&desk.urcts(&format!("{run} {UPDATE}"), 0).out, &["no change"]);
}

#[test]
fn only_the_last_file_is_updated() {
    let desk = Desk::scripted();
    desk.play("f", UPDATE, 0);
    let file = desk.read("known.toml");
    let printed = desk.play("p", &format!("{EXPECT} --expect own.toml --update-expect"), 1);
    assert_has(&printed, &["UNEXPECTED PASS", "an earlier --expect file"]);
    assert_eq!(desk.read("known.toml"), file);
}

#[test]
fn a_file_is_replaced_whole_and_stays_what_it_was() {
    let desk = Desk::scripted();
    let path = |name: &str| desk.0.path().join(name);
    desk.write("real.toml", "format = 1\n");
    fs::set_permissions(path("real.toml"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("real.toml", path("known.toml")).unwrap();
    fs::hard_link(path("real.toml"), path("old.toml")).unwrap();
    desk.play("f", UPDATE, 0);
    assert_has(&desk.read("real.toml"), &[CASE]);
    assert_eq!(desk.read("old.toml"), "format = 1\n");
    assert_eq!(fs::metadata(path("real.toml")).unwrap().permissions().mode() & 0o777, 0o640);
}

#[rstest]
#[case("run --update-expect", "--expect <FILE>")]
#[case("run --expect bad.toml --update-expect", "line 2")]
#[case("run --expect absent/k.toml --update-expect", "cannot write")]
#[case("run --expect /dev/null --update-expect", "not a regular file")]
#[case("run --expect k.toml --update-expect --json ./k.toml", "two purposes")]
#[case("run --json r --html r", "two purposes")]
#[case("run --junit absent/r.xml", "cannot write")]
fn a_mistake_is_found_before_the_run(#[case] arguments: &str, #[case] cause: &str) {
    let desk = Desk::new();
    desk.write("bad.toml", "format = 1\n[[expect]\n");
    desk.refuses(arguments, &[cause]);
    assert_eq!(fs::read_dir(&desk.0).unwrap().count(), 1);
}

#[test]
fn what_an_adapter_prints_stays_text() {
    let desk = Desk::scripted();
    let printed = desk.play("c", REPORTS, 1);
    let files = ["r.json", "r.xml", "r.html"].map(|name| desk.read(name));
    for text in files.iter().chain([&printed]) {
        assert!(!text.contains(|c: char| (c.is_control() && c != '\n') || c == '\u{ffff}'));
    }
    let output = "\u{fffd}\x1b[2J\x7f\u{9b}\u{ffff}</script><b>&\n";
    assert_eq!(desk.json("r.json")["cases"][0]["output"], output);
    let shown = "\u{fffd}\\u{1b}[2J\\u{7f}\\u{9b}\\u{ffff}";
    assert_has(&printed, &[&format!("{shown}</script><b>&")]);
    assert_has(&files[1], &[&format!("{shown}&lt;/script&gt;&lt;b&gt;&amp;")]);
    assert!(!files[2].contains("<b>"));
}
