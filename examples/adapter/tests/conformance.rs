//! Every case of urcts, as a test of this crate's adapter.

use std::sync::LazyLock;

use urcts::Harness;

static ADAPTER: LazyLock<Harness> = LazyLock::new(|| Harness::of_crate("ur_adapter_example"));

urcts::rstest_suite!(ADAPTER);
