//! Every case on `libur_adapter_cuda.so`.

mod common;

use std::sync::LazyLock;

use urcts::Harness;
use urcts_sim_cuda_hip_env::cuda;

mod simulated {
    use super::*;

    static SIMULATION: LazyLock<Harness> = LazyLock::new(|| {
        common::harness("cuda").expectations("tests/expectations/simulated-cuda.toml").envs(cuda())
    });

    urcts::rstest_suite!(api: SIMULATION);
}

mod hardware {
    use super::*;

    static DRIVER: LazyLock<Harness> = LazyLock::new(|| common::harness("cuda"));

    urcts::rstest_suite!(
        #[ignore = "needs an NVIDIA GPU"]
        DRIVER
    );
}
