//! An adapter that is built from a changed spec, tested with `--abi` and no rebuild.

use std::collections::BTreeMap;

use rstest::rstest;
use urcts_spec::{Spec, bundled};

use crate::{Desk, assert_has, host_functions};

const NEW_FUNCTION: &str = r#"---
type: function
class: $xQueue
name: SetRank
params:
  - { name: hQueue, type: $x_queue_handle_t, desc: "[in]" }
  - { name: rank, type: uint32_t, desc: "[in]" }
  - { name: pProperties, type: "const $x_queue_properties_t*", desc: "[in][optional]" }
  - { name: pFormer, type: "uint32_t*", desc: "[out]" }
returns:
  - $X_RESULT_ERROR_INVALID_VALUE:
      - "`rank > 50`"
  - $X_RESULT_ERROR_INVALID_SIZE:
      - "`pProperties != NULL && pProperties->urgency > 9`"
"#;

const OVERLAY: &str = "format: 1
callable: [urQueueSetRank, urQueueFlush]
valid:
  urQueueSetRank.rank: 20
  urQueueFlush.passes: 3
";

/// A desk whose `core` has a new function, a new parameter, and a new first member in two structs.
fn changed() -> Desk {
    let desk = Desk::new();
    let members = "\nbase: $x_base_properties_t\nmembers:\n";
    let additions = [
        (format!("name: $x_exp_kernel_arg_properties_t{members}"), "spare, type: uint64_t"),
        (format!("name: $x_queue_properties_t{members}"), "urgency, type: uint32_t"),
        ("name: Flush\nparams:\n".to_owned(), "passes, type: uint32_t"),
    ];
    let mut files = bundled::spec().unwrap().facts();
    for (place, field) in additions {
        let file = files.iter_mut().find(|file| file.text.contains(&place)).expect(&place);
        let added = format!("{place}  - {{ name: {field}, desc: \"[in]\" }}\n");
        file.text = file.text.replace(&place, &added);
    }
    for file in files {
        let more = if file.name == "queue.yml" { NEW_FUNCTION } else { "" };
        desk.write(&format!("core/{}", file.name), file.text + more);
    }
    desk
}

/// The status and the message of each chosen case, by the end of its ID.
fn run(overlay: Option<&str>, trait_name: &str, cases: &str) -> BTreeMap<String, String> {
    let desk = changed();
    overlay.into_iter().for_each(|text| desk.write("core/urcts.yaml", text));
    desk.urcts("spec gen core --out .", 0);
    let api = Spec::read(&desk.0.path().join("core")).unwrap().api;
    host_functions::compile(&desk, &api, include_str!("changed_spec.c"));
    let mut command = desk.command(&format!("run {cases} --abi core --adapter ./lib.so --json r"));
    command.env("TRAIT", trait_name).output().unwrap();
    let row = |case: &serde_json::Value| {
        let text = |key: &str| case[key].as_str().unwrap_or_default();
        let name = text("id").rsplit('/').next().unwrap().to_owned();
        (name, format!("{} {}", text("status"), text("message")).trim().to_owned())
    };
    desk.json("r")["cases"].as_array().unwrap().iter().map(row).collect()
}

#[test]
fn written_cases_give_a_changed_struct_its_new_layout() {
    let cases = run(None, "", "api/*/urEnqueueKernelLaunchWithArgsExp/{values,local_memory}");
    assert_eq!(Vec::from_iter(cases.values()), ["pass", "pass"]);
}

#[test]
fn a_new_function_is_called_and_its_rules_are_probed() {
    let cases = run(Some(OVERLAY), "", "api/queue/urQueueSetRank");
    assert_eq!(cases["call.valid"], "pass");
    let about = |word| cases.iter().find(|(name, _)| name.contains(word)).unwrap().1;
    assert_eq!(["urgency", "rank", "hQueue", "pFormer"].map(about), ["pass"; 4]);
    let cases = run(Some(OVERLAY), "wrong-code", "api/queue/urQueueSetRank/rule.*rank*");
    assert_has(cases.values().next().unwrap(), &["fail", "the wrong code"]);
}

#[test]
fn a_new_parameter_takes_its_value_from_the_overlay() {
    let cases = run(Some(OVERLAY), "", "api/queue/urQueueFlush/{call,rule}.*");
    assert_eq!(Vec::from_iter(cases.values()), ["pass", "pass"]);
}

#[rstest]
#[case("urQueueSetRank", &["urQueueSetRank is new", "urcts.yaml"])]
#[case("urQueueFlush", &["with `uint32_t passes`", "URCTS_SPEC_DIR"])]
fn without_the_overlay_the_skip_names_the_remedy(#[case] function: &str, #[case] parts: &[&str]) {
    let cases = run(None, "", &format!("api/queue/{function}"));
    assert_has(&cases["call.valid"], &[&["skip"], parts].concat());
    assert_eq!(cases["rule.hQueue-null"], "pass");
}

#[rstest]
#[case("valid: { urQueueSetRank.rnak: 20 }", "`urQueueSetRank.rnak` names nothing")]
#[case("callable: [urQueueSetRnak]", "`urQueueSetRnak` names nothing")]
#[case("valid: { urQueueSetRank.rank: twenty }", "`twenty` is no value for urQueueSetRank.rank")]
#[case("valid: { urQueueSetRank.hQueue: DEVICE_USM }", "`DEVICE_USM` is no value")]
#[case("valid: { urQueueSetRank.rank: 4294967297 }", "`4294967297` is no value")]
#[case("valid: { urQueueSetRank.rank: -1 }", "`-1` is no value")]
#[case(
    "valid: { urMemBufferCreate.flags: UR_DEVICE_TYPE_CPU }",
    "`UR_DEVICE_TYPE_CPU` is no value"
)]
#[case("valid: { ur_buffer_properties_t.pHost: HOST_USM }", "`HOST_USM` is no value")]
#[case("valid: { urMemBufferCreate.size: 128 }", "only if urMemBufferCreate is under `callable`")]
#[case("counts: { urEventWait.phEventWaitList: numEvnets }", "`numEvnets` cannot count")]
#[case("counts: { urQueueSetRank.rank: hQueue }", "`hQueue` cannot count")]
#[case("calable: []", "calable")]
fn a_mistake_in_the_overlay_is_refused(#[case] line: &str, #[case] part: &str) {
    let desk = changed();
    desk.write("core/urcts.yaml", format!("format: 1\n{line}\n"));
    desk.refuses("list --abi core", &["core/urcts.yaml", part]);
}

#[test]
fn a_back_end_of_its_own_is_told_what_to_do() {
    let cases = run(None, "own-back-end", "api/platform/urPlatformGetInfo/info.BACKEND");
    assert_has(&cases["info.BACKEND"], &["fail", "add it to a spec folder"]);
}
