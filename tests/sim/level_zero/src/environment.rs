//! Making a child process use the simulation.

use std::{fs, io::ErrorKind, os::unix::fs::symlink};

use urcts_testkit::{Environment, built_library, runtime};

/// What the child finds as `libze_loader.so.1`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Loader {
    /// The simulation itself, which needs nothing installed and serves only our adapter.
    StandIn,
    /// Debian's loader, which is too old for Intel's adapters.
    V1_8,
    /// The loader from `cargo xtask fetch`.
    V1_33,
}

impl Loader {
    /// Selects this loader, and leaves it to find the machine's own drivers.
    pub fn environment(self) -> Environment {
        let folder = match self {
            Self::StandIn => {
                let folder = built_library(env!("CARGO_CRATE_NAME")).with_file_name("ze-stand-in");
                fs::create_dir_all(&folder).expect("the target folder is writable");
                let library = concat!("../lib", env!("CARGO_CRATE_NAME"), ".so");
                if let Err(error) = symlink(library, folder.join("libze_loader.so.1")) {
                    assert_eq!(error.kind(), ErrorKind::AlreadyExists, "{error}");
                }
                folder
            }
            Self::V1_8 => "".into(),
            Self::V1_33 => runtime("level-zero-1.33/lib"),
        };
        vec![("LD_LIBRARY_PATH", folder.into())]
    }
}

/// Makes the simulation the only driver, behind `loader` and its validation layer.
pub fn environment(loader: Loader) -> Environment {
    let mut variables = loader.environment();
    variables.extend([
        ("ZE_ENABLE_ALT_DRIVERS", built_library(env!("CARGO_CRATE_NAME")).into()),
        ("ZE_ENABLE_VALIDATION_LAYER", "1".into()),
        ("ZE_ENABLE_PARAMETER_VALIDATION", "1".into()),
    ]);
    variables
}
