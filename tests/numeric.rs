//! The numeric cases against devices that compute wrong numbers.

#[path = "planted/driver.rs"]
mod driver;

use driver::{Planted, Row};
use rstest::rstest;

fn rows(defect: &str, args: &str) -> Vec<Row> {
    let args: Vec<_> = args.split(' ').chain(["--device=0"]).collect();
    let run = Planted::new(defect, false).run(&args);
    assert!(run.results.complete, "{}", run.text);
    let fails = run.results.cases.iter().any(|row| row.status == "fail");
    assert_eq!(run.exit, Some(fails.into()), "{}", run.text);
    run.results.cases
}

fn row(defect: &str, args: &str) -> Row {
    rows(defect, &format!("compute/{args}")).remove(0)
}

#[rstest]
#[case("flushes", "math/exp/f32", "a result is zero where it must be denormal", "exp(-0x1.")]
#[case(
    "flushes",
    "conversions/to_f32/f64",
    "a result is zero where it must be denormal",
    "on f64, width 1"
)]
#[case("loses-the-sign-of-zero", "math/sin/f32", "a zero has the wrong sign", "sin(-0x0p+0)")]
#[case("loses-the-sign-of-zero", "math/ceil/f32", "a zero has the wrong sign", "ceil(-0x0p+0)")]
#[case("one-for-true", "relational/isless/f32", "a result is wrong", "on f32, width 2")]
#[case(
    "wrong-third-lane",
    "common/max/f32 --width=3",
    "a result is wrong",
    "width 3, lane 2, of max(("
)]
#[case(
    "unwritten-third-lane",
    "math/cos/f32 --width=3",
    "a result is not written",
    "width 3, lane 2"
)]
#[case("writes-past-the-end", "integer/abs/i8", "the kernel writes outside its result", "on i8")]
#[case("loses-the-sign-of-zero", "math/negate/f32", "a zero has the wrong sign", "negate(0x0p+0)")]
#[case(
    "three-ulp-out",
    "math/reciprocal/f32",
    "a result is outside its error bound",
    "reciprocal("
)]
#[case("equal-is-greater", "integer/comparisons/i16", "a result is wrong", "greater(0, 0)")]
#[case("either-for-both", "integer/logical/u8", "a result is wrong", "both(0, 1)")]
#[case("swizzles-keep-the-first-lane", "vectors/swizzle/f64", "a result is wrong", "lane 0")]
#[case("three-halves-are-not-padded", "half/vloada_half_constant", "a result is wrong", "width 3")]
#[case("three-halves-are-not-padded", "half/vloada_half_private", "a result is wrong", "width 3")]
#[case("three-halves-are-not-padded", "half/round_trip/f64", "a result is wrong", "width 3")]
#[case("halves-round-to-nearest", "half/vstore_half_local/f32", "a result is wrong", "half_rt")]
fn a_defect_is_named(
    #[case] defect: &str,
    #[case] args: &str,
    #[case] cause: &str,
    #[case] call: &str,
) {
    let row = row(defect, args);
    assert_eq!(row.status, "fail");
    assert!(row.message.starts_with(cause) && row.call.as_ref().unwrap().contains(call), "{row:?}");
}

#[rstest]
fn a_second_result_that_is_never_stored_is_named(
    #[values("math/modf", "pointers/modf", "pointers/modf_generic")] function: &str,
) {
    let row = row("stores-no-second-result", &format!("{function}/f32"));
    assert!(row.message.contains("a result is not written"), "{row:?}");
}

#[test]
fn a_scalar_gives_one_for_true() {
    assert_eq!(row("one-for-true", "relational/isless/f32 --width=1").status, "pass");
}

/// The sound device is within half an ULP, and the bound of `exp` is 3.
#[test]
fn an_error_just_past_the_bound_fails_and_one_within_it_is_reported() {
    let [within, past] = ["two-ulp-out", "three-ulp-out"].map(|it| row(it, "math/exp/f32"));
    assert_eq!([&within.status, &past.status], ["pass", "fail"]);
    assert!((2.49..2.51).contains(&within.max_ulp.unwrap()), "{within:?}");
    assert!((3.49..3.51).contains(&past.max_ulp.unwrap()), "{past:?}");
    assert!(within.worst_input.unwrap().contains("0x1.") && within.inputs == Some(6 * 12288));
    assert!(
        past.expected.unwrap().starts_with("[0x1.") && past.actual.unwrap().contains("ULP out")
    );
}

#[test]
fn no_numeric_case_passes_whatever_it_is_given() {
    let rows = rows("all-ones", "compute --width=4");
    let numeric: Vec<_> = rows.iter().filter(|row| row.inputs.is_some()).collect();
    // The defect spills over narrow results, which must not be the only complaint.
    let is_caught =
        |row: &Row| row.status == "fail" && row.message != "the kernel writes outside its result";
    // A quiet NaN is all that `nan` must give.
    let passing = numeric.iter().filter(|row| !is_caught(row) && !row.id.contains("/nan/"));
    assert_eq!(passing.map(|row| &row.id).collect::<Vec<_>>(), [""; 0]);
    assert!(numeric.len() > 790, "{}", numeric.len());
    // The cases of the execution model fail too, unless they read no buffer.
    let families = ["basic", "thread_dimensions", "atomics", "work_group", "sub_group", "spirv"];
    let is_theirs = |row: &&Row| families.iter().any(|it| row.id.split('/').nth(1) == Some(it));
    let passing = rows.iter().filter(is_theirs).filter(|row| row.status == "pass");
    assert_eq!(passing.map(|row| &row.id).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_bound_of_our_own_fails_only_a_strict_run() {
    let exit = |defect, more: &[&str]| {
        let args = [&["compute/common/mix/f64", "--device=0", "--width=16"], more].concat();
        Planted::new(defect, false).run(&args).exit
    };
    assert_eq!(exit("coarse-doubles", &[]), Some(0));
    assert_eq!(exit("coarse-doubles", &["--strict"]), Some(1));
    assert_eq!(exit("all-ones", &[]), Some(1));
}

/// The bound of `cbrt` is 2, so one defect takes some results past it and the other nearly all.
#[test]
fn a_known_failure_may_not_spread() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("known.toml");
    let run = |defect, more: &[&str]| {
        let args = ["compute/math/cbrt/f32", "--device=0", "--expect", file.to_str().unwrap()];
        Planted::new(defect, false).run(&[&args, more].concat())
    };
    run("two-ulp-out", &["--update-expect"]);
    for (defect, exit) in [("two-ulp-out", 0), ("three-ulp-out", 1)] {
        let run = run(defect, &[]);
        assert_eq!(run.exit, Some(exit), "{}", run.text);
    }
}

fn only_a_full_run_finds(defect: &str, case: &str, call: &str) {
    assert_eq!(row(defect, case).status, "pass");
    let row = row(defect, &format!("{case} --depth=full"));
    assert!(row.call.as_ref().is_some_and(|it| it.starts_with(call)), "{row:?}");
    assert!(row.actual.as_ref().unwrap().contains("wrong for 1 of"), "{row:?}");
}

#[test]
fn one_wrong_half_is_found() {
    only_a_full_run_finds("one-wrong-half", "math/exp/f16 --width=16", "exp(0x1.17cp+3)");
}

#[test]
#[ignore = "interprets a quarter of the 2^32 inputs before it meets the wrong one"]
fn one_wrong_float_is_found() {
    only_a_full_run_finds("one-wrong-float", "math/exp/f32 --width=16", "exp(0x1.8f3a5cp+5)");
}
