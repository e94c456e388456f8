//! Choosing cases by a file of filters, and by what failed in an earlier run.

use serde_json::{Value, json};

use crate::{
    Desk, PROBE, assert_has,
    scripted::{CASE, STEADY},
};

const AGAIN: &str = "run --adapter lib.so --failed r.json";
/// A case that always fails.
const OTHER: &str = "api/device/urDeviceGetInfo/info.VENDOR";

impl Desk {
    /// The IDs in a result file.
    pub fn ids(&self, name: &str) -> Vec<String> {
        let id = |case: &Value| case["id"].as_str().unwrap().to_owned();
        self.json(name)["cases"].as_array().unwrap().iter().map(id).collect()
    }

    /// Writes `r.json` as `original`, with the members of `changes` in the object at `place`.
    fn alter(&self, original: &Value, place: &str, changes: Value) {
        let mut results = original.clone();
        let object = results.pointer_mut(place).unwrap().as_object_mut().unwrap();
        object.extend(changes.as_object().unwrap().clone());
        self.write("r.json", results.to_string());
    }
}

#[test]
fn a_file_of_filters_reads_alike_however_it_was_saved() {
    let desk = Desk::new();
    let clean = desk.urcts(&format!("list {CASE} */info.USM_HOST_* --exclude {CASE}"), 0).out;
    let text = format!("\u{feff}# Ours\r\n\r\n  {CASE}\t\r\n*/info.USM_HOST_*  # flaky\r\n \r\n");
    desk.write("utf8", &text);
    desk.write("utf16", Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes)));
    desk.write("out", CASE);
    desk.write("none", "# Nothing yet\n");
    for file in ["utf8", "utf16"] {
        let list = format!("list --filters-from {file} --exclude-from out --exclude-from none");
        assert_eq!(desk.urcts(&list, 0).out, clean);
    }
    desk.urcts(
        &format!("run {PROBE} {STEADY} --filters-from out --exclude {CASE} --json r.json"),
        0,
    );
    assert_eq!(desk.ids("r.json"), [PROBE, STEADY]);
    assert_eq!(desk.json("r.json")["filters"], json!([PROBE, STEADY, CASE]));
}

#[test]
fn a_bad_file_of_filters_is_named_with_its_line() {
    let desk = Desk::new();
    let too_long = vec![b'\n'; (4 << 20) + 1];
    let files: [(&[u8], &str); 5] = [
        (b"api\n\napi/devcie\n", "f, line 3: no case matches the filter `api/devcie`"),
        (b"api\napi/{device\n", "f, line 2: error parsing glob"),
        (b"# All of them are fixed\n", "f has no filter"),
        (b"api\n# caf\xe9\n", "f: line 2 is not UTF-8"),
        (&too_long, "larger than the limit of 4 MiB"),
    ];
    for (content, error) in files {
        desk.write("f", content);
        desk.refuses("list --filters-from f", &[error]);
    }
    desk.refuses("run --exclude-from gone --json r.json", &["cannot read gone"]);
    assert_has(desk.json("r.json")["error"].as_str().unwrap(), &["cannot read gone"]);
    desk.write("f", "api");
    desk.refuses("run --filters-from f --html ./f", &["two purposes"]);
    assert_eq!(desk.read("f"), "api");
}

#[test]
fn only_what_failed_runs_again_until_nothing_does() {
    let desk = Desk::scripted();
    desk.play("f", "--json r.json", 1);
    assert_eq!(desk.urcts("list --failed r.json", 0).out, format!("{CASE}\n"));
    desk.urcts(&format!("{AGAIN} --json again.json"), 1);
    assert_eq!(desk.ids("again.json"), [CASE]);
    assert_eq!(desk.json("again.json")["failed"], "r.json");
    desk.refuses(&format!("{AGAIN} {STEADY}"), &["none of the chosen cases fails in r.json"]);
    desk.refuses(&format!("{AGAIN} --json r.json"), &["two purposes"]);

    desk.write("script", "p");
    assert_has(&desk.urcts(&format!("{AGAIN} --json again.json"), 0).out, &["with 1 chosen"]);
    desk.refuses("run --adapter lib.so --failed again.json", &["no case fails in again.json"]);
}

#[test]
fn a_run_that_could_not_repeat_the_failures_is_refused() {
    let desk = Desk::scripted();
    desk.play("f", "--json r.json", 1);
    let original = desk.json("r.json");
    // From here on, any run would be green.
    desk.write("script", "p");
    desk.refuses("run --failed r.json", &["a device that this run does not have: [0] Alpha"]);
    let refusals = [
        ("", json!({ "seed": 7 }), "run with --seed 7"),
        (
            "/cases/0",
            json!({ "id": "api/new/case" }),
            "this revision lacks, such as `api/new/case`",
        ),
        ("/cases/0", json!({ "verdict": "known" }), "its expectations accept every fault"),
    ];
    for (place, changes, error) in refusals {
        desk.alter(&original, place, changes);
        desk.refuses(AGAIN, &[error]);
    }
}

#[test]
fn what_a_rerun_may_miss_is_said() {
    let desk = Desk::scripted();
    desk.play("f", "--json r.json", 1);
    desk.alter(
        &desk.json("r.json"),
        "",
        json!({ "complete": false, "target_options": ["--wrapper", "valgrind"] }),
    );
    desk.alter(&desk.json("r.json"), "/cases/0", json!({ "flaky": true, "damages": STEADY }));
    let warnings = [
        "was cut short",
        "had `--wrapper valgrind`",
        "1 flake, which one run may miss",
        "after it in one worker",
    ];
    assert_has(&desk.urcts(&format!("{AGAIN} --json again.json"), 1).err, &warnings);
    assert_eq!(desk.ids("again.json"), [CASE, STEADY]);
}

#[test]
fn an_update_after_a_fix_leaves_the_other_cases_alone() {
    let desk = Desk::scripted();
    desk.play("f", &format!("{OTHER} --expect k.toml --update-expect"), 0);
    desk.play("p", &format!("{OTHER} --expect k.toml --json r.json"), 1);
    desk.urcts(&format!("{AGAIN} --expect k.toml --update-expect --json again.json"), 0);
    assert_eq!(desk.ids("again.json"), [CASE]);
    desk.play("p", &format!("{OTHER} --expect k.toml"), 0);
    desk.play("f", "--expect k.toml", 1);
}

#[test]
fn shards_share_out_the_failures() {
    let desk = Desk::scripted();
    desk.play("f", &format!("{OTHER} --json r.json"), 1);
    for shard in 1..=2 {
        desk.urcts(&format!("{AGAIN} --shard {shard}/2 --json {shard}.json"), 1);
    }
    desk.urcts("merge 1.json 2.json --json all.json", 1);
    assert_eq!(desk.ids("all.json"), [CASE, OTHER]);
}

#[test]
fn the_slowest_cases_come_on_request() {
    let desk = Desk::new();
    let case = |id, seconds| json!({ "id": id, "target": 0, "status": "pass", "seconds": seconds });
    let cases = [case("a/quick", 0.5), case("a/slow", 1.5), case("a/slowest", 8.0)];
    let results = json!({ "format": 1, "targets": [{ "abi": "main" }], "cases": cases });
    desk.write("r.json", results.to_string());
    let table = "the slowest 2 of 3 cases, whose times add up to 10.000 s:\n\
                 \x20    8.000 s  80%  pass      a/slowest\n\
                 \x20    1.500 s  15%  pass      a/slow\n\n";
    assert_has(&desk.urcts("merge r.json --slowest 2", 0).out, &[table]);
    assert!(!desk.urcts("merge r.json", 0).out.contains("slowest"));
}
