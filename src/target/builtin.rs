//! Our own adapters, linked into the program behind the same tables that their libraries export.

use urcts_adapter_core::{Adapter, Backend};
use urcts_api::entry::{self, Getter};

pub struct BuiltIn {
    pub name: &'static str,
    pub(super) getter: fn(&str) -> Option<Getter>,
}

const fn adapter<B: Backend>(name: &'static str) -> BuiltIn {
    BuiltIn { name, getter: entry::getter::<Adapter<B>> }
}

pub const BUILT_IN: &[BuiltIn] = &[
    adapter::<urcts_host::Host>("host"),
    adapter::<urcts_opencl::OpenCl>("opencl"),
    adapter::<urcts_cuda_hip::Cuda>("cuda"),
    adapter::<urcts_cuda_hip::Hip>("hip"),
    adapter::<urcts_level_zero::LevelZero>("level_zero"),
];

pub(super) fn names() -> String {
    BUILT_IN.iter().map(|adapter| adapter.name).collect::<Vec<_>>().join(", ")
}
