//! Each kind of fault is found, once, where it is.

use rstest::rstest;
use urcts_spec::Severity::{self, Error, Warning};
use urcts_spec_review::check;

use crate::{THINGS, edited, parse};

const RULE: &str = "`size == 0`\"";
const ROUND: &str = "name: ROUND, value: \"$X_BIT(1)\"";

#[test]
fn a_sound_spec_has_no_finding() {
    assert_eq!(check(&parse(THINGS)).to_string(), "");
}

/// The finding is on the last line of the new text.
#[rstest]
#[case::another_code(
    "few give $X_RESULT_ERROR_INVALID_SIZE",
    "few give $X_RESULT_ERROR_BUSY",
    Warning,
    "[prose-code]: the prose names ERROR_BUSY, but the `returns` of urThingMake give ERROR_INVALID_SIZE"
)]
#[case::no_code(
    "It gives $X_RESULT_ERROR_BUSY",
    "It gives ${X}_RESULT_ERROR_INVALID_VALUE",
    Warning,
    "[prose-code]: the prose names ERROR_INVALID_VALUE, which the `returns` of urThingMake lack"
)]
#[case::code_of_a_named_function(
    "Makes $xThingMake",
    "Makes $xBoxGet",
    Warning,
    "[prose-code]: the prose names ERROR_BUSY, which the `returns` of urBoxGet lack"
)]
#[case::sibling_rule(
    "INVALID_BOX_SIZE:\n      - \"`0",
    "BUSY:\n      - \"`0",
    Warning,
    "[sibling-code]: urBoxResize gives ERROR_BUSY where urThingMake gives ERROR_INVALID_SIZE"
)]
#[case::sibling_prose(
    "`0 == size`\"",
    "`0 == size`\"\n  - $X_RESULT_ERROR_BUSY:\n      - The shelf is too short",
    Warning,
    "[sibling-code]: urBoxResize gives ERROR_BUSY where urThingGet gives ERROR_INVALID_SIZE"
)]
#[case::parameter(
    "The room in phThings.",
    "The room\n\n      in phThing.",
    Warning,
    "[unknown-name]: `phThing` is no parameter of urThingGet"
)]
#[case::quoted_parameter(
    "that `weight`",
    "that `mass`",
    Warning,
    "[unknown-name]: `mass` is no parameter"
)]
#[case::member(
    "_t::weight",
    "_t::size",
    Warning,
    "[unknown-name]: `size` is no member of ur_thing_desc_t"
)]
#[case::function("what clCreateThing", "what $xThingMaker", Warning, "there is `urThingMake`")]
#[case::constant(
    "${X}_STRUCTURE_TYPE_THING_DESC",
    "${X}_THING_DESC",
    Warning,
    "there is `UR_STRUCTURE_TYPE_THING_DESC`"
)]
#[case::type_name(
    "Some of $x_thing_flag_t",
    "Some of $x_thing_bit_t",
    Warning,
    "`ur_thing_bit_t` is not declared"
)]
#[case::no_colon(
    "  - $X_RESULT_ERROR_INVALID_VALUE",
    "  - $X_RESULT_ERROR_INVALID_VALUE - \"Never.\"",
    Warning,
    "[malformed]: this code lacks its colon"
)]
#[case::code_twice(
    "  - $X_RESULT_ERROR_INVALID_VALUE",
    "  - $X_RESULT_ERROR_INVALID_SIZE",
    Warning,
    "[duplicate]: urBoxGet lists UR_RESULT_ERROR_INVALID_SIZE twice"
)]
#[case::rule_twice(
    RULE,
    "`size == 0`\"\n      - \"`!size`\"",
    Warning,
    "[duplicate]: urThingMake has this rule twice"
)]
#[case::prose_twice(
    "too short.\"",
    "too short.\"\n      - If the shelf  is too short.",
    Warning,
    "has this condition twice"
)]
#[case::two_codes(
    "`0 == size`",
    "`hBox == NULL`",
    Warning,
    "[two-codes]: urBoxResize gives this condition both ERROR_INVALID_NULL_HANDLE and ERROR_INVALID_BOX_SIZE"
)]
#[case::macro_twice(
    "value: \"8\"",
    "value: \"8\"\n---\n{ type: macro, value: \"9\", name: $X_THING_LIMIT }",
    Error,
    "[duplicate]: the macro `UR_THING_LIMIT` is defined twice"
)]
#[case::one_name_in_two_enums(
    "  - name: THING_DESC",
    "  - name: THING_DESC\n---\n{ type: enum, name: $x_structure_t, etors: [name: TYPE_THING_DESC] }",
    Error,
    "[duplicate]: two enums declare `UR_STRUCTURE_TYPE_THING_DESC`"
)]
#[case::flag_value(
    ROUND,
    "name: ROUND, value: \"1\"",
    Error,
    "[clashing-value]: `UR_THING_FLAG_ROUND` and `UR_THING_FLAG_RED` both have the value 1"
)]
#[case::value_of_an_extension(
    "  - name: ERROR_BUSY",
    "  - name: ERROR_BUSY\n---\n{ type: enum, extend: true, name: $x_result_t, etors: [{ name: ERROR_LATE, value: \"7\" }] }",
    Error,
    "[clashing-value]: `UR_RESULT_ERROR_LATE` and `UR_RESULT_ERROR_BUSY`"
)]
#[case::never(
    RULE,
    "`size == 0 && size > 0`\"",
    Error,
    "[never-holds]: this condition can never hold"
)]
#[case::dead_alternative(
    RULE,
    "`size == 0 || size < 0`\"",
    Warning,
    "[never-holds]: alternative 2"
)]
#[case::always(RULE, "`size != 1 || size != 2`\"", Error, "[always-holds]")]
fn a_planted_fault_is_found(
    #[case] old: &str,
    #[case] new: &str,
    #[case] severity: Severity,
    #[case] message: &str,
) {
    let text = edited(old, new);
    let found = check(&parse(&text));
    let [finding] = found.0.as_slice() else { panic!("not one finding:\n{found}") };
    let line = text[..THINGS.find(old).unwrap() + new.len()].lines().count();
    let excerpt = new.lines().last().unwrap().trim();
    assert_eq!(finding.severity, severity);
    for part in [message, &format!("things.yml:{line}:"), excerpt] {
        assert!(finding.to_string().contains(part), "no `{part}` in\n{finding}");
    }
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    assert_eq!(check(&parse(&windows)), found);
}

/// As upstream's `urDeviceGet` once was: no rule, and prose that agrees with its own `returns`.
#[test]
fn prose_alone_shows_a_sibling_out_of_step() {
    let text = edited(
        "room, or the call gives $X_RESULT_ERROR_INVALID_SIZE",
        "room, or the call gives $X_RESULT_ERROR_INVALID_VALUE",
    );
    let found = check(&parse(&text.replace("      - \"`phBoxes && !NumEntries`\"\n", "")));
    let messages: Vec<_> = found.0.iter().map(|finding| &finding.message).collect();
    assert_eq!(
        messages,
        ["urBoxGet gives ERROR_INVALID_VALUE where urThingGet gives ERROR_INVALID_SIZE"]
    );
}

#[test]
fn rules_are_siblings_whatever_their_handles_are_called() {
    let text = edited("INVALID_SIZE:\n      - \"`phBoxes", "BUSY:\n      - \"`phBoxes");
    let found = check(&parse(&text)).to_string();
    assert!(
        found.contains("urBoxGet gives ERROR_BUSY where urThingGet gives ERROR_INVALID_SIZE"),
        "{found}"
    );
}

#[test]
fn an_annotation_names_a_sibling() {
    let found = check(&parse(&THINGS.replacen("range(0, NumEntries)", "range(0, NumEntry)", 1)));
    let [finding] = found.0.as_slice() else { panic!("not one finding:\n{found}") };
    assert_eq!(finding.message, "`NumEntry` is no parameter or member of urThingGet");
    assert_eq!(finding.notes, ["there is `NumEntries`"]);
}
