//! Compiles generated code as its user would.

use std::{fs, path::Path, process::Command};

use tempfile::TempDir;
use urcts_spec::{Api, generate};

/// A folder with what `urcts spec gen` writes.
pub fn generated(api: &Api) -> TempDir {
    let folder = TempDir::new().unwrap();
    for file in generate::for_authors(api) {
        fs::write(folder.path().join(file.name), file.text).unwrap();
    }
    folder
}

/// Builds and runs a C program that may use the generated headers. A warning is an error.
pub fn run_c(folder: &Path, program: &str) -> String {
    let includes = "#include <stdio.h>\n#include \"ur_checks.h\"\n#include \"ur_ddi.h\"\n";
    fs::write(folder.join("main.c"), format!("{includes}{program}\n")).unwrap();
    let flags = "-std=c11 -Wall -Wextra -Wpedantic -Werror main.c -o c";
    output(Command::new("cc").args(flags.split(' ')).current_dir(folder));
    output(&mut Command::new(folder.join("c")))
}

/// The same in Rust.
pub fn run_rust(folder: &Path, program: &str) -> String {
    fs::write(folder.join("main.rs"), format!("mod bindings; mod checks;\n{program}")).unwrap();
    let (source, program) = (folder.join("main.rs"), folder.join("rust"));
    let flags = ["--edition=2024", "-Dwarnings", "-o"];
    output(Command::new("rustc").arg(source).args(flags).arg(&program));
    output(&mut Command::new(program))
}

fn output(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(
        output.status.success(),
        "{command:?}: {:.3000}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}
