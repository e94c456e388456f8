//! Our own adapters, which the feature `adapters` links into the program.

use urcts_target::BuiltIn;

#[cfg(feature = "adapters")]
pub const BUILT_IN: &[BuiltIn] = {
    use urcts_adapter_core::{Adapter, Backend};

    const fn adapter<B: Backend>(name: &'static str) -> BuiltIn {
        BuiltIn { name, getter: urcts_api::entry::getter::<Adapter<B>> }
    }

    &[
        adapter::<urcts_host::Host>("host"),
        adapter::<urcts_opencl::OpenCl>("opencl"),
        adapter::<urcts_cuda_hip::Cuda>("cuda"),
        adapter::<urcts_cuda_hip::Hip>("hip"),
        adapter::<urcts_level_zero::LevelZero>("level_zero"),
    ]
};

#[cfg(not(feature = "adapters"))]
pub const BUILT_IN: &[BuiltIn] = &[];
