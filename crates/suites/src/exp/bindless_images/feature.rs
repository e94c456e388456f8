//! What a device needs for each function, and their valid calls.

use std::mem::ManuallyDrop;

use super::fixtures::{Kind, Shape, Side};
use crate::{
    exp::prelude::*,
    fixtures::{exported, rig::image::Image, scene::IMAGE},
};

#[distributed_slice(FEATURES)]
static FEATURE: Feature = Feature {
    callable: Named(&[
        "urBindlessImagesImageAllocateExp",
        "urBindlessImagesImageFreeExp",
        "urBindlessImagesImageCopyExp",
        "urBindlessImagesImageGetInfoExp",
        "urBindlessImagesSampledImageCreateExp",
        "urBindlessImagesSampledImageHandleDestroyExp",
        "urBindlessImagesUnsampledImageCreateExp",
        "urBindlessImagesUnsampledImageHandleDestroyExp",
        "urBindlessImagesGetImageMemoryHandleTypeSupportExp",
        "urBindlessImagesGetImageSampledHandleSupportExp",
        "urBindlessImagesGetImageUnsampledHandleSupportExp",
        "urBindlessImagesMipmapGetLevelExp",
        "urBindlessImagesMipmapFreeExp",
        "urUSMPitchedAllocExp",
        "urBindlessImagesImportExternalMemoryExp",
        "urBindlessImagesMapExternalArrayExp",
        "urBindlessImagesMapExternalLinearMemoryExp",
        "urBindlessImagesReleaseExternalMemoryExp",
        "urBindlessImagesFreeMappedLinearMemoryExp",
        "urBindlessImagesSupportsImportingHandleTypeExp",
    ]),
    object,
    adjust,
    spending: &[
        "urBindlessImagesImportExternalMemoryExp",
        "urBindlessImagesReleaseExternalMemoryExp",
        "urBindlessImagesFreeMappedLinearMemoryExp",
        "urBindlessImagesImageFreeExp",
        "urBindlessImagesMipmapFreeExp",
        "urBindlessImagesSampledImageHandleDestroyExp",
        "urBindlessImagesUnsampledImageHandleDestroyExp",
    ],
    undoing: &[
        ("urUSMPitchedAllocExp", "urUSMFree", &["hContext", "ppMem"]),
        (
            "urBindlessImagesImportExternalMemoryExp",
            "urBindlessImagesReleaseExternalMemoryExp",
            &["hContext", "hDevice", "phExternalMem"],
        ),
        (
            "urBindlessImagesMapExternalLinearMemoryExp",
            "urBindlessImagesFreeMappedLinearMemoryExp",
            &["hContext", "hDevice", "ppRetMem"],
        ),
        (
            "urBindlessImagesMapExternalArrayExp",
            "urBindlessImagesImageFreeExp",
            &["hContext", "hDevice", "phImageMem"],
        ),
        (
            "urBindlessImagesImageAllocateExp",
            "urBindlessImagesImageFreeExp",
            &["hContext", "hDevice", "phImageMem"],
        ),
        (
            "urBindlessImagesSampledImageCreateExp",
            "urBindlessImagesSampledImageHandleDestroyExp",
            &["hContext", "hDevice", "phImage"],
        ),
        (
            "urBindlessImagesUnsampledImageCreateExp",
            "urBindlessImagesUnsampledImageHandleDestroyExp",
            &["hContext", "hDevice", "phImage"],
        ),
    ],
    ..Feature::new(
        "exp_bindless_images",
        &[
            (queried("bindless images", Info::BINDLESS_IMAGES_SUPPORT_EXP), All),
            (
                queried("bindless images in USM", Info::BINDLESS_IMAGES_2D_USM_SUPPORT_EXP),
                Named(&["urUSMPitchedAllocExp"]),
            ),
            (
                queried("mipmaps", Info::MIPMAP_SUPPORT_EXP),
                Named(&["urBindlessImagesMipmapGetLevelExp", "urBindlessImagesMipmapFreeExp"]),
            ),
            (
                queried("import of memory", Info::EXTERNAL_MEMORY_IMPORT_SUPPORT_EXP),
                Named(&[
                    "urBindlessImagesImportExternalMemoryExp",
                    "urBindlessImagesMapExternalArrayExp",
                    "urBindlessImagesMapExternalLinearMemoryExp",
                    "urBindlessImagesReleaseExternalMemoryExp",
                    "urBindlessImagesFreeMappedLinearMemoryExp",
                    "urBindlessImagesSupportsImportingHandleTypeExp",
                ]),
            ),
            (
                queried("import of semaphores", Info::EXTERNAL_SEMAPHORE_IMPORT_SUPPORT_EXP),
                Named(&[
                    "urBindlessImagesImportExternalSemaphoreExp",
                    "urBindlessImagesReleaseExternalSemaphoreExp",
                    "urBindlessImagesWaitExternalSemaphoreExp",
                    "urBindlessImagesSignalExternalSemaphoreExp",
                ]),
            ),
        ],
    )
};

#[distributed_slice(EXPERIMENTAL_COMMANDS)]
static COPY: Command = Command {
    function: "urBindlessImagesImageCopyExp",
    kind: ur_command_t::MEM_IMAGE_COPY,
    reads: Memory::Usm(UsmKind::Device),
    writes: Memory::Host,
    enqueue: |s, c| {
        let (to, from) = (s.to.pointer.get(), s.from.pointer.get());
        let sides = [Side::new(to, Kind::Host, IMAGE), Side::new(from, Kind::DeviceUsm, IMAGE)];
        s.rig.copy_pixels(c.queue, sides, IMAGE.extent, c.waits.unwrap_or_default(), c.event)
    },
};

/// Of an image with one level.
static MEMORY: Object =
    Object(|calls| calls.output("urBindlessImagesImageAllocateExp", "phImageMem"));
static MIPMAP: Object = Object(|calls| {
    calls.cx.require_mipmaps()?;
    let (context, shape) =
        (calls.object(&objects::CONTEXT)?, Shape { levels: 2, ..Image::PLANE.into() });
    let mipmap = ManuallyDrop::new(calls.rig()?.image_memory(shape)?).handle as u64;
    calls.clean_up_with(
        "urBindlessImagesMipmapFreeExp",
        &[context, calls.cx.device.0 as u64, mipmap],
    );
    Ok(mipmap)
});
static SAMPLED: Object =
    Object(|calls| calls.output("urBindlessImagesSampledImageCreateExp", "phImage"));
static UNSAMPLED: Object =
    Object(|calls| calls.output("urBindlessImagesUnsampledImageCreateExp", "phImage"));
static EXTERNAL: Object =
    Object(|calls| calls.output("urBindlessImagesImportExternalMemoryExp", "phExternalMem"));
static MAPPED: Object =
    Object(|calls| calls.output("urBindlessImagesMapExternalLinearMemoryExp", "ppRetMem"));

fn object(_: &mut ValidCalls<'_>, param: HandleParam<'_>) -> Step<Option<&'static Object>> {
    Ok(match param.type_name {
        "ur_exp_image_mem_native_handle_t" if param.function.contains("Mipmap") => Some(&MIPMAP),
        "ur_exp_image_mem_native_handle_t" => Some(&MEMORY),
        "ur_exp_image_native_handle_t" if param.function.contains("Unsampled") => Some(&UNSAMPLED),
        "ur_exp_image_native_handle_t" => Some(&SAMPLED),
        "ur_exp_external_mem_handle_t" => Some(&EXTERNAL),
        _ => None,
    })
}

/// The copy is from host memory, whose rows have 16 pixels.
fn adjust(calls: &mut ValidCalls<'_>, param: &Field, valid: &mut ValidCall) -> CaseResult {
    match param.name.as_str() {
        "pDst" => valid.arguments.set("pDst", Value::at(calls.object(&MEMORY)?)),
        "pImageDesc" | "pSrcImageDesc" | "pDstImageDesc" => {
            for (member, value) in [("depth", 0), ("arraySize", 0), ("numMipLevel", 1)] {
                valid.set_member(param, member, Value::Scalar(value));
            }
            if param.name == "pSrcImageDesc" {
                valid.set_member(param, "rowPitch", Value::Scalar(64));
            }
        }
        "imageCopyFlags" => valid.set_named(param, "UR_EXP_IMAGE_COPY_FLAG_HOST_TO_DEVICE"),
        "widthInBytes" => valid.arguments.set(&param.name, Value::Scalar(64)),
        "elementSizeBytes" => valid.arguments.set(&param.name, Value::Scalar(4)),
        "pMem" => valid.arguments.set("pMem", Value::at(calls.object(&MAPPED)?)),
        "pExternalMemDesc" => {
            let rig = calls.rig()?;
            let file = rig.keep(rig.file_to_import(&rig.memory_to_import()?)?);
            valid.set_member(param, "pNext", Value::at(std::ptr::from_ref(file) as u64));
            valid.arguments.set("size", Value::Scalar(exported::BYTES as u64));
        }
        _ => {}
    }
    Ok(())
}
