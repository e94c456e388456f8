//! `list`, `explain` and `devices`.

use std::collections::BTreeMap;

use rstest::rstest;

use crate::{Desk, PROBE, assert_has, library::source};

#[test]
fn no_released_case_has_vanished_and_every_written_case_is_recorded() {
    let listed = Desk::new().urcts("list", 0).out;
    assert!(listed.lines().is_sorted_by(|a, b| a < b));
    let mut lines = BTreeMap::new();
    for (parent, case) in listed.lines().map(|id| id.rsplit_once('/').unwrap()) {
        *lines.entry(parent).or_insert_with(|| parent.to_owned()) += &format!(" {case}");
    }
    let ids = lines.into_values().collect::<Vec<_>>().join("\n");
    urcts_testkit::released::assert_kept("src/case_ids.txt", &ids);

    // A written case gets its rstest test from that file. A generated one has a dot.
    let recorded =
        std::fs::read_to_string(urcts_testkit::workspace().join("src/case_ids.txt")).unwrap();
    let recorded: BTreeMap<_, _> = recorded.lines().filter_map(|it| it.split_once(' ')).collect();
    for (parent, case) in listed.lines().map(|id| id.rsplit_once('/').unwrap()) {
        let is_recorded =
            recorded.get(parent).is_some_and(|all| all.split(' ').any(|it| it == case));
        assert!(
            is_recorded || case.contains('.'),
            "record {parent}/{case} with URCTS_RECORD_IDS=1"
        );
    }
}

#[test]
fn list_takes_prefixes_and_globs() {
    let listed = Desk::new().urcts(&format!("list {PROBE} api/platform/*/info.NAME"), 0).out;
    assert_eq!(listed, format!("{PROBE}\napi/platform/urPlatformGetInfo/info.NAME\n"));
}

#[test]
fn explain_describes_every_case() {
    let desk = Desk::new();
    let probe = desk.urcts(&format!("explain {PROBE}"), 0).out;
    assert_has(&probe, &["ur_result_t urDeviceGet(", "NumEntries == 0", "ERROR_INVALID_SIZE"]);
    let all = desk.urcts("explain *", 0).out;
    assert!(!all.contains("\n\n\n"), "a case has no description");
}

#[test]
fn devices_lists_the_built_in_adapters() {
    assert_has(&Desk::new().urcts("devices", 0).out, &["host: ABI main\n  [0] ", "opencl", "cuda"]);
}

#[rstest]
fn a_device_is_chosen_by_name_or_number(#[values("gAMM", "1")] choice: &str) {
    let desk = Desk::with_adapter("main", 2);
    let listed = desk.urcts(&format!("devices --adapter lib.so --device {choice}"), 0).out;
    assert!(listed.contains("[1] Gamma") && !listed.contains("Alpha"), "{listed}");
    let ran = desk.urcts(&format!("run {PROBE} --adapter lib.so --device {choice} --json r"), 0);
    assert!(ran.out.contains("Gamma") && !ran.out.contains("Alpha"), "{}", ran.out);
    assert_eq!(desk.json("r")["targets"][0]["device"], "Gamma");
    assert_eq!(desk.json("r")["cases"].as_array().unwrap().len(), 1);
}

#[test]
fn the_number_of_a_missing_device_is_not_looked_for_in_names() {
    let desk = Desk::new();
    desk.compile("lib.so", &source("main", 1, |_| 0).replace("Alpha", "H1000"), &[]);
    desk.refuses("devices --adapter lib.so --device 1", &["no device matches `1`"]);
    assert_has(&desk.urcts("devices --adapter lib.so --device 100", 0).out, &["[0] H1000"]);
}

#[test]
fn coverage_counts_what_exists_and_what_ran() {
    let printed = Desk::new().urcts("coverage", 0).out;
    let row = printed.lines().rfind(|line| line.trim_start().starts_with("Core rules")).unwrap();
    let counts: Vec<usize> = row.split_whitespace().filter_map(|word| word.parse().ok()).collect();
    assert_eq!(counts[..2], [519, 519], "{row}");
    // Without a loader, at least its 16 rules cannot be exercised.
    assert!((400..=519 - 16).contains(&counts[2]), "{row}");
    assert_has(&printed, &["only a loader has this function", "urLoaderInit/rule."]);
}

#[test]
fn excluded_cases_are_neither_listed_nor_run() {
    const CHOICE: &str = "api/platform/urPlatformGetApiVersion --exclude */rule.* --exclude */sim*";
    let desk = Desk::new();
    let listed = desk.urcts(&format!("list {CHOICE}"), 0).out;
    let names: Vec<_> = listed.lines().filter_map(|id| id.rsplit('/').next()).collect();
    assert_eq!(names, ["call.valid", "is_a_known_version"]);
    desk.urcts(&format!("run {CHOICE} --json r.json"), 0);
    let results = desk.json("r.json");
    assert_eq!(results["cases"].as_array().unwrap().len(), 2);
    assert_eq!(results["excluded"], serde_json::json!(["*/rule.*", "*/sim*"]));
    desk.refuses("list --exclude api/devcie", &["no case matches the filter `api/devcie`"]);
    desk.refuses("list api/device --exclude api", &["--exclude leaves no case"]);
}
