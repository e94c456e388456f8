//! TEMPORARY while the back ends gain their contexts.
#![allow(missing_docs, unused)]
use super::{context::unsupported, *};
use crate::{Answer, Result};
use std::{
    convert::Infallible as N,
    ffi::{CStr, c_void},
    marker::PhantomData,
};
use urcts_api::*;
pub struct Absent<D>(N, PhantomData<D>);
impl<D: Send + Sync + 'static> Native for Absent<D> {}
impl<D: Send + Sync + 'static> Context for Absent<D> {
    type Device = D;
    type Queue = N;
    type Event = N;
    type Memory = N;
    type Usm = N;
    type Sampler = N;
    type Program = N;
    type Kernel = N;
    type Physical = N;
    fn new(_: &[&D]) -> Result<Self> {
        unsupported()
    }
    fn queue(&self, _: &D, _: ur_queue_flags_t) -> Result<N> {
        unsupported()
    }
    unsafe fn buffer(&self, _: ur_mem_flags_t, _: usize, _: Option<HostData>) -> Result<N> {
        unsupported()
    }
    fn allocate(&self, _: UsmKind, _: &D, _: usize, _: usize) -> Result<N> {
        unsupported()
    }
    fn program_from_il(&self, _: &[u8]) -> Result<N> {
        unsupported()
    }
    fn program_from_binaries(&self, _: &[(&D, &[u8])]) -> Result<N> {
        unsupported()
    }
    fn link(&self, _: &[&N], _: &CStr) -> Result<N> {
        unsupported()
    }
}
impl<C: Context> Queue<C> for N {
    unsafe fn enqueue(&self, _: Command<'_, C>, _: &[&C::Event]) -> Result<C::Event> {
        match *self {}
    }
    fn fills(&self, _: usize) -> bool {
        match *self {}
    }
    fn finish(&self) -> Result<()> {
        match *self {}
    }
}
impl Event for N {
    fn status(&self) -> Result<ur_event_status_t> {
        match *self {}
    }
    fn wait(&self) -> Result<()> {
        match *self {}
    }
    fn time(&self, _: ur_profiling_info_t) -> Result<Option<u64>> {
        match *self {}
    }
}
impl Memory for N {
    fn part(&self, _: ur_mem_flags_t, _: usize, _: usize) -> Result<N> {
        match *self {}
    }
}
impl Usm for N {
    fn pointer(&self) -> *mut c_void {
        match *self {}
    }
}
impl<C: Context> Program<C> for N {
    fn build(&self, _: &CStr) -> Result<()> {
        match *self {}
    }
    fn compile(&self, _: &CStr) -> Result<()> {
        match *self {}
    }
    fn binary(&self, _: &C::Device) -> Result<Vec<u8>> {
        match *self {}
    }
    fn kernel_names(&self) -> Result<Option<Vec<String>>> {
        match *self {}
    }
    fn build_info(&self, _: &C::Device, _: ur_program_build_info_t) -> Result<Option<Answer>> {
        match *self {}
    }
    fn kernel(&self, _: &CStr) -> Result<C::Kernel> {
        match *self {}
    }
}
impl<C: Context> Kernel<C> for N {
    fn info(&self, _: ur_kernel_info_t) -> Result<Option<Answer>> {
        match *self {}
    }
    fn limits(&self, _: &C::Device) -> Result<Limits> {
        match *self {}
    }
    fn group_info(&self, _: &C::Device, _: ur_kernel_group_info_t) -> Result<Option<Answer>> {
        match *self {}
    }
    fn sub_group_info(
        &self,
        _: &C::Device,
        _: ur_kernel_sub_group_info_t,
    ) -> Result<Option<Answer>> {
        match *self {}
    }
}
