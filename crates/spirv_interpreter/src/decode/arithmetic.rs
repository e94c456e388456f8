//! Decodes the instructions that compute, and the loads and stores of `OpenCL.std`.

use spirv::{FPRoundingMode, Op, OpenclStd100Op as Std, StorageClass};

use super::{Decoder, Frame, Value};
use crate::{
    Result,
    code::{Access, Step},
    instruction::Instruction,
    malformed,
    operations::{self, Form, Operands, Operation},
    types::{Data, Type},
    unsupported,
};

/// A function that moves a vector from or to scalars in memory.
struct Packing {
    store: bool,
    half: bool,
    /// Whether three lanes take the room of four.
    aligned: bool,
    /// Whether a rounding mode is its last operand.
    rounds: bool,
}

fn packing(which: Std) -> Option<Packing> {
    let (store, half, aligned, rounds) = match which {
        Std::vloadn => (false, false, false, false),
        Std::vload_half | Std::vload_halfn => (false, true, false, false),
        Std::vloada_halfn => (false, true, true, false),
        Std::vstoren => (true, false, false, false),
        Std::vstore_half | Std::vstore_halfn => (true, true, false, false),
        Std::vstore_half_r | Std::vstore_halfn_r => (true, true, false, true),
        Std::vstorea_halfn => (true, true, true, false),
        Std::vstorea_halfn_r => (true, true, true, true),
        _ => return None,
    };
    Some(Packing { store, half, aligned, rounds })
}

/// Whether a function of `OpenCL.std` is implemented.
pub fn supports_function(which: Std) -> bool {
    operations::function(which).is_some() || packing(which).is_some() || which == Std::printf
}

/// Whether an instruction heeds the decorations for rounding and saturation.
pub fn converts(op: Op) -> bool {
    use Op::*;
    matches!(
        op,
        UConvert | SConvert | FConvert | ConvertFToS | ConvertFToU | ConvertSToF | ConvertUToF
    )
}

impl Decoder<'_> {
    pub(super) fn library(&mut self, f: &Frame, it: &Instruction, result: Value) -> Result<()> {
        let which = it.known(3, Std::from_u32)?;
        match (operations::function(which), packing(which)) {
            (Some(operation), _) => self.compute(f, it, 4, operation, result),
            (_, Some(packing)) => self.packed(f, it, &packing, result),
            _ if which == Std::printf => {
                let arguments = (4..it.words.len()).map(|index| self.operand(f, it, index));
                let arguments = arguments.collect::<Result<_>>()?;
                self.push(Step::Print { to: result.of(1)?, call: self.code.prints.len() as u32 });
                self.code.prints.push(arguments);
                Ok(())
            }
            _ => unsupported(format!("OpenCL.std {which:?}")),
        }
    }

    /// The operands start at the word `first`.
    pub(super) fn compute(
        &mut self,
        f: &Frame,
        it: &Instruction,
        first: usize,
        operation: Operation,
        result: Value,
    ) -> Result<()> {
        let Operation { inputs, form, run } = operation;
        let end = first + inputs;
        if it.words.len() != end + usize::from(form == Form::WithOutput) {
            return unsupported(format!("Op{:?} with these operands", it.op));
        }
        let mut operands = unary(result, self.operand(f, it, first)?);
        let lanes = operands.input_lanes;
        let result_lanes = match form {
            Form::Lanewise | Form::WithOutput => lanes,
            Form::Reduction => 1,
            Form::Shuffle => result.lanes(),
        };
        if it.op == Op::Bitcast && result.lanes() != lanes {
            return unsupported("OpBitcast to another number of lanes");
        }
        result.of(result_lanes)?;
        for index in 1..inputs {
            let mask = form == Form::Shuffle && index == inputs - 1;
            let input = self.operand(f, it, first + index)?;
            operands.inputs[index] = input.of(if mask { result_lanes } else { lanes })?;
        }
        let mut store = None;
        if form == Form::WithOutput {
            let pointer = self.place(f, it.word(end)?)?;
            let output = match pointer.ty {
                Type::Pointer(StorageClass::Function, _) => pointer,
                Type::Pointer(_, data) => {
                    let output = self.allocate(Type::Data(data), 0);
                    let access = pointer.access(output)?;
                    store = Some(Step::Store { from: output.register, access });
                    output
                }
                _ => return malformed("an output is not a pointer"),
            };
            operands.inputs[2] = output.of(lanes)?;
        }
        operands.rounding = f.module.roundings.get(&it.word(1)?).copied();
        operands.saturate = f.module.saturated.contains(&it.word(1)?);
        self.push(Step::Compute { run, operands });
        self.code.steps.extend(store);
        Ok(())
    }

    fn packed(&mut self, f: &Frame, it: &Instruction, how: &Packing, result: Value) -> Result<()> {
        let (value, first) = if how.store { (self.operand(f, it, 4)?, 5) } else { (result, 4) };
        let (offset, base) = (self.operand(f, it, first)?, self.operand(f, it, first + 1)?);
        let lanes = value.lanes();
        if how.half && !value.data().float {
            return malformed("a half is converted from or to an integer");
        }
        let in_memory = if how.half {
            self.allocate(Type::Data(Data { float: true, bits: 16, lanes }), 0)
        } else {
            value
        };
        let pointer = self.allocate(base.ty, 0);
        let access = Access { lanes, ..pointer.access(super::lane(in_memory, 0)?)? };
        self.push(Step::Element {
            to: pointer.register,
            pointer: base.register,
            index: offset.of(1)?,
            index_bits: offset.data().bits,
            stride: access.lane_size * if how.aligned { lanes.next_power_of_two() } else { lanes },
        });
        let conversion = |to, from, rounding| {
            let operands = Operands { rounding, ..unary(to, from) };
            how.half.then_some(Step::Compute { run: operations::FLOAT_CONVERSION.run, operands })
        };
        let steps = if how.store {
            let rounding = how.rounds.then(|| it.known(7, FPRoundingMode::from_u32)).transpose()?;
            let store = Step::Store { from: in_memory.register, access };
            [conversion(in_memory, value, rounding), Some(store)]
        } else {
            [
                Some(Step::Load { to: in_memory.register, access }),
                conversion(value, in_memory, None),
            ]
        };
        self.code.steps.extend(steps.into_iter().flatten());
        Ok(())
    }
}

pub(super) fn unary(result: Value, input: Value) -> Operands {
    Operands {
        result: result.register,
        inputs: [input.register; 3],
        lanes: result.lanes(),
        input_lanes: input.lanes(),
        from: input.data().bits,
        to: result.data().bits,
        rounding: None,
        saturate: false,
    }
}
