//! Adapters of a revision that is made to differ from today's as those of early 2024 do.

use std::sync::LazyLock;

use rstest::rstest;
use urcts_spec::{Api, CType, Enumerator, Field, TypeDef, profile};

use crate::{Desk, assert_has, host_functions};

const ENQUEUE: &str = "urEnqueueCommandBufferExp";
const UPDATE: &str = "urCommandBufferUpdateKernelLaunchExp";
const CONSTANTS: &str = "urProgramSetSpecializationConstants";

fn queries(api: &mut Api) -> &mut Vec<Enumerator> {
    let TypeDef::Enum(queries) = &mut api.types["ur_device_info_t"] else {
        panic!("it is an enum")
    };
    &mut queries.enumerators
}

fn members<'a>(api: &'a mut Api, name: &str) -> &'a mut Vec<Field> {
    let name = format!("ur_exp_command_buffer_{name}_t");
    let TypeDef::Record(record) = &mut api.types[&name] else { panic!("it is a struct") };
    &mut record.members
}

/// Today's revision without the queries for pools and for a program's constants.
fn before_the_queries() -> Api {
    let mut api = profile::read_trusted(urcts_api::PROFILE);
    let later = ["USM_POOL_SUPPORT", "PROGRAM_SET_SPECIALIZATION_CONSTANTS"];
    queries(&mut api).retain(|it| !later.contains(&it.name.as_str()));
    api
}

fn earlier() -> Api {
    let mut api = before_the_queries();
    let all = queries(&mut api);
    let support = all.iter().position(|it| it.name == "COMMAND_BUFFER_SUPPORT_EXP").unwrap();
    let name = "COMMAND_BUFFER_UPDATE_SUPPORT_EXP".to_owned();
    all[support] = Enumerator { name, value: 0x1001, ..all[support].clone() };
    all.retain(|it| it.name != "COMMAND_BUFFER_UPDATE_CAPABILITIES_EXP");

    let mut enqueue = api.functions.shift_remove(ENQUEUE).unwrap();
    enqueue.name = "urCommandBufferEnqueueExp".to_owned();
    enqueue.params.swap(0, 1);
    let mut slots = api.tables.iter_mut().flat_map(|table| &mut table.slots);
    slots.find(|slot| *slot == ENQUEUE).unwrap().clone_from(&enqueue.name);
    api.functions.insert(enqueue.name.clone(), enqueue);

    members(&mut api, "desc").retain(|it| it.name != "isInOrder");
    members(&mut api, "update_value_arg_desc")[3].ty = CType::named("uint32_t");
    let moved: Vec<_> = members(&mut api, "update_kernel_launch_desc").drain(2..4).collect();
    let update = &mut api.functions[UPDATE];
    update.params.splice(..2, [moved[0].clone()]);
    update.params[1].notes.count = None;
    update.rules.clear();

    let wrap = &mut api.functions["urDeviceCreateWithNativeHandle"];
    wrap.params[1].name = "hPlatform".to_owned();
    wrap.params[1].ty = CType::named("ur_platform_handle_t");
    wrap.rules.clear();
    api
}

static BUILT: LazyLock<Desk> = LazyLock::new(|| {
    let desk = Desk::lasting();
    desk.urcts("spec gen --out .", 0);
    host_functions::compile(&desk, &earlier(), include_str!("earlier_spec.c"));
    desk
});

/// The status, the message and the call of one case. Without a trait, the adapter is `host`.
fn run(api: &Api, trait_name: Option<&str>, function: &str, case: &str) -> String {
    let desk = Desk::new();
    desk.write("abi.json", profile::write(api));
    let mut command = desk.command(&format!("run api/*/{function}/{case} --abi abi.json --json r"));
    if let Some(name) = trait_name {
        command.arg("--adapter").arg(BUILT.0.path().join("lib.so")).env("TRAIT", name);
    }
    eprintln!("{}", String::from_utf8_lossy(&command.output().unwrap().stderr));
    let results = desk.json("r");
    let text = |key| results["cases"][0][key].as_str().unwrap_or_default();
    ["status", "message", "call"].map(text).join(" ").trim().to_owned()
}

#[rstest]
#[case(ENQUEUE, "call.valid")]
#[case(ENQUEUE, "rule.hQueue-null")]
#[case(ENQUEUE, "random_buffer_graphs")]
#[case(UPDATE, "call.valid")]
#[case(UPDATE, "changes_arguments")]
#[case(UPDATE, "changes_the_range")]
#[case(UPDATE, "refuses_misuse")]
#[case("urDeviceCreateWithNativeHandle", "call.valid")]
#[case("urDeviceCreateWithNativeHandle", "root_round_trip")]
#[case("urUSMPoolCreate", "agrees_with_pool_support")]
fn a_sound_adapter_passes(#[case] function: &str, #[case] case: &str) {
    assert_eq!(run(&earlier(), Some(""), function, case), "pass");
}

#[rstest]
#[case("runs-nothing", ENQUEUE, "random_buffer_graphs", "")]
#[case("updates-only-the-first", UPDATE, "changes_arguments", "does not follow the update")]
#[case("refuses-the-first", UPDATE, "changes_arguments", "Exp(hCommand=<handle>, ")]
#[case("later-code", UPDATE, "refuses_misuse", "other dimensions")]
fn a_fault_is_caught(
    #[case] fault: &str,
    #[case] function: &str,
    #[case] case: &str,
    #[case] part: &str,
) {
    let result = run(&earlier(), Some(fault), function, case);
    assert!(result.starts_with("fail ") && result.contains(part), "{result}");
}

#[rstest]
#[case("no-command-buffers", ENQUEUE, "call.valid", "the device has no command buffers")]
#[case("no-updates", UPDATE, "changes_arguments", "no such updates")]
#[case("", UPDATE, "changes_the_kernel", "no such updates")]
#[case("", UPDATE, "changes_the_dimensions", "keeps the dimensions")]
#[case("", ENQUEUE, "keeps_the_recorded_order", "does not promise")]
fn what_is_not_promised_is_skipped(
    #[case] trait_name: &str,
    #[case] function: &str,
    #[case] case: &str,
    #[case] part: &str,
) {
    assert_has(&run(&earlier(), Some(trait_name), function, case), &["skip ", part]);
}

#[rstest]
fn a_function_without_its_query_may_be_refused_only_with_a_listed_code(
    #[values("call.valid", "serves_sizes_around_its_limits")] case: &str,
) {
    let (mut api, create) = (earlier(), "urUSMPoolCreate");
    assert_has(&run(&api, Some("no-pools"), create, case), &["skip ", "is unsupported"]);
    api.functions[create].codes.retain(|code| code != "ERROR_UNSUPPORTED_FEATURE");
    assert_has(&run(&api, Some("no-pools"), create, case), &["fail a valid call fails"]);
}

#[test]
fn constants_are_tested_without_their_query_and_by_the_revisions_codes() {
    let mut api = before_the_queries();
    assert_eq!(run(&api, None, CONSTANTS, "apply_to_the_next_build"), "pass");
    assert_eq!(run(&api, None, CONSTANTS, "bad_entries"), "pass");
    api.functions[CONSTANTS].codes.retain(|code| code != "ERROR_INVALID_SPEC_ID");
    assert_has(&run(&api, None, CONSTANTS, "bad_entries"), &["skip ", "no codes"]);
}

#[test]
fn pools_are_tested_without_their_query() {
    assert_eq!(run(&before_the_queries(), None, "urUSMDeviceAlloc", "pools_are_isolated"), "pass");
}
