//! Every case on `libur_adapter_level_zero.so`.

mod common;

use std::sync::LazyLock;

use urcts::Harness;
use urcts_sim_level_zero::{Loader, environment};

mod simulated {
    use super::*;

    static SIMULATION: LazyLock<Harness> =
        LazyLock::new(|| common::harness("level_zero").envs(environment(Loader::StandIn)));

    urcts::rstest_suite!(api: SIMULATION);

    /// These meet habits of Intel's driver that the simulation has.
    #[rstest::rstest]
    #[case("compute/printf/formats/integers")]
    #[case("compute/images/query_format/formats/image2d")]
    fn kernels(#[case] id: &str) {
        SIMULATION.check(id);
    }
}

mod hardware {
    use super::*;

    static DRIVER: LazyLock<Harness> = LazyLock::new(|| common::harness("level_zero"));

    urcts::rstest_suite!(
        #[ignore = "needs a Level Zero GPU"]
        DRIVER
    );
}
