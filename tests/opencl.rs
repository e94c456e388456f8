//! Every case on `libur_adapter_opencl.so`, over each OpenCL driver that is installed.

mod common;

use std::sync::LazyLock;

use urcts::Harness;

static OPENCL: LazyLock<Harness> = LazyLock::new(|| {
    common::harness("opencl")
        .expectations("tests/expectations/opencl-execution.toml")
        .expectations("tests/expectations/opencl-images.toml")
        .expectations("tests/expectations/opencl-numeric.toml")
});

urcts::rstest_suite!(
    #[ignore = "needs an OpenCL driver"]
    OPENCL
);
