//! Decodes atomics, barriers, collectives, asynchronous copies and the clock.

use spirv::{GroupOperation, Op, Scope};

use super::{Decoder, Frame, Value};
use crate::{
    Result, atomic,
    code::Step,
    collective::{Collective, is_collective},
    malformed,
    module::{Instruction, Type, known},
    unsupported,
};

/// Whether it is one of this file's instructions, and has no result.
pub fn is_action(op: Op) -> bool {
    matches!(op, Op::AtomicStore | Op::MemoryBarrier | Op::ControlBarrier | Op::GroupWaitEvents)
}

/// Whether it is one of this file's instructions.
pub fn supports(op: Op) -> bool {
    is_action(op)
        || is_collective(op)
        || atomic::update(op).is_some()
        || matches!(op, Op::GroupAsyncCopy | Op::ReadClockKHR)
}

impl Decoder<'_> {
    pub(super) fn action(&mut self, f: &Frame, it: &Instruction) -> Result<()> {
        match it.op {
            Op::AtomicStore => {
                let unused = self.operand(f, it, 3)?.ty;
                let unused = self.allocate(unused, 0);
                self.atomic(f, it, 0, unused)?;
            }
            Op::MemoryBarrier => self.push(Step::Fence),
            _ if self.is_work_group(f, it, 0)? => self.meet(Step::Barrier(None)),
            _ => {}
        }
        Ok(())
    }

    pub(super) fn execution(&mut self, f: &Frame, it: &Instruction, result: Value) -> Result<()> {
        match it.op {
            Op::ReadClockKHR if result.data().bits == 64 => self.push(Step::Clock(result.of(1)?)),
            Op::GroupAsyncCopy if self.is_work_group(f, it, 2)? => {
                let (to, from) = (self.operand(f, it, 3)?, self.operand(f, it, 4)?);
                let Type::Pointer(_, element) = to.ty else {
                    return malformed("a copy's destination is not a pointer");
                };
                let like = Value { ty: Type::Data(element), ..to };
                let (to, from) = (to.access(like)?, from.access(like)?);
                let (count, stride) = (self.operand(f, it, 5)?, self.operand(f, it, 6)?);
                self.push(Step::GroupCopy { to, from, count: count.of(1)?, stride: stride.of(1)? });
            }
            op if is_collective(op) => self.collective(f, it, result)?,
            _ => self.atomic(f, it, 2, result)?,
        }
        Ok(())
    }

    /// The pointer is the word `first`.
    fn atomic(&mut self, f: &Frame, it: &Instruction, first: usize, result: Value) -> Result<()> {
        let (to, data) = (result.of(1)?, result.data());
        let Some(update) = atomic::update(it.op).filter(|_| data.bits >= 32) else {
            return unsupported(format!("Op{:?} with these operands", it.op));
        };
        let access = self.operand(f, it, first)?.access(result)?;
        let values = first + if it.op == Op::AtomicCompareExchange { 4 } else { 3 };
        let mut operands = [to; 2];
        for (operand, index) in operands.iter_mut().zip(values..it.words.len()) {
            *operand = self.operand(f, it, index)?.of(1)?;
        }
        self.push(Step::Atomic { to, operands, access, update });
        Ok(())
    }

    fn collective(&mut self, f: &Frame, it: &Instruction, result: Value) -> Result<()> {
        let (span, value, from) = match it.op {
            Op::GroupAll | Op::GroupAny => (GroupOperation::Reduce, 3, 3),
            Op::GroupBroadcast => (GroupOperation::Reduce, 3, 4),
            _ => (known(it, 3, GroupOperation::from_u32)?, 4, 4),
        };
        let (data, from) = (result.data(), self.operand(f, it, from)?);
        if span as u32 > GroupOperation::ExclusiveScan as u32
            || (data.float && data.bits == 16)
            || from.lanes() > 1
        {
            return unsupported(format!("Op{:?} with these operands", it.op));
        }
        let collective = Collective {
            op: it.op,
            span,
            bits: data.bits,
            to: result.of(1)?,
            value: self.operand(f, it, value)?.of(1)?,
            from: from.register,
        };
        match self.is_work_group(f, it, 2)? {
            true => self.meet(Step::Barrier(Some(collective))),
            false => self.push(Step::Alone(collective)),
        }
        Ok(())
    }

    fn meet(&mut self, barrier: Step) {
        self.code.has_barrier = true;
        self.push(barrier);
    }

    /// Whether the scope at `index` is the work-group. If not it is the sub-group, of one work-item.
    fn is_work_group(&mut self, f: &Frame, it: &Instruction, index: usize) -> Result<bool> {
        let register = self.operand(f, it, index)?.register;
        match Scope::from_u32(self.code.registers[register as usize] as u32) {
            Some(Scope::Workgroup) => Ok(true),
            Some(Scope::Subgroup) => Ok(false),
            _ => unsupported(format!("Op{:?} for anything but a work-group or a sub-group", it.op)),
        }
    }
}
