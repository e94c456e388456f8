//! Objects that the driver makes for one device at a time.

use urcts_adapter_core::{Error, Result};
use urcts_api::ur_result_t;

use crate::device::ZeDevice;

/// One for each device, which serves its parts too. There is at least one.
#[derive(Clone)]
pub struct PerDevice<T>(pub(crate) Vec<(ZeDevice, T)>);

impl<T> PerDevice<T> {
    pub(crate) fn new(
        devices: &[ZeDevice],
        mut make: impl FnMut(&ZeDevice) -> Result<T>,
    ) -> Result<Self> {
        let all = devices.iter().map(|device| Ok((device.clone(), make(device)?)));
        all.collect::<Result<_>>().map(Self)
    }

    pub(crate) fn map<U>(&self, make: impl Fn(&T) -> Result<U>) -> Result<PerDevice<U>> {
        let all = self.0.iter().map(|(device, own)| Ok((device.clone(), make(own)?)));
        all.collect::<Result<_>>().map(PerDevice)
    }

    /// The one that `device` can use.
    pub(crate) fn on(&self, device: &ZeDevice) -> Result<&T> {
        let found = self.0.iter().find(|(own, _)| own.covers(device)).map(|(_, own)| own);
        found.ok_or_else(|| {
            Error::new(ur_result_t::ERROR_INVALID_DEVICE, "the object was made for another device")
        })
    }

    /// The one that stands for all where the API names no device.
    pub(crate) fn first(&self) -> &T {
        &self.0[0].1
    }

    pub(crate) fn each(&self) -> impl Iterator<Item = &T> {
        self.0.iter().map(|(_, own)| own)
    }
}
