//! Each kind of bad input gets its cause named, and exit status 2.

use std::{fs, io::Write, process::Stdio};

use rstest::rstest;

use crate::{Desk, PROBE, assert_has, library::source};

#[rstest]
#[case("run --adapter absent.so", "cannot read absent.so")]
#[case("run --adapter hots", "no built-in adapter `hots`; there are host")]
#[case("run --adapter ./", "it is not a file")]
#[case("run --adapter text.so", "text.so is not a shared library")]
#[case("run --abi 1999", "unknown ABI `1999`; give one of main, 2026.2")]
#[case("run --abi text.so", "text.so: not a profile")]
#[case("list --abi ./", "no .yml file")]
#[case("run api/nothing", "no case matches the filter `api/nothing`")]
#[case("list api urDeviceGet", "try '*urDeviceGet*'")]
#[case("explain nothing", "no case matches")]
#[case("list api/[", "unclosed character class")]
#[case("run --device nothing-like-it", "no device matches `nothing-like-it`")]
#[case("run --expect absent.toml", "cannot read absent.toml")]
#[case("run --expect text.so", "line 1")]
#[case("run --json absent/out.json", "cannot write")]
#[case("run --jobs 0", "--jobs")]
#[case("run --timeout 0", "positive number")]
#[case("run --layer X", "--loader")]
#[case("run --adapter host --loader x", "cannot be used with")]
#[case("spec import absent", "cannot read the folder")]
#[case("spec gen --out text.so", "cannot write text.so")]
#[case("worker", "only urcts itself")]
fn a_mistaken_command(#[case] arguments: &str, #[case] cause: &str) {
    let desk = Desk::new();
    desk.write("text.so", "not a library\n");
    desk.refuses(arguments, &[cause]);
}

#[rstest]
#[case("run --expect huge", "cannot read huge: it is larger than the limit of 64 MiB")]
#[case("run --expect huge --update-expect", "limit of 64 MiB")]
#[case("run --plan huge", "limit of 8 MiB")]
#[case("run --plan /dev/zero", "limit of 8 MiB")]
#[case("list --abi huge", "limit of 16 MiB")]
#[case("merge huge", "limit of 1024 MiB")]
#[case("compare huge huge", "limit of 1024 MiB")]
fn a_file_past_its_limit(#[case] arguments: &str, #[case] cause: &str) {
    let desk = Desk::new();
    // It is sparse, and takes no room.
    fs::File::create(desk.0.path().join("huge")).unwrap().set_len(2 << 30).unwrap();
    desk.refuses(arguments, &[cause]);
}

#[test]
fn an_endless_pipe() {
    let desk = Desk::new();
    let mut command = desk.command("run --expect /dev/stdin");
    let mut child = command.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut pipe = child.stdin.take().unwrap();
    while pipe.write_all(&[b'\n'; 1 << 16]).is_ok() {}
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert_has(&String::from_utf8(output.stderr).unwrap(), &["limit of 64 MiB"]);
}

/// Each `@` stands for a long word.
#[rstest]
#[case("list --abi file", r#"{"format": "@"}"#, 1)]
#[case(
    "merge file",
    r#"{"format": 1, "complete": false, "error": "@", "targets": [], "cases": []}"#,
    1
)]
#[case(
    "merge file",
    r#"{"format": 1, "complete": false, "error": "@", "targets": [{}], "cases": []}"#,
    1
)]
#[case("run --plan file", "@,gl/test_gl", 1)]
#[case("run --plan file", "GL,gl/test_gl\n", 1000)]
fn a_long_file_gives_a_short_error(
    #[case] arguments: &str,
    #[case] text: &str,
    #[case] copies: usize,
) {
    let desk = Desk::new();
    desk.write("file", text.replace('@', &"x".repeat(100_000)).repeat(copies));
    let error = desk.urcts(arguments, 2).err;
    assert!(error.len() < 10_000, "{error:.2000}");
}

#[test]
fn many_idle_filters_are_counted() {
    let desk = Desk::new();
    let filters: Vec<_> = (0..100).map(|number| format!("gone/{number}")).collect();
    desk.write("e.toml", format!("format = 1\n[[passes]]\ncases = {filters:?}"));
    let warnings = desk.urcts(&format!("run {PROBE} --expect e.toml"), 0).err;
    assert_has(&warnings, &["`gone/19`, which matches no case", "80 more"]);
    assert!(!warnings.contains("gone/20"), "{warnings}");
}

#[rstest]
#[case("int other(void) { return 0; }", "--adapter", "exports no urGet*ProcAddrTable")]
#[case("int other(void) { return 0; }", "--loader", "does not export urLoaderInit")]
#[case("int urLoaderInit(void) { return 0; }", "--adapter", "use --loader")]
#[case("int urGetDeviceProcAddrTable(void) { return 0; }", "--loader", "use --adapter")]
#[case("int urGetDeviceProcAddrTable(void) { return 1; }", "--adapter", "unknown ABI: asked for")]
fn a_library_of_another_kind(#[case] source: &str, #[case] option: &str, #[case] cause: &str) {
    let desk = Desk::new();
    desk.compile("lib.so", source, &[]);
    desk.refuses(&format!("run {option} lib.so"), &[cause]);
}

#[test]
fn a_missing_dependency_is_named() {
    let desk = Desk::new();
    desk.compile("libdriver.so", "int driver;", &[]);
    let source = source("main", 1, |_| 0) + "extern int driver; int *used = &driver;";
    desk.compile("lib.so", &source, &["-L.", "-ldriver"]);
    fs::remove_file(desk.0.path().join("libdriver.so")).unwrap();
    desk.refuses("run --adapter lib.so", &["lib.so needs libdriver.so"]);
}

#[test]
fn a_foreign_or_truncated_library() {
    let desk = Desk::with_adapter("main", 1);
    let mut bytes = fs::read(desk.0.path().join("lib.so")).unwrap();
    desk.write("half.so", &bytes[..bytes.len() / 2]);
    desk.refuses("run --adapter half.so", &["not a whole ELF file"]);
    // The header's `e_machine` becomes RISC-V.
    bytes[18] = 243;
    desk.write("foreign.so", bytes);
    desk.refuses("run --adapter foreign.so", &["built for Riscv64", std::env::consts::ARCH]);
}

#[rstest]
fn no_device(#[values("run", "devices")] command: &str) {
    Desk::with_adapter("main", 0).refuses(&format!("{command} --adapter lib.so"), &["no device"]);
}
