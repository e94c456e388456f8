//! A queue is one stream. An out-of-order queue runs in order, as the spec lets it.

use std::{
    ffi::{c_int, c_uint},
    sync::Mutex,
};

use urcts_adapter_core::{Command, Native, Place, Queue, Result, Strided, lock};
use urcts_api::{ur_native_handle_t, ur_usm_advice_flags_t as Advice, ur_usm_migration_flags_t};

use crate::{
    calls::{Bits, both, call},
    context::GpuContext,
    device::GpuDevice,
    driver::Driver,
    event::{GpuEvent, Profile},
    image::{Direction, Host},
    status::{INVALID_DEVICE, INVALID_VALUE, NOT_SUPPORTED, Outcome, unsupported},
    stream::Stream,
    transfer::{Rows, Staging},
};

/// The device number that means the host, in both APIs.
const HOST: c_int = -1;

pub struct GpuQueue<D: Driver> {
    device: GpuDevice<D>,
    stream: Stream<D>,
    profiling: bool,
    /// Locked for all the calls of one command, so that another thread's do not come between them.
    staging: Mutex<Staging<D>>,
}

pub fn address<D: Driver>(place: &Place<'_, GpuContext<D>>) -> Result<usize> {
    match *place {
        Place::Buffer(buffer, offset) => Ok(buffer.start()? + offset),
        Place::Pointer(pointer) => Ok(pointer as usize),
    }
}

fn host<D: Driver>(memory: &Strided<'_, GpuContext<D>>) -> Result<Host> {
    let Strided { ref start, row_pitch, slice_pitch } = *memory;
    Ok(Host { start: address(start)?, row_pitch, slice_pitch })
}

/// The drivers refuse a hint about memory that is not managed, or that the device cannot page.
fn hint(given: Result<()>) -> Result<()> {
    given.unless(&[INVALID_VALUE, INVALID_DEVICE, NOT_SUPPORTED]).map(drop)
}

/// The driver's advice for each of `flags` that it has, and whom that is about.
fn advice(flags: Advice, device: c_int) -> impl Iterator<Item = (c_uint, c_int)> {
    let share = both!(CU_MEM_ADVISE_SET_READ_MOSTLY, hipMemAdviseSetReadMostly);
    let unshare = both!(CU_MEM_ADVISE_UNSET_READ_MOSTLY, hipMemAdviseUnsetReadMostly);
    let place = both!(CU_MEM_ADVISE_SET_PREFERRED_LOCATION, hipMemAdviseSetPreferredLocation);
    let unplace = both!(CU_MEM_ADVISE_UNSET_PREFERRED_LOCATION, hipMemAdviseUnsetPreferredLocation);
    let map = both!(CU_MEM_ADVISE_SET_ACCESSED_BY, hipMemAdviseSetAccessedBy);
    let unmap = both!(CU_MEM_ADVISE_UNSET_ACCESSED_BY, hipMemAdviseUnsetAccessedBy);
    [
        (Advice::CLEAR_READ_MOSTLY | Advice::DEFAULT, unshare, device),
        (Advice::CLEAR_PREFERRED_LOCATION | Advice::DEFAULT, unplace, device),
        (Advice::CLEAR_PREFERRED_LOCATION_HOST, unplace, HOST),
        (Advice::CLEAR_ACCESSED_BY_DEVICE | Advice::DEFAULT, unmap, device),
        (Advice::CLEAR_ACCESSED_BY_HOST | Advice::DEFAULT, unmap, HOST),
        (Advice::SET_READ_MOSTLY, share, device),
        (Advice::SET_PREFERRED_LOCATION, place, device),
        (Advice::SET_PREFERRED_LOCATION_HOST, place, HOST),
        (Advice::SET_ACCESSED_BY_DEVICE, map, device),
        (Advice::SET_ACCESSED_BY_HOST, map, HOST),
    ]
    .into_iter()
    .filter_map(move |(wanted, advice, whom)| (flags.0 & wanted.0 != 0).then_some((advice, whom)))
}

impl<D: Driver> GpuQueue<D> {
    pub(crate) fn new(device: GpuDevice<D>, stream: Stream<D>, profiling: bool) -> Self {
        Self { device, stream, profiling, staging: Mutex::new(Staging::new()) }
    }

    /// Has `issue` put one command's work into the stream, behind `after`.
    pub(crate) fn in_turn(
        &self,
        after: &[&GpuEvent<D>],
        issue: impl FnOnce(&Stream<D>, &mut Staging<D>) -> Result<()>,
    ) -> Result<GpuEvent<D>> {
        let (device, stream) = (self.device, &self.stream);
        device.while_current(|| {
            let queued = self.profiling.then(|| device.read_clock()).transpose()?;
            let mut staging = lock(&self.staging);
            after.iter().try_for_each(|event| stream.follow(&event.end))?;
            let profile =
                queued.map(|queued| Result::Ok(Profile { queued, start: stream.record(true)? }));
            let profile = profile.transpose()?;
            let issued = issue(stream, &mut staging);
            let end = issued.and_then(|()| stream.record(self.profiling));
            // After a failure the caller keeps nothing alive, and a part may have been enqueued.
            let end = end.inspect_err(|_| drop(stream.finish()))?;
            Ok(GpuEvent { device, end, profile })
        })
    }

    /// # Safety
    /// As for [`Queue::enqueue`]. The device is current.
    pub(crate) unsafe fn issue(
        &self,
        command: Command<'_, GpuContext<D>>,
        staging: &mut Staging<D>,
    ) -> Result<()> {
        let (device, stream) = (self.device, &self.stream);
        // SAFETY: the caller vouches for the memory, and the queue is finished before it is dropped.
        unsafe {
            match command {
                Command::Marker | Command::Barrier => Ok(()),
                Command::Copy { to, from, size } => {
                    staging.copy(device, stream, Rows::line(address(&to)?, address(&from)?, size))
                }
                Command::CopyBox { to, from, extent: [width, count, slices] } => (0..slices)
                    .try_for_each(|slice| {
                        let rows = Rows {
                            to: address(&to.start)? + slice * to.slice_pitch,
                            to_pitch: to.row_pitch,
                            from: address(&from.start)? + slice * from.slice_pitch,
                            from_pitch: from.row_pitch,
                            width,
                            count,
                        };
                        staging.copy(device, stream, rows)
                    }),
                Command::Fill { to, pattern, size } => self.fill(address(&to)?, pattern, size),
                Command::Prefetch { start, size, flags } => {
                    let to_host = flags.contains(ur_usm_migration_flags_t::DEVICE_TO_HOST);
                    let (start, to) =
                        (Bits::of(start as usize), if to_host { HOST } else { device.handle });
                    hint(call!(device.driver, prefetch(start, size, to, stream.raw)))
                }
                Command::Advise { start, size, advice: flags } => advice(flags, device.handle)
                    .try_for_each(|(advice, whom)| {
                        hint(call!(
                            device.driver,
                            advise(Bits::of(start as usize), size, advice, whom)
                        ))
                    }),
                Command::Launch { kernel, range, arguments, cooperative } => {
                    kernel.on(&device)?.launch(stream, range, arguments, cooperative)
                }
                Command::ReadImage { to, from, extent } => {
                    let image = from.image.image(device)?;
                    image.transfer(
                        (stream, staging),
                        Direction::Read,
                        host(&to)?,
                        from.origin,
                        extent,
                    )
                }
                Command::WriteImage { to, from, extent } => {
                    let image = to.image.image(device)?;
                    image.transfer(
                        (stream, staging),
                        Direction::Write,
                        host(&from)?,
                        to.origin,
                        extent,
                    )
                }
                Command::CopyImage { to, from, extent } => {
                    let from = (from.image.image(device)?, from.origin);
                    to.image.image(device)?.copy(stream, to.origin, from, extent)
                }
            }
        }
    }

    /// # Safety
    /// The memory lasts until the fill is done.
    unsafe fn fill(&self, to: usize, pattern: &[u8], size: usize) -> Result<()> {
        let (driver, stream) = (self.device.driver, self.stream.raw);
        let (to, count) = (Bits::of(to), size / pattern.len());
        // SAFETY: the caller vouches for the memory.
        unsafe {
            match *pattern {
                [a] => call!(driver, fill_8(to, a, count, stream)),
                [a, b] => call!(driver, fill_16(to, u16::from_ne_bytes([a, b]), count, stream)),
                [a, b, c, d] => {
                    let word = Bits::of(u32::from_ne_bytes([a, b, c, d]).bits());
                    call!(driver, fill_32(to, word, count, stream))
                }
                _ => unsupported("the driver has no fill for the pattern's size"),
            }
        }
    }
}

impl<D: Driver> Native for GpuQueue<D> {
    fn native(&self) -> Option<ur_native_handle_t> {
        Some(self.stream.raw as usize)
    }
}

impl<D: Driver> Queue<GpuContext<D>> for GpuQueue<D> {
    unsafe fn enqueue(
        &self,
        command: Command<'_, GpuContext<D>>,
        after: &[&GpuEvent<D>],
    ) -> Result<GpuEvent<D>> {
        // SAFETY: the caller vouches for the command, and `in_turn` makes the device current.
        self.in_turn(after, |_, staging| unsafe { self.issue(command, staging) })
    }

    fn fills(&self, pattern_size: usize) -> bool {
        matches!(pattern_size, 1 | 2 | 4)
    }

    fn finish(&self) -> Result<()> {
        self.device.while_current(|| self.stream.finish())
    }
}
