//! Sharing with other processes. What is shared lies in a file, and its handle data names an open
//! descriptor of that file.

mod event;

use std::{
    collections::BTreeMap,
    ffi::c_void,
    fs::File,
    os::fd::{AsFd, AsRawFd, OwnedFd},
    process,
    sync::Mutex,
};

pub(crate) use event::SharedEvent;
use urcts_api::ur_result_t as Code;

use crate::{Backend, Context, Error, Result, context::ContextState, lock};

/// The handle data of anything that is shared.
#[repr(C)]
#[derive(Clone, Copy)]
pub(crate) struct Ticket {
    process: u32,
    descriptor: i32,
    /// Of the shared bytes in the file.
    pub offset: usize,
    pub size: usize,
}

/// The handle data that a context has given out, by its address. Each keeps its descriptor open.
#[derive(Default)]
pub(crate) struct Tickets(Mutex<BTreeMap<usize, (Box<Ticket>, OwnedFd)>>);

impl Tickets {
    pub fn issue(&self, file: OwnedFd, offset: usize, size: usize) -> *mut c_void {
        let mut ticket =
            Box::new(Ticket { process: process::id(), descriptor: file.as_raw_fd(), offset, size });
        let data = (&raw mut *ticket).cast::<c_void>();
        lock(&self.0).insert(data as usize, (ticket, file));
        data
    }

    pub fn take_back(&self, data: *const c_void) -> Result<()> {
        let stray = || Error::new(Code::ERROR_INVALID_VALUE, "the context has no such handle data");
        lock(&self.0).remove(&(data as usize)).map(drop).ok_or_else(stray)
    }
}

impl Ticket {
    /// # Safety
    /// `data` has `size` bytes.
    pub unsafe fn read(data: *const c_void, size: usize) -> Result<Self> {
        if size != size_of::<Self>() {
            let why = format!("handle data has {} bytes, not {size}", size_of::<Self>());
            return Err(Error::new(Code::ERROR_INVALID_VALUE, why));
        }
        // SAFETY: the caller vouches for the bytes, and any bytes make a ticket.
        Ok(unsafe { data.cast::<Self>().read_unaligned() })
    }

    /// The memory in its file.
    pub fn open<B: Backend>(
        &self,
        context: &ContextState<B>,
    ) -> Result<<B::Context as Context>::Physical> {
        let path = format!("/proc/{}/fd/{}", self.process, self.descriptor);
        let file = File::options().read(true).write(true).open(path).map_err(|why| {
            Error::new(Code::ERROR_INVALID_VALUE, format!("the handle data leads nowhere: {why}"))
        })?;
        context.sharing()?.import(file.as_fd(), self.offset.saturating_add(self.size))
    }
}
