//! `urcts spec`, and a spec folder as `--abi`.

use std::fs;

use urcts_spec::bundled;

use crate::{Desk, assert_has};

const LAST_RULE: &str = "      - \"`NumEntries > 0 && phDevices == NULL`\"\n";
const NEW_RULE: &str = "  - $X_RESULT_ERROR_INVALID_VALUE:\n      - \"`NumEntries == 77`\"\n";
const NEW_PROBE: &str = "api/device/urDeviceGet/rule.77-eq-NumEntries";

/// A desk with the spec in `core`, and `lines` added to the `returns` of `urDeviceGet`.
fn with_spec(lines: &str) -> Desk {
    let desk = Desk::new();
    for file in bundled::spec().unwrap().facts() {
        let text = file.text.replace(LAST_RULE, &format!("{LAST_RULE}{lines}"));
        desk.write(&format!("core/{}", file.name), text.split_once("---").unwrap().1);
    }
    desk
}

#[test]
fn an_added_rule_is_probed_at_run_time() {
    let desk = with_spec(NEW_RULE);
    desk.refuses(&format!("list {NEW_PROBE}"), &["no case matches"]);
    // The built-in adapter does not know the rule.
    desk.urcts(&format!("run {NEW_PROBE} --abi core --strict --json r"), 1);
    let case = &desk.json("r")["cases"][0];
    assert_eq!(
        [&case["status"], &case["expected"]],
        ["unchecked", "UR_RESULT_ERROR_INVALID_VALUE"]
    );
    assert_has(case["call"].as_str().unwrap(), &["77"]);
}

#[test]
fn a_slip_is_shown_and_its_rule_kept() {
    let printed =
        with_spec(&NEW_RULE.replace(':', "")).urcts(&format!("list {NEW_PROBE} --abi core"), 0);
    assert_eq!(
        printed.err,
        "warning: the spec has 1 typing mistake; see `urcts spec check core`\n"
    );
    assert_eq!(printed.out.trim(), NEW_PROBE);
}

#[test]
fn an_unknown_annotation_is_passed_over_only_to_run_cases() {
    let desk = with_spec("");
    desk.write("core/queue.yml", desk.read("core/queue.yml").replacen("optional]", "optinal]", 1));
    assert_has(
        &desk.urcts("run api/adapter/urAdapterGet --abi core", 0).err,
        &["1 typing mistake"],
    );
    assert_has(&desk.urcts("spec check core", 1).out, &["`[optinal]` is not an annotation"]);
    desk.refuses("spec gen core", &["`[optinal]` is not an annotation"]);
}

#[test]
fn an_error_is_shown_and_nothing_is_written() {
    let desk = with_spec(&NEW_RULE.replace("NumEntries", "Entries"));
    for command in ["spec gen core -o out", "spec import core -o out", "run --abi core"] {
        desk.refuses(command, &["`Entries` is neither", "core/device.yml:", "Entries == 77"]);
    }
    assert!(!desk.0.path().join("out").exists());
}

#[test]
fn gen_writes_the_checks_of_a_spec() {
    let desk = with_spec(NEW_RULE);
    desk.urcts("spec gen", 0);
    assert_has(
        &desk.urcts("spec gen core --out new", 0).out,
        &["bindings.rs", "ur_api.h", "ur_ddi.h"],
    );
    for (file, test) in [("checks.rs", "== 77u64"), ("ur_checks.h", "== UINT64_C(77)")] {
        assert!(desk.read(&format!("new/{file}")).contains(test));
        assert!(!desk.read(&format!("generated/{file}")).contains(test));
    }
}

#[test]
fn import_replaces_only_what_it_wrote() {
    let desk = with_spec(NEW_RULE);
    assert_has(&desk.urcts("spec import core", 0).out, &["251 functions to spec/api"]);
    assert_has(&desk.read("spec/api/device.yml"), &[NEW_RULE]);
    fs::remove_file(desk.0.path().join("core/manifests.yml")).unwrap();
    desk.urcts("spec import core", 0);
    assert!(!desk.0.path().join("spec/api/manifests.yml").exists());
    desk.refuses("spec import spec/api --out core", &["no import wrote"]);
}

#[test]
fn check_passes_on_warnings_alone() {
    let desk = with_spec("");
    let parts = ["warning[sibling-code]: urEventGetProfilingInfo", "0 errors, 4 warnings"];
    assert_has(&desk.urcts("spec check", 0).out, &[parts[0], parts[1], "spec/api/event.yml:"]);
    assert_has(&desk.urcts("spec check core --strict", 1).out, &parts);
    desk.refuses("spec check absent", &["absent: cannot read the folder"]);
    desk.refuses("spec check .", &["no .yml file"]);
}

#[test]
fn check_fails_on_an_error_and_shows_it_as_text() {
    for (rule, cause) in [("Entries == 77", "is neither"), ("NumEntries < 0", "can never hold")] {
        let lines = NEW_RULE.replace("NumEntries == 77`\"", &format!("{rule}`\" # \u{202e}"));
        let out = with_spec(&lines).urcts("spec check core", 1).out;
        assert_has(&out, &[cause, "core/device.yml:", rule, "1 error, "]);
        assert!(!out.contains('\u{202e}'));
    }
}

#[test]
fn diff_fails_only_on_an_abi_break() {
    let desk = with_spec(NEW_RULE);
    let rule = "urDeviceGet: `NumEntries == 77` gives ERROR_INVALID_VALUE";
    assert_has(&desk.urcts("spec diff main core", 0).out, &[rule, "0 ABI breaks, 1 changed rule"]);
    desk.write("mine.json", bundled::RELEASES[0].1);
    assert_eq!(desk.urcts("spec diff 2026.2 mine.json", 0).out, "no differences\n");
    assert_has(&desk.urcts("spec diff 2026.1 mine.json", 1).out, &["moved slots (49)"]);
    desk.refuses("spec diff 2026.1 2031.1", &["`2031.1`", "2025.2"]);
}
