//! Times `urcts run` beside upstream's suite. It needs `cargo xtask fetch`.
//!
//! `cargo bench --bench suite -- ...` takes one of these. `DIR` holds upstream's `GROUP-test` programs,
//! directly or in `DIR/GROUP`.
//!
//! | arguments | what it does |
//! | --- | --- |
//! | `[DIR]` | Intel CPU OpenCL, also through a `libur_adapter_opencl.so.0` in `DIR`; and the runner's growth |
//! | `cuda DIR` | An NVIDIA GPU, through the `libur_adapter_cuda.so.0` in `DIR` |
//! | `hang` | `api`, with `urQueueFinish` hanging |
//! | `isolate OPTIONS` | Compares the statuses of `api` with those under `--isolate` |
//! | `leaks OPTIONS` | Runs the leak cases 20 times |

mod ours;
mod timing;
mod upstream;
mod verdicts;

use std::{
    env,
    path::{Path, PathBuf},
    thread,
};

use ours::filters;
use timing::{Contender, Sample, compare, ratio};
use urcts_testkit::{Environment, built_library, intel_release, opencl_driver, runtime};

/// Upstream's programs that need no kernel. The first three need no context either.
const PROGRAMS: [&str; 15] = [
    "adapter",
    "platform",
    "device",
    "context",
    "queue",
    "memory",
    "usm",
    "event",
    "sampler",
    "virtual_memory",
    "enqueue",
    "exp_graph",
    "exp_reusable_events",
    "exp_usm_context_memcpy",
    "exp_usm_host_mem_register",
];
const THREE: &[&str] = PROGRAMS.split_at(3).0;
const TEN: &[&str] = PROGRAMS.split_at(10).0;

fn option(name: &str, path: &Path) -> String {
    format!("--{name}={}", path.display())
}

fn behind_the_layer(filters: &[String], environment: &Environment) -> Sample {
    let loader = option("loader", &runtime("intel-2026.2.1/lib/libur_loader.so.0"));
    ours::time(filters, &[&loader, "--layer=UR_LAYER_PARAMETER_VALIDATION"], environment)
}

fn intel(release: &str) -> Environment {
    [opencl_driver("intel"), intel_release(release)].concat()
}

fn ten_groups(title: &str, folder: &Path, environment: &Environment) {
    let processors = thread::available_parallelism().map_or(1, usize::from);
    let theirs = |at_once| Box::new(move || upstream::time(folder, TEN, at_once, environment));
    let contenders: [Contender<'_>; 3] = [
        ("urcts behind the layer", Box::new(|| behind_the_layer(&filters(TEN), environment))),
        ("upstream, one program at a time", theirs(1)),
        ("upstream, one to each processor", theirs(processors)),
    ];
    let medians = compare(title, 7, &contenders);
    ratio("urcts to upstream, one at a time", &medians[0], &medians[1], 1.5);
}

fn on_a_cpu(folder: Option<&Path>) {
    if let Some(folder) = folder {
        ten_groups("Ten groups on Intel's adapter", folder, &intel("2026.2.1"));
        let adapter = folder.join("libur_adapter_opencl.so.0");
        if adapter.is_file() {
            let forced = [intel("2026.2.1"), vec![("UR_ADAPTERS_FORCE_LOAD", adapter.into())]];
            ten_groups("Ten groups on upstream's OpenCL adapter", folder, &forced.concat());
        }
    }
    let api = ["api".to_owned()];
    let adapter = option("adapter", &runtime("intel-2026.1.2/lib/libur_adapter_opencl.so.0"));
    let contenders: [Contender<'_>; 2] = [
        ("2026.1.2 directly", Box::new(|| ours::time(&api, &[&adapter], &intel("2026.1.2")))),
        ("2026.2.1 behind the layer", Box::new(|| behind_the_layer(&api, &intel("2026.2.1")))),
    ];
    let medians = compare("All of api on Intel's adapters", 3, &contenders);
    ratio("directly to behind the layer", &medians[0], &medians[1], 2.0);
    growth();
}

fn on_a_gpu(folder: &Path) {
    let adapter = folder.join("libur_adapter_cuda.so.0");
    let mut environment = vec![("UR_ADAPTERS_FORCE_LOAD", adapter.clone().into())];
    // NVRTC is often found only through the library path.
    let inherited = env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
    let folders = [runtime("intel-2026.2.1/lib")].into_iter().chain(env::split_paths(&inherited));
    environment.push(("LD_LIBRARY_PATH", env::join_paths(folders).expect("no colon in a folder")));
    let directly =
        |filters: &[String]| ours::time(filters, &[&option("adapter", &adapter)], &environment);
    let race = |title, own: &dyn Fn() -> Sample, groups, target| {
        let theirs = || upstream::time(folder, groups, 1, &environment);
        let medians =
            compare(title, 3, &[("urcts", Box::new(own)), ("upstream", Box::new(theirs))]);
        ratio("urcts to upstream", &medians[0], &medians[1], target);
    };
    race("Three groups, ours directly", &|| directly(&filters(THREE)), THREE, 3.0);
    race(
        "Ten groups, behind the layer",
        &|| behind_the_layer(&filters(TEN), &environment),
        TEN,
        1.0,
    );
    race("All of api directly, and 15 programs", &|| directly(&["api".to_owned()]), &PROGRAMS, 2.0);
}

fn hang() {
    let adapter = option("adapter", &built_library("urcts_planted"));
    let environment = vec![(urcts_planted::DEFECT, "finish-hangs".into())];
    let (sample, cases) = ours::run(&["api".to_owned()], &[&adapter, "--device=0"], &environment);
    let timeouts = cases.iter().filter(|case| case["status"] == "timeout").count();
    let blocked = cases.iter().filter(|case| case["skip"] == "blocked").count();
    println!(
        "{:.0} s: {timeouts} of {} cases time out, {blocked} are blocked",
        sample.seconds,
        cases.len()
    );
}

/// The same cases on one of ten like devices, and on all.
fn growth() {
    let mut environment = opencl_driver("pocl-7.1");
    environment.push(("POCL_DEVICES", ["cpu"; 10].join(" ").into()));
    let run = |options: &[&str]| ours::time(&filters(TEN), options, &environment);
    let contenders: [Contender<'_>; 2] = [
        ("one device", Box::new(|| run(&["--adapter=opencl", "--device=0"]))),
        ("ten devices", Box::new(|| run(&["--adapter=opencl"]))),
    ];
    let medians = compare("Our OpenCL adapter on PoCL 7.1", 3, &contenders);
    let ratio = |of: fn(&Sample) -> f64| of(&medians[1]) / of(&medians[0]);
    println!(
        "  {:.1} times the results take {:.1} times as long and {:.1} times the memory",
        ratio(|it| it.results as f64),
        ratio(|it| it.seconds),
        ratio(|it| it.megabytes.unwrap_or(f64::NAN)),
    );
}

fn main() {
    let words: Vec<_> = env::args().skip(1).filter(|word| word != "--bench").collect();
    let folder = |path| PathBuf::from(path).canonicalize().expect("upstream's folder exists");
    match &words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [] => on_a_cpu(None),
        ["hang"] => hang(),
        ["cuda", path] => on_a_gpu(&folder(path)),
        ["isolate", options @ ..] => verdicts::agreement(options),
        ["leaks", options @ ..] => verdicts::leaks(options),
        [path] => on_a_cpu(Some(&folder(path))),
        _ => panic!("the top of benches/suite/main.rs says what the arguments are"),
    }
}
