//! A folder that tests an NVIDIA GPU on a machine without Rust.

use std::{
    fs,
    path::Path,
    process::{Command, Stdio},
};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use urcts_testkit::workspace;

use crate::{cargo, run};

/// The programs, test binaries and libraries that go in, by their Cargo target names.
const CONTENT: [&str; 7] = [
    "urcts",
    "cuda",
    "nvidia",
    "ur_adapter_cuda",
    "ur_adapter_hip",
    "ur_adapter_opencl",
    "urcts_sim_hip",
];

pub fn build() -> Result<()> {
    let bundle = workspace().join("target/bundle");
    if bundle.exists() {
        fs::remove_dir_all(&bundle)?;
    }
    let expectations = Path::new("tests/expectations");
    fs::create_dir_all(bundle.join(expectations))?;
    for entry in fs::read_dir(workspace().join(expectations))? {
        let entry = entry?;
        fs::copy(entry.path(), bundle.join(expectations).join(entry.file_name()))?;
    }
    fs::copy(workspace().join("xtask/src/bundle.sh"), bundle.join("run"))?;

    let output = cargo()
        .args(["test", "--release", "--no-run", "--message-format=json-render-diagnostics"])
        .args(["-p", "urcts", "-p", "urcts-cuda-hip", "--test", "cuda", "--test", "nvidia"])
        .stderr(Stdio::inherit())
        .output()?;
    ensure!(output.status.success(), "the build failed");
    for line in String::from_utf8(output.stdout)?.lines() {
        let message: Value = serde_json::from_str(line)?;
        let Some(name) = message["target"]["name"].as_str().filter(|name| CONTENT.contains(name))
        else {
            continue;
        };
        let mut files =
            message["filenames"].as_array().into_iter().flatten().filter_map(Value::as_str);
        let (file, name) =
            match (message["executable"].as_str(), files.find(|file| file.ends_with(".so"))) {
                (Some(program), _) => (program, name.to_owned()),
                (None, Some(library)) => (library, format!("lib{name}.so")),
                (None, None) => continue,
            };
        run(Command::new("strip").arg(file).arg("-o").arg(bundle.join(name)))
            .context(file.to_owned())?;
    }
    println!("copy {} to the machine with the GPU, and start its `run`", bundle.display());
    Ok(())
}
