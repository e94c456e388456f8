//! Decodes the instructions on images.

use spirv::{AccessQualifier, ImageOperands, Op};

use super::{Decoder, Frame, Value, arithmetic::unary};
use crate::{
    Result,
    code::{self, Step},
    image::{self, Action, Use},
    malformed,
    module::{Instruction, Type},
    operations::Operands,
    unsupported,
};

fn action(op: Op) -> Option<Action> {
    Some(match op {
        Op::ImageSampleExplicitLod => Action::Sample,
        Op::ImageRead => Action::Read,
        Op::ImageWrite => Action::Write,
        Op::ImageQuerySizeLod => Action::Size,
        Op::ImageQueryFormat => Action::ChannelType,
        Op::ImageQueryOrder => Action::ChannelOrder,
        _ => return None,
    })
}

/// Whether it is one of this file's instructions.
pub fn supports(op: Op) -> bool {
    op == Op::SampledImage || action(op).is_some()
}

impl Decoder<'_> {
    /// `value` is the result, or for a write the colour.
    pub(super) fn image(&mut self, f: &Frame, it: &Instruction, value: Value) -> Result<()> {
        let first = if it.op == Op::ImageWrite { 0 } else { 2 };
        let image = self.operand(f, it, first)?;
        let Some(action) = action(it.op) else { return self.sampled_image(f, it, image, value) };
        let shape = match (action, image.ty) {
            (Action::Sample, Type::SampledImage(shape)) => shape,
            (Action::Sample, _)
            | (Action::Read, Type::Image(_, AccessQualifier::WriteOnly))
            | (Action::Write, Type::Image(_, AccessQualifier::ReadOnly)) => {
                return malformed(format!("Op{:?} cannot use {:?}", it.op, image.ty));
            }
            (_, Type::Image(shape, _)) => shape,
            _ => return malformed(format!("Op{:?} has no image", it.op)),
        };
        let (data, count) = (value.data(), shape.coordinates());
        let (mut at, mut float_coordinates) = (code::ZERO, false);
        let suits = match action {
            Action::Size => !data.float && data.bits >= 32 && data.lanes == count,
            Action::ChannelType | Action::ChannelOrder => !data.float && data.lanes == 1,
            Action::Sample | Action::Read | Action::Write => {
                let given = self.operand(f, it, first + 1)?;
                (at, float_coordinates) = (given.register, given.data().float);
                // There are no mipmaps, so the level of detail is not looked at.
                let rest = match action {
                    Action::Sample => it.rest(4).first() == Some(&ImageOperands::LOD.bits()),
                    Action::Read => it.words.len() == 4 && !float_coordinates,
                    _ => it.words.len() == 3 && !float_coordinates,
                };
                rest && given.data().bits == 32
                    && given.lanes() >= count
                    && data.lanes == 4
                    && (data.bits == 32 || (data.float && data.bits == 16))
            }
        };
        if !suits {
            return unsupported(format!("Op{:?} with these operands", it.op));
        }
        let (image, value) = (image.register, value.register);
        self.push(Step::Image(Use { action, image, at, float_coordinates, value, data }));
        Ok(())
    }

    fn sampled_image(
        &mut self,
        f: &Frame,
        it: &Instruction,
        image: Value,
        result: Value,
    ) -> Result<()> {
        let sampler = self.operand(f, it, 3)?;
        if !matches!(
            (result.ty, image.ty, sampler.ty),
            (Type::SampledImage(shape), Type::Image(own, AccessQualifier::ReadOnly), Type::Sampler)
                if shape == own
        ) {
            return malformed("OpSampledImage takes a read-only image of its type, and a sampler");
        }
        let mut operands = unary(result, image);
        operands.inputs[1] = sampler.register;
        let run = |registers: &mut [u64], operands: &Operands| {
            let [image, sampler, _] = operands.inputs.map(|input| registers[input as usize]);
            registers[operands.result as usize] = image::join(image, sampler);
        };
        self.push(Step::Compute { run, operands });
        Ok(())
    }
}
