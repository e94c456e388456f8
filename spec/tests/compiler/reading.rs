//! Slips, errors and encodings.

use rstest::rstest;
use urcts_spec::{Severity, Spec};

use crate::{CONDITION, SMALL, edited, parse};

#[rstest]
#[case::no_colon("INVALID_SIZE:", "INVALID_SIZE", "lacks its colon")]
#[case::unknown_bare_code("  - $X_RESULT", "  - $X_RESULT_TYPO\n  - $X_RESULT", "UR_RESULT_TYPO")]
#[case::one_backtick("If the moon is full", "`b == 1", "lacks a backtick")]
fn a_slip_is_a_warning_and_keeps_the_rule(
    #[case] old: &str,
    #[case] new: &str,
    #[case] cause: &str,
) {
    let (text, line) = edited(old, new);
    let spec = parse(text).unwrap();
    assert_eq!(spec.api, parse(SMALL).unwrap().api);
    assert_eq!(spec.api.functions["urThingMake"].rules[0].condition, CONDITION);
    let [warning] = spec.warnings.0.as_slice() else { panic!("{}", spec.warnings) };
    assert_eq!((warning.severity, warning.line), (Severity::Warning, Some(line)));
    assert!(warning.message.contains(cause), "{warning}");
}

#[rstest]
#[case::syntax("name: Make", "name: Make: x", "mapping")]
#[case::tab("  - name: ROUND", "\t- name: ROUND", "tab")]
#[case::key("returns:", "retruns:", "retruns")]
#[case::key_twice("name: Make", "class: $xOther", "class")]
#[case::kind("type: handle", "type: handel", "handel")]
#[case::name("name: Make", "name: Ma-ke", "not a valid name")]
#[case::keyword("name: ROUND", "name: Self", "not a valid name")]
#[case::name_twice("name: ROUND", "name: RED", "declared twice")]
#[case::type_name("type: uint64_t", "type: uint65_t", "no type `uint65_t`")]
#[case::query_type("[char[]]", "[chr[]]", "no type `chr[]`")]
#[case::value("$X_BIT(0)", "$X_BIT(32)", "32-bit number")]
#[case::annotation("[in][optional]", "[in][optionl]", "`[optionl]` is not an annotation")]
#[case::code("_INVALID_SIZE:", "_INVALID_SIZ:", "no result code")]
#[case::parameter(CONDITION, "c == 0", "`c` is neither")]
#[case::member(CONDITION, "pDesc->sise == 0", "no member `sise`")]
#[case::element(CONDITION, "pDesc->sides[2] == 0", "no element 2")]
#[case::assignment(CONDITION, "a = 0", "expected an operator")]
#[case::unfinished(CONDITION, "(a == 0", "`)` should follow")]
#[case::pointer_order(CONDITION, "pDesc < 4", "does not apply")]
#[case::constant(CONDITION, "1 == 1", "mentions no parameter")]
#[case::division(CONDITION, "a % (1 - 1)", "divides by zero")]
fn an_error_has_its_file_line_and_excerpt(
    #[case] old: &str,
    #[case] new: &str,
    #[case] cause: &str,
) {
    let (text, line) = edited(old, new);
    let shown = parse(&text).map(drop).unwrap_err().to_string();
    for part in [cause, &format!("core/small.yml:{line}:"), new.trim()] {
        assert!(shown.contains(part), "no `{part}` in\n{shown}");
    }
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    assert_eq!(parse(windows).unwrap_err().to_string(), shown);
}

#[test]
fn crlf_and_a_bom_change_nothing() {
    let plain = parse(SMALL).unwrap();
    let windows = parse(format!("\u{feff}{}", SMALL.replace('\n', "\r\n"))).unwrap();
    assert_eq!((windows.facts(), windows.api), (plain.facts(), plain.api));
}

#[test]
fn a_blank_line_after_a_missing_colon_keeps_the_rule() {
    let (text, _) = edited("INVALID_SIZE:", "INVALID_SIZE\n");
    assert_eq!(parse(text).unwrap().api, parse(SMALL).unwrap().api);
}

#[test]
fn a_no_break_space_is_named() {
    let error = parse("type:\u{a0}header\n").unwrap_err().to_string();
    assert!(error.contains("no-break space") && error.contains("small.yml:1:"), "{error}");
}

#[test]
fn another_encoding_is_named() {
    let error = parse(b"type: header\ndesc: caf\xe9\n").unwrap_err().to_string();
    assert!(error.contains("not UTF-8") && error.contains("small.yml:2:"), "{error}");
}

#[test]
fn a_folder_that_is_no_whole_spec_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let error = |path: &str| Spec::read(&folder.path().join(path)).unwrap_err().to_string();
    assert!(error("absent").contains("cannot read the folder"));
    assert!(error("").contains("no .yml file"));
    std::fs::write(folder.path().join("workflow.yml"), "").unwrap();
    assert!(error("").contains("no enum `ur_result_t`"));
}
