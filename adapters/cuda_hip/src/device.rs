//! A device, and the driver's calls about it.

use std::{
    ffi::{CStr, c_char, c_int},
    sync::OnceLock,
};

use urcts_adapter_core::{Answer, Device, Error, Result, Timestamps};
use urcts_api::{ur_device_info_t, ur_device_type_t, ur_native_handle_t, ur_result_t};

use crate::{
    calls::{Entry, call},
    clock::{Clock, Reading},
    driver::{Attribute, Driver},
    info,
    status::{INVALID_VALUE, Status},
};

pub struct GpuDevice<D: Driver> {
    pub(crate) driver: &'static D,
    pub(crate) handle: c_int,
    shared: &'static Shared<D>,
}

impl<D: Driver> Clone for GpuDevice<D> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<D: Driver> Copy for GpuDevice<D> {}

impl<D: Driver> PartialEq for GpuDevice<D> {
    fn eq(&self, other: &Self) -> bool {
        self.handle == other.handle
    }
}

/// It lasts until the process ends, as the driver does.
struct Shared<D: Driver> {
    /// Made at first need: a CUDA context takes a tenth of a second and half a gigabyte.
    context: OnceLock<D::Context>,
    clock: Clock<D>,
}

type TextCall = Entry<unsafe extern "C" fn(*mut c_char, c_int, c_int) -> Status>;

impl<D: Driver> GpuDevice<D> {
    pub(crate) fn new(driver: &'static D, ordinal: c_int) -> Result<Self> {
        let mut handle = 0;
        // SAFETY: `handle` is writable.
        unsafe { call!(driver, device(&mut handle, ordinal)) }?;
        let shared = Box::leak(Box::new(Shared { context: OnceLock::new(), clock: Clock::new() }));
        Ok(Self { driver, handle, shared })
    }

    pub(crate) fn context(&self) -> Result<D::Context> {
        let context = &self.shared.context;
        match context.get() {
            Some(&context) => Ok(context),
            // Threads that race here are given the same context.
            None => self.driver.context(self.handle).map(|new| *context.get_or_init(|| new)),
        }
    }

    /// The device must be current.
    pub(crate) fn read_clock(&self) -> Result<Reading<D>> {
        self.shared.clock.read(self.driver)
    }

    /// Runs `work` with this device current, and leaves the thread as the application had it.
    pub(crate) fn while_current<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let previous = self.driver.enter(self.context()?)?;
        let result = work();
        let left = self.driver.leave(previous);
        result.and_then(|value| left.map(|()| value))
    }

    /// Fails with `UNSUPPORTED_FEATURE` if the driver, or this version of it, lacks the attribute.
    pub(crate) fn attribute(&self, attribute: Attribute) -> Result<u32> {
        let unknown = ur_result_t::ERROR_UNSUPPORTED_FEATURE;
        let enumerator = D::enumerator(attribute).ok_or(unknown)?;
        let mut value = 0;
        // SAFETY: `value` is writable, and every `Attribute` is one `int`.
        match unsafe { call!(self.driver, attribute(&mut value, enumerator, self.handle)) } {
            // HIP 5 lets some unsigned limits wrap around.
            Ok(()) => Ok(value.cast_unsigned()),
            Err(error) if error.native() == INVALID_VALUE.cast_signed() => {
                Err(Error::driver(unknown, error.native(), error.to_string()))
            }
            Err(error) => Err(error),
        }
    }

    /// Whether it has a feature. One that the driver does not know, it lacks.
    pub(crate) fn has(&self, feature: Attribute) -> Result<bool> {
        match self.attribute(feature) {
            Err(error) if error.code == ur_result_t::ERROR_UNSUPPORTED_FEATURE => Ok(false),
            value => Ok(value? != 0),
        }
    }

    /// HIP has no name for a card that is missing from the system's list of products.
    pub(crate) fn name(&self) -> Result<String> {
        let name = self.text(&self.driver.calls().name)?;
        if name.is_empty() { D::instruction_set(self) } else { Ok(name) }
    }

    pub(crate) fn pci_address(&self) -> Result<String> {
        self.text(&self.driver.calls().pci_address)
    }

    fn text(&self, entry: &TextCall) -> Result<String> {
        let mut text = [0; 256];
        // SAFETY: the length is the buffer's.
        unsafe {
            call!(self.driver, [entry](text.as_mut_ptr(), text.len() as c_int, self.handle))
        }?;
        Ok(string(&text))
    }

    pub(crate) fn uuid(&self) -> Result<[u8; 16]> {
        const { assert!(size_of::<D::Uuid>() == 16 && align_of::<D::Uuid>() == 1) };
        let mut uuid = [0u8; 16];
        // SAFETY: `uuid` is writable and has the layout of the driver's type.
        unsafe { call!(self.driver, uuid(uuid.as_mut_ptr().cast(), self.handle)) }?;
        Ok(uuid)
    }

    pub(crate) fn total_memory(&self) -> Result<usize> {
        let mut bytes = 0;
        // SAFETY: `bytes` is writable.
        unsafe { call!(self.driver, total_memory(&mut bytes, self.handle)) }?;
        Ok(bytes)
    }

    pub(crate) fn free_memory(&self) -> Result<usize> {
        let (mut free, mut total) = (0, 0);
        // SAFETY: both are writable.
        self.while_current(|| unsafe { call!(self.driver, memory_info(&mut free, &mut total)) })?;
        Ok(free)
    }
}

/// The text in a buffer that a driver has filled, with or without a terminator.
pub(crate) fn string(buffer: &[c_char]) -> String {
    let bytes: Vec<_> = buffer.iter().map(|c| c.to_ne_bytes()[0]).take_while(|&c| c != 0).collect();
    String::from_utf8_lossy(&bytes).into_owned()
}

impl<D: Driver> Device for GpuDevice<D> {
    fn kind(&self) -> ur_device_type_t {
        ur_device_type_t::GPU
    }

    fn info(&self, query: ur_device_info_t) -> Result<Option<Answer>> {
        match info::answer(self, query) {
            Err(error) if error.code == ur_result_t::ERROR_UNSUPPORTED_FEATURE => Ok(None),
            answer => answer,
        }
    }

    /// The first device's is 0.
    fn native(&self) -> Option<ur_native_handle_t> {
        self.handle.try_into().ok()
    }

    fn binary_targets(&self) -> Vec<&'static CStr> {
        vec![D::FAMILY.binary_target]
    }

    fn timestamps(&self) -> Result<Timestamps> {
        self.while_current(|| Ok(self.read_clock()?.times))
    }
}
