//! Each kind of change lands under its own heading.

use rstest::rstest;
use urcts_spec::bundled;
use urcts_spec_review::{
    Impact,
    Topic::{self, *},
    diff,
};

use crate::{THINGS, edited, parse};

const RESIZE: &str = "name: Resize";
const LAST: &str = "      - \"`0 == size`\"\n";
const WEIGHT: &str = "  - { name: weight, type: uint32_t, desc: \"[in]\" }\n";
const NUMBER: &str = "name: number, type: uint64_t, desc: \"[in]\" }";
const SIZE: &str = "name: size, type: size_t";

#[rstest]
#[case::prose("Its weight.", "Its mass.", &[], false)]
#[case::respelled_rule("`0 == size`", "`!size`", &[], false)]
#[case::slots(RESIZE, "name: Resize\nordinal: \"0\"", &[(MovedSlot, "urBoxGet"), (MovedSlot, "urBoxResize")], true)]
#[case::tables("name: $x_count_t", "name: $x_count_t\nclass: $xBox", &[(MovedTable, "Box"), (Shift, "ur_dditable_t")], true)]
#[case::renamed_function(RESIZE, "name: Grow", &[(RemovedFunction, "urBoxResize"), (NewFunction, "urBoxGrow")], true)]
#[case::parameter_type(SIZE, "name: size, type: uint32_t", &[(Signature, "urBoxResize")], true)]
#[case::alias("value: uint32_t", "value: uint64_t", &[(Layout, "ur_count_t")], true)]
#[case::new_member(WEIGHT, &format!("{WEIGHT}  - {{ name: age, type: int }}\n"), &[(Layout, "ur_thing_desc_t")], true)]
#[case::swapped_members("sideCount, type: uint32_t, desc: \"[in]\" }\n  - { name: weight",
    "weight, type: uint32_t }\n  - { name: sideCount", &[(Layout, "ur_thing_desc_t")], true)]
#[case::larger_union(NUMBER, &format!("{NUMBER}\n  - {{ name: text, type: \"char[9]\" }}"), &[(Layout, "ur_thing_label_t")], true)]
#[case::value("name: WEIGHT", "name: WEIGHT, value: \"5\"", &[(Value, "UR_THING_INFO_WEIGHT")], true)]
#[case::macro_value("value: \"8\"", "value: \"9\"", &[(Value, "UR_THING_LIMIT")], true)]
#[case::reused_value("name: WEIGHT", "name: AGE", &[(RemovedValue, "UR_THING_INFO_WEIGHT"), (NewValue, "UR_THING_INFO_AGE")], true)]
#[case::answer("[uint32_t]", "[uint64_t]", &[(Answer, "UR_THING_INFO_WEIGHT")], true)]
#[case::new_rule(LAST, &format!("{LAST}      - \"`size > 9`\"\n"), &[(NewRule, "urBoxResize")], false)]
#[case::removed_rule(LAST, "", &[(RemovedRule, "urBoxResize")], false)]
#[case::implied_rule("[in][optional]", "[in]", &[(NewRule, "urThingMake")], false)]
#[case::code("INVALID_BOX_SIZE:", "BUSY:", &[(RuleCode, "urBoxResize")], false)]
#[case::listed_code("  - $X_RESULT_ERROR_INVALID_VALUE\n", "", &[(Codes, "urBoxGet")], false)]
#[case::optional_query("[uint32_t]", "[uint32_t][optional-query]", &[(Optional, "UR_THING_INFO_WEIGHT")], false)]
#[case::new_flag("at times.\" }", "\" }\n  - name: TALL", &[(Mask, "UR_THING_FLAGS_MASK"), (NewValue, "UR_THING_FLAG_TALL")], false)]
#[case::new_function(LAST, &format!("{LAST}---\n{{ type: function, class: $xThing, name: Drop }}"),
    &[(NewFunction, "urThingDrop"), (Shift, "ur_dditable_t")], false)]
#[case::new_table(LAST, &format!("{LAST}---\n{{ type: function, class: $xBox, name: DropExp }}"),
    &[(NewFunction, "urBoxDropExp"), (NewTable, "BoxExp")], false)]
#[case::member_that_fits(NUMBER, &format!("{NUMBER}\n  - {{ name: small, type: int }}"), &[(NewMember, "ur_thing_label_t")], false)]
#[case::renamed_member("name: weight", "name: mass", &[(Respelled, "ur_thing_desc_t")], false)]
#[case::no_const("\"const $x_thing_desc_t*\"", "$x_thing_desc_t*", &[(Respelled, "urThingMake")], false)]
#[case::no_alias("type: $x_count_t", "type: uint32_t", &[(Respelled, "urThingMake")], false)]
#[case::unused_type("$x_thing_label_t", "$x_tag_t", &[(NewType, "ur_tag_t"), (RemovedType, "ur_thing_label_t")], false)]
fn a_change_is_told_for_what_it_is(
    #[case] old: &str,
    #[case] new: &str,
    #[case] expected: &[(Topic, &str)],
    #[case] breaks: bool,
) {
    let found = diff(&parse(THINGS).api, &parse(&edited(old, new)).api);
    let changes: Vec<_> = found.changes.iter().map(|c| (c.topic, c.subject.as_str())).collect();
    assert_eq!(changes, expected, "{found}");
    assert_eq!(!found.with(Impact::Break).is_empty(), breaks);
}

#[test]
fn release_2026_2_moved_slots_and_values_and_retired_the_launch() {
    let [old, new] = ["2026.1", "2026.2"].map(|name| bundled::release(name).unwrap());
    let found = diff(&old, &new);
    let subjects = |topic| -> Vec<_> {
        found.changes.iter().filter(|c| c.topic == topic).map(|c| c.subject.as_str()).collect()
    };
    assert_eq!(
        [MovedSlot, Value, Signature, Layout].map(|topic| subjects(topic).len()),
        [49, 6, 0, 0]
    );
    let setters = ["Value", "Local", "Pointer", "Sampler", "MemObj"];
    let mut retired = setters.map(|kind| format!("urKernelSetArg{kind}")).to_vec();
    retired.push("urEnqueueKernelLaunch".to_owned());
    assert_eq!(subjects(RemovedFunction), retired);
}
