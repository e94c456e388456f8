//! A report is always that of the latest run.

use std::{fs, thread, time::Duration};

use rstest::rstest;
use urcts_planted::{HANGING, PRESENCE};

use crate::{Folder, assert_has, exits};

const SHARD: &str = "api/platform/urPlatformGetApiVersion --shard 1/1 --junit r.xml --html r.html";

fn assert_says(folder: &Folder, cause: &str) {
    assert_has(folder.results()["error"].as_str().unwrap(), &[cause]);
    assert_has(&folder.read("r.xml"), &["<error message=\"no verdict: ", cause]);
    assert_has(&folder.read("r.html"), &[r#""good":false"#, cause]);
    assert_has(&exits(&mut folder.command("merge r.json"), 2), &[cause]);
}

#[rstest]
#[case("crash-on-load", "", "loading the library")]
#[case("has-no-driver", "", "no device was found")]
#[case("", " no/such/case", "no case matches")]
#[case("", " --expect absent.toml", "cannot read absent.toml")]
fn a_run_that_cannot_start_replaces_its_reports(
    #[case] defect: &str,
    #[case] more: &str,
    #[case] cause: &str,
) {
    let folder = Folder::new();
    folder.run("", SHARD, 0);
    folder.run(defect, &format!("{SHARD}{more}"), 2);
    assert_says(&folder, cause);
}

#[test]
fn so_does_one_that_is_killed() {
    let folder = Folder::new();
    folder.run("", SHARD, 0);
    folder.write("presence", "");
    let mut run = folder.planted("hang", &format!("run --json r.json {SHARD}"));
    let mut run = run
        .env(PRESENCE, folder.0.path().join("presence"))
        .stdout(std::process::Stdio::null())
        .spawn()
        .unwrap();
    while folder.read("presence") != HANGING && run.try_wait().unwrap().is_none() {
        thread::sleep(Duration::from_millis(10));
    }
    run.kill().and_then(|()| run.wait()).unwrap();
    assert_says(&folder, "was killed");
}

#[test]
fn so_does_a_merge_that_is_refused() {
    let folder = Folder::new();
    folder.run("", SHARD, 0);
    fs::rename(folder.0.path().join("r.json"), folder.0.path().join("1.json")).unwrap();
    exits(&mut folder.command("merge 1.json 1.json --json r.json --junit r.xml --html r.html"), 2);
    assert_says(&folder, "given twice");
}

#[test]
fn results_say_when_they_began_and_what_chose_them() {
    let (folder, before) = (Folder::new(), chrono::Utc::now().timestamp());
    folder.run("", SHARD, 0);
    let results = folder.results();
    assert_eq!(results["filters"], serde_json::json!(["api/platform/urPlatformGetApiVersion"]));
    let started = chrono::DateTime::parse_from_rfc3339(results["started"].as_str().unwrap());
    assert!((before..=chrono::Utc::now().timestamp()).contains(&started.unwrap().timestamp()));
}
