//! Runs cases for a test binary.

mod own_worker;

use std::{
    ffi::OsString,
    io::{self, Write},
    path::PathBuf,
    sync::{Mutex, MutexGuard, Once, OnceLock, PoisonError, TryLockError},
    time::Duration,
};

use urcts_formats::{
    Expectations, Inputs, Status, Strictness, Verdict, describe, expectations::Policy, text,
};
use urcts_runner::{self as runner, Access, Finished, Launcher, Pool, Session, record, rerun};
use urcts_suites::{self as suites, Case};
use urcts_target::{Discovery, KernelCompiler, Library, Selection, os};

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
    strict: bool,
    reruns: usize,
    prepared: OnceLock<Result<Prepared, String>>,
}

struct Prepared {
    cases: Vec<Case>,
    expectations: Expectations,
    /// One for each device.
    sessions: Vec<Session>,
    /// Tests take turns on each device until it is known to serve several processes at once.
    turns: Vec<Mutex<()>>,
}

/// A test needs a worker for its case, one to confirm a failure, and is spared a start if probes keep a third.
const JOBS: usize = 2;

/// The workers that a test has left for later ones.
struct Idle {
    harness: &'static Harness,
    device: usize,
    pool: Pool<'static>,
}

static IDLE: Mutex<Vec<Idle>> = Mutex::new(Vec::new());

fn idle() -> MutexGuard<'static, Vec<Idle>> {
    IDLE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Ends the workers as the test program exits. Their tests are over, so a bad exit fails the program.
extern "C" fn finish() {
    let mut complaints = String::new();
    for Idle { harness, device, mut pool } in std::mem::take(&mut *idle()) {
        let mut results = Vec::new();
        let ended =
            pool.finish(&mut |finished| results.push(finished)).map_err(|it| it.to_string());
        let judged = ended.and_then(|()| harness.judge(device, results, &mut pool));
        complaints.extend(judged.err());
    }
    if !complaints.is_empty() {
        let _ = writeln!(io::stderr(), "error: after the last test, {}", text::lines(&complaints));
        os::exit_at_once();
    }
}

impl Harness {
    /// Tests an adapter library, or a built-in adapter by name. `program` is the `urcts` executable,
    /// which serves as the worker.
    pub fn adapter(program: impl Into<PathBuf>, library: impl Into<PathBuf>) -> Self {
        Self {
            launcher: Launcher::new(program.into()),
            selection: Selection::new(Library::adapter(&library.into(), BUILT_IN)),
            allowed_skips: &[],
            expectation_files: Vec::new(),
            strict: false,
            reruns: rerun::DEFAULT,
            prepared: OnceLock::new(),
        }
    }

    /// Whether an unchecked rule or a failed inference fails its test, as with `--strict`.
    pub fn strict(mut self, strict: bool) -> Self {
        self.strict = strict;
        self
    }

    /// Makes the device's binaries with this program and its arguments, as `--kernel-compiler` does.
    ///
    /// # Panics
    /// If the words lack the placeholder of the input or of the output.
    pub fn kernel_compiler(mut self, words: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let compiler = KernelCompiler::new(words.into_iter().map(Into::into).collect());
        self.selection.kernel_compiler = Some(compiler.unwrap_or_else(|why| panic!("{why}")));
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

    fn prepared(&self) -> Result<&Prepared, String> {
        self.prepared
            .get_or_init(|| self.prepare().map_err(|e| e.to_string()))
            .as_ref()
            .map_err(String::clone)
    }

    fn try_check(&'static self, id: &str) -> Result<(), String> {
        static FINISHES: Once = Once::new();
        FINISHES.call_once(|| assert!(os::at_exit(finish), "no room for an exit handler"));
        let Prepared { cases, sessions, turns, .. } = self.prepared()?;
        let case =
            cases.iter().find(|case| case.id == id).ok_or(format!("there is no case {id}"))?;
        let mut complaints = String::new();
        for (device, session) in sessions.iter().enumerate() {
            let has_company = matches!(turns[device].try_lock(), Err(TryLockError::WouldBlock));
            let turn = turns[device].lock().unwrap_or_else(PoisonError::into_inner);
            let is_own = |it: &mut Idle| std::ptr::eq(it.harness, self) && it.device == device;
            let kept = idle().extract_if(.., is_own).next();
            let (mut pool, mut results) =
                (kept.map_or_else(|| Pool::new(session, None), |it| it.pool), Vec::new());
            if has_company && session.access().is_none() {
                pool.finish(&mut |finished| results.push(finished))
                    .and_then(|()| session.examine())
                    .map_err(|error| error.to_string())?;
            }
            let _turn = session.access().is_none_or(|it| it == Access::Exclusive).then_some(turn);
            pool.push(case);
            pool.run(&mut |finished| results.push(finished)).map_err(|error| error.to_string())?;
            complaints.extend(self.judge(device, results, &mut pool).err());
            idle().push(Idle { harness: self, device, pool });
        }
        if complaints.is_empty() { Ok(()) } else { Err(complaints) }
    }

    /// `results` may have those of earlier tests' cases, which have damaged a worker or spoilt its exit.
    /// Those tests are over, so this one answers for them.
    fn judge(
        &'static self,
        device: usize,
        mut results: Vec<Finished<'static>>,
        pool: &mut Pool<'static>,
    ) -> Result<(), String> {
        let Prepared { expectations, sessions, .. } = self.prepared()?;
        let policy = Policy {
            strictness: if self.strict { Strictness::ALL } else { Strictness::default() },
            inputs: Inputs { seed: self.selection.seed, ..Inputs::default() },
            skips_must_be_listed: true,
        };
        let (session, mut complaints) = (&sessions[device], String::new());
        let names = record::names(&session.target);
        while let Some(finished) = results.pop() {
            // A later result for a case replaces an earlier one.
            results.retain(|earlier| earlier.case.id != finished.case.id);
            let (case, mut result) = (finished.case, record::case(device, finished));
            expectations.judge(&mut result, &names, policy);
            if rerun::is_due(&result) && self.reruns > 0 {
                // The device may serve one process at a time.
                pool.finish(&mut |finished| results.push(finished))
                    .and_then(|()| rerun::one(&mut result, case, self.reruns, session))
                    .map_err(|error| error.to_string())?;
                expectations.judge(&mut result, &names, policy);
            }
            let report = report(&result, &describe::device(device, &names));
            if result.fails() {
                complaints += &report;
            } else if result.status != Status::Pass {
                println!("{}", text::lines(&report));
            }
        }
        for note in session.take_notes() {
            let _ = writeln!(io::stderr(), "note: {}", text::lines(&note));
        }
        if complaints.is_empty() { Ok(()) } else { Err(complaints) }
    }

    fn prepare(&self) -> Result<Prepared, Box<dyn std::error::Error>> {
        let mut expectations = Expectations::default();
        for text in self.allowed_skips {
            expectations.extend(Expectations::read(text.as_bytes())?);
        }
        expectations.extend(expectations::read(&self.expectation_files)?);
        let mut selection = self.selection.clone();
        selection.compile_abi()?;
        let (Discovery { targets, obstacles, unlisted, .. }, _) =
            runner::discover(&self.launcher, &selection)?;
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
        let cases = suites::catalogue(selection.revision(&targets[0].abi)?.api);
        let session = |target| Session::new(&self.launcher, &selection, target, JOBS);
        let turns = targets.iter().map(|_| Mutex::new(())).collect();
        Ok(Prepared { cases, expectations, sessions: targets.iter().map(session).collect(), turns })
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
