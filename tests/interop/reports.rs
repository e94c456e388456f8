//! The JUnit report in a real parser.

use std::{fs, path::PathBuf, process::Command};

use serde_json::{Value, json};
use tempfile::TempDir;
use urcts_testkit::runtime;

pub const HOSTILE: &str =
    "</script><!--<img src=x onerror=alert(1)>]]>&amp;\"'\0\x1b[2J\u{202e}\u{ffff}";
pub const SHOWN: &str =
    "</script><!--<img src=x onerror=alert(1)>]]>&amp;\"'\\u{0}\\u{1b}[2J\\u{202e}\\u{ffff}";

/// Writes the report of a run on two devices that has every sort of result.
fn report() -> (TempDir, PathBuf) {
    let target = |device| {
        json!({ "library": HOSTILE, "via": "adapter", "abi": "main", "layers": [HOSTILE],
                "backend": HOSTILE, "platform": HOSTILE, "device": device, "driver": HOSTILE })
    };
    let probe = |target, status| {
        json!({ "id": "api/queue/urQueueFlush/rule.hQueue-null", "target": target, "status": status,
                "function": "urQueueFlush", "condition": "NULL == hQueue" })
    };
    let mut cases = vec![
        probe(0, "pass"),
        probe(1, "unchecked"),
        json!({ "id": "a/crash", "target": 0, "status": "crash", "message": HOSTILE, "call": HOSTILE,
                "expected": HOSTILE, "actual": HOSTILE, "output": format!("needle\n{HOSTILE}") }),
        json!({ "id": "a/flake", "target": 0, "status": "fail", "flaky": true, "verdict": "flake",
                "reruns": [{ "status": "fail", "message": HOSTILE }, { "status": "pass" }] }),
        json!({ "id": "a/known", "target": 0, "status": "fail", "verdict": "known", "known": HOSTILE }),
        json!({ "id": "a/lost", "target": 1, "status": "skip", "verdict": "lost_pass" }),
        json!({ "id": "a/fixed", "target": 1, "status": "pass", "verdict": "unexpected_pass" }),
        json!({ "id": "compute/math/sin/f32", "target": 0, "status": "pass", "inputs": 4096,
                "max_ulp": 1.25, "worst_input": "0x1.8p+1" }),
    ];
    cases
        .extend((0..250).map(|n| json!({ "id": format!("z/{n}"), "target": 1, "status": "pass" })));
    let rows = json!([
        { "name": HOSTILE, "command": HOSTILE, "cases": ["a/crash"], "size": 1 },
        { "name": "Sines", "command": "compute", "cases": ["compute"], "size": 1 },
    ]);
    let results = json!({ "format": 1, "urcts": "0.1.0", "seed": 42, "expectations": [HOSTILE],
                          "obstacles": [HOSTILE], "plan": { "file": HOSTILE, "rows": rows },
                          "targets": [target(HOSTILE), target("Beta")], "cases": cases });
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("r.json"), results.to_string()).unwrap();
    let mut merge = Command::new(env!("CARGO_BIN_EXE_urcts"));
    merge.args(["merge", "r.json", "--junit=r.xml"]).current_dir(&folder);
    let output = merge.output().unwrap();
    assert_eq!(output.status.code(), Some(1), "{output:?}");
    let path = folder.path().join("r.xml");
    (folder, path)
}

#[test]
#[ignore = "needs `cargo xtask interop`"]
fn junitparser_reads_the_report() {
    let (_folder, path) = report();
    let mut python = Command::new("python3");
    python.args(["-B", "-c", include_str!("read_junit.py")]).arg(path);
    let output = python.env("PYTHONPATH", runtime("junitparser-5.0/site")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let read: Value = serde_json::from_slice(&output.stdout).unwrap();

    let totals = json!({ "tests": 263, "failures": 4, "errors": 1, "skipped": 5 });
    assert_eq!([&read["stated"], &read["counted"]], [&totals; 2]);
    assert_eq!([&read["properties"]["device"], &read["properties"]["seed"]], [SHOWN, "42"]);
    let absent = "incomplete: 1 of 1 are not in this run";
    let told = |message: &str, command: &str, cases: &str| {
        format!("{message}\ncommand  {command}\ncases    {cases}\n")
    };
    let expected = json!({
        format!("target0.plan:{SHOWN}"):
            ["Failure", "fail", "fail: 1 crash", told("fail: 1 crash", SHOWN, "a/crash\nfailing  a/crash")],
        format!("target1.plan:{SHOWN}"): ["Skipped", "incomplete", absent, told(absent, SHOWN, "a/crash")],
        "target1.plan:Sines": ["Skipped", "incomplete", absent, told(absent, "compute", "compute")],
        "urcts:obstacle 1": ["Skipped", null, format!("not tested: {SHOWN}"), null],
        "target0.a:a/crash": ["Error", "crash", format!("crash: {SHOWN}"), format!("needle\n{SHOWN}")],
        "target0.a:a/flake": ["Failure", "flake", "flake: ", null],
        "target0.a:a/known": ["Skipped", "fail", format!("fail: as expected: {SHOWN}"), null],
        "target1.a:a/fixed": ["Failure", "unexpected pass", "unexpected pass: ", null],
        "target1.a:a/lost": ["Failure", "lost pass", "lost pass: ", null],
        "target1.api.queue.urQueueFlush:api/queue/urQueueFlush/rule.hQueue-null":
            ["Skipped", "unchecked", "unchecked: ", null],
    });
    assert_eq!(read["others"], expected);
}
