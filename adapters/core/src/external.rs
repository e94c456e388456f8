//! Memory that another API has exported as a file.

use std::{os::fd::BorrowedFd, sync::Arc};

use urcts_api::ur_result_t as Code;

use crate::{
    Backend, Context, Error, Result, Usm, context::ContextObject, device::DeviceObject,
    object::exposed,
};

pub(crate) struct ExternalState<B: Backend> {
    driver: <B::Context as Context>::Physical,
    size: usize,
    pub device: Arc<DeviceObject<B>>,
    pub context: Arc<ContextObject<B>>,
}

exposed!(ExternalState, ur_exp_external_mem_handle_t);

impl<B: Backend> ExternalState<B> {
    pub fn import(
        context: &ContextObject<B>,
        device: &DeviceObject<B>,
        file: BorrowedFd<'_>,
        size: usize,
    ) -> Result<Self> {
        let driver = context.sharing()?.import(file, size)?;
        Ok(Self { driver, size, device: device.share(), context: context.share() })
    }

    pub fn map(&self, offset: usize, size: usize) -> Result<Box<dyn Usm>> {
        if size == 0 || offset.checked_add(size).is_none_or(|end| end > self.size) {
            let why = "the range is empty, or leaves the external memory";
            return Err(Error::new(Code::ERROR_INVALID_VALUE, why));
        }
        self.context.sharing()?.map(&self.driver, offset, size)
    }
}
