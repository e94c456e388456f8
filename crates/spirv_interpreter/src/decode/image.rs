//! Decodes the instructions on images.

use spirv::{AccessQualifier, ImageOperands, Op};

use super::{Decoder, Frame, Value, arithmetic::unary};
use crate::{
    Result,
    code::{self, Step},
    image::{self, Action, Use},
    instruction::Instruction,
    malformed,
    operations::Operands,
    types::{Data, Type},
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
    op == Op::SampledImage || opens(op) || action(op).is_some()
}

fn opens(op: Op) -> bool {
    matches!(op, Op::ConvertHandleToImageINTEL | Op::ConvertHandleToSampledImageINTEL)
}

impl Decoder<'_> {
    /// `value` is the result, or for a write the colour.
    pub(super) fn image(&mut self, f: &Frame, it: &Instruction, value: Value) -> Result<()> {
        let first = if it.op == Op::ImageWrite { 0 } else { 2 };
        let image = self.operand(f, it, first)?;
        if opens(it.op) {
            return self.open_handle(it.op, image, value);
        }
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
        let (mut at, mut level, mut float_coordinates) = (code::ZERO, code::ZERO, false);
        let suits = match action {
            Action::Size => !data.float && data.bits >= 32 && data.lanes == count,
            Action::ChannelType | Action::ChannelOrder => !data.float && data.lanes == 1,
            Action::Sample | Action::Read | Action::Write => {
                let given = self.operand(f, it, first + 1)?;
                (at, float_coordinates) = (given.register, given.data().float);
                let rest = match action {
                    Action::Sample if it.rest(4).first() == Some(&ImageOperands::LOD.bits()) => {
                        let given = self.operand(f, it, 5)?;
                        level = given.register;
                        given.data() == Data { float: true, bits: 32, lanes: 1 }
                    }
                    Action::Sample => false,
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
        self.push(Step::Image(Use {
            action,
            image,
            shape,
            at,
            float_coordinates,
            level,
            value,
            data,
        }));
        Ok(())
    }

    fn open_handle(&mut self, op: Op, handle: Value, result: Value) -> Result<()> {
        let suits = match op {
            Op::ConvertHandleToImageINTEL => matches!(result.ty, Type::Image(..)),
            _ => matches!(result.ty, Type::SampledImage(_)),
        };
        if !suits || handle.ty != Type::Data(Data { float: false, bits: 64, lanes: 1 }) {
            return malformed(format!("Op{op:?} makes no {:?} of {:?}", result.ty, handle.ty));
        }
        let run = |registers: &mut [u64], operands: &Operands| {
            let handle = registers[operands.inputs[0] as usize];
            registers[operands.result as usize] = handle | image::HANDLE;
        };
        self.push(Step::Compute { run, operands: unary(result, handle) });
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
            // A bindless image has its sampler from the start, so this makes a null handle of one.
            let is_bound = image & image::HANDLE == 0;
            registers[operands.result as usize] =
                if is_bound { image::join(image, sampler) } else { image::HANDLE };
        };
        self.push(Step::Compute { run, operands });
        Ok(())
    }
}
