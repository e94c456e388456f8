//! A [`Harness`] whose workers are the test program itself, so that it needs no `urcts` program.

use std::{env, path::PathBuf, process};

use urcts_runner::worker;

use crate::{Harness, built_in::BUILT_IN};

/// Set for a test program that is to be a worker.
const WORKER: &str = "URCTS_EMBEDDED_WORKER";

/// The skips that the spec allows any adapter.
const ALLOWED_SKIPS: [&str; 2] = [
    include_str!("../../tests/expectations/any-library.toml"),
    include_str!("../../tests/expectations/optional-features.toml"),
];

/// libtest's `main` cannot be asked to do anything but tests, so a worker takes over before it.
#[used]
#[unsafe(link_section = ".init_array")]
static BEFORE_MAIN: extern "C" fn() = serve_if_asked;

extern "C" fn serve_if_asked() {
    if env::var_os(WORKER).is_none() {
        return;
    }
    // SAFETY: no other thread runs yet. The target's own children are no workers.
    unsafe { env::remove_var(WORKER) };
    if let Err(error) = worker::serve(BUILT_IN, &[(WORKER, "1")]) {
        eprintln!("error: {error}");
    }
    process::exit(1);
}

impl Harness {
    /// Tests an adapter library, or a built-in adapter by name. The test program serves as its own
    /// worker, and the skips that the spec allows any adapter are accepted.
    ///
    /// ```no_run
    /// use std::sync::LazyLock;
    ///
    /// static MINE: LazyLock<urcts::Harness> =
    ///     LazyLock::new(|| urcts::Harness::new("build/libur_adapter_mine.so"));
    ///
    /// // `urcts::rstest_suite!(MINE);` declares such a test for every case.
    /// MINE.check("api/device/urDeviceGet/exact_entries");
    /// ```
    pub fn new(library: impl Into<PathBuf>) -> Self {
        // Naming it keeps it in the program, however that is linked.
        std::hint::black_box(&BEFORE_MAIN);
        let harness = Self::adapter(this_program(), library).envs([(WORKER, "1")]);
        Self { allowed_skips: &ALLOWED_SKIPS, ..harness }
    }

    /// As [`Self::new`], for the library that Cargo has built from the crate `name` for this test.
    /// That crate's `crate-type` must have `rlib` beside `cdylib`, or Cargo builds it for no test.
    pub fn of_crate(name: &str) -> Self {
        Self::new(this_program().with_file_name(format!("lib{}.so", name.replace('-', "_"))))
    }
}

fn this_program() -> PathBuf {
    env::current_exe().expect("a program on Linux knows its own path")
}

#[cfg(test)]
mod tests {
    use super::*;

    const CASE: &str = "api/platform/urPlatformGetApiVersion/is_a_known_version";

    fn planted(defect: &str) -> &'static Harness {
        let harness = Harness::of_crate("urcts-planted").envs([("URCTS_DEFECT", defect)]);
        Box::leak(Box::new(harness))
    }

    #[test]
    fn a_pass_and_an_allowed_skip_need_no_program_and_no_file() {
        let harness = planted("");
        harness.check(CASE);
        harness.check("api/loader/urLoaderInit/repeats");
    }

    #[test]
    #[should_panic(expected = "SIGSEGV")]
    fn a_crash_fails_only_its_test() {
        planted("crash").check(CASE);
    }
}
