//! What the image kernels share: one work-item for each texel, and a program for each type of lane.

use std::collections::HashMap;

use urcts_api::{ur_device_info_t as Info, *};
use urcts_kernel::{Access, Builder, Scalar, Shape, Type, Value};
use urcts_numeric::image::{Channel, Order, PixelFormat, Texels};
use urcts_target::{
    Word,
    outcome::{CaseResult, Optional, Step, require},
};

use super::ImageCase;
use crate::{
    compute::{
        bench::{group_size, kernel, run_groups},
        features::{is_embedded, require_type},
    },
    fixtures::rig::{Rig, kernel::KernelArg, program::Language},
};

/// A case's kernels, which are built when first needed.
pub struct Kernels<'r, F> {
    rig: &'r Rig,
    case: ImageCase,
    body: F,
    built: HashMap<Scalar, (ur_kernel_handle_t, usize)>,
    /// Whether kernels move channels as they are, as on CUDA.
    is_raw: bool,
    embedded: bool,
}

/// A skip unless kernels can use images of this shape so.
pub fn require_access(rig: &Rig, shape: Shape, access: Access) -> CaseResult {
    if access == Access::ReadWrite {
        rig.require_feature(Info::MAX_READ_WRITE_IMAGE_ARGS, "read-write images")?;
    }
    if access != Access::Read && shape == Shape::Volume && rig.backend()? == ur_backend_t::OPENCL {
        let extensions = rig.text(rig.device, Info::EXTENSIONS)?;
        let has = extensions.split_whitespace().any(|it| it == "cl_khr_3d_image_writes");
        require(has, Optional, "the device has no cl_khr_3d_image_writes")?;
    }
    Ok(())
}

/// Adds the last two parameters, and runs `body` with each index from the first of them up to the second.
pub fn each_index<'b>(k: &'b Builder, body: impl FnOnce(Value<'b>)) {
    let [start, end] = [(); 2].map(|()| k.parameter(Type::U32));
    let index = start + k.global_id(0).convert(Type::U32);
    k.if_then(index.lt(end), || body(index));
}

/// The coordinates of `ty` whose bits are the first lanes of `bits`.
pub fn coordinates<'b>(k: &'b Builder, bits: Value<'b>, shape: Shape, ty: Type) -> Value<'b> {
    let lanes = Vec::from_iter((0..shape.lanes()).map(|lane| bits.lane(lane).bitcast(ty)));
    if let [only] = lanes[..] { only } else { k.vector(&lanes) }
}

/// The bits of the lanes of the texel at `index`.
pub fn texel(texels: Texels, bytes: &[u8], index: usize) -> [u32; 4] {
    let size = texels.lane.size();
    [0, 1, 2, 3].map(|lane| u32::from_bytes(&bytes[(4 * index + lane) * size..][..size]))
}

impl<'r, F: Fn(&Builder, Type)> Kernels<'r, F> {
    /// `body` writes the kernel for a type of lane, and ends with [`each_index`].
    pub fn new(rig: &'r Rig, case: ImageCase, body: F) -> Step<Self> {
        if case.halves {
            require_type(rig, Type::F16)?;
        }
        let is_raw = matches!(rig.language()?, Language::Compiled(_));
        Ok(Self { rig, case, body, built: HashMap::new(), is_raw, embedded: is_embedded(rig)? })
    }

    /// How a kernel sees `format`, if any can.
    pub fn texels(&self, format: PixelFormat) -> Option<Texels> {
        let lane = self.case.lane(format);
        let stored = match lane {
            Scalar::F16 => Channel::Half,
            Scalar::I32 => Channel::Signed32,
            Scalar::U32 => Channel::Unsigned32,
            _ => Channel::Float,
        };
        let needs_no_conversion = format == PixelFormat { order: Order::Rgba, channel: stored };
        (!self.is_raw || needs_no_conversion).then_some(Texels {
            format,
            lane,
            embedded: self.embedded,
        })
    }

    /// Runs the kernel for `lane` over these indices, on the queue of `rig`. Groups keep one size, since
    /// some drivers compile a kernel for each.
    pub fn run(
        &mut self,
        rig: &Rig,
        lane: Scalar,
        args: &[KernelArg],
        indices: std::ops::Range<usize>,
    ) -> CaseResult {
        if !self.built.contains_key(&lane) {
            let kernel = kernel(self.rig, |k| (self.body)(k, Type::of(lane)))?;
            self.built.insert(lane, (kernel, group_size(self.rig, kernel, 16)?));
        }
        let (kernel, size) = self.built[&lane];
        let args = [args, &[indices.start, indices.end].map(|it| (it as u32).into())].concat();
        run_groups(rig, kernel, indices.len().div_ceil(size), size, &args)
    }
}
