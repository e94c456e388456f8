//! How long the numeric cases take, beside the Khronos OpenCL CTS if its binaries are given.
//!
//! ```text
//! cargo bench --bench compute -- sweep ADAPTER [CTS [FUNCTION...]]
//!                                    all 2^32 floats of each function of one float, or of those named
//! cargo bench --bench compute -- together ADAPTER [CTS [FUNCTION...]]
//!                                    every function of one float in one run, and then the same
//! cargo bench --bench compute -- samples ADAPTER [CTS [FUNCTION/TYPE...]]
//!                                    2^32 samples of three functions of two floats, and three of a double
//! cargo bench --bench compute -- families [CTS]
//!                                    common and relational, with a cold PoCL cache
//! ```
//!
//! `CTS` is a folder with `test_bruteforce`, or with `test_commonfns` and `test_relationals`. The
//! environment chooses the OpenCL driver. With `STOP_CTS_AT=1.5`, the CTS is stopped once it has taken one and a
//! half times as long as urcts.

use std::{
    env, fs,
    path::Path,
    process::{Command, Stdio},
    time::Instant,
};

use nix::sys::resource::{UsageWho, getrusage};
use serde_json::Value;
use urcts_numeric::proof::screened;

/// The CTS's `relational_*` tests, which leave out its shuffles.
const RELATIONALS: &str = "any all bitselect select_signed select_unsigned isequal isnotequal isgreater \
                           isgreaterequal isless islessequal islessgreater";

const SAMPLED: [&str; 6] = ["pow/f32", "atan2/f32", "fmod/f32", "exp/f64", "log/f64", "sin/f64"];

/// One run of a suite.
struct Run {
    seconds: f64,
    passes: usize,
    /// That of its last function.
    max_ulp: Option<f64>,
}

/// The seconds that it takes with empty kernel caches, and what it prints. Findings are no obstacle to timing.
fn time(command: &mut Command) -> (f64, String) {
    let (cache, started) = (tempfile::tempdir().expect("a folder for the cache"), Instant::now());
    command.envs(["POCL_CACHE_DIR", "CUDA_CACHE_PATH"].map(|name| (name, cache.path())));
    let output = command.stderr(Stdio::inherit()).output();
    let output = output.unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
    if !output.status.success() {
        println!("  {:?} ends with {}", command.get_program(), output.status);
    }
    (started.elapsed().as_secs_f64(), String::from_utf8_lossy(&output.stdout).into_owned())
}

fn ours(adapter: &str, args: &[impl AsRef<str>]) -> Run {
    let file = tempfile::NamedTempFile::new().expect("a file for the results");
    let args = Vec::from_iter(args.iter().map(AsRef::as_ref));
    let mut command = Command::new(urcts_testkit::program(env!("CARGO_BIN_EXE_urcts")));
    let (seconds, _) = time(
        command.args(["run", "--adapter", adapter]).args(&args).arg("--json").arg(file.path()),
    );
    let results: Value =
        serde_json::from_slice(&fs::read(file.path()).expect("results")).expect("results");
    let cases = results["cases"].as_array().expect("cases");
    let inputs: Vec<_> = cases.iter().filter_map(|case| case["inputs"].as_u64()).collect();
    let peak = getrusage(UsageWho::RUSAGE_CHILDREN).expect("usage").max_rss() / 1024;
    println!(
        "urcts {}: {seconds:.2} s for {} inputs in {} cases on {}; the largest process so far had {peak} MiB",
        if args.len() < 8 { args.join(" ") } else { "together".to_owned() },
        inputs.iter().sum::<u64>(),
        inputs.len(),
        results["targets"][0]["device"],
    );
    if cases.len() > 1 {
        let mut times = Vec::from_iter(
            cases.iter().filter_map(|it| Some((it["seconds"].as_f64()?, &it["id"]))),
        );
        times.sort_by(|a, b| b.0.total_cmp(&a.0));
        times.iter().take(8).for_each(|(seconds, id)| println!("  {seconds:.2} s of it in {id}"));
    }
    for case in cases.iter().filter(|it| it["status"] != "pass") {
        println!("  {} is {}, after {} inputs", case["id"], case["status"], case["inputs"]);
    }
    let passes = cases.iter().filter(|it| it["status"] == "pass").count();
    Run { seconds, passes, max_ulp: cases.last().and_then(|case| case["max_ulp"].as_f64()) }
}

fn theirs(folder: &str, program: &str, args: &[&str], ours: &Run) -> f64 {
    let factor =
        env::var("STOP_CTS_AT").map(|it| it.parse::<f64>().expect("STOP_CTS_AT is a number"));
    // To `timeout`, zero is no limit.
    let limit = factor.unwrap_or(0.0) * ours.seconds;
    let mut command = Command::new("timeout");
    let (seconds, text) =
        time(command.arg(limit.to_string()).arg(Path::new(folder).join(program)).args(args));
    let over = if (f64::MIN_POSITIVE..=seconds).contains(&limit) { "stopped after " } else { "" };
    // It prints a largest error as `ERROR @ ARGUMENTS`.
    let max_ulp =
        text.rsplit_once(" @ ").and_then(|it| it.0.split_whitespace().last()?.parse().ok());
    let errors = max_ulp.zip(ours.max_ulp).map(|(theirs, ours): (f64, f64)| {
        format!("; its largest error is {theirs:.2} ULP, and ours {ours:.2}")
    });
    let (args, ratio, errors) =
        (args.join(" "), seconds / ours.seconds, errors.unwrap_or_default());
    println!("{program} {args}: {over}{seconds:.2} s, {ratio:.1} times as long{errors}");
    seconds
}

/// Scalars of the `functions`, such as `sin/f32`, at full depth.
fn fully(adapter: &str, functions: &[String]) -> Run {
    let filters = functions.iter().map(|it| format!("compute/{{math,relational}}/{it}"));
    ours(adapter, &Vec::from_iter(filters.chain(["--depth=full", "--width=1"].map(String::from))))
}

/// Each function by itself. Gives the mean of the CTS's times.
fn maths(adapter: &str, cts: Option<&&str>, functions: &[String]) -> Option<f64> {
    let each = Vec::from_iter(functions.chunks(1).map(|one| fully(adapter, one)));
    let folder = cts?;
    // The CTS's `-g` toggles halves, so it would turn them on for a device that has none.
    let halves = (ours(adapter, &["compute/math/fabs/f16"]).passes > 0).then_some("-g");
    let one = |(function, ours): (&String, &Run)| {
        let (name, scalar) = function.split_once('/').expect("a function, a slash and its type");
        let name = match name {
            "assign" => "assignment",
            "negate" => "negation",
            same => same,
        };
        // These letters turn off relaxed maths, and doubles or floats.
        let other = if scalar == "f32" { "-d" } else { "-f" };
        let args = Vec::from_iter(halves.into_iter().chain(["-r", other, "-1", name]));
        theirs(folder, "test_bruteforce", &args, ours)
    };
    Some(functions.iter().zip(&each).map(one).sum::<f64>() / functions.len() as f64)
}

/// The functions of one float that both suites have. The CTS has no `native_` functions.
fn unary() -> Vec<String> {
    let own = screened().into_iter().filter(|it| ["math", "relational"].contains(&it.family));
    own.filter(|it| !it.name.starts_with("native_")).map(|it| format!("{}/f32", it.name)).collect()
}

fn main() {
    let args: Vec<_> = env::args().skip(1).filter(|arg| arg != "--bench").collect();
    match &args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [mode @ ("sweep" | "together"), adapter, rest @ ..] => {
            let all = unary();
            // This comes first, so that the memory is ours.
            let together = (*mode == "together").then(|| fully(adapter, &all));
            let named = Vec::from_iter(rest.iter().skip(1).map(|it| format!("{it}/f32")));
            let mean = maths(adapter, rest.first(), if named.is_empty() { &all } else { &named });
            if let Some((mean, together)) = mean.zip(together) {
                let count = together.passes;
                let ratio = mean * count as f64 / together.seconds;
                println!(
                    "At its mean of {mean:.2} s, the CTS takes {ratio:.1} times as long for the {count} that pass"
                );
            }
        }
        ["samples", adapter, rest @ ..] => {
            let functions = rest.get(1..).filter(|it| !it.is_empty()).unwrap_or(&SAMPLED);
            maths(adapter, rest.first(), &Vec::from_iter(functions.iter().map(|&it| it.into())));
        }
        ["families", cts @ ..] => {
            // The CTS has `fmin` and `fmax` among its common functions, and `select` among its relationals.
            let common = ours("opencl", &["compute/common", "compute/math/fm{in,ax}*"]);
            let relational = ours("opencl", &["compute/relational", "compute/select"]);
            let Some(folder) = cts.first() else { return };
            theirs(folder, "test_commonfns", &[], &common);
            let tests: Vec<_> =
                RELATIONALS.split_whitespace().map(|it| format!("relational_{it}")).collect();
            let tests = Vec::from_iter(tests.iter().map(String::as_str));
            theirs(folder, "test_relationals", &tests, &relational);
        }
        _ => println!(
            "usage: sweep|together ADAPTER [CTS [FUNCTION...]] | samples ADAPTER [CTS [FUNCTION/TYPE...]] | families [CTS]"
        ),
    }
}
