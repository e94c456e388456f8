//! Programs and kernels.

use std::sync::Arc;

use crate::{
    Backend, Context,
    context::ContextObject,
    device::DeviceObject,
    object::{Object, exposed},
};

pub(crate) type ProgramObject<B> = Object<ProgramState<B>>;
pub(crate) type KernelObject<B> = Object<KernelState<B>>;

pub(crate) struct ProgramState<B: Backend> {
    pub driver: <B::Context as Context>::Program,
    /// Empty unless it was made from IL.
    pub il: Vec<u8>,
    pub devices: Vec<Arc<DeviceObject<B>>>,
    pub context: Arc<ContextObject<B>>,
}

pub(crate) struct KernelState<B: Backend> {
    pub driver: <B::Context as Context>::Kernel,
    pub program: Arc<ProgramObject<B>>,
}

exposed!(ProgramState, ur_program_handle_t);
exposed!(KernelState, ur_kernel_handle_t);

impl<B: Backend> ProgramState<B> {
    /// A program for all the devices of `context`.
    pub fn new(context: &ContextObject<B>, driver: <B::Context as Context>::Program) -> Self {
        Self { driver, il: Vec::new(), devices: context.devices.clone(), context: context.share() }
    }
}
