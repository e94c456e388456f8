//! Where this workspace's tests find built libraries and third-party runtimes.

mod child;
pub mod released;

use std::{
    env,
    ffi::OsString,
    path::{Path, PathBuf},
};

pub use child::in_child;

/// Environment variables for a child process.
pub type Environment = Vec<(&'static str, OsString)>;

/// The top of the checkout.
pub fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("this crate is in tests/kit")
}

/// `lib<name>.so`, which Cargo has built because the calling test's package depends on it.
pub fn built_library(name: &str) -> PathBuf {
    let test = env::current_exe().expect("a test knows its own path");
    let library = test.with_file_name(format!("lib{name}.so"));
    assert!(library.is_file(), "{} is missing; is it a dev-dependency?", library.display());
    library
}

/// The `urcts` program: the one beside the test in a bundle, or else the one that Cargo built.
pub fn program(built: &str) -> PathBuf {
    let bundled = env::current_exe().expect("a test knows its own path").with_file_name("urcts");
    if bundled.is_file() { bundled } else { built.into() }
}

/// Invokes a suite's macro, since the build has seen `URCTS_ADAPTER`.
#[cfg(external_adapter)]
#[macro_export]
macro_rules! with_external_adapter {
    ($suite:path, $harness:path) => {
        $suite!($harness);
    };
}

/// With no library to test, one ignored test stands for the suite.
#[cfg(not(external_adapter))]
#[macro_export]
macro_rules! with_external_adapter {
    ($suite:path, $harness:path) => {
        #[test]
        #[ignore = "set URCTS_ADAPTER to an adapter library"]
        fn every_case() {
            ::std::sync::LazyLock::force(&$harness);
        }
    };
}

/// The folder into which `cargo xtask fetch` puts third-party runtimes.
pub fn runtimes() -> PathBuf {
    env::var_os("URCTS_RUNTIMES").map_or_else(|| workspace().join("target/runtimes"), PathBuf::from)
}

/// A path inside [`runtimes`] that must be there.
pub fn runtime(path: &str) -> PathBuf {
    let path = runtimes().join(path);
    assert!(path.exists(), "{} is missing; run `cargo xtask fetch`", path.display());
    path
}

/// Makes one OpenCL driver the only one: `intel`, `pocl-3.1`, `pocl-7.1`, `rusticl` or `none`.
pub fn opencl_driver(driver: &str) -> Environment {
    vec![
        ("OCL_ICD_VENDORS", runtime(&format!("icd/{driver}/")).into()),
        ("OCL_ICD_FILENAMES", "".into()),
        ("RUSTICL_ENABLE", "llvmpipe".into()),
    ]
}

/// Lets the libraries of an Intel release find their dependencies.
pub fn intel_release(version: &str) -> Environment {
    let folders = [version, "2026.2.1"].map(|version| runtime(&format!("intel-{version}/lib")));
    vec![("LD_LIBRARY_PATH", env::join_paths(folders).expect("no colon in the checkout's path"))]
}
