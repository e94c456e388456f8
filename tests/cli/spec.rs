//! `spec import`, `spec gen`, and a spec folder as `--abi`.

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
    assert_has(&printed.err, &["warning: this code lacks its colon", "core/device.yml:"]);
    assert_eq!(printed.out.trim(), NEW_PROBE);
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
