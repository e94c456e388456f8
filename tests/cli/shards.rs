//! `--shard`, `merge` and `compare`.

use rstest::rstest;
use serde_json::Value;

use crate::{Desk, assert_has, scripted::CASE};

/// On two devices, these pass, fail, skip and go unchecked.
const RUN: &str = "run api/adapter/urAdapterGet api/device/urDeviceGet --adapter lib.so --seed 7";
const SMALL: &str = "run api/device/urDeviceGet/rule.*";

fn without_times(mut file: Value) -> Value {
    file["started"].take();
    file["cases"].as_array_mut().unwrap().iter_mut().for_each(|case| case["seconds"] = 0.into());
    file
}

#[test]
fn merged_shards_equal_the_unsharded_run() {
    let desk = Desk::with_adapter("main", 2);
    let whole = desk.urcts(&format!("{RUN} --json whole.json"), 1).out;
    for index in 1..=3 {
        // A shard's own status depends on which cases it gets.
        let accepting = format!("--expect {index}.toml --update-expect --reruns 0");
        desk.urcts(&format!("{RUN} --shard {index}/3 {accepting} --json {index}.json"), 0);
    }
    desk.write("none.toml", "format = 1");
    desk.urcts("merge whole.json --expect none.toml --json a.json", 1);
    desk.urcts("merge 3.json 1.json 2.json --expect none.toml --json b.json", 1);
    let [a, b] = ["a.json", "b.json"].map(|name| without_times(desk.json(name)));
    assert_eq!(a, b);
    assert_eq!(a["cases"], without_times(desk.json("whole.json"))["cases"]);
    assert_eq!(desk.urcts("merge whole.json", 1).out, whole);
    assert_has(&desk.urcts("compare whole.json b.json", 0).out, &["no difference"]);

    desk.urcts("merge 1.json 2.json 3.json --expect known.toml --update-expect --html r.html", 0);
    assert_has(&desk.read("r.html"), &["as expected, with", "Core rules"]);
    desk.urcts(&format!("{RUN} --expect known.toml"), 0);
}

#[rstest]
#[case("--shard 1/2", "shard 1/2 is given twice: 1.json and 2.json")]
#[case("--shard 2/3", "the number of shards is `2` in the one and `3` in the other")]
#[case("--shard 2/2 --seed 1", "--seed")]
#[case("--shard 2/2 --depth full", "--depth is `quick` in the one and `full`")]
#[case("--shard 2/2 --width 4", "--width")]
#[case("--shard 2/2 --strict", "--strict")]
#[case("--shard 2/2 api/device/urDeviceRetain", "the chosen cases")]
#[case("--seed 0", "2.json is a whole run")]
fn shards_of_another_run_are_refused(#[case] options: &str, #[case] cause: &str) {
    let desk = Desk::new();
    desk.urcts(&format!("{SMALL} --shard 1/2 --json 1.json"), 0);
    desk.urcts(&format!("{SMALL} {options} --json 2.json"), 0);
    desk.refuses("merge 1.json 2.json --json all.json", &[cause]);
    assert_eq!(desk.json("all.json")["complete"], false);
}

#[test]
fn shards_of_another_build_are_refused() {
    let desk = Desk::with_adapter("main", 1);
    let run = "run api/device/urDeviceGet/rule.NumEntries* --adapter lib.so";
    desk.urcts(&format!("{run} --shard 1/2 --json 1.json"), 0);
    desk.compile("lib.so", &(desk.read("library.c") + "int changed = 1;"), &[]);
    desk.urcts(&format!("{run} --shard 2/2 --json 2.json"), 0);
    desk.refuses("merge 1.json 2.json", &["the library's digest"]);
    desk.refuses("merge 2.json", &["1 shard missing: 1/2"]);
}

#[rstest]
#[case("run --shard 0/2", "I from 1 to N")]
#[case("run --shard 3/2", "I from 1 to N")]
#[case("run --shard 2", "I/N")]
#[case("run api/device/urDeviceGet --shard 1/1000", "cannot fill 1000 shards")]
#[case("merge absent.json", "cannot read absent.json")]
#[case("merge bad.json", "bad.json: trailing comma at line 2")]
#[case("merge bad.json --html bad.json", "two purposes")]
#[case("compare bad.json bad.json", "line 2")]
fn a_mistaken_command(#[case] arguments: &str, #[case] cause: &str) {
    let desk = Desk::new();
    desk.write("bad.json", "{\"format\": 1,\n}");
    desk.refuses(arguments, &[cause]);
}

#[test]
fn a_comparison_fails_only_for_the_worse() {
    let desk = Desk::scripted();
    desk.play("p", "--json good.json", 0);
    desk.play("c", "--json bad.json", 1);
    let worse = desk.urcts("compare good.json bad.json", 1).out;
    assert_has(&worse, &["NEW FAILURE (1 case)", CASE, "A  pass\n", "B  crash: the target dies"]);
    assert_has(
        &desk.urcts("compare bad.json good.json", 0).out,
        &["2 results in both: 1 new pass"],
    );
    desk.urcts("compare good.json bad.json */info.NAME", 0);
    desk.refuses("compare good.json bad.json api/queue", &["neither run has a case"]);
}
