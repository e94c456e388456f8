//! The simulated CUDA driver gives the recorder the answers that the real driver gave it.

use std::{fs, process::Command};

fn replay(devices: &str, recording: &str) {
    let folder = urcts_testkit::workspace().join("tests/sim/cuda/recording");
    let scratch = tempfile::tempdir().unwrap();
    let recorder = scratch.path().join("record");
    let mut compile = Command::new("cc");
    compile.arg(folder.join("record.c")).args(["-std=gnu17", "-ldl", "-o"]).arg(&recorder);
    assert!(compile.status().unwrap().success());

    let mut record = Command::new(recorder);
    record.envs(urcts_sim_cuda_hip_env::cuda()).env("URCTS_SIM_CUDA_DEVICES", devices);
    let simulated = String::from_utf8(record.output().unwrap().stdout).unwrap();
    let real = fs::read_to_string(folder.join(recording)).unwrap();
    for (simulated, real) in simulated.lines().zip(real.lines()) {
        assert_eq!(simulated, real);
    }
    assert_eq!(simulated.lines().count(), real.lines().count());
}

#[test]
fn with_one_card() {
    replay("1", "h200.txt");
}

#[test]
fn with_no_card() {
    replay("0", "no-device.txt");
}
