//! Grouping failures into findings, and their commands.

use rstest::rstest;
use serde_json::{Value, json};
use urcts_formats::{
    Case, Cause, Expectations, Finding, Ground,
    Harm::{self, *},
    Results, Skip, Status, Symptom, Via, command,
};

use crate::samples::{case, judged, run, target};

/// A failure of the case `name` of `function`, which showed after a call of `after`.
pub fn effect(function: &str, name: &str, after: &str, harm: Harm, message: &str) -> Case {
    let cause = Cause { harm: Some(harm), failed_in: Some(after.to_owned()), ..Cause::default() };
    let id = format!("api/a/{function}/{name}");
    Case { function: function.to_owned(), cause, ..case(&id, Status::Fail, message) }
}

/// As [`effect`], where `called` has returned `UR_RESULT_{code}`.
pub fn refusal(function: &str, name: &str, called: &str, harm: Harm, code: &str) -> Case {
    let mut case = effect(function, name, called, harm, &format!("refused: {harm}"));
    (case.cause.symptom, case.actual) = (Some(Symptom::Code), Some(format!("UR_RESULT_{code}")));
    case
}

pub fn blocked(mut case: Case) -> Case {
    (case.status, case.cause.skip) = (Status::Skip, Some(Skip::Blocked));
    case
}

fn with(status: Status, case: Case) -> Case {
    Case { status, ..case }
}

fn of(cases: impl IntoIterator<Item = Case>) -> Results {
    let mut results = run(cases);
    Expectations::default().judge_all(&mut results);
    results
}

/// Each title, with how many cases show the fault and how many it blocks.
fn titles(results: &Results) -> Vec<String> {
    let title =
        |it: &Finding| format!("{} {}+{}", it.title(), it.cases().count(), it.blocked().count());
    results.findings().iter().map(title).collect()
}

#[test]
fn one_code_of_one_function_is_one_finding_whichever_case_meets_it() {
    let results = of([
        blocked(refusal("urG", "set_up", "urF", WrongAnswer, "A")),
        refusal("urF", "optional", "urF", WrongCode, "A"),
        refusal("urF", "required", "urF", WrongAnswer, "A"),
        refusal("urF", "other_code", "urF", WrongCode, "B"),
        refusal("urG", "other_function", "urG", WrongCode, "A"),
    ]);
    let expected = [
        "urF: wrongly returns UR_RESULT_A 2+1",
        "urF: refused: wrong error code (UR_RESULT_B) 1+0",
        "urG: refused: wrong error code (UR_RESULT_A) 1+0",
    ];
    assert_eq!(titles(&results), expected);
    assert_eq!(results.findings()[0].example().id, "api/a/urF/required");
}

#[test]
fn an_effect_belongs_to_the_function_under_test_and_an_output_to_its_call() {
    let unwritten = |function, message| {
        let mut case = effect(function, "output", "urH", WrongAnswer, message);
        case.cause.symptom = Some(Symptom::NoOutput);
        case
    };
    let results = of([
        effect("urF", "one", "urFinish", WrongData, "wrong bytes"),
        effect("urF", "two", "urWait", WrongData, "wrong bytes"),
        effect("urG", "one", "urFinish", WrongData, "wrong bytes"),
        unwritten("urG", "null"),
        unwritten("urH", "unwritten"),
    ]);
    assert_eq!(
        titles(&results),
        ["urF: wrong bytes 2+0", "urG: wrong bytes 1+0", "urH: unwritten 2+0"]
    );
}

#[test]
fn a_hang_takes_in_the_cases_that_it_blocks() {
    let results = of([
        with(Status::Timeout, effect("urF", "one", "urH", Crash, "the target hangs")),
        blocked(effect("urG", "two", "urH", Crash, "urH hangs")),
    ]);
    assert_eq!(titles(&results), ["urH: the target hangs 1+1"]);
}

#[test]
fn harm_comes_before_size_and_what_fails_the_run_before_harm() {
    let mut inference = effect("urA", "x", "urA", WrongAnswer, "inferred");
    inference.cause.ground = Some(Ground::Inference);
    let results = run([
        inference,
        with(Status::Crash, effect("urB", "x", "urB", Crash, "known")),
        effect("urC", "x", "urC", WrongCode, "code"),
        effect("urC", "y", "urC", WrongCode, "code"),
        effect("urD", "x", "urD", WrongData, "small"),
        effect("urE", "x", "urE", WrongData, "large"),
        effect("urE", "y", "urE", WrongData, "large"),
        effect("urF", "x", "urF", Memory, "leak"),
        with(Status::Unchecked, effect("urG", "x", "urG", WrongCode, "accepted")),
    ]);
    let file = "format = 1\n[[expect]]\ncases = ['*/urB']\nstatus = ['crash']";
    let faults = |results: &Results| {
        Vec::from_iter(judged(results, file).findings().iter().map(Finding::fault))
    };
    assert_eq!(faults(&results), ["leak", "large", "small", "code", "inferred", "known"]);
    assert!(faults(&Results { strict: true, ..results }).contains(&"accepted".to_owned()));
}

#[test]
fn a_new_case_of_a_known_fault_is_a_finding_that_fails() {
    let results = run(["old", "new"].map(|name| refusal("urF", name, "urF", WrongCode, "A")));
    let results = judged(&results, "format = 1\n[[expect]]\ncases = ['*/old']\nstatus = ['fail']");
    let findings = results.findings();
    let seen = findings.iter().map(|it| (it.fails(), it.results.len(), it.example().id.as_str()));
    assert!(seen.eq([(true, 1, "api/a/urF/new"), (false, 1, "api/a/urF/old")]));
}

#[test]
fn the_result_file_has_them_and_is_never_believed_about_them() {
    let mut results = of([
        refusal("urF", "own", "urF", WrongAnswer, "A"),
        blocked(refusal("urG", "other", "urF", WrongAnswer, "A")),
    ]);
    results.targets[0].library = "a.so".to_owned();
    let mut file: Value = serde_json::from_str(&results.to_json()).unwrap();
    let expected = json!([{
        "function": "urF", "fault": "refused: wrong answer or missing function (UR_RESULT_A)",
        "harm": "wrong_answer", "verdict": "new_failure",
        "rerun": "urcts run api/a/urF/own --adapter a.so",
        "repro": "urcts repro api/a/urF/own --adapter a.so --out repro.c",
        "cases": [{ "id": "api/a/urF/own", "target": 0 }],
        "blocked": [{ "id": "api/a/urG/other", "target": 0 }],
    }]);
    assert_eq!(std::mem::replace(&mut file["findings"], json!([])), expected);
    assert_eq!(Results::read(file.to_string().as_bytes()).unwrap().findings().len(), 1);
}

#[rstest]
#[case("a b.so", "--loader 'a b.so'")]
#[case("-a.so", "--loader=-a.so")]
#[case("'$(x)\x1b", r"--loader $'\x27$(x)\x1b'")]
fn a_command_has_the_options_of_its_run_and_is_quoted(#[case] library: &str, #[case] words: &str) {
    let failure =
        Case { target: 1, ..with(Status::Unchecked, effect("urF", "x", "urF", WrongCode, "")) };
    let mut results = Results {
        targets: vec![target("P", "D"); 2],
        seed: 7,
        depth: Some("full".to_owned()),
        width: Some(4),
        strict: true,
        target_options: vec!["--wrapper".to_owned(), "valgrind -q".to_owned()],
        ..run([failure])
    };
    let second = &mut results.targets[1];
    (second.library, second.via, second.layers) =
        (library.to_owned(), Some(Via::Loader), vec!["L".to_owned()]);
    let rest = "--layer L --device 1 --seed 7 --depth full --width 4 --wrapper 'valgrind -q'";
    let expected = format!("urcts run api/a/urF/x {words} {rest} --strict");
    assert_eq!(command::rerun(&results, &results.cases[0]), expected);
}
