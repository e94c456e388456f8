//! What the suites of our own adapters share.

use urcts::Harness;
use urcts_testkit::{built_library, program};

/// The strict suite for the built `libur_adapter_<name>.so`.
pub fn harness(name: &str) -> Harness {
    let library = built_library(&format!("ur_adapter_{name}"));
    Harness::adapter(program(env!("CARGO_BIN_EXE_urcts")), library)
        .strict(true)
        .expectations("tests/expectations/any-library.toml")
        .expectations(format!("tests/expectations/{name}.toml"))
}
