//! The kinds of memory that a script works on.

use std::{ffi::c_void, fmt};

use urcts_api::{ur_mem_flags_t as Flags, *};

use crate::{
    outcome::Step,
    suites::{
        Cx,
        rig::{Rig, Usm, UsmKind, host, image::Image},
    },
    target::{Fenced, Null, Out, Reply},
};

/// Memory to be made, with its size in bytes.
#[derive(Debug, Clone, Copy)]
pub enum Place {
    /// The application's own memory.
    Host(usize),
    Usm(UsmKind, usize),
    Buffer(Flags, usize),
    /// A sub-buffer of an earlier place.
    Part {
        parent: usize,
        origin: usize,
        size: usize,
    },
    Image(Image),
}

/// A place that has been made. Its rig releases it.
#[derive(Clone, Copy)]
pub(super) enum Memory<'r> {
    Host(&'r Fenced),
    Usm(&'r Usm),
    Buffer(ur_mem_handle_t, usize),
    Image(ur_mem_handle_t, Image),
}

impl Place {
    pub const fn buffer(size: usize) -> Self {
        Self::Buffer(Flags::READ_WRITE, size)
    }

    pub fn size(&self) -> usize {
        match *self {
            Self::Host(size) | Self::Usm(_, size) | Self::Buffer(_, size) => size,
            Self::Part { size, .. } => size,
            Self::Image(image) => image.size(),
        }
    }

    /// Whether commands take it by a handle, and not by an address.
    pub fn is_object(&self) -> bool {
        !matches!(self, Self::Host(_) | Self::Usm(..))
    }

    /// The place that holds the bytes of this one, whose index is `own`, and where they start.
    pub(super) fn store(&self, own: usize) -> (usize, usize) {
        match *self {
            Self::Part { parent, origin, .. } => (parent, origin),
            _ => (own, 0),
        }
    }

    pub(super) fn make<'r>(
        &self,
        rig: &'r Rig,
        bytes: &[u8],
        earlier: &[Memory<'r>],
    ) -> Step<Memory<'r>> {
        Ok(match *self {
            Self::Host(_) => Memory::Host(rig.host(bytes)),
            Self::Usm(kind, _) => Memory::Usm(rig.usm(kind, bytes)?),
            Self::Buffer(flags, size) => Memory::Buffer(filled_buffer(rig, flags, bytes)?, size),
            Self::Part { parent, origin, size } => {
                Memory::Buffer(partition(rig, earlier[parent].handle(), origin, size)?, size)
            }
            Self::Image(image) => Memory::Image(image.holding(rig, bytes)?, image),
        })
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Host(size) => write!(f, "{size} bytes of plain host memory"),
            Self::Usm(kind, size) => write!(f, "{size} bytes of {kind:?} USM"),
            Self::Buffer(flags, size) => write!(f, "a buffer of {size} bytes, {flags:?}"),
            Self::Part { parent, origin, size } => {
                write!(f, "a sub-buffer of {size} bytes at m{parent}+{origin}")
            }
            Self::Image(image) => image.fmt(f),
        }
    }
}

impl Memory<'_> {
    pub fn handle(&self) -> ur_mem_handle_t {
        match *self {
            Self::Buffer(handle, _) | Self::Image(handle, _) => handle,
            _ => unreachable!("the script takes an address for a memory object"),
        }
    }

    pub fn at(&self, offset: usize) -> *mut c_void {
        match self {
            Self::Host(host) => host.at(offset),
            Self::Usm(usm) => usm.at(offset),
            _ => unreachable!("the script takes a memory object for an address"),
        }
    }

    pub fn read(&self, rig: &Rig) -> Step<Vec<u8>> {
        match *self {
            Self::Host(host) => host.checked_bytes(),
            Self::Usm(usm) => rig.read_usm(usm),
            Self::Buffer(buffer, size) => rig.read_buffer(buffer, size),
            Self::Image(handle, image) => image.read(rig, handle),
        }
    }
}

/// A buffer that the rig keeps. It is given properties, whether or not they have a host pointer.
pub fn create_buffer(
    rig: &Rig,
    flags: Flags,
    size: usize,
    host: Option<*mut c_void>,
) -> Step<ur_mem_handle_t> {
    let host = host.unwrap_or_default();
    let properties = [rig.tagged(ur_buffer_properties_t { pHost: host, ..Default::default() })?];
    let out = Out::new();
    rig.urMemBufferCreate(rig.context, flags, size, &properties[..], &out)?.ok()?;
    Ok(**rig.keep(rig.made(&out, "phBuffer")?))
}

fn filled_buffer(rig: &Rig, flags: Flags, bytes: &[u8]) -> Step<ur_mem_handle_t> {
    let size = bytes.len();
    if flags.0 & (Flags::USE_HOST_POINTER.0 | Flags::ALLOC_COPY_HOST_POINTER.0) != 0 {
        return create_buffer(rig, flags, size, Some(host::placed(rig, bytes, 0)));
    }
    let (buffer, host) = (create_buffer(rig, flags, size, None)?, rig.host(bytes));
    rig.urEnqueueMemBufferWrite(rig.queue, buffer, true, 0, size, host, 0, Null, Null)?.ok()?;
    rig.finish().map(|()| buffer)
}

/// A step between sub-buffer origins that is valid whether the device counts in bits or in bytes.
pub fn part_alignment(cx: &Cx) -> Step<usize> {
    let alignment = cx.number(cx.device, ur_device_info_t::MEM_BASE_ADDR_ALIGN)?;
    Ok((alignment as usize).clamp(256, 1 << 20))
}

/// Calls `urMemBufferPartition`. A sub-buffer in `out` is the caller's to release.
pub fn try_partition(
    cx: &Cx,
    parent: ur_mem_handle_t,
    flags: Flags,
    [origin, size]: [usize; 2],
    out: &Out<ur_mem_handle_t>,
) -> Step<Reply> {
    let region = [cx.tagged(ur_buffer_region_t { origin, size, ..Default::default() })?];
    cx.urMemBufferPartition(parent, flags, ur_buffer_create_type_t::REGION, &region[..], out)
}

/// A sub-buffer that the rig keeps.
pub fn partition(
    rig: &Rig,
    parent: ur_mem_handle_t,
    origin: usize,
    size: usize,
) -> Step<ur_mem_handle_t> {
    let out = Out::new();
    try_partition(rig, parent, Flags::READ_WRITE, [origin, size], &out)?.ok()?;
    Ok(**rig.keep(rig.made(&out, "phMem")?))
}
