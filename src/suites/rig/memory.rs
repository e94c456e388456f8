//! Host memory, buffers and USM for a case, and comparing their contents with a model.

use std::ffi::c_void;

use urcts_api::{ur_device_info_t as Info, *};

use super::{Rig, host::address};
use crate::{
    outcome::{Optional, Step, Verdict, mismatch, require},
    suites::Cx,
    target::{Fenced, Null, Out},
    trace::{self, Evidence},
};

/// Bytes in which a shift, a swap or another seed's bytes show.
pub fn pattern(seed: u64, length: usize) -> Vec<u8> {
    let byte = |at: u64| {
        ((at ^ seed << 32).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 56) as u8
    };
    (0..length as u64).map(byte).collect()
}

/// Compares memory with its model, and names the first difference.
pub fn same_bytes(message: &str, model: &[u8], actual: &[u8]) -> Verdict {
    assert_eq!(model.len(), actual.len(), "a model is as long as its memory");
    if model == actual {
        return Ok(());
    }
    let wrong: Vec<_> = (0..model.len()).filter(|&at| model[at] != actual[at]).collect();
    let at = wrong[0];
    let found = format!("{:#04x}; {} of {} bytes differ", actual[at], wrong.len(), model.len());
    let stop = mismatch(message, format!("{:#04x} at offset {at}", model[at]), found)
        .wrong_data(wrong.len() as u64);
    trace::complain(&stop, || Evidence::Model {
        actual: actual.to_vec().into(),
        model: model.to_vec().into(),
    });
    Err(stop)
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum UsmKind {
    Host,
    Device,
    Shared,
}

/// A USM allocation that frees itself.
pub struct Usm {
    cx: Cx,
    context: ur_context_handle_t,
    pub pointer: *mut c_void,
    pub size: usize,
}

impl UsmKind {
    pub const ALL: [Self; 3] = [Self::Host, Self::Device, Self::Shared];

    /// A skip unless the device advertises this kind.
    pub fn require(self, cx: &Cx) -> Verdict {
        let name = format!("{self:?}").to_lowercase();
        require(self.is_supported(cx)?, Optional, &format!("the device has no {name} USM"))
    }

    /// Whether the device advertises this kind.
    pub fn is_supported(self, cx: &Cx) -> Step<bool> {
        Ok(cx.number(cx.device, self.query())? != 0)
    }

    /// The query for what a device can do with this kind.
    pub fn query(self) -> Info {
        match self {
            Self::Host => Info::USM_HOST_SUPPORT,
            Self::Device => Info::USM_DEVICE_SUPPORT,
            Self::Shared => Info::USM_SINGLE_SHARED_SUPPORT,
        }
    }
}

impl Usm {
    /// Takes over an allocation.
    pub fn new(rig: &Rig, pointer: *mut c_void, size: usize) -> Self {
        Self { cx: rig.cx, context: rig.context, pointer, size }
    }

    pub fn at(&self, offset: usize) -> *mut c_void {
        self.pointer.wrapping_byte_add(offset)
    }
}

impl Drop for Usm {
    fn drop(&mut self) {
        // The cases of urUSMFree judge its code.
        let _ = self.cx.urUSMFree(self.context, self.pointer);
    }
}

impl Rig {
    /// Fenced host memory that holds `bytes`, for a command to read or write.
    pub fn host(&self, bytes: &[u8]) -> &Fenced {
        self.keep(Fenced::holding(bytes))
    }

    /// Fenced host memory that holds only the fill.
    pub fn blank(&self, length: usize) -> &Fenced {
        self.keep(Fenced::new(length, Fenced::FILL))
    }

    /// A buffer with undefined content.
    pub fn new_buffer(&self, size: usize) -> Step<ur_mem_handle_t> {
        let buffer = Out::new();
        self.urMemBufferCreate(self.context, ur_mem_flags_t::READ_WRITE, size, Null, &buffer)?
            .ok()?;
        Ok(**self.keep(self.made(&buffer, "phBuffer")?))
    }

    /// A buffer that holds `bytes`.
    pub fn buffer(&self, bytes: &[u8]) -> Step<ur_mem_handle_t> {
        let buffer = self.new_buffer(bytes.len())?;
        self.urEnqueueMemBufferWrite(
            self.queue,
            buffer,
            true,
            0,
            bytes.len(),
            self.host(bytes),
            0,
            Null,
            Null,
        )?
        .ok()?;
        self.finish().map(|()| buffer)
    }

    /// The first `size` bytes of `buffer`, read through the rig's queue.
    pub fn read_buffer(&self, buffer: ur_mem_handle_t, size: usize) -> Step<Vec<u8>> {
        let host = self.blank(size);
        self.urEnqueueMemBufferRead(self.queue, buffer, true, 0, size, host, 0, Null, Null)?
            .ok()?;
        self.finish()?;
        host.checked_bytes()
    }

    /// An allocation with undefined content; a skip if the device lacks the kind.
    pub fn new_usm(&self, kind: UsmKind, size: usize) -> Step<&Usm> {
        kind.require(self)?;
        let (out, pool) = (Out::<*mut c_void>::new(), ur_usm_pool_handle_t::NULL);
        match kind {
            UsmKind::Host => self.urUSMHostAlloc(self.context, Null, pool, size, &out),
            UsmKind::Device => {
                self.urUSMDeviceAlloc(self.context, self.device, Null, pool, size, &out)
            }
            UsmKind::Shared => {
                self.urUSMSharedAlloc(self.context, self.device, Null, pool, size, &out)
            }
        }?
        .ok()?;
        Ok(self.keep(Usm::new(self, address(&out, "ppMem")?, size)))
    }

    /// An allocation that holds `bytes`.
    pub fn usm(&self, kind: UsmKind, bytes: &[u8]) -> Step<&Usm> {
        let usm = self.new_usm(kind, bytes.len())?;
        self.urEnqueueUSMMemcpy(
            self.queue,
            true,
            usm.pointer,
            self.host(bytes),
            bytes.len(),
            0,
            Null,
            Null,
        )?
        .ok()?;
        self.finish().map(|()| usm)
    }

    pub fn read_usm(&self, usm: &Usm) -> Step<Vec<u8>> {
        let host = self.blank(usm.size);
        self.urEnqueueUSMMemcpy(self.queue, true, host, usm.pointer, usm.size, 0, Null, Null)?
            .ok()?;
        self.finish()?;
        host.checked_bytes()
    }
}
