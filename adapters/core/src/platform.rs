//! Platforms.

use std::{
    ffi::CStr,
    sync::{Arc, Mutex, MutexGuard, OnceLock, Weak},
};

use urcts_api::{ur_device_type_t, ur_native_handle_t, ur_platform_info_t, ur_result_t};

use crate::{
    Answer, Backend, Device, Error, Platform, Result,
    adapter::listed,
    device::{DeviceObject, DeviceState},
    lock,
    object::{Object, exposed},
};

pub(crate) struct PlatformState<B: Backend> {
    pub driver: B::Platform,
    roots: OnceLock<Result<Vec<Arc<DeviceObject<B>>>>>,
    /// The live sub-devices, so that a native handle always leads to the same one.
    sub_devices: Mutex<Vec<Weak<DeviceObject<B>>>>,
    /// Held from looking a native handle up until its new sub-device is listed.
    adopting: Mutex<()>,
}

exposed!(PlatformState, ur_platform_handle_t);

impl<B: Backend> PlatformState<B> {
    pub fn new(driver: B::Platform) -> Self {
        Self {
            driver,
            roots: OnceLock::new(),
            sub_devices: Mutex::default(),
            adopting: Mutex::default(),
        }
    }
}

impl<B: Backend> Object<PlatformState<B>> {
    pub fn info(&self, query: ur_platform_info_t) -> Result<Option<Answer>> {
        match query {
            ur_platform_info_t::BACKEND => Ok(Some(Answer::of(B::KIND))),
            ur_platform_info_t::ADAPTER => Ok(Some(Answer::handle(B::state().adapter().handle()))),
            _ => self.driver.info(query),
        }
    }

    pub fn backend_option(&self, option: &CStr) -> Result<&'static CStr> {
        let known = match option.to_str() {
            Ok("") => Some(c""),
            Ok(option) => self.driver.backend_option(option),
            Err(_) => None,
        };
        let unknown = || format!("{option:?} is not a front-end option");
        known.ok_or_else(|| Error::new(ur_result_t::ERROR_INVALID_VALUE, unknown()))
    }

    fn roots(&self) -> &[Arc<DeviceObject<B>>] {
        let root = |driver| Object::new(DeviceState::root(self.share(), driver));
        let found =
            self.roots.get_or_init(|| Ok(self.driver.devices()?.into_iter().map(root).collect()));
        listed::<B, _>("device", found)
    }

    pub fn devices(&self, kind: ur_device_type_t) -> Vec<&Arc<DeviceObject<B>>> {
        let roots = self.roots().iter();
        match kind {
            ur_device_type_t::ALL => roots.collect(),
            ur_device_type_t::DEFAULT => roots.skip(self.driver.default_device()).take(1).collect(),
            _ => roots.filter(|device| device.driver.kind() == kind).collect(),
        }
    }

    fn sub_devices(&self) -> MutexGuard<'_, Vec<Weak<DeviceObject<B>>>> {
        lock(&self.sub_devices)
    }

    pub fn register(&self, state: DeviceState<B>) -> Arc<DeviceObject<B>> {
        let device = Object::new(state);
        let mut live = self.sub_devices();
        live.retain(|device| device.strong_count() > 0);
        live.push(Arc::downgrade(&device));
        device
    }

    /// The device that the adapter already has for a native handle.
    pub fn known_device(&self, native: ur_native_handle_t) -> Option<Arc<DeviceObject<B>>> {
        let live: Vec<_> = self.sub_devices().iter().filter_map(Weak::upgrade).collect();
        let mut all = self.roots().iter().cloned().chain(live);
        all.find(|device| device.driver.native() == Some(native))
    }

    /// The device for a native handle, made along with its ancestors if it is new to the adapter.
    ///
    /// # Safety
    /// As for [`Platform::adopt`].
    pub unsafe fn adopt(&self, native: ur_native_handle_t) -> Result<Option<Arc<DeviceObject<B>>>> {
        let _alone = lock(&self.adopting);
        let mut line = Vec::new();
        let mut wanted = native;
        let ancestor = loop {
            if let Some(known) = self.known_device(wanted) {
                break known;
            }
            // SAFETY: the caller vouches for the device and its ancestors.
            let Some(adopted) = (unsafe { self.driver.adopt(wanted) })? else { return Ok(None) };
            wanted = adopted.parent;
            line.push(adopted);
        };
        Ok(Some(line.into_iter().rfold(ancestor, |parent, child| {
            self.register(DeviceState::part(parent, child.device, child.partition))
        })))
    }
}
