//! `--repeat`: one bad repetition decides, wherever it comes.

use serde_json::json;

use crate::{Desk, assert_has, scripted::CASE};

#[test]
fn one_bad_repetition_fails_the_run() {
    let desk = Desk::scripted();
    desk.play("p", "--repeat 2", 0);
    for workers in ["--repeat 3", "--repeat 3 --isolate"] {
        let printed = desk.play("pcp", &format!("{workers} --logs logs --json r.json"), 1);
        assert_has(&printed, &["each 3 times", "2 pass, 1 crash"]);
        let results = desk.json("r.json");
        let [flake, steady] = [0, 1].map(|at| &results["cases"][at]);
        assert_eq!([&flake["status"], &flake["verdict"]], ["crash", "flake"]);
        assert_eq!(steady["repetitions"], json!({ "pass": 3 }));
        assert!(results["findings"][0]["rerun"].as_str().unwrap().ends_with(" --repeat 3"));
        assert!(desk.0.path().join(format!("logs/0/{CASE}.2.log")).exists());
    }
}

#[test]
fn a_known_failure_hides_no_other() {
    let desk = Desk::scripted();
    desk.play("c", "--expect k.toml --update-expect", 0);
    desk.play("cfc", "--expect k.toml --repeat 3 --reruns 0 --json r.json", 1);
    assert_eq!(desk.json("r.json")["cases"][0]["status"], "fail");

    // Here the crash is the reported result, and the expectations come later.
    desk.play("cfc", "--repeat 3 --json r.json", 1);
    desk.urcts("merge r.json --expect k.toml --json judged.json", 1);
    assert_eq!(desk.json("judged.json")["cases"][0]["verdict"], "changed_failure");
}

#[test]
fn an_update_accepts_every_repetition_and_no_more() {
    let desk = Desk::scripted();
    desk.play("pfcp", "--repeat 4 --expect k.toml --update-expect", 0);
    for (script, exit) in [("pfc", 0), ("pgc", 1)] {
        desk.play(script, "--expect k.toml --repeat 3 --reruns 0", exit);
    }
}

#[test]
fn with_a_limit_it_repeats_until_a_failure() {
    let desk = Desk::scripted();
    desk.play("ppfp", "--repeat 1000 --max-fail 1 --json r.json", 1);
    let results = desk.json("r.json");
    assert_eq!(results["cases"][0]["repetitions"], json!({ "pass": 2, "fail": 1 }));
    assert_eq!(results["complete"], false);

    // A case that fails each time is still one failing case.
    desk.play("f", "--repeat 3 --max-fail 2 --json r.json", 1);
    assert_eq!(desk.json("r.json")["complete"], true);
}

#[test]
fn shards_must_repeat_alike() {
    let desk = Desk::scripted();
    desk.play("p", "--shard 1/2 --repeat 2 --json 1.json", 0);
    desk.play("p", "--shard 2/2 --json 2.json", 0);
    desk.refuses("merge 1.json 2.json", &["--repeat is `2` in the one and `1` in the other"]);
    desk.refuses("run --repeat 0", &["--repeat"]);
}
