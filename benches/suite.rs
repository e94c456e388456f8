//! Times `urcts run` on ten groups beside upstream's suite, and shows how the runner grows with the
//! number of cases. It needs `cargo xtask fetch`.
//!
//! `cargo bench --bench suite -- DIR` also times upstream's `GROUP-test` programs, which must lie in
//! `DIR` or in `DIR/GROUP`. If `DIR` holds a `libur_adapter_opencl.so.0`, both suites are timed on
//! that adapter too.

use std::{
    env, fs,
    io::{self, Read},
    path::{Path, PathBuf},
    process::{Command, Stdio},
    thread,
    time::Instant,
};

use nix::{
    fcntl::{FcntlArg, fcntl},
    sys::resource::{UsageWho, getrusage},
};
use urcts_testkit::{Environment, intel_release, opencl_driver, program, runtime};

const GROUPS: [&str; 10] = [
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
];
const ROUNDS: usize = 7;
const MOST_MEGABYTES: f64 = 100.0;

/// One run of a suite.
#[derive(Default)]
struct Sample {
    seconds: f64,
    /// Of all its processes.
    cpu_seconds: f64,
    results: usize,
    skips: usize,
    /// The peak resident size of the runner's own process.
    megabytes: Option<f64>,
}

type Contender<'a> = (&'a str, Box<dyn Fn() -> Sample + 'a>);

fn timed(run: impl FnOnce() -> Sample) -> Sample {
    let cpu = || {
        let usage = getrusage(UsageWho::RUSAGE_CHILDREN).expect("the children's usage");
        let both = [usage.user_time(), usage.system_time()];
        both.iter().map(|time| time.tv_sec() as f64 + time.tv_usec() as f64 / 1e6).sum::<f64>()
    };
    let (before, started) = (cpu(), Instant::now());
    let sample = run();
    Sample { seconds: started.elapsed().as_secs_f64(), cpu_seconds: cpu() - before, ..sample }
}

/// `None` once the process has exited.
fn peak_megabytes(pid: u32) -> Option<f64> {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.split_whitespace().next()?.parse::<f64>().ok()? * 1024.0 / 1e6)
}

fn ours(options: &[&str], environment: &Environment) -> Sample {
    let folder = tempfile::tempdir().expect("a scratch folder");
    let json = folder.path().join("results.json");
    let sample = timed(|| {
        // The summary comes last and overflows this pipe, which holds the runner until it is measured.
        let (mut printed, printing) = io::pipe().expect("a pipe");
        fcntl(&printing, FcntlArg::F_SETPIPE_SZ(4096)).expect("a pipe can be made small");
        let mut runner = Command::new(program(env!("CARGO_BIN_EXE_urcts")))
            .args(["run", "--verbose", "--json"])
            .arg(&json)
            .args(GROUPS.map(|group| format!("api/{group}")))
            .args(options)
            .envs(environment.iter().cloned())
            .stdout(printing)
            .stderr(Stdio::inherit())
            .spawn()
            .expect("urcts runs");
        let mut megabytes = None;
        while printed.read(&mut [0; 1024]).expect("the pipe can be read") > 0 {
            megabytes = peak_megabytes(runner.id()).filter(|_| json.exists()).or(megabytes);
        }
        let status = runner.wait().expect("urcts ends");
        assert!(matches!(status.code(), Some(0 | 1)), "urcts judged nothing: {status}");
        Sample {
            megabytes: Some(megabytes.expect("the summary held the runner")),
            ..Sample::default()
        }
    });
    let results: serde_json::Value =
        serde_json::from_slice(&fs::read(json).expect("a result file")).expect("JSON");
    let cases = results["cases"].as_array().expect("a list of cases");
    for case in cases.iter().filter(|case| case["status"] == "crash" || case["status"] == "timeout")
    {
        eprintln!("note: {}: {}: {}", case["status"], case["id"], case["message"]);
    }
    let skips = cases.iter().filter(|case| case["status"] == "skip").count();
    Sample { results: cases.len(), skips, ..sample }
}

/// Runs the programs, `at_once` at a time.
fn upstream(folder: &Path, at_once: usize, environment: &Environment) -> Sample {
    let run = |group: &str| {
        let places = [folder.to_owned(), folder.join(group)];
        let mut tests = places.iter().map(|place| place.join(format!("{group}-test")));
        let test = tests.find(|test| test.is_file());
        let test = test.unwrap_or_else(|| panic!("no {group}-test in {}", folder.display()));
        let output = Command::new(&test)
            // Those three tests need kernels from a SYCL compiler.
            .arg("--gtest_filter=-urUSMFreeDuringExecutionTest.*")
            .envs(environment.iter().cloned())
            .output()
            .expect("upstream's test runs");
        let text = String::from_utf8_lossy(&output.stdout);
        let count = |heading| {
            let mut lines = text.lines().rev().filter_map(|line| line.strip_prefix(heading));
            lines.find_map(|line: &str| line.split(' ').next()?.parse::<usize>().ok())
        };
        let ran = count("[==========] ");
        let ran =
            ran.unwrap_or_else(|| panic!("{} ended early: {}", test.display(), output.status));
        (ran, count("[  SKIPPED ] ").unwrap_or(0))
    };
    timed(|| {
        // Reversed, so that `usm`, the longest, does not start last.
        let waiting = std::sync::Mutex::new(GROUPS.iter().rev());
        let next = || waiting.lock().expect("no panic under the lock").next().copied();
        let counts: Vec<_> = thread::scope(|scope| {
            let job = || std::iter::from_fn(next).map(run).collect::<Vec<_>>();
            let jobs: Vec<_> = (0..at_once).map(|_| scope.spawn(job)).collect();
            jobs.into_iter().flat_map(|job| job.join().expect("every test ends")).collect()
        });
        let (results, skips) = counts.iter().fold((0, 0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
        Sample { results, skips, ..Sample::default() }
    })
}

/// Runs the contenders in turn, after a round to warm the caches. Gives the medians of each.
fn compare(title: &str, rounds: usize, contenders: &[Contender<'_>]) -> Vec<Sample> {
    println!("\n{title}: medians of {rounds} rounds");
    let round = |_| contenders.iter().map(|(_, run)| run()).collect::<Vec<_>>();
    let rounds: Vec<_> = (0..=rounds).map(round).collect();
    let summary = |(index, (name, _)): (usize, &Contender<'_>)| {
        let samples = || rounds[1..].iter().map(|round| &round[index]);
        let spread = |of: fn(&Sample) -> f64| {
            let mut values: Vec<_> = samples().map(of).collect();
            values.sort_by(f64::total_cmp);
            [0, values.len() / 2, values.len() - 1].map(|place| values[place])
        };
        let ([least, seconds, most], [_, cpu_seconds, _]) =
            (spread(|it| it.seconds), spread(|it| it.cpu_seconds));
        let megabytes = samples().filter_map(|it| it.megabytes).reduce(f64::max);
        let Sample { results, skips, .. } = rounds[0][index];
        let memory =
            megabytes.map(|peak| format!(", runner's peak {peak:.1} MB")).unwrap_or_default();
        println!(
            "  {name:32} {seconds:5.2} s ({least:.2} to {most:.2}), CPU {cpu_seconds:5.2} s, \
             {results} results, {skips} skips{memory}"
        );
        assert!(megabytes.is_none_or(|peak| peak < MOST_MEGABYTES), "the runner is too large");
        Sample { seconds, cpu_seconds, results, skips, megabytes }
    };
    contenders.iter().enumerate().map(summary).collect()
}

fn side_by_side(title: &str, folder: Option<&Path>, adapter: Option<PathBuf>) {
    let text = |path| runtime(path).to_str().expect("a UTF-8 path").to_owned();
    let loader = text("intel-2026.2.1/lib/libur_loader.so.0");
    let layered = ["--loader", &loader, "--layer", "UR_LAYER_PARAMETER_VALIDATION"];
    let direct = ["--adapter", &text("intel-2026.1.2/lib/libur_adapter_opencl.so.0")];
    let [mut new, old] =
        ["2026.2.1", "2026.1.2"].map(|it| [opencl_driver("intel"), intel_release(it)].concat());
    let is_intels = adapter.is_none();
    new.extend(adapter.map(|adapter| ("UR_ADAPTERS_FORCE_LOAD", adapter.into())));
    let processors = thread::available_parallelism().map_or(1, usize::from);

    let mut contenders: Vec<Contender<'_>> =
        vec![("urcts behind the layer", Box::new(|| ours(&layered, &new)))];
    if is_intels {
        contenders.push(("urcts on 2026.1.2 directly", Box::new(|| ours(&direct, &old))));
    }
    let count = contenders.len();
    if let Some(folder) = folder {
        contenders
            .push(("upstream, one program at a time", Box::new(|| upstream(folder, 1, &new))));
        let parallel = || upstream(folder, processors, &new);
        contenders.push(("upstream, one to each processor", Box::new(parallel)));
    }
    let medians = compare(title, ROUNDS, &contenders);
    let Some(theirs) = medians.get(count) else { return };
    for ((name, _), own) in contenders.iter().zip(&medians[..count]) {
        println!("  {name}: {:.2} times {}", own.seconds / theirs.seconds, contenders[count].0);
    }
}

/// The same cases on one of ten like devices, and on all.
fn growth() {
    let mut environment = opencl_driver("pocl-7.1");
    environment.push(("POCL_DEVICES", ["cpu"; 10].join(" ").into()));
    let contenders: [Contender<'_>; 2] = [
        ("one device", Box::new(|| ours(&["--adapter=opencl", "--device=0"], &environment))),
        ("ten devices", Box::new(|| ours(&["--adapter=opencl"], &environment))),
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
    let folder = env::args().skip(1).find(|arg| !arg.starts_with("--")).map(PathBuf::from);
    let folder = folder.map(|it| it.canonicalize().expect("the folder of upstream's tests exists"));
    let folder = folder.as_deref();
    side_by_side("Intel's adapters on Intel CPU OpenCL", folder, None);
    let adapter = folder.map(|folder| folder.join("libur_adapter_opencl.so.0"));
    if let Some(adapter) = adapter.filter(|adapter| adapter.is_file()) {
        side_by_side("Upstream's adapter on Intel CPU OpenCL", folder, Some(adapter));
    }
    growth();
}
