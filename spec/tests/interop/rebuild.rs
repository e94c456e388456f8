//! The whole workspace, built from a user's spec folder.

use std::{env, fs, path::Path, process::Command};

use urcts_spec::bundled;
use urcts_testkit::workspace;

#[test]
#[ignore = "needs `cargo xtask interop`"]
fn a_rule_added_to_the_yaml_is_checked_and_probed() {
    let last = "      - \"`NumEntries > 0 && phDevices == NULL`\"\n";
    let added = "  - $X_RESULT_ERROR_INVALID_VALUE:\n      - \"`NumEntries == 77`\"\n";
    let target = workspace().join("target/added-rule");
    let spec = target.join("spec");
    if !target.exists() {
        start_from_this_build(&target.join("debug"));
    }
    // Files that are already right keep their times, and with them the previous build.
    fs::create_dir_all(&spec).unwrap();
    let files = bundled::spec().unwrap().facts();
    for path in fs::read_dir(&spec).unwrap().map(|entry| entry.unwrap().path()) {
        if !files.iter().any(|file| path.ends_with(&file.name)) {
            fs::remove_file(path).unwrap();
        }
    }
    for file in files {
        let (path, text) =
            (spec.join(file.name), file.text.replace(last, &format!("{last}{added}")));
        if !fs::read_to_string(&path).is_ok_and(|old| old == text) {
            fs::write(path, text).unwrap();
        }
    }
    let output = Command::new(env!("CARGO"))
        .args(["test", "--workspace", "--test", "host", "rule_77_eq_NumEntries"])
        .current_dir(workspace())
        .env("CARGO_TARGET_DIR", &target)
        .env("URCTS_SPEC_DIR", &spec)
        .output()
        .unwrap();
    let [out, err] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    // The suite is strict, so a pass means that the adapter returned the rule's code.
    assert!(output.status.success() && out.contains("ok. 1 passed"), "{out}{err}");
}

/// Copies this test's own build to `folder`, so that only what depends on the spec is compiled again.
fn start_from_this_build(folder: &Path) {
    let test = env::current_exe().unwrap();
    let build = test.ancestors().nth(2).unwrap();
    fs::create_dir_all(folder.join("deps")).unwrap();
    let libraries = fs::read_dir(build.join("deps")).unwrap().map(|entry| entry.unwrap().path());
    // Programs have no extension.
    let libraries: Vec<_> = libraries.filter(|path| path.extension().is_some()).collect();
    let records = ["build", ".fingerprint"].map(|name| build.join(name));
    for (from, to) in [(&libraries[..], folder.join("deps")), (&records, folder.to_owned())] {
        assert!(Command::new("cp").arg("-a").args(from).arg(to).status().unwrap().success());
    }
}
