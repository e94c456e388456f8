//! What `run` reports, and its exit status.

use rstest::rstest;
use serde_json::json;

use crate::{Desk, PROBE, assert_has};

#[test]
fn the_default_target_is_host() {
    let printed = Desk::new().urcts(&format!("run --strict {PROBE}"), 0);
    assert_has(&printed.out, &["host: ABI main, 1 case, strict", "1 pass", "\nconformant: 1 of "]);
    assert_eq!(printed.err, "");
}

#[test]
fn an_unchecked_rule_fails_only_a_strict_run() {
    let desk = Desk::with_adapter("main", 1);
    let lenient = desk.urcts(&format!("run {PROBE} --adapter lib.so"), 0).out;
    assert_has(&lenient, &["0 pass", "1 unchecked", "behind a validation layer"]);
    let listed = desk.urcts(&format!("run {PROBE} --adapter lib.so --expect e --update-expect"), 0);
    assert_has(&listed.out, &["conformant behind a validation layer"]);
    let strict = desk.urcts(&format!("run {PROBE} --adapter lib.so --strict"), 1).out;
    let lines = ["NumEntries == 0", "urDeviceGet(", "ERROR_INVALID_SIZE", "UR_RESULT_SUCCESS"];
    assert_has(&strict, &lines);
}

#[test]
fn a_wrong_answer_fails_and_skips_alone_judge_nothing() {
    let desk = Desk::with_adapter("main", 1);
    assert_has(&desk.urcts("run api/device/*/info.TYPE --adapter lib.so", 1).out, &["FAILED"]);
    assert_has(&desk.urcts("run api/loader --adapter lib.so", 2).out, &["nothing was judged"]);
}

#[test]
fn the_result_file_keeps_its_contract() {
    let desk = Desk::with_adapter("2026.1", 2);
    desk.urcts(&format!("run {PROBE} --adapter lib.so --strict --json out.json"), 1);
    let file = desk.json("out.json");
    assert_eq!((&file["format"], &file["complete"]), (&json!(1), &json!(true)));
    for (index, device) in ["Alpha", "Gamma"].into_iter().enumerate() {
        let (target, case) = (&file["targets"][index], &file["cases"][index]);
        assert_eq!(
            ["library", "abi", "device"].map(|key| &target[key]),
            ["lib.so", "2026.1", device]
        );
        assert!(target["platform"].is_string() && target["driver"].is_string());
        let contract = json!({
            "id": PROBE, "target": index, "status": "unchecked", "function": "urDeviceGet",
            "condition": "NumEntries == 0 && phDevices != NULL",
            "expected": "UR_RESULT_ERROR_INVALID_SIZE", "actual": "UR_RESULT_SUCCESS",
        });
        for (key, value) in contract.as_object().unwrap() {
            assert_eq!(&case[key], value, "{key}");
        }
        assert!(case["message"].is_string() && case["seconds"].is_f64());
    }
}

#[rstest]
#[case::listed("lib.so", PROBE, "unchecked", 0, "as expected, with 1 known fault")]
#[case::changed("lib.so", PROBE, "crash", 1, "the expectations say otherwise: known")]
#[case::fixed("host", PROBE, "unchecked", 1, "it passes, but the expectations say: known")]
#[case::misspelt("lib.so", "api/devise", "unchecked", 1, "`api/devise`, which matches no case")]
fn expectations_decide_the_status(
    #[case] adapter: &str,
    #[case] cases: &str,
    #[case] status: &str,
    #[case] exit: i32,
    #[case] said: &str,
) {
    let desk = Desk::with_adapter("main", 1);
    let entry = format!("cases = ['{cases}']\nstatus = ['{status}']\nreason = 'known'");
    desk.write("known.toml", format!("format = 1\n[[expect]]\n{entry}"));
    let printed =
        desk.urcts(&format!("run {PROBE} --adapter {adapter} --strict --expect known.toml"), exit);
    assert_has(&(printed.out + &printed.err), &[said]);
}
