//! What leaves part of a library untested is in every report.

use serde_json::json;
use urcts::Harness;

use crate::{Desk, PROBE, assert_has, library::source};

const RUN: &str = "run api/device/urDeviceGet/rule.NumEntries-* --adapter lib.so";

/// A desk with an adapter whose second platform cannot list its devices.
fn desk() -> Desk {
    let devices = "return list(objects + 2";
    let refusal = "if (platform != objects + 1) return UR_RESULT_ERROR_UNSUPPORTED_FEATURE;";
    let source = source("main", 1, |_| 0)
        .replace("list(objects + 1, 1", "list(objects + 1, 2")
        .replace(devices, &format!("{refusal}\n{devices}"));
    let desk = Desk::new();
    desk.compile("lib.so", &source, &[]);
    desk
}

#[test]
fn an_obstacle_reaches_every_report() {
    let desk = desk();
    let printed = desk.urcts(&format!("{RUN} --json r.json --junit r.xml --html r.html"), 2);
    let file = desk.json("r.json");
    let [why] = &file["obstacles"].as_array().unwrap()[..] else { panic!("{file}") };
    let why = why.as_str().unwrap();
    assert_has(why, &["urDeviceGet", "UNSUPPORTED_FEATURE"]);
    let told = format!("not tested: {why}");
    assert_has(&printed.err, &[&told]);
    assert_has(&printed.out, &[&told, "; part of the library was not tested\n"]);
    assert_has(&desk.read("r.xml"), &[r#"name="obstacle 1""#, r#"<skipped message="not tested: "#]);
    let listed = format!(r#""obstacles":[{}]"#, json!(why));
    assert_has(&desk.read("r.html").replace(r"\u003c", "<"), &[&listed]);

    assert_eq!(file["unlisted"], json!(["platform 1 of adapter 0"]));
    desk.urcts(&format!("{RUN} --device 0"), 0);

    let sound = Desk::with_adapter("main", 1);
    assert!(!sound.urcts(&format!("{RUN} --json r.json"), 0).out.contains("not tested"));
    assert_eq!(sound.json("r.json").get("obstacles"), None);
}

#[test]
fn the_other_commands_that_run_cases_warn_of_it() {
    let desk = desk();
    for command in ["coverage", &format!("repro {PROBE}")] {
        let printed = desk.urcts(&format!("{command} --adapter lib.so"), 0);
        assert_has(&printed.err, &["warning: not tested: ", "urDeviceGet"]);
    }
}

#[test]
#[should_panic(expected = "not tested: a valid call fails: urDeviceGet")]
fn it_fails_every_test_of_a_test_binary() {
    let (desk, program) = (desk(), urcts_testkit::program(env!("CARGO_BIN_EXE_urcts")));
    Box::leak(Box::new(Harness::adapter(program, desk.0.path().join("lib.so")))).check(PROBE);
}

#[test]
fn a_merge_keeps_each_shards_obstacles_once_and_as_text() {
    let desk = desk();
    for shard in 1..=2 {
        desk.urcts(&format!("{RUN} --shard {shard}/2 --json {shard}.json"), 2);
    }
    let mut second = desk.json("2.json");
    second["obstacles"].as_array_mut().unwrap().push(json!("</script>\x1b"));
    desk.write("2.json", second.to_string());
    let out = desk.urcts("merge 1.json 2.json --json r.json --junit r.xml --html r.html", 2).out;
    assert_eq!(desk.json("r.json")["obstacles"], second["obstacles"]);
    assert_has(&out, &[r"not tested: </script>\u{1b}"]);
    assert_has(&desk.read("r.xml"), &[r"not tested: &lt;/script&gt;\u{1b}"]);
    assert_has(&desk.read("r.html"), &[r#""\u003c/script>\\u{1b}"]"#]);
}
