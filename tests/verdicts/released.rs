//! The files that release 0.1.0 wrote for the planted adapter, with the defect `flips-one`.

use serde_json::Value;

use crate::{Folder, assert_has, exits};

const RESULTS: &str = include_str!("released/results.json");
const BASELINE: &str = include_str!("released/baseline.toml");
const CASES: &str = "api/enqueue/urEnqueueMemBufferRead/{reads_ranges,rule.*} api/loader/urLoaderInit \
    api/platform/urPlatformGetApiVersion api/enqueue/urEnqueueReadHostPipe/rule.* compute/math/sin/f32";

/// Whether `new` has all of `old`.
fn keeps(old: &Value, new: &Value) -> bool {
    match old {
        Value::Object(members) => members.iter().all(|(key, value)| keeps(value, &new[key])),
        Value::Array(all) => all.iter().enumerate().all(|(at, value)| keeps(value, &new[at])),
        _ => old == new,
    }
}

#[test]
fn its_results_open_whole() {
    let folder = Folder::new();
    folder.write("old.json", RESULTS);
    exits(&mut folder.command("merge old.json --json r.json --junit r.xml --html r.html"), 0);
    assert!(keeps(&serde_json::from_str(RESULTS).unwrap(), &folder.results()));
    folder.run("flips-one", CASES, 1);
    exits(&mut folder.command("compare old.json r.json"), 0);
}

#[test]
fn its_baseline_stays_green_and_an_update_adds_the_extent() {
    let (folder, judged) = (Folder::new(), format!("{CASES} --expect e.toml"));
    folder.write("e.toml", BASELINE);
    assert_has(&folder.run("flips-one", &judged, 0), &["as expected, with"]);
    folder.run("flips-one", &format!("{judged} --update-expect"), 0);
    let updated = folder.read("e.toml");
    assert!(BASELINE.lines().all(|line| updated.contains(line)), "{updated}");
    folder.run("flips-all", &judged, 1);
}
