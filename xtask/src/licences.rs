//! The licences of what is linked into the `urcts` program.
//!
//! Tools such as cargo-about list licence texts by their SPDX names. CORE-MATH has a notice of its own in
//! each C file, which must be passed on as well, so this gathers the files themselves.

use std::{
    collections::{BTreeSet, HashSet},
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, bail};
use serde_json::Value;

use crate::{cargo, output};

/// How the names of licence files start, in capitals.
const FILES: [&str; 6] = ["LICENSE", "LICENCE", "UNLICENSE", "COPYING", "COPYRIGHT", "NOTICE"];
/// C code that a crate carries has its licence a few folders down.
const DEEPEST: usize = 3;

/// Each third-party crate, with the licence files that it ships.
pub fn of_linked_crates() -> Result<String> {
    let mut tree = cargo();
    tree.args(["tree", "--locked", "--package=urcts", "--edges=normal,no-proc-macro"]);
    let tree = output(tree.args(["--prefix=none", "--format={p}"]))?;
    let linked: HashSet<_> =
        tree.lines().map(|line| line.split(' ').take(2).collect::<Vec<_>>().join(" ")).collect();
    let mut metadata = cargo();
    metadata.args(["metadata", "--locked", "--format-version=1", "--filter-platform=host-tuple"]);
    let metadata: Value = serde_json::from_str(&output(&mut metadata)?)?;

    let mut text =
        "The urcts program contains these Rust crates, under their own licences. It also \
                    contains\nRust's standard library, under MIT OR Apache-2.0.\n"
            .to_owned();
    for package in metadata["packages"].as_array().context("Cargo lists no packages")? {
        let field = |name: &str| package[name].as_str().unwrap_or_default();
        let name = format!("{} v{}", field("name"), field("version"));
        if package["source"].is_null() || !linked.contains(&name) {
            continue;
        }
        let (licence, folder) =
            (field("license"), Path::new(field("manifest_path")).with_file_name(""));
        text += &format!("\n{}\n{name}: {licence}\n{}\n", "=".repeat(80), field("repository"));
        let files = files(&folder, DEEPEST, is_licence)?;
        for file in &files {
            let content = String::from_utf8_lossy(&fs::read(file)?).into_owned();
            text += &format!("\n--- {}\n\n{content}", file.strip_prefix(&folder)?.display());
        }
        if files.is_empty() {
            text += &without_files(&name, licence, &package["authors"])?;
        }
        if field("name").ends_with("-sys") {
            text += &notices_of_c_code(&folder)?;
        }
    }
    Ok(text)
}

/// What is said of a crate that names its licence and does not ship it.
fn without_files(name: &str, licence: &str, authors: &Value) -> Result<String> {
    let authors = authors.as_array().into_iter().flatten().filter_map(Value::as_str);
    let authors: String = authors.map(|author| format!("By {author}\n")).collect();
    let offers = |wanted| licence.split('/').flat_map(|it| it.split(" OR ")).any(|it| it == wanted);
    let terms = match () {
        () if offers("Apache-2.0") => "The text of Apache-2.0 is in LICENSE.",
        () if offers("MIT") => "Its terms are those of the other MIT licences in this file.",
        () => bail!("{name} ships no licence file, and the text of `{licence}` is not at hand"),
    };
    Ok(format!("\n{authors}It ships no licence file. {terms}\n"))
}

/// Such code may name its copyright holders only in each file, as CORE-MATH does.
fn notices_of_c_code(folder: &Path) -> Result<String> {
    let mut notices = BTreeSet::new();
    for file in files(folder, usize::MAX, |name| name.ends_with(".C") || name.ends_with(".H"))? {
        let source = String::from_utf8_lossy(&fs::read(file)?).into_owned();
        let lines = source.lines().map(|line| line.trim_matches([' ', '\t', '*', '/']));
        let lines = lines.skip_while(|line| !line.starts_with("Copyright"));
        let notice: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
        notices.extend((!notice.is_empty()).then(|| notice.join(" ") + "\n"));
    }
    let notices = String::from_iter(notices);
    Ok(if notices.is_empty() { notices } else { format!("\n--- its C code\n\n{notices}") })
}

fn is_licence(name: &str) -> bool {
    FILES.iter().any(|it| name.starts_with(it)) && !name.ends_with(".RS")
}

/// `wanted` gets each name in capitals.
fn files(folder: &Path, depth: usize, wanted: fn(&str) -> bool) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
        if path.is_dir() && depth > 0 {
            found.extend(files(&path, depth - 1, wanted)?);
        } else if path.is_file() && wanted(&name) {
            found.push(path);
        }
    }
    found.sort();
    Ok(found)
}

/// The toolchain's own notices, unless it was installed without them.
pub fn of_standard_library() -> Result<Option<PathBuf>> {
    let sysroot = output(Command::new("rustc").arg("--print=sysroot"))?;
    let notices = Path::new(sysroot.trim_end()).join("share/doc/rust/COPYRIGHT-library.html");
    Ok(notices.exists().then_some(notices))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_linked_crate_has_its_licence_and_no_other_is_listed() {
        let text = of_linked_crates().unwrap();
        let section =
            |name: &str| text.split("====\n").find(|it| it.starts_with(&format!("{name} v")));
        assert!(section("libloading").unwrap().contains("Permission to use, copy, modify"));
        assert!(section("rspirv").unwrap().contains("Apache"));
        let maths = section("core-math-sys").unwrap();
        assert!(maths.contains("The CORE-MATH code is") && maths.contains("Alexei Sibidanov"));
        assert!(section("dashu-float").unwrap().contains("Apache-2.0"));
        for name in ["rstest", "serde_derive", "urcts-spec"] {
            assert_eq!(section(name), None);
        }
    }

    #[test]
    fn a_licence_that_cannot_be_quoted_stops_the_release() {
        assert!(without_files("a", "MIT OR Apache-2.0", &Value::Null).is_ok());
        assert!(without_files("a", "Apache-2.0 AND Zlib", &Value::Null).is_err());
    }
}
