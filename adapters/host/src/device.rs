//! A device: a set of this machine's processors.

use std::{ffi::CStr, sync::Arc};

use urcts_adapter_core::{Answer, Device, Partition, Result, Timestamps, host_time};
use urcts_api::{
    UR_DEVICE_BINARY_TARGET_SPIRV64, ur_device_info_t, ur_device_type_t, ur_native_handle_t,
};

use crate::{info, machine::Machine};

pub struct HostDevice {
    pub(crate) machine: Arc<Machine>,
    /// The kernel's numbers for its processors; never empty. Its address is the native handle.
    pub(crate) cpus: Box<[u32]>,
}

impl HostDevice {
    pub(crate) fn whole(machine: Arc<Machine>) -> Self {
        Self { cpus: machine.cpus.clone().into(), machine }
    }
}

impl Device for HostDevice {
    fn kind(&self) -> ur_device_type_t {
        ur_device_type_t::CPU
    }

    fn info(&self, query: ur_device_info_t) -> Result<Option<Answer>> {
        Ok(info::answer(self, query))
    }

    fn native(&self) -> Option<ur_native_handle_t> {
        Some(self.cpus.as_ptr() as usize)
    }

    fn binary_targets(&self) -> Vec<&'static CStr> {
        vec![UR_DEVICE_BINARY_TARGET_SPIRV64]
    }

    fn timestamps(&self) -> Result<Timestamps> {
        let now = host_time();
        Ok(Timestamps { device: now, host: now })
    }

    fn partition(&self, how: &Partition) -> Result<Vec<Self>> {
        let parts = self.machine.topology.split(&self.cpus, how)?;
        Ok(parts
            .into_iter()
            .map(|cpus| Self { machine: self.machine.clone(), cpus: cpus.into() })
            .collect())
    }
}
