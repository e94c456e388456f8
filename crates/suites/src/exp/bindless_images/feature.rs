//! What a device needs for each function, and their valid calls.

use std::mem::ManuallyDrop;

use super::fixtures::Shape;
use crate::{exp::prelude::*, fixtures::rig::image::Image};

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
    ]),
    object,
    adjust,
    spending: &[
        "urBindlessImagesImageFreeExp",
        "urBindlessImagesMipmapFreeExp",
        "urBindlessImagesSampledImageHandleDestroyExp",
        "urBindlessImagesUnsampledImageHandleDestroyExp",
    ],
    undoing: &[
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

/// Of an image with one level.
static MEMORY: Object =
    Object(|calls| calls.output("urBindlessImagesImageAllocateExp", "phImageMem"));
static MIPMAP: Object = Object(|calls| {
    calls.cx.require_mipmaps()?;
    let (context, shape) =
        (calls.object(&objects::CONTEXT)?, Shape { image: Image::PLANE, levels: 2 });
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

fn object(_: &mut ValidCalls<'_>, param: HandleParam<'_>) -> Step<Option<&'static Object>> {
    Ok(match param.type_name {
        "ur_exp_image_mem_native_handle_t" if param.function.contains("Mipmap") => Some(&MIPMAP),
        "ur_exp_image_mem_native_handle_t" => Some(&MEMORY),
        "ur_exp_image_native_handle_t" if param.function.contains("Unsampled") => Some(&UNSAMPLED),
        "ur_exp_image_native_handle_t" => Some(&SAMPLED),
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
        "imageCopyFlags" => {
            let direction = calls.cx.revision.api.constant("UR_EXP_IMAGE_COPY_FLAG_HOST_TO_DEVICE");
            valid.arguments.set(&param.name, Value::Scalar(direction.unwrap_or(0).into()));
        }
        _ => {}
    }
    Ok(())
}
