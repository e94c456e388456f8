//! Bindless images that lie in USM, or in external memory.

use std::{ffi::c_void, sync::Arc};

use urcts_api::{ur_device_info_t as Info, *};

use super::{Part, Store, invalid};
use crate::{
    Backend, HostData, Image, Result, Usm, context::ContextState, device::DeviceObject,
    external::ExternalState, layout::Layout,
};

type Described<'a> = (&'a ur_image_format_t, &'a ur_image_desc_t);

pub(super) fn may_lie_in_usm<B: Backend>(
    device: &DeviceObject<B>,
    levels: &[Image],
) -> Result<bool> {
    Ok(matches!(levels, [only] if only.kind == ur_mem_type_t::IMAGE2D)
        && device.number(Info::BINDLESS_IMAGES_2D_USM_SUPPORT_EXP)? != 0)
}

impl<B: Backend> ContextState<B> {
    /// # Safety
    /// As for [`crate::Bindless::image_in`], if `backing` is kept.
    unsafe fn image_at(
        &self,
        device: &DeviceObject<B>,
        image: Image,
        (start, Layout { row_pitch, slice_pitch, .. }): (*mut c_void, Layout),
        backing: Option<Box<dyn Usm>>,
    ) -> Result<Part<B>> {
        let memory = HostData { pointer: start.cast(), row_pitch, slice_pitch };
        // SAFETY: the caller vouches for the memory.
        let driver = unsafe { self.bindless()?.image_in(&image, memory) }?;
        let store =
            Store { driver, _backing: backing, levels: vec![image], device: device.share() };
        Ok(Part { store: Arc::new(store), level: None })
    }

    pub(super) fn image_in_usm(
        &self,
        device: &DeviceObject<B>,
        start: usize,
        (format, description): Described<'_>,
    ) -> Result<Part<B>> {
        let levels = self.levels(self.member(device)?, format, description)?;
        if !may_lie_in_usm(device, &levels)? {
            return Err(invalid("such an image cannot lie in USM"));
        }
        let layout = levels[0].host_layout(levels[0].extent, description.rowPitch, 0)?;
        let unit = device.number(Info::IMAGE_PITCH_ALIGN_EXP)? as usize;
        if !start.is_multiple_of(unit) || !layout.row_pitch.is_multiple_of(unit) {
            return Err(invalid("the rows are not aligned as IMAGE_PITCH_ALIGN_EXP says"));
        }
        self.within_allocation(start as _, layout.span)?;
        // SAFETY: it is aligned and within an allocation, which the spec has the application keep.
        unsafe { self.image_at(device, levels[0], (start as _, layout), None) }
    }

    /// Image memory at the start of `external`, with no gaps between its rows.
    pub fn map_image(
        &self,
        external: &ExternalState<B>,
        (format, description): Described<'_>,
    ) -> Result<usize> {
        let [image] = self.levels(&external.device, format, description)?[..] else {
            return Err(invalid("a mipmap cannot lie in external memory"));
        };
        let layout = image.host_layout(image.extent, 0, 0)?;
        let memory = external.map(0, layout.span)?;
        let place = (memory.pointer(), layout);
        // SAFETY: the mapping starts a page and is as large as the image, and the store keeps it.
        Ok(self.register(unsafe { self.image_at(&external.device, image, place, Some(memory)) }?))
    }
}
