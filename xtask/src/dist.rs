//! The release archive: the program, its manual, completions, and every licence that it comes under.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result};
use serde_json::Value;
use urcts_testkit::workspace;

use crate::{cargo, licences, output, run};

/// Where each shell looks for completions, below a prefix.
const COMPLETIONS: [(&str, &str); 3] = [
    ("bash", "share/bash-completion/completions/urcts"),
    ("zsh", "share/zsh/site-functions/_urcts"),
    ("fish", "share/fish/vendor_completions.d/urcts.fish"),
];
const DOCUMENTS: &str = "share/doc/urcts";

pub fn build() -> Result<()> {
    let program = program()?;
    let name = format!("urcts-{}-{}-linux", env!("CARGO_PKG_VERSION"), env::consts::ARCH);
    let staging = tempfile::tempdir()?;
    let root = staging.path().join(&name);

    fs::create_dir_all(root.join("bin"))?;
    run(Command::new("strip").arg(&program).arg("-o").arg(root.join("bin/urcts")))?;
    for (shell, path) in COMPLETIONS {
        write(&root.join(path), &output(Command::new(&program).args(["completions", shell]))?)?;
    }
    let documents = root.join(DOCUMENTS);
    write(&documents.join("THIRD-PARTY-LICENSES.txt"), &licences::of_linked_crates()?)?;
    for path in ["README.md", "CHANGELOG.md", "LICENSE", "NOTICE", "docs", "tests/expectations"] {
        copy(&workspace().join(path), &documents.join(path))?;
    }
    if let Some(notices) = licences::of_standard_library()? {
        copy(&notices, &documents.join("RUST-LICENSES.html"))?;
    }

    let folder = workspace().join("target/dist");
    fs::create_dir_all(&folder)?;
    let archive = format!("{name}.tar.gz");
    let mut tar = Command::new("tar");
    tar.args(["--sort=name", "--owner=0", "--group=0", "--numeric-owner", "--mode=go=rX"]);
    run(tar.arg("-czf").arg(folder.join(&archive)).arg("-C").arg(staging.path()).arg(&name))?;
    let sum = output(Command::new("sha256sum").arg(&archive).current_dir(&folder))?;
    write(&folder.join(format!("{archive}.sha256")), &sum)?;
    println!("{}", folder.join(archive).display());
    Ok(())
}

/// Builds `urcts`, and says where Cargo has put it.
fn program() -> Result<PathBuf> {
    let mut build = cargo();
    build.args(["build", "--release", "--locked", "--package", "urcts", "--bin", "urcts"]);
    let messages = output(build.arg("--message-format=json-render-diagnostics"))?;
    let mut messages = messages.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let program = messages.find_map(|message| message["executable"].as_str().map(PathBuf::from));
    program.context("Cargo has built no program")
}

fn write(path: &Path, text: &str) -> Result<()> {
    fs::create_dir_all(path.parent().context("a file is in a folder")?)?;
    fs::write(path, text).with_context(|| format!("cannot write {}", path.display()))
}

fn copy(from: &Path, to: &Path) -> Result<()> {
    if from.is_dir() {
        let copy_entry = |entry: fs::DirEntry| copy(&entry.path(), &to.join(entry.file_name()));
        return fs::read_dir(from)?.try_for_each(|entry| copy_entry(entry?));
    }
    fs::create_dir_all(to.parent().context("a file is in a folder")?)?;
    fs::copy(from, to).map(drop).with_context(|| format!("cannot copy {}", from.display()))
}
