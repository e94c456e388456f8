//! Samplers at work. The suite's own kernels have no images, so this one is OpenCL C.

use super::{Addressing, Filter, Mode, has_images};
use crate::suites::{
    api::prelude::*,
    rig::{
        kernel::{KernelArg, Launch, words},
        program::Image,
    },
};
use crate::target::Word;

const SOURCE: &str = "
kernel void sample(global float *out, read_only image2d_t row, sampler_t sampler, float x, float y) {
    *out = read_imagef(row, sampler, (float2)(x, y)).x;
}";
const ROW: [f32; 4] = [16.0, 32.0, 64.0, 128.0];

impl Mode {
    /// What OpenCL defines at `x` texels from the left edge, if anything.
    fn model(self, x: f32) -> Option<f32> {
        let texel = |i: i32| match self.addressing {
            _ if (0..4).contains(&i) => Some(ROW[i as usize]),
            Addressing::CLAMP => Some(0.0),
            Addressing::CLAMP_TO_EDGE => Some(ROW[i.clamp(0, 3) as usize]),
            Addressing::REPEAT => Some(ROW[i.rem_euclid(4) as usize]),
            Addressing::MIRRORED_REPEAT => {
                Some(ROW[i.rem_euclid(8).min(7 - i.rem_euclid(8)) as usize])
            }
            _ => None,
        };
        if self.filter == Filter::NEAREST {
            return texel(x.floor() as i32);
        }
        let left = (x - 0.5).floor();
        let weight = x - 0.5 - left;
        Some(texel(left as i32)? * (1.0 - weight) + texel(left as i32 + 1)? * weight)
    }
}

/// An image of two equal rows, so that sampling between them stays inside it.
fn image(rig: &Rig) -> Step<ur_mem_handle_t> {
    let (order, channel) = (ur_image_channel_order_t::RGBA, ur_image_channel_type_t::FLOAT);
    let format = [ur_image_format_t { channelOrder: order, channelType: channel }];
    let description = [rig.tagged(ur_image_desc_t {
        r#type: ur_mem_type_t(rig.translate(ur_mem_type_t::NAME, ur_mem_type_t::IMAGE2D.0)?),
        width: ROW.len(),
        height: 2,
        depth: 1,
        arraySize: 1,
        ..Default::default()
    })?];
    let texels = words([ROW, ROW].into_iter().flatten().flat_map(|red| [red.to_bits(); 4]));
    let flags = ur_mem_flags_t::READ_ONLY | ur_mem_flags_t::ALLOC_COPY_HOST_POINTER;
    let (host, image) = (rig.host(&texels), Out::new());
    rig.urMemImageCreate(rig.context, flags, &format[..], &description[..], host, &image)?.ok()?;
    Ok(**rig.keep(rig.made(&image, "phMem")?))
}

/// `urSamplerCreate`: As a kernel's argument, a sampler of each mode reads an image as the OpenCL
/// analogue defines, inside it and beyond its edges.
pub fn samples_in_its_mode(rig: &Rig) -> Verdict {
    require(has_images(rig)?, "the device has no images")?;
    require(rig.backend()? == ur_backend_t::OPENCL, "the device has no OpenCL C")?;
    let program = rig.built_program(rig.context, &Image::opencl_c(SOURCE))?;
    let kernel = rig.new_kernel(*program, c"sample")?;
    let (out, image) =
        (rig.new_buffer(4)?, KernelArg::Buffer(image(rig)?, ur_mem_flags_t::READ_ONLY));
    for mode in Mode::all() {
        let sampler = mode.create(rig, rig.context)?;
        for x in [1.75, -1.25, 5.25] {
            let Some(expected) = mode.model(x) else { continue };
            let [u, v] = if mode.normalized { [x / 4.0, 0.5] } else { [x, 1.0] };
            let args =
                [out.into(), image.clone(), KernelArg::Sampler(*sampler), u.into(), v.into()];
            rig.run(Launch::new(*kernel, &[1], &args))?;
            let actual = f32::from_bits(u32::from_bytes(&rig.read_buffer(out, 4)?));
            // Hardware interpolates with weights of eight bits.
            let message = "a sampler reads another value than OpenCL defines";
            ensure((actual - expected).abs() < 1.0, message, expected, actual)
                .during(format_args!("at {x} texels in {mode:?}"))?;
        }
    }
    Ok(())
}
