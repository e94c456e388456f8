//! Our own adapters, which the feature `adapters` links into the program.

use urcts_target::BuiltIn;

#[cfg(feature = "adapters")]
pub const BUILT_IN: &[BuiltIn] = &[
    BuiltIn { name: "host", getter: urcts_host::getter },
    BuiltIn { name: "opencl", getter: urcts_opencl::getter },
    BuiltIn { name: "cuda", getter: urcts_cuda_hip::cuda_getter },
    BuiltIn { name: "hip", getter: urcts_cuda_hip::hip_getter },
    BuiltIn { name: "level_zero", getter: urcts_level_zero::getter },
];

#[cfg(not(feature = "adapters"))]
pub const BUILT_IN: &[BuiltIn] = &[];
