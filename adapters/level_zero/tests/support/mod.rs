//! What the test targets share.

pub mod cases;
pub mod ur;

use std::{env, process::Command, thread};

use urcts_testkit::Environment;

/// Runs `body` in a process of its own, since a driver starts once in each. The child is this test
/// again, so a test may call this once for each different `settings`.
pub fn isolated(environment: Environment, settings: &[(&str, &str)], body: impl FnOnce()) {
    const MARK: &str = "URCTS_TEST_CHILD";
    let key = format!("{settings:?}");
    if let Ok(wanted) = env::var(MARK) {
        if wanted == key {
            body();
            println!("{MARK} ran");
        }
        return;
    }
    let mut child = Command::new(env::current_exe().unwrap());
    child.args([thread::current().name().unwrap(), "--exact", "--include-ignored", "--nocapture"]);
    for (name, _) in env::vars().filter(|(name, _)| name.starts_with("ZE")) {
        child.env_remove(name);
    }
    let output = child.envs(environment).envs(settings.to_vec()).env(MARK, &key).output().unwrap();
    let text = [output.stdout, output.stderr].concat();
    let text = String::from_utf8_lossy(&text);
    let ran = text.contains(&format!("{MARK} ran"));
    assert!(output.status.success() && ran, "with {key}: {}\n{text}", output.status);
}
