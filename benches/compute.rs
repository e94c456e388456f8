//! How long the numeric cases take, beside the Khronos OpenCL CTS if its binaries are given.
//!
//! ```text
//! cargo bench --bench compute -- sweep ADAPTER [CTS]     all 2^32 floats of exp and sin
//! cargo bench --bench compute -- families [CTS]          common and relational, with a cold PoCL cache
//! ```
//!
//! `CTS` is a folder with `test_bruteforce`, or with `test_commonfns` and `test_relationals`. The
//! environment chooses the OpenCL driver.

use std::{
    env, fs,
    path::Path,
    process::{Command, Stdio},
    time::Instant,
};

use nix::sys::resource::{UsageWho, getrusage};
use serde_json::Value;

/// The CTS's `relational_*` tests, which leave out its shuffles.
const RELATIONALS: &str = "any all bitselect select_signed select_unsigned isequal isnotequal isgreater \
                           isgreaterequal isless islessequal islessgreater";

/// The seconds that it takes with an empty kernel cache. Findings are no obstacle to timing.
fn time(command: &mut Command) -> f64 {
    let (cache, started) = (tempfile::tempdir().expect("a folder for the cache"), Instant::now());
    let status = command.env("POCL_CACHE_DIR", cache.path()).stdout(Stdio::null()).status();
    let status = status.unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
    if !status.success() {
        println!("  {:?} ends with {status}", command.get_program());
    }
    started.elapsed().as_secs_f64()
}

fn ours(adapter: &str, args: &[&str]) -> f64 {
    let file = tempfile::NamedTempFile::new().expect("a file for the results");
    let mut command = Command::new(urcts_testkit::program(env!("CARGO_BIN_EXE_urcts")));
    let seconds =
        time(command.args(["run", "--adapter", adapter]).args(args).arg("--json").arg(file.path()));
    let results: Value =
        serde_json::from_slice(&fs::read(file.path()).expect("results")).expect("results");
    let cases = results["cases"].as_array().expect("cases");
    let inputs: Vec<_> = cases.iter().filter_map(|case| case["inputs"].as_u64()).collect();
    let peak = getrusage(UsageWho::RUSAGE_CHILDREN).expect("usage").max_rss() / 1024;
    println!(
        "urcts {}: {seconds:.2} s for {} inputs in {} cases on {}; the largest process so far had {peak} MiB",
        args.join(" "),
        inputs.iter().sum::<u64>(),
        inputs.len(),
        results["targets"][0]["device"],
    );
    seconds
}

fn theirs(folder: Option<&&str>, program: &str, args: &[&str], ours: f64) {
    let Some(folder) = folder else { return };
    let seconds = time(Command::new(Path::new(folder).join(program)).args(args));
    println!("{program}: {seconds:.2} s, {:.1} times as long", seconds / ours);
}

fn main() {
    let args: Vec<_> = env::args().skip(1).filter(|arg| arg != "--bench").collect();
    match &args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["sweep", adapter, cts @ ..] => {
            let functions = ["exp", "sin"];
            // Ours come first, so that the memory is theirs.
            let times = functions.map(|it| {
                ours(adapter, &[&format!("compute/math/{it}/f32"), "--depth=full", "--width=1"])
            });
            for (function, seconds) in functions.into_iter().zip(times) {
                theirs(cts.first(), "test_bruteforce", &["-d", "-r", "-1", function], seconds);
            }
        }
        ["families", cts @ ..] => {
            // The CTS has `fmin` and `fmax` among its common functions, and `select` among its relationals.
            let common = ours("opencl", &["compute/common", "compute/math/fm{in,ax}*"]);
            let relational = ours("opencl", &["compute/relational", "compute/select"]);
            theirs(cts.first(), "test_commonfns", &[], common);
            let tests: Vec<_> =
                RELATIONALS.split_whitespace().map(|it| format!("relational_{it}")).collect();
            theirs(
                cts.first(),
                "test_relationals",
                &tests.iter().map(String::as_str).collect::<Vec<_>>(),
                relational,
            );
        }
        _ => println!("usage: sweep ADAPTER [CTS] | families [CTS]"),
    }
}
