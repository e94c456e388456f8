//! Images and samplers in SPIR-V.

use rspirv::{
    dr::Operand,
    spirv::{
        AccessQualifier, Capability, Dim, ImageFormat, ImageOperands, Op, SamplerAddressingMode,
        SamplerFilterMode, Word,
    },
};

use super::Writer;
use crate::{
    Access, Sampling, Shape, Type,
    ir::{Definition, Id, ImageQuery, Opaque, SamplerSource},
};

impl Writer {
    pub(super) fn opaque(&mut self, opaque: Opaque) -> Word {
        self.need(Capability::ImageBasic);
        let Opaque::Image(shape, access) = opaque else { return self.b.type_sampler() };
        let dimensions = match shape {
            Shape::Line | Shape::Lines => Dim::Dim1D,
            Shape::Plane | Shape::Planes => Dim::Dim2D,
            Shape::Volume => Dim::Dim3D,
        };
        if dimensions == Dim::Dim1D {
            self.need(Capability::Sampled1D);
        }
        let access = match access {
            Access::Read => AccessQualifier::ReadOnly,
            Access::Write => AccessQualifier::WriteOnly,
            Access::ReadWrite => {
                self.need(Capability::ImageReadWrite);
                AccessQualifier::ReadWrite
            }
        };
        let (void, arrayed) = (self.b.type_void(), shape.is_array().into());
        self.b.type_image(void, dimensions, 0, arrayed, 0, 0, ImageFormat::Unknown, Some(access))
    }

    pub(super) fn read_image(
        &mut self,
        f: &Definition,
        ty: Type,
        image: usize,
        sampler: Option<SamplerSource>,
        at: Id,
    ) -> Word {
        let (handle, at) = (self.parameters[image], self.values[&at]);
        let sampler = match sampler {
            None => return self.emit(Op::ImageRead, ty, &[handle, at]),
            Some(SamplerSource::Parameter(index)) => self.parameters[index],
            Some(SamplerSource::Constant(settings)) => self.constant_sampler(settings),
        };
        let image = self.opaque(f.opaque[&image]);
        let pair = Some(self.b.type_sampled_image(image));
        let pair =
            self.instruction(Op::SampledImage, pair, [handle, sampler].map(Operand::IdRef).into());
        let (level, result) = (self.constant(Type::F32, 0, None), self.ty(ty));
        let [pair, at, level] = [pair, at, level].map(Operand::IdRef);
        let operands = vec![pair, at, ImageOperands::LOD.into(), level];
        self.instruction(Op::ImageSampleExplicitLod, Some(result), operands)
    }

    pub(super) fn query_image(&mut self, f: &Definition, image: usize, what: ImageQuery) -> Word {
        let handle = self.parameters[image];
        match what {
            ImageQuery::Order => self.emit(Op::ImageQueryOrder, Type::I32, &[handle]),
            ImageQuery::Format => self.emit(Op::ImageQueryFormat, Type::I32, &[handle]),
            ImageQuery::Size(axis) => {
                let (axes, level) = (f.shape(image).axes(), self.word(0));
                let all =
                    self.emit(Op::ImageQuerySizeLod, Type::I32.vector(axes), &[handle, level]);
                if axes == 1 { all } else { self.extract(Type::I32, all, axis.into()) }
            }
        }
    }

    fn constant_sampler(&mut self, settings: Sampling) -> Word {
        self.need(Capability::LiteralSampler);
        let addressing = SamplerAddressingMode::from_u32(settings.addressing as u32);
        let filter =
            if settings.linear { SamplerFilterMode::Linear } else { SamplerFilterMode::Nearest };
        let operands = vec![
            addressing.expect("the modes are numbered as in SPIR-V").into(),
            Operand::LiteralBit32(settings.normalized.into()),
            filter.into(),
        ];
        let ty = self.opaque(Opaque::Sampler);
        self.global(Op::ConstantSampler, ty, operands)
    }
}
