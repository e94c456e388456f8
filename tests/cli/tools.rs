//! Sanitizers, valgrind, gcov and logs.

use rstest::rstest;

use crate::{Desk, assert_has, library::ACTING, scripted::STEADY};

const OVERFLOW: &str = "char *p = (char *)malloc(size); p[size] = 1; free(p);";
const LEAK: &str = "for (int i = 0; i < size; i++) *(volatile char *)malloc(size) = 1;";
const TOO_LARGE: &str = "void *volatile p = malloc((size_t)size << 50); free(p);";
const RACE: &str = "static int n; std::thread a([] { n++; }), b([] { n++; }); a.join(); b.join();";

fn run(desk: &Desk, options: &str, status: i32) -> String {
    desk.urcts(&format!("run {ACTING} {STEADY} --adapter lib.so --json r.json{options}"), status)
        .out
}

#[rstest]
#[case::an_overflow("address", OVERFLOW, "ERROR: AddressSanitizer: heap-buffer-overflow")]
#[case::a_leak("address", LEAK, "ERROR: LeakSanitizer: detected memory leaks")]
#[case::a_race("thread", RACE, "WARNING: ThreadSanitizer: data race")]
fn a_sanitizers_report_goes_to_its_case_and_keeps_its_first_line(
    #[case] sanitizer: &str,
    #[case] statements: &str,
    #[case] first_line: &str,
) {
    let desk = Desk::acting(statements, &[&format!("-fsanitize={sanitizer}")]);
    assert_has(&run(&desk, "", 1), &[first_line]);
    let cases = &desk.json("r.json")["cases"];
    assert_eq!([&cases[0]["status"], &cases[1]["status"]], ["crash", "pass"]);
}

/// The library is recognised in a worker that goes on to run cases, one of which has threads.
#[rstest]
fn a_sound_adapter_has_no_report(#[values("address", "thread")] sanitizer: &str) {
    let desk = Desk::acting(TOO_LARGE, &[&format!("-fsanitize={sanitizer}")]);
    run(&desk, " */urPlatformGet/simultaneous_calls --jobs 1", 0);
}

#[test]
fn a_wrapper_starts_each_worker() {
    let desk = Desk::acting(OVERFLOW, &[]);
    let mut command =
        desk.command(&format!("run {ACTING} --adapter lib.so --abi main --logs logs"));
    let output =
        command.args(["--wrapper", "valgrind -q --exit-on-first-error=yes --error-exitcode=9"]);
    assert_eq!(output.output().unwrap().status.code(), Some(1));
    assert_has(&desk.read(&format!("logs/0/{ACTING}.log")), &["Invalid write", "adapter::work"]);
    let wrapped = format!("run {ACTING} --adapter lib.so --wrapper");
    desk.refuses(&format!("{wrapped} no-such-tool"), &["cannot start a worker: no-such-tool"]);
    desk.refuses(&format!("{wrapped} 'open"), &["--wrapper"]);
}

#[test]
fn gcov_gets_its_counts() {
    let desk = Desk::acting("", &["--coverage"]);
    run(&desk, "", 0);
    assert!(desk.0.path().join("lib.so-act.gcda").is_file());
}

#[test]
fn a_log_has_all_that_was_printed_until_the_case_passes() {
    let babble = r#"for (int i = 0; i < 100000; i++) printf("%d\n", i); fflush(stdout); abort();"#;
    let (desk, log) = (Desk::acting(babble, &[]), format!("logs/0/{ACTING}.log"));
    run(&desk, " --logs logs", 1);
    assert!(desk.read(&log).lines().eq((0..100_000).map(|line| line.to_string())));
    assert!(!desk.0.path().join(format!("logs/0/{STEADY}.log")).exists());
    desk.compile("lib.so", &crate::library::refusing_short_buffers(), &[]);
    run(&desk, " --logs logs", 0);
    assert!(!desk.0.path().join(log).exists());
    desk.refuses("run --adapter lib.so --logs lib.so/logs", &["cannot write lib.so/logs"]);
}

#[test]
fn a_wrapper_that_always_succeeds_hides_no_crash_at_exit() {
    let desk = Desk::acting("atexit(abort);", &[]);
    let mut command = desk.command(&format!("run {ACTING} --adapter lib.so"));
    let output = command.args(["--wrapper", r#"sh -c '"$@"; true' sh"#]).output().unwrap();
    assert_has(&String::from_utf8_lossy(&output.stdout), &["as the process exits", "SIGABRT"]);
}
