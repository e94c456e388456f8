//! Every case on the adapter library in `URCTS_ADAPTER`.
//!
//! `URCTS_EXPECT` names its expectations, `URCTS_ABI` its revision, and `URCTS_STRICT=1` fails the
//! rules that it leaves unchecked.

use std::{env, sync::LazyLock};

use urcts::Harness;

static EXTERNAL: LazyLock<Harness> = LazyLock::new(|| {
    let library = env::var_os("URCTS_ADAPTER").expect("set URCTS_ADAPTER to an adapter library");
    let expectations = env::var_os("URCTS_EXPECT");
    let harness = Harness::adapter(env!("CARGO_BIN_EXE_urcts"), library)
        .strict(env::var_os("URCTS_STRICT").is_some_and(|value| !value.is_empty() && value != "0"))
        .expectations("tests/expectations/any-library.toml")
        .expectations(expectations.unwrap_or("tests/expectations/optional-features.toml".into()));
    env::var("URCTS_ABI").into_iter().fold(harness, Harness::abi)
});

urcts_testkit::with_external_adapter!(urcts::rstest_suite, EXTERNAL);
