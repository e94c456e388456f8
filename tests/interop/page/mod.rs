//! The HTML page in a real browser, which all these tests take turns with.

mod address;
mod layout;
mod runs;
mod views;

use std::{
    fs,
    process::Command,
    sync::{LazyLock, Mutex, MutexGuard, PoisonError},
};

use tempfile::TempDir;

use crate::browser::Browser;

/// The ID in each row of the view Cases.
const IDS: &str = ".cases summary code";

/// Has `NAME.html` for each of the [`runs`]. A static is never dropped, so this lies in the build folder.
static FOLDER: LazyLock<TempDir> = LazyLock::new(|| {
    let folder = TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    for (name, results, exit) in runs::all() {
        fs::write(folder.path().join("r.json"), results).unwrap();
        let mut merge = Command::new(env!("CARGO_BIN_EXE_urcts"));
        merge.args(["merge", "r.json", &format!("--html={name}.html")]).current_dir(&folder);
        let output = merge.output().unwrap();
        assert_eq!(output.status.code(), Some(exit), "{output:?}");
    }
    folder
});

/// The browser, with the page of the run `name` at the address `hash`.
fn visit_in(width: u32, scheme: &str, name: &str, hash: &str) -> MutexGuard<'static, Browser> {
    static BROWSER: LazyLock<Mutex<Browser>> =
        LazyLock::new(|| Mutex::new(Browser::start(FOLDER.path())));
    let mut browser = BROWSER.lock().unwrap_or_else(PoisonError::into_inner);
    browser.visit(&FOLDER.path().join(format!("{name}.html")), hash, width, scheme);
    browser
}

fn visit(name: &str, hash: &str) -> MutexGuard<'static, Browser> {
    visit_in(1200, "light", name, hash)
}
