//! Both readers, on good files however they are saved, and on bad ones.

use proptest::{prelude::*, sample::Index};
use rstest::rstest;
use urcts_formats::{Expectations, Results, Verdict, plan::Plan, text};

use crate::{
    samples::{any_run, judged, resaved, seeded, utf16},
    updating::updated,
};

const ENTRY: &str = "format = 1\n[[expect]]\n";

#[rstest]
#[case("format = 2\nnew = 1", "has format 2")]
#[case("", "missing field `format`")]
#[case("+cases = ['a']\nreason = 'mine'", "missing field `status`")]
#[case("+status = ['failed']", "line 3")]
#[case("+platfrom = 'x'", "unknown field `platfrom`")]
#[case("+cases = []", "may not be empty")]
#[case("+message = []", "may not be empty")]
#[case("+cases = ['a/[']", "unclosed character class")]
#[case("format = 1\n[[passes]]\ncases = ['a']\nstatus = ['pass']", "line 4")]
fn bad_expectations(#[case] text: &str, #[case] cause: &str) {
    let error = Expectations::read(text.replace('+', ENTRY).as_bytes()).unwrap_err().to_string();
    assert!(error.contains(cause), "{error}");
}

#[test]
fn a_glob_too_deep_to_compile() {
    let text = format!("{ENTRY}cases = ['{}b{}']", "{a,".repeat(400), "}".repeat(400));
    assert!(Expectations::read(text.as_bytes()).unwrap_err().to_string().contains("line 3"));
}

#[rstest]
#[case(r#"{"format": 2, "cases": 1}"#, "has format 2")]
#[case("7", "expected a result file at line 1")]
#[case(r#"{"format": 1, "targets": [], "cases": []}"#, "`targets` is empty")]
#[case(r#"+{"id": "a", "target": 0, "status": "ok"}]}"#, "unknown variant `ok`")]
#[case(r#"+{"id": "a", "target": 0}]}"#, "missing field `status` at line 2")]
#[case(r#"+{"id": "a", "target": 1, "status": "pass"}]}"#, "cases[0], `a`, is on target 1")]
#[case(r#"+{"id": "a", "target": 0, "status": "pass", "flaky": true}]}"#, "is flaky")]
#[case(r#"+{"id": "a", "target": 0, "status": "pass"}], "planned": 2}"#, "claims all of 2")]
#[case(r#"+{"id": "a//b", "target": 0, "status": "pass"}]}"#, "is no case ID")]
#[case(r#"+{"id": "a ", "target": 0, "status": "pass"}]}"#, "is no case ID")]
#[case(r#"+{"id": "a/b", "target": 0, "status": "pass"}, {"id": "a", "target": 0, "status": "pass"}]}"#, "under another")]
#[case(r#"+], "shard": {"number": "0/0"}}"#, "I from 1 to N")]
#[case(r#"+{"id": "a", "target": 0, "status": "pass"}"#, "EOF while parsing a list at line 2")]
fn bad_results(#[case] text: &str, #[case] cause: &str) {
    let text = text.replace('+', "{\"format\": 1, \"targets\": [{}], \"cases\": [\n");
    let error = Results::read(text.as_bytes()).unwrap_err().to_string();
    assert!(error.contains(cause), "{error}");
}

#[test]
fn another_encoding_is_named() {
    let bytes = b"\n\n# caf\xe9";
    for error in [Results::read(bytes).unwrap_err(), Expectations::read(bytes).unwrap_err()] {
        assert!(error.to_string().starts_with("line 3 is not UTF-8"), "{error}");
    }
}

#[test]
fn broken_utf16_is_not_mended() {
    let whole = utf16("format = 1 # ", u16::to_le_bytes);
    for end in [&b"x"[..], b"\x00\xd8"] {
        let error = Expectations::read(&[&whole, end].concat()).unwrap_err().to_string();
        assert!(error.contains("is not UTF-16"), "{error}");
    }
}

#[test]
fn a_failure_without_a_verdict_still_fails() {
    let text =
        r#"{"format": 1, "targets": [{}], "cases": [{"id": "a", "target": 0, "status": "fail"}]}"#;
    assert_eq!(Results::read(text.as_bytes()).unwrap().cases[0].verdict, Some(Verdict::NewFailure));
}

/// Each `@` stands for 100,000 characters.
#[rstest]
#[case("toml", "@", "line 1")]
#[case("toml", "format = 1\n'@' = 1", "unknown field")]
#[case("toml", "format = 1\n[[expect]]\ncases = ['@[']", "unclosed character class")]
#[case("toml", "format = 1\n[[expect]]\nstatus = ['@']", "expected one of `pass`")]
#[case("json", r#"{"format": "@"}"#, "expected u32 at line 1")]
#[case(
    "json",
    r#"{"format": 1, "targets": [{}], "cases": [{"id": "@", "target": 0, "status": "pass"}]}"#,
    "is no case ID"
)]
#[case("csv", "@", "line 1")]
#[case("csv", "@,a,b", "put quotes round")]
fn an_error_stays_short(
    #[case] kind: &str,
    #[case] text: &str,
    #[case] cause: &str,
    #[values("é/", r"\n")] filler: &str,
) {
    let bytes = text.replace('@', &filler.repeat(50_000)).into_bytes();
    let error = match kind {
        "toml" => Expectations::read(&bytes).unwrap_err(),
        "json" => Results::read(&bytes).unwrap_err(),
        _ => Plan::read("plan", &bytes, &["a"]).unwrap_err(),
    };
    let error = error.to_string();
    assert!(error.len() < 1000 && error.contains(cause), "{error:.2000}");
}

/// `text`, with a character that neither format allows at the start of a line, and that line's number.
fn spoiled(text: &str, place: Index) -> (String, usize) {
    let mut lines: Vec<_> = text.lines().map(str::to_owned).collect();
    let index = place.index(lines.len());
    lines[index].insert(0, '@');
    (lines.join("\n"), index + 1)
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn results_read_back_however_they_are_saved(results in any_run()) {
        let json = results.to_json();
        prop_assert_eq!(text::lines(&json) + "\n", &*json);
        for text in resaved(&json).into_iter().chain([json.into()]) {
            prop_assert_eq!(&Results::read(&text).unwrap(), &results);
        }
    }

    #[test]
    fn expectations_judge_alike_however_they_are_saved(old in any_run(), new in any_run()) {
        let file = updated("", &old);
        for text in resaved(&file) {
            prop_assert_eq!(judged(&new, &text), judged(&new, &file));
        }
    }

    #[test]
    fn a_slip_gets_its_line(results in any_run(), place: Index) {
        let (json, line) = spoiled(&results.to_json(), place);
        let error = Results::read(json.as_bytes()).unwrap_err().to_string();
        prop_assert!(error.contains(&format!("line {line} ")), "{line}: {error}");
        let (toml, line) = spoiled(&updated("", &results), place);
        let error = Expectations::read(toml.as_bytes()).unwrap_err().to_string();
        prop_assert!(error.contains(&format!("line {line},")), "{line}: {error}");
    }

    #[test]
    fn a_truncated_result_file_is_refused(results in any_run(), end: Index) {
        let json = results.to_json();
        prop_assert!(Results::read(&json.as_bytes()[..end.index(json.len() - 1)]).is_err());
    }
}
