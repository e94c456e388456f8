//! The drivers' declarations, from `cargo xtask bindings`.

#![allow(nonstandard_style, unused, clippy::all, clippy::undocumented_unsafe_blocks)]

pub mod cuda {
    include!("cuda.rs");
}

pub mod cuda_12_4 {
    use super::cuda::*;
    include!("cuda_12_4.rs");
}

pub mod cuda_graphs {
    use super::cuda::*;
    include!("cuda_graphs.rs");
}

pub mod cuda_textures {
    use super::cuda::*;
    include!("cuda_textures.rs");
}

pub mod hip {
    include!("hip.rs");
}
