//! What a report says of a crash in an adapter that is written in C++.

use rstest::rstest;

use crate::{Desk, assert_has, library::ACTING, scripted::STEADY};

#[rstest]
#[case::a_fault("*(volatile int *)0 = size;", &["SIGSEGV"])]
#[case::an_overflow("work(size);", &["SIGSEGV"])]
#[case::an_exception(
    r#"throw std::runtime_error("no such granularity");"#,
    &["a C++ exception has left the call", "SIGABRT", "no such granularity"]
)]
fn a_crash_names_the_call_and_the_frames(#[case] statements: &str, #[case] parts: &[&str]) {
    let desk = Desk::acting(statements, &[]);
    let out = desk.urcts(&format!("run {ACTING} {STEADY} --adapter lib.so --json r.json"), 1).out;
    assert_has(&out, parts);
    assert!(!out.contains("Rust"), "{out}");
    let [crash, steady] = [0, 1].map(|at| desk.json("r.json")["cases"][at].clone());
    assert_eq!([&crash["status"], &steady["status"]], ["crash", "pass"]);
    assert!(crash["call"].as_str().unwrap().starts_with("urDeviceGetInfo("), "{crash}");
    assert!(
        crash["frames"][0].as_str().unwrap().starts_with("adapter::work (lib.so+0x"),
        "{crash}"
    );
}

#[test]
fn an_exception_that_the_adapter_catches_is_its_own_affair() {
    let desk = Desk::acting("try { throw size; } catch (int) {}", &[]);
    desk.urcts(&format!("run {ACTING} {STEADY} --adapter lib.so"), 0);
}
