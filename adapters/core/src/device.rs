//! Devices and sub-devices.

use std::{ffi::CStr, sync::Arc};

use urcts_api::{
    Handle, entry::Given, ur_device_handle_t, ur_device_info_t as Info, ur_logger_level_t,
    ur_native_handle_t, ur_result_t,
};

use crate::{
    Answer, Backend, Device, Error, Partition, Result, features,
    object::{Object, exposed},
    platform::PlatformState,
    queue::Queues,
};

pub(crate) type DeviceObject<B> = Object<DeviceState<B>>;

pub(crate) struct DeviceState<B: Backend> {
    /// First, so that the driver frees a sub-device before its parent.
    pub driver: B::Device,
    pub platform: Arc<Object<PlatformState<B>>>,
    pub parent: Option<Arc<DeviceObject<B>>>,
    partition: Option<Partition>,
    /// Those of its sub-devices too.
    pub queues: Queues<B>,
}

exposed!(DeviceState, ur_device_handle_t);

impl<B: Backend> DeviceState<B> {
    pub fn root(platform: Arc<Object<PlatformState<B>>>, driver: B::Device) -> Self {
        Self { driver, platform, parent: None, partition: None, queues: Queues::default() }
    }

    pub fn part(parent: Arc<DeviceObject<B>>, driver: B::Device, how: Option<Partition>) -> Self {
        let (platform, queues) = (parent.platform.clone(), Queues::default());
        Self { driver, platform, parent: Some(parent), partition: how, queues }
    }
}

impl<B: Backend> DeviceObject<B> {
    /// Itself, and then each device that it is a part of.
    pub fn lineage(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |device| device.parent.as_deref())
    }

    /// Fails as unsupported unless it answers `query` with yes.
    pub fn require(&self, query: Info) -> Result<()> {
        match self.number(query)? {
            0 => Err(ur_result_t::ERROR_UNSUPPORTED_FEATURE.into()),
            _ => Ok(()),
        }
    }

    /// A reference for the application. Only sub-devices are counted.
    pub fn lend(&self) -> ur_device_handle_t {
        if self.parent.is_some() { self.retain() } else { self.handle() }
    }

    pub fn take_back(handle: Given<'_, ur_device_handle_t>) -> Result<()> {
        if Self::of(handle).parent.is_none() || Self::release(handle) {
            return Ok(());
        }
        Err(Error::new(ur_result_t::ERROR_INVALID_DEVICE, "the sub-device has no reference left"))
    }

    /// # Safety
    /// As for [`crate::Platform::adopt`]. If it is `owned`, the caller hands a reference over.
    pub unsafe fn from_native(native: ur_native_handle_t, owned: bool) -> Result<Arc<Self>> {
        let platforms = B::state().adapter().platforms();
        let mut found = platforms.iter().find_map(|platform| platform.known_device(native));
        for platform in platforms {
            if found.is_none() {
                // SAFETY: the caller vouches for the handle.
                found = unsafe { platform.adopt(native) }?;
            }
        }
        let unknown = || format!("{native:#x} is not a device of this adapter");
        let device =
            found.ok_or_else(|| Error::new(ur_result_t::ERROR_INVALID_DEVICE, unknown()))?;
        // The device has a reference of its own in the driver, so one that is handed over is spare.
        if owned && device.parent.is_some() {
            // SAFETY: the caller has handed that reference over.
            unsafe { device.driver.release_native() };
        }
        Ok(device)
    }

    /// An answer that is a number, a boolean or flags; 0 if the driver cannot tell.
    pub fn number(&self, query: Info) -> Result<u64> {
        Ok(match self.info(query)? {
            Some(Answer::Unsigned(number)) => number,
            _ => 0,
        })
    }

    #[inline]
    pub fn info(&self, query: Info) -> Result<Option<Answer>> {
        let parent = self.parent.as_ref();
        Ok(Some(match query {
            Info::TYPE => Answer::of(self.driver.kind()),
            Info::PLATFORM => Answer::handle(self.platform.handle()),
            Info::REFERENCE_COUNT => parent.map_or(1, |_| self.references()).into(),
            Info::PARENT_DEVICE => parent.map_or(0, |p| p.handle().as_ptr() as u64).into(),
            Info::PARTITION_TYPE => Answer::list(self.partition.iter().flat_map(Partition::words)),
            // Pools are the core's, and need only USM.
            Info::USM_POOL_SUPPORT => (self.number(Info::USM_DEVICE_SUPPORT)? != 0).into(),
            // So are reusable events, which are timed in a profiling queue.
            Info::REUSABLE_EVENTS_SUPPORT_EXP => true.into(),
            Info::PER_EVENT_PROFILING_SUPPORT_EXP => {
                let offered = self.number(Info::QUEUE_ON_HOST_PROPERTIES)? as u32;
                (offered & urcts_api::ur_queue_flags_t::PROFILING_ENABLE.0 != 0).into()
            }
            // So are the events of recorded commands, and updates, which record the commands again.
            Info::COMMAND_BUFFER_EVENT_SUPPORT_EXP => {
                (self.number(Info::COMMAND_BUFFER_SUPPORT_EXP)? != 0).into()
            }
            Info::COMMAND_BUFFER_UPDATE_CAPABILITIES_EXP => {
                use urcts_api::ur_device_command_buffer_update_capability_flags_t as Can;
                let range = Can::LOCAL_WORK_SIZE | Can::GLOBAL_WORK_SIZE | Can::GLOBAL_WORK_OFFSET;
                let all = range | Can::KERNEL_ARGUMENTS | Can::KERNEL_HANDLE | Can::EVENTS;
                Answer::of(all.when(self.number(Info::COMMAND_BUFFER_SUPPORT_EXP)? != 0))
            }
            _ => return Ok(self.driver.info(query)?.or_else(|| features::absent(query))),
        }))
    }

    pub fn partition(&self, how: &Partition) -> Result<Vec<Arc<Self>>> {
        let parts = self.driver.partition(how)?;
        let count = parts.len();
        B::state().log(ur_logger_level_t::DEBUG, format_args!("{how:?} gives {count} sub-devices"));
        let part = |driver| DeviceState::part(self.share(), driver, Some(how.clone()));
        Ok(parts.into_iter().map(|driver| self.platform.register(part(driver))).collect())
    }

    /// The index of the best of `offered` that the device can run.
    pub fn select_binary(&self, offered: &[Option<&CStr>]) -> Result<u32> {
        let position = |target| offered.iter().position(|&binary| binary == Some(target));
        let best = self.driver.binary_targets().into_iter().find_map(position);
        Ok(best.ok_or(ur_result_t::ERROR_INVALID_BINARY)? as u32)
    }
}
