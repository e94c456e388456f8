//! Every case on `libur_adapter_hip.so`.

mod common;

use std::sync::LazyLock;

use urcts::Harness;
use urcts_sim_cuda_hip_env::{HipVersion, hip};

mod simulated {
    use super::*;

    static SIMULATION: LazyLock<Harness> = LazyLock::new(|| {
        common::harness("hip")
            .expectations("tests/expectations/simulated-cuda.toml")
            .envs(hip(HipVersion::Six))
    });

    urcts::rstest_suite!(api: SIMULATION);
}

mod hardware {
    use super::*;

    static DRIVER: LazyLock<Harness> = LazyLock::new(|| common::harness("hip"));

    urcts::rstest_suite!(
        #[ignore = "needs an AMD GPU"]
        DRIVER
    );
}
