//! Bindless images.

use std::{
    ffi::c_void,
    ptr::{null, null_mut},
};

use rstest::rstest;
use urcts_api::{ur_result_t as Code, ur_sampler_filter_mode_t as Filter, *};

use crate::{Scene, UR, made};

const FORMAT: ur_image_format_t = ur_image_format_t {
    channelOrder: ur_image_channel_order_t::RGBA,
    channelType: ur_image_channel_type_t::UNSIGNED_INT8,
};

fn plane(width: usize, levels: u32) -> ur_image_desc_t {
    let r#type = ur_mem_type_t::IMAGE2D;
    ur_image_desc_t { r#type, width, height: 4, numMipLevel: levels, ..Default::default() }
}

impl Scene {
    fn allocate(&self, shape: ur_image_desc_t) -> Result<usize, Code> {
        made(0, |it| {
            ur!(BindlessImagesExp.pfnImageAllocateExp(
                self.context,
                self.device,
                &FORMAT,
                &shape,
                it
            ))
        })
    }

    fn level(&self, memory: usize, level: u32) -> Result<usize, Code> {
        made(0, |it| {
            ur!(BindlessImagesExp.pfnMipmapGetLevelExp(
                self.context,
                self.device,
                memory,
                level,
                it
            ))
        })
    }

    fn unsampled(&self, memory: usize, shape: ur_image_desc_t) -> Result<usize, Code> {
        let Self { context, device } = *self;
        made(0, |it| {
            ur!(BindlessImagesExp
                .pfnUnsampledImageCreateExp(context, device, memory, &FORMAT, &shape, it))
        })
    }
}

#[rstest]
#[case(plane(8, 4), Ok(()))]
#[case(plane(8, 5), Err(Code::ERROR_INVALID_IMAGE_SIZE))]
#[case(plane(8, u32::MAX), Err(Code::ERROR_INVALID_IMAGE_SIZE))]
#[case(plane(0, 1), Err(Code::ERROR_INVALID_IMAGE_SIZE))]
#[case(plane(1 << 20, 1), Err(Code::ERROR_INVALID_IMAGE_SIZE))]
#[case(ur_image_desc_t { r#type: ur_mem_type_t::IMAGE2D_ARRAY, arraySize: 2, ..plane(8, 1) }, Ok(()))]
#[case(ur_image_desc_t { r#type: ur_mem_type_t::IMAGE2D_ARRAY, arraySize: 2, ..plane(8, 2) }, Err(Code::ERROR_UNSUPPORTED_FEATURE))]
#[case(ur_image_desc_t { r#type: ur_mem_type_t::IMAGE_CUBEMAP_EXP, arraySize: 5, ..plane(8, 1) }, Err(Code::ERROR_INVALID_IMAGE_SIZE))]
fn allocation_and_its_query_agree(
    #[case] shape: ur_image_desc_t,
    #[case] outcome: Result<(), Code>,
) {
    let scene @ Scene { context, device } = Scene::new();
    assert_eq!(scene.allocate(shape).map(drop), outcome);
    let opaque = ur_exp_image_mem_type_t::OPAQUE_HANDLE;
    let supported = made(9, |it| {
        ur!(BindlessImagesExp
            .pfnGetImageMemoryHandleTypeSupportExp(context, device, &shape, &FORMAT, opaque, it))
    });
    assert_eq!(supported, Ok(outcome.is_ok().into()));
}

#[test]
fn a_handle_of_the_wrong_kind_or_a_freed_one_is_refused() {
    const INVALID: Code = Code::ERROR_INVALID_VALUE;
    let scene @ Scene { context, device } = Scene::new();
    let [single, mipmap] = [1, 2].map(|levels| scene.allocate(plane(8, levels)).unwrap());
    let level = scene.level(mipmap, 0).unwrap();
    assert_eq!([single, level, 0].map(|it| scene.level(it, 0)), [Err(INVALID); 3]);
    assert_eq!(Scene::new().level(mipmap, 0), Err(INVALID));
    assert_eq!(scene.unsampled(mipmap, plane(8, 2)), Err(INVALID));
    assert_eq!(scene.unsampled(level, plane(9, 1)), Err(INVALID));
    let handle = scene.unsampled(level, plane(8, 1)).unwrap();
    let free_image = |it| ur!(BindlessImagesExp.pfnImageFreeExp(context, device, it));
    let free_mipmap = |it| ur!(BindlessImagesExp.pfnMipmapFreeExp(context, device, it));
    assert_eq!(
        [mipmap, level, single, single].map(free_image),
        [INVALID, INVALID, Code::SUCCESS, INVALID]
    );
    assert_eq!([level, mipmap, mipmap].map(free_mipmap), [INVALID, Code::SUCCESS, INVALID]);
    assert_eq!(scene.unsampled(level, plane(8, 1)), Err(INVALID));
    assert_eq!(
        ur!(BindlessImagesExp.pfnSampledImageHandleDestroyExp(context, device, handle)),
        INVALID
    );
    let destroy =
        |it| ur!(BindlessImagesExp.pfnUnsampledImageHandleDestroyExp(context, device, it));
    assert_eq!([handle; 2].map(destroy), [Code::SUCCESS, INVALID]);
}

#[rstest]
#[case(true, Filter::NEAREST, [0.5, 1.0], 1.0, Code::SUCCESS)]
#[case(false, Filter::NEAREST, [0.0, 1.0], 0.0, Code::ERROR_INVALID_SAMPLER)]
#[case(true, Filter::LINEAR, [0.0, 1.0], 0.0, Code::ERROR_INVALID_SAMPLER)]
#[case(true, Filter::NEAREST, [1.0, 0.0], 0.0, Code::ERROR_INVALID_SAMPLER)]
#[case(true, Filter::NEAREST, [f32::NAN, 1.0], 0.0, Code::ERROR_INVALID_SAMPLER)]
#[case(true, Filter(7), [0.0, 1.0], 0.0, Code::ERROR_INVALID_ENUMERATION)]
#[case(true, Filter::NEAREST, [0.0, 1.0], 8.0, Code::ERROR_UNSUPPORTED_FEATURE)]
fn a_sampler_must_suit_a_mipmap_of_integers(
    #[case] normalized: bool,
    #[case] filter: Filter,
    #[case] clamps: [f32; 2],
    #[case] anisotropy: f32,
    #[case] code: Code,
) {
    let (scene @ Scene { context, device }, shape) = (Scene::new(), plane(8, 2));
    let mip = ur_exp_sampler_mip_properties_t {
        minMipmapLevelClamp: clamps[0],
        maxMipmapLevelClamp: clamps[1],
        maxAnisotropy: anisotropy,
        mipFilterMode: filter,
        ..Default::default()
    };
    let sampler = ur_sampler_desc_t {
        pNext: (&raw const mip).cast(),
        normalizedCoords: normalized,
        ..Default::default()
    };
    let mipmap = scene.allocate(shape).unwrap();
    assert_eq!(
        ur!(BindlessImagesExp
            .pfnSampledImageCreateExp(context, device, mipmap, &FORMAT, &shape, &sampler, &mut 0)),
        code
    );
}

#[rstest]
#[case([28, 3], [4, 1], Code::SUCCESS)]
#[case([28, 3], [8, 1], Code::ERROR_INVALID_VALUE)]
#[case([28, 3], [4, 2], Code::ERROR_INVALID_VALUE)]
#[case([0, u64::MAX], [4, 2], Code::ERROR_INVALID_VALUE)]
#[case([2, 0], [4, 1], Code::ERROR_INVALID_VALUE)]
#[case([0, 0], [6, 1], Code::ERROR_INVALID_VALUE)]
#[case([0, 0], [0, 1], Code::ERROR_INVALID_VALUE)]
fn a_region_is_whole_pixels_within_the_image(
    #[case] at: [u64; 2],
    #[case] size: [u64; 2],
    #[case] code: Code,
) {
    let (scene, shape) = (Scene::new(), plane(8, 1));
    let queue = scene.queue();
    let (image, host) = (scene.allocate(shape).unwrap() as *mut c_void, [0u32; 32]);
    let mut region = ur_exp_image_copy_region_t {
        dstOffset: ur_rect_offset_t { x: at[0], y: at[1], z: 0 },
        copyExtent: ur_rect_region_t { width: size[0], height: size[1], depth: 1 },
        ..Default::default()
    };
    let (way, types) =
        (ur_exp_image_copy_flags_t::HOST_TO_DEVICE, ur_exp_image_copy_input_types_t::MEM_TO_IMAGE);
    let copied = ur!(BindlessImagesExp.pfnImageCopyExp(
        queue,
        host.as_ptr().cast(),
        image,
        &shape,
        &shape,
        &FORMAT,
        &FORMAT,
        &mut region,
        way,
        types,
        0,
        null(),
        null_mut()
    ));
    assert_eq!((copied, ur!(Queue.pfnFinish(queue))), (code, Code::SUCCESS));
}

#[rstest]
#[case::whole(128, 32, Code::SUCCESS)]
#[case::beyond_the_allocation(127, 32, Code::ERROR_INVALID_VALUE)]
#[case::rows_that_overlap(128, 28, Code::ERROR_INVALID_VALUE)]
fn a_region_lies_within_linear_memory(
    #[case] size: usize,
    #[case] pitch: usize,
    #[case] code: Code,
) {
    let (scene @ Scene { context, device }, shape) = (Scene::new(), plane(8, 1));
    let no_pool = ur_usm_pool_handle_t::NULL;
    let to =
        made(null_mut(), |it| ur!(USM.pfnDeviceAlloc(context, device, null(), no_pool, size, it)));
    let (queue, image) = (scene.queue(), scene.allocate(shape).unwrap() as *const c_void);
    let mut region = ur_exp_image_copy_region_t {
        copyExtent: ur_rect_region_t { width: 32, height: 4, depth: 1 },
        ..Default::default()
    };
    let copied = ur!(BindlessImagesExp.pfnImageCopyExp(
        queue,
        image,
        to.unwrap(),
        &shape,
        &ur_image_desc_t { rowPitch: pitch, ..shape },
        &FORMAT,
        &FORMAT,
        &mut region,
        ur_exp_image_copy_flags_t::DEVICE_TO_DEVICE,
        ur_exp_image_copy_input_types_t::IMAGE_TO_MEM,
        0,
        null(),
        null_mut()
    ));
    assert_eq!((copied, ur!(Queue.pfnFinish(queue))), (code, Code::SUCCESS));
}
