//! Bindless images in SPIR-V, through `SPV_INTEL_bindless_images`.

use rspirv::{
    dr::Operand,
    spirv::{Capability, ImageOperands, Op, Word},
};

use super::Writer;
use crate::{
    Access, Type,
    ir::{Id, Opaque, Pixel},
};

impl Writer {
    pub(super) fn read_bindless(&mut self, ty: Type, pixel: Pixel, level: Option<Id>) -> Word {
        let at = self.values[&pixel.at];
        let Some(level) = level else {
            let image = self.unsampled(pixel, Access::Read);
            return self.emit(Op::ImageRead, ty, &[image, at]);
        };
        self.need(Capability::ImageMipmap);
        let image = self.opaque(Opaque::Image(pixel.shape, Access::Read));
        let pair = self.b.type_sampled_image(image);
        let pair = self.open(Op::ConvertHandleToSampledImageINTEL, pair, pixel);
        let [pair, at, level] = [pair, at, self.values[&level]].map(Operand::IdRef);
        let (result, operands) = (self.ty(ty), vec![pair, at, ImageOperands::LOD.into(), level]);
        self.instruction(Op::ImageSampleExplicitLod, Some(result), operands)
    }

    pub(super) fn unsampled(&mut self, pixel: Pixel, access: Access) -> Word {
        let image = self.opaque(Opaque::Image(pixel.shape, access));
        self.open(Op::ConvertHandleToImageINTEL, image, pixel)
    }

    fn open(&mut self, op: Op, ty: Word, pixel: Pixel) -> Word {
        if !self.capabilities.contains(&Capability::BindlessImagesINTEL) {
            self.b.extension("SPV_INTEL_bindless_images");
        }
        self.need(Capability::BindlessImagesINTEL);
        self.instruction(op, Some(ty), vec![Operand::IdRef(self.values[&pixel.handle])])
    }
}
