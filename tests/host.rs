//! Every case on `libur_adapter_host.so`.

mod common;

use std::sync::LazyLock;

use urcts::Harness;

static HOST: LazyLock<Harness> = LazyLock::new(|| common::harness("host"));

urcts::rstest_suite!(HOST);
