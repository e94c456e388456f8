//! The `cuda` and `hip` back ends.
//!
//! The two APIs are nearly one, so everything is written once over `driver::Driver`. Only the
//! modules `cuda` and `hip` know a vendor's names and facts.

mod bindless;
mod calls;
mod clock;
mod context;
mod cuda;
mod device;
mod driver;
mod event;
mod hip;
mod image;
mod info;
mod kernel;
mod memory;
mod module;
mod platform;
mod program;
mod queue;
mod recording;
mod signatures;
mod status;
mod stream;
mod sys;
mod transfer;
mod usm;
mod virtual_memory;

use std::marker::PhantomData;

use urcts_adapter_core::{Backend, Result, State};
use urcts_api::ur_backend_t;

use crate::driver::Driver;

/// The back end over `libcuda.so.1`, of CUDA 11.4 or later.
pub type Cuda = Gpu<cuda::CudaDriver>;

/// The back end over the newest of `libamdhip64.so.7`, `.6` and `.5`, of HIP 5.2 or later.
pub type Hip = Gpu<hip::HipDriver>;

/// The back end over the driver `D`: [`Cuda`] or [`Hip`].
pub struct Gpu<D>(PhantomData<D>);

impl<D: Driver> Backend for Gpu<D> {
    type Context = context::GpuContext<D>;
    const KIND: ur_backend_t = D::FAMILY.backend;

    type Platform = platform::GpuPlatform<D>;
    type Device = device::GpuDevice<D>;

    fn state() -> &'static State<Self> {
        D::state()
    }

    fn discover() -> Result<Vec<Self::Platform>> {
        Ok(vec![platform::GpuPlatform::start()?])
    }
}

/// The table getter `name` of the adapter for [`Cuda`], for a program that links it in.
pub fn cuda_getter(name: &str) -> Option<urcts_api::entry::Getter> {
    urcts_api::entry::getter::<urcts_adapter_core::Adapter<Cuda>>(name)
}

/// The table getter `name` of the adapter for [`Hip`], for a program that links it in.
pub fn hip_getter(name: &str) -> Option<urcts_api::entry::Getter> {
    urcts_api::entry::getter::<urcts_adapter_core::Adapter<Hip>>(name)
}
