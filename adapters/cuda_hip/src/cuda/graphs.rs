//! CUDA graphs, which are captured from a stream.

use std::{ffi::c_void, ptr};

use urcts_adapter_core::Result;

use super::CudaDriver;
use crate::{
    calls::{call, entry},
    recording::Graphs,
    status::unsupported,
    sys::{cuda::*, cuda_graphs::*},
};

impl CudaDriver {
    pub(super) fn graph_library(&self) -> Result<&LibCudaGraphs> {
        self.graphs.as_ref().map_or_else(|| unsupported("the driver has no graphs"), Ok)
    }
}

impl Graphs<Self> for CudaDriver {
    unsafe fn capture(
        &self,
        stream: CUstream,
        issue: Box<dyn FnOnce() -> Result<()> + '_>,
    ) -> Result<*mut c_void> {
        let (library, mut graph, mut ready) =
            (self.graph_library()?, ptr::null_mut(), ptr::null_mut());
        // Any other mode forbids some calls meanwhile, such as allocations.
        let mode = CU_STREAM_CAPTURE_MODE_RELAXED;
        // SAFETY: the caller vouches for the stream, and both places are writable.
        unsafe {
            call!(self, [entry!(library.cuStreamBeginCapture_v2)](stream, mode))?;
            let issued = issue();
            let ended = call!(self, [entry!(library.cuStreamEndCapture)](stream, &mut graph));
            let instantiate = entry!(library.cuGraphInstantiateWithFlags);
            let made =
                issued.and(ended).and_then(|()| call!(self, [instantiate](&mut ready, graph, 0)));
            // An executable graph does not need the one that it was made from.
            if !graph.is_null() {
                let _ = call!(self, [entry!(library.cuGraphDestroy)](graph));
            }
            made.map(|()| ready.cast())
        }
    }

    unsafe fn launch(&self, graph: *mut c_void, stream: CUstream) -> Result<()> {
        let library = self.graph_library()?;
        // SAFETY: the caller vouches for both.
        unsafe { call!(self, [entry!(library.cuGraphLaunch)](graph.cast(), stream)) }
    }

    unsafe fn destroy(&self, graph: *mut c_void) -> Result<()> {
        let library = self.graph_library()?;
        // SAFETY: the caller vouches for the graph.
        unsafe { call!(self, [entry!(library.cuGraphExecDestroy)](graph.cast())) }
    }
}
