//! Runs cases for a test binary.

mod own_worker;

use std::{
    ffi::OsString,
    io::{self, Write},
    path::PathBuf,
    sync::{Mutex, OnceLock, PoisonError},
    time::Duration,
};

use urcts_formats::{
    Expectations, Inputs, Status, Strictness, Verdict, describe, expectations::Policy, text,
};
use urcts_runner::{self as runner, Launcher, Supervisor, record, rerun};
use urcts_suites::{self as suites, Case};
use urcts_target::{Description, Discovery, Library, Revision, Selection};

use crate::{built_in::BUILT_IN, expectations};

/// What the tests of [`rstest_suite!`](crate::rstest_suite) run against.
///
/// Each test runs its case on every device of the library, in worker processes, so a crash fails
/// that test alone. libtest cannot skip a test that has started, so a skip fails unless the
/// expectations list it.
///
/// ```no_run
/// use std::sync::LazyLock;
///
/// static HARNESS: LazyLock<urcts::Harness> = LazyLock::new(|| {
///     urcts::Harness::adapter("urcts", "build/libur_adapter_mine.so")
///         .strict(true)
///         .expectations("tests/mine.toml")
/// });
///
/// urcts::rstest_suite!(HARNESS);
/// # fn main() {}
/// ```
pub struct Harness {
    launcher: Launcher,
    selection: Selection,
    /// The text of expectations that come with urcts.
    allowed_skips: &'static [&'static str],
    expectation_files: Vec<PathBuf>,
    reruns: usize,
    prepared: OnceLock<Result<Prepared, String>>,
}

struct Prepared {
    cases: Vec<Case>,
    expectations: Expectations,
    targets: Vec<Description>,
}

/// Supervisors between tests, each with the harness and the device that it serves.
static IDLE: Mutex<Vec<(usize, Supervisor<'static>)>> = Mutex::new(Vec::new());

impl Harness {
    /// Tests an adapter library, or a built-in adapter by name. `program` is the `urcts` executable,
    /// which serves as the worker.
    pub fn adapter(program: impl Into<PathBuf>, library: impl Into<PathBuf>) -> Self {
        Self {
            launcher: Launcher::new(program.into()),
            selection: Selection::new(Library::adapter(&library.into(), BUILT_IN)),
            allowed_skips: &[],
            expectation_files: Vec::new(),
            reruns: rerun::DEFAULT,
            prepared: OnceLock::new(),
        }
    }

    /// Whether an unchecked rule or a failed inference fails its test, as with `--strict`.
    pub fn strict(mut self, strict: bool) -> Self {
        self.launcher.strict = strict;
        self
    }

    /// Names the library's revision, as `--abi` does.
    pub fn abi(mut self, abi: impl Into<String>) -> Self {
        self.selection.abi = Some(abi.into());
        self
    }

    /// How long loading, or one case, may take. By default a minute.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.launcher.timeout = timeout;
        self
    }

    /// Adds an expectations file.
    pub fn expectations(mut self, path: impl Into<PathBuf>) -> Self {
        self.expectation_files.push(path.into());
        self
    }

    /// How often a result that fails its test is tried again, to tell a flake. By default twice.
    pub fn reruns(mut self, reruns: usize) -> Self {
        self.reruns = reruns;
        self
    }

    /// Sets environment variables for the workers.
    pub fn envs(
        mut self,
        variables: impl IntoIterator<Item = (impl Into<OsString>, impl Into<OsString>)>,
    ) -> Self {
        self.launcher
            .environment
            .extend(variables.into_iter().map(|(key, value)| (key.into(), value.into())));
        self
    }

    /// Runs the case `id` on every device.
    ///
    /// # Panics
    /// If the outcome is not acceptable, or the library cannot be tested.
    #[track_caller]
    pub fn check(&'static self, id: &str) {
        if let Err(complaint) = self.try_check(id) {
            panic!("{}", text::lines(&complaint));
        }
    }

    fn try_check(&'static self, id: &str) -> Result<(), String> {
        let prepared =
            self.prepared.get_or_init(|| self.prepare().map_err(|e| e.to_string())).as_ref()?;
        let case = prepared
            .cases
            .iter()
            .find(|case| case.id == id)
            .ok_or(format!("there is no case {id}"))?;
        let policy = Policy {
            strictness: if self.launcher.strict { Strictness::ALL } else { Strictness::default() },
            inputs: Inputs { seed: self.selection.seed, ..Inputs::default() },
            skips_must_be_listed: true,
        };
        let idle = || IDLE.lock().unwrap_or_else(PoisonError::into_inner);
        let mut complaints = String::new();
        for (index, target) in prepared.targets.iter().enumerate() {
            let key = std::ptr::from_ref(target).addr();
            let kept = idle().extract_if(.., |(own, _)| *own == key).next();
            let new_supervisor = || Supervisor::new(&self.launcher, &self.selection, target);
            let mut supervisor = kept.map_or_else(new_supervisor, |(_, supervisor)| supervisor);
            let results = supervisor.run(case).map_err(|error| error.to_string())?;
            idle().push((key, supervisor));

            // The test of a case that damaged the worker is over, so this one answers for it.
            let names = record::names(target);
            for finished in results {
                let (case, mut result) = (finished.case, record::case(index, finished));
                prepared.expectations.judge(&mut result, &names, policy);
                if rerun::is_due(&result) {
                    rerun::one(&mut result, case, self.reruns, new_supervisor)
                        .map_err(|e| e.to_string())?;
                    prepared.expectations.judge(&mut result, &names, policy);
                }
                let report = report(&result, &describe::device(index, &names));
                if result.fails() {
                    complaints += &report;
                } else if result.status != Status::Pass {
                    println!("{}", text::lines(&report));
                }
            }
        }
        if complaints.is_empty() { Ok(()) } else { Err(complaints) }
    }

    fn prepare(&self) -> Result<Prepared, Box<dyn std::error::Error>> {
        let mut expectations = Expectations::default();
        for text in self.allowed_skips {
            expectations.extend(Expectations::read(text.as_bytes())?);
        }
        expectations.extend(expectations::read(&self.expectation_files)?);
        let Discovery { targets, obstacles, unlisted } =
            runner::discover(&self.launcher, &self.selection)?;
        if !unlisted.is_empty() {
            let lines = obstacles.iter().map(|why| describe::obstacle(why));
            return Err(lines.collect::<Vec<_>>().join("\n").into());
        }
        for why in obstacles {
            // libtest would hide what `eprintln!` prints, and these tests are about to pass.
            let _ = writeln!(io::stderr(), "warning: {}", describe::obstacle(&why));
        }
        let names: Vec<_> = targets.iter().map(record::names).collect();
        expectations::require_a_record(&expectations, &names, None)?;
        let cases = suites::catalogue(&Revision::find(&targets[0].abi)?.api);
        Ok(Prepared { cases, expectations, targets })
    }
}

fn report(result: &urcts_formats::Case, device: &str) -> String {
    let verdict = result.verdict.filter(|_| result.fails()).map(|verdict| format!("{verdict}: "));
    let advice = match (result.verdict, result.status) {
        (Some(Verdict::LostPass), Status::Skip) => "a skip must be listed in the expectations\n",
        _ => "",
    };
    format!(
        "{} on {device}\n{}{}: {}\n{}{advice}",
        result.id,
        verdict.unwrap_or_default(),
        result.status,
        text::line(&describe::cause(result)),
        describe::details(result, "  ")
    )
}
