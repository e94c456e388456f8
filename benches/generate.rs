//! Times `urcts spec gen`, from process start to files written.
//!
//! `cargo bench --bench generate -- DIR` reads the spec in `DIR`; the default is `spec/api`.

use std::{env, process::Command, time::Instant};

const RUNS: usize = 21;

fn main() {
    let folder =
        env::args().skip(1).find(|arg| !arg.starts_with("--")).unwrap_or("spec/api".to_owned());
    let out = tempfile::tempdir().expect("a scratch folder");
    let run = |_| {
        let started = Instant::now();
        let mut urcts = Command::new(env!("CARGO_BIN_EXE_urcts"));
        let output = urcts
            .args(["spec", "gen", &folder, "--out"])
            .arg(out.path())
            .output()
            .expect("urcts runs");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        started.elapsed()
    };
    let mut times: Vec<_> = (0..RUNS).map(run).collect();
    times.sort();
    println!(
        "{folder}: median {:.1?}, {:.1?} to {:.1?}, {RUNS} runs",
        times[RUNS / 2],
        times[0],
        times[RUNS - 1]
    );
}
