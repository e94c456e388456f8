//! Which pool serves an enqueued allocation that names none.

use std::sync::{Arc, Weak};

use crate::{
    Backend,
    context::ContextObject,
    device::DeviceObject,
    lock,
    object::Object,
    pool::{PoolObject, PoolState},
};

/// The pools that serve a device's enqueued allocations, where those name none.
pub(crate) struct DevicePools<B: Backend> {
    pub default: Arc<PoolObject<B>>,
    /// It takes the default's place until it is destroyed.
    pub chosen: Weak<PoolObject<B>>,
    device: Arc<DeviceObject<B>>,
}

impl<B: Backend> DevicePools<B> {
    pub fn current(&self) -> Arc<PoolObject<B>> {
        self.chosen.upgrade().unwrap_or_else(|| self.default.clone())
    }
}

impl<B: Backend> ContextObject<B> {
    pub fn device_pools<T>(
        &self,
        device: &DeviceObject<B>,
        look: impl FnOnce(&mut DevicePools<B>) -> T,
    ) -> T {
        let mut all = lock(&self.pools);
        let at = all.iter().position(|it| it.device.is(device)).unwrap_or_else(|| {
            let default = Object::new(PoolState::plain(self));
            all.push(DevicePools { default, chosen: Weak::new(), device: device.share() });
            all.len() - 1
        });
        look(&mut all[at])
    }
}
