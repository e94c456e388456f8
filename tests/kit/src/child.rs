//! Running part of a test in a process of its own, since a driver reads its environment once.

use std::{env, process::Command, thread};

use crate::Environment;

/// Runs `body` in a child that has these variables. The child is the calling test again, so a test
/// may call this once for each different `settings`.
pub fn in_child(environment: Environment, settings: &[(&str, &str)], body: impl FnOnce()) {
    const MARK: &str = "URCTS_TEST_CHILD";
    let key = format!("{settings:?}");
    if let Ok(wanted) = env::var(MARK) {
        if wanted == key {
            body();
            println!("{MARK} ran");
        }
        return;
    }
    let test = thread::current().name().expect("a test's thread has its name").to_owned();
    let mut child = Command::new(env::current_exe().expect("a test knows its own path"));
    child.args([&test, "--exact", "--include-ignored", "--nocapture"]);
    // The caller's own settings would change what a Level Zero loader does.
    for (name, _) in env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"ZE")) {
        child.env_remove(name);
    }
    child.envs(environment).envs(settings.to_vec()).env(MARK, &key);
    let output = child.output().expect("a test can start itself");
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    let ran = text.contains(&format!("{MARK} ran"));
    assert!(output.status.success() && ran, "with {key}: {}\n{text}", output.status);
}
