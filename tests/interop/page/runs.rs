//! The results that the pages are made from.

use serde_json::{Value, json};

use crate::reports::HOSTILE;

pub const CRASH: &str = "api/queue/urQueueFinish/call.valid";
pub const FLUSH: &str = "api/queue/urQueueFlush/call.valid";
pub const BLOCKED: &str = "api/event/urEventWait/waits";
pub const FATAL: &str = "api/queue/urQueueRetain/rule.hQueue-null";
pub const ACCEPTED: &str = "api/queue/urQueueRelease/rule.hQueue-null";
pub const WRONG_CODE: &str = "api/queue/urQueueFinish/rule.hQueue-null";

/// Each run's name, file and exit status.
pub fn all() -> [(&'static str, String, i32); 4] {
    let released = include_str!("../../verdicts/released/results.json");
    [
        ("faults", faults().to_string(), 1),
        ("hostile", hostile().to_string(), 1),
        ("green", green().to_string(), 0),
        ("released", released.to_owned(), 0),
    ]
}

fn run(targets: Value, cases: Vec<Value>, rest: Value) -> Value {
    let run = json!({ "format": 1, "urcts": "0.1.0", "started": "2026-01-01T00:00:00Z",
                      "targets": targets, "cases": cases });
    joined(run, rest)
}

fn joined(mut object: Value, more: Value) -> Value {
    object.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    object
}

fn device(name: &str) -> Value {
    json!({ "library": "./lib.so", "via": "adapter", "abi": "main", "device": name })
}

fn case(id: &str, status: &str, rest: Value) -> Value {
    let function = id.split('/').nth(2).unwrap_or_default();
    joined(json!({ "id": id, "target": 0, "status": status, "function": function }), rest)
}

/// One device with a fault of each harm.
fn faults() -> Value {
    let refusal = json!({ "message": "a valid call fails", "actual": "UR_RESULT_ERROR_UNKNOWN",
                          "harm": "wrong_answer", "failed_in": "urQueueFlush", "symptom": "code" });
    let probe = |id, status, rest| {
        case(
            id,
            status,
            joined(json!({ "condition": "NULL == hQueue", "harm": "wrong_code" }), rest),
        )
    };
    let cases = vec![
        case(FLUSH, "fail", joined(refusal.clone(), json!({ "exercised": true }))),
        case(BLOCKED, "skip", joined(refusal, json!({ "skip": "blocked" }))),
        case(
            CRASH,
            "crash",
            json!({ "message": "the target dies", "actual": "SIGSEGV", "exercised": true,
            "failed_in": "urQueueFinish", "output": "name\tvalue\nout of range" }),
        ),
        case(
            "compute/math/sin/f32",
            "fail",
            json!({ "message": "a range of results is out", "harm": "wrong_data" }),
        ),
        case(
            "api/usm/urUSMFree/frees",
            "fail",
            json!({ "message": "it leaks", "harm": "memory",
            "flaky": true, "verdict": "flake" }),
        ),
        case(
            "api/usm/urUSMFree/guesses",
            "fail",
            json!({ "message": "it differs", "harm": "wrong_answer",
            "ground": "inference" }),
        ),
        case("api/usm/urUSMPoolCreate/call.valid", "skip", json!({ "skip": "optional" })),
        case("api/queue/urQueueRelease/call.valid", "pass", json!({ "exercised": true })),
        probe(WRONG_CODE, "fail", json!({ "message": "another code" })),
        probe(FATAL, "unchecked", json!({ "reaction": "dies" })),
        probe(ACCEPTED, "unchecked", json!({ "reaction": "accepts" })),
        probe(
            "api/queue/urQueueFlush/rule.hQueue-null",
            "unchecked",
            json!({ "reaction": "accepts" }),
        ),
    ];
    let rows =
        json!([{ "name": "Queues", "command": "api/queue", "cases": ["api/queue"], "size": 7 }]);
    let rest = json!({ "available": cases.len(), "plan": { "file": "plan.csv", "rows": rows } });
    run(json!([device("Alpha")]), cases, rest)
}

/// Two devices and a baseline, with markup and control characters wherever a user or an adapter has a say.
fn hostile() -> Value {
    let target = |device| {
        json!({ "library": HOSTILE, "via": "adapter", "abi": "main", "layers": [HOSTILE],
                "backend": HOSTILE, "platform": HOSTILE, "device": device, "driver": HOSTILE })
    };
    let cases = vec![
        case(FATAL, "pass", json!({ "condition": HOSTILE })),
        case(FATAL, "unchecked", json!({ "condition": HOSTILE, "target": 1 })),
        case(
            "a/crash",
            "crash",
            json!({ "message": HOSTILE, "call": HOSTILE, "expected": HOSTILE,
            "actual": HOSTILE, "function": HOSTILE, "output": format!("needle\n{HOSTILE}") }),
        ),
        case("a/known", "fail", json!({ "verdict": "known", "known": HOSTILE })),
        case("a/lost", "skip", json!({ "target": 1, "verdict": "lost_pass" })),
        case("a/fixed", "pass", json!({ "target": 1, "verdict": "unexpected_pass" })),
        case("compute/math/sin/f32", "pass", json!({ "inputs": 4096, "max_ulp": 1.25 })),
    ];
    let rows = json!([{ "name": HOSTILE, "command": HOSTILE, "cases": ["a/crash"], "size": 1 }]);
    let rest = json!({ "expectations": [HOSTILE], "obstacles": [HOSTILE], "notes": [HOSTILE],
                       "failed": HOSTILE, "excluded": ["<img src=x>"], "seed": 42,
                       "plan": { "file": HOSTILE, "rows": rows } });
    run(json!([target(HOSTILE), target("Beta")]), cases, rest)
}

/// A part of the cases, all of which pass. They are more than the page shows at once.
fn green() -> Value {
    let rest = json!({ "available": 3720, "filters": ["api/queue", "*/waits"], "excluded": ["*/rule.*"],
                       "repeat": 5 });
    let cases = (100..310).map(|n| case(&format!("z/{n}"), "pass", json!({})));
    run(json!([device("Alpha")]), cases.collect(), rest)
}
