//! Decodes atomics, barriers, collectives, asynchronous copies, casts from generic pointers and the clock.

use spirv::{GroupOperation, Op, Scope, StorageClass};

use super::{Decoder, Frame, Value, arithmetic::unary};
use crate::{
    Result, atomic,
    code::Step,
    collective::{Collective, is_collective},
    instruction::Instruction,
    malformed,
    operations::Operands,
    types::{Data, Type},
    unsupported,
};

/// What an atomic flag is in memory.
const FLAG: Type = Type::Data(Data { float: false, bits: 32, lanes: 1 });

/// Whether it is one of this file's instructions, and has no result.
pub fn is_action(op: Op) -> bool {
    matches!(
        op,
        Op::AtomicStore
            | Op::AtomicFlagClear
            | Op::MemoryBarrier
            | Op::ControlBarrier
            | Op::GroupWaitEvents
    )
}

/// Whether it is one of this file's instructions.
pub fn supports(op: Op) -> bool {
    is_action(op)
        || is_collective(op)
        || atomic::update(op).is_some()
        || matches!(op, Op::GroupAsyncCopy | Op::ReadClockKHR | Op::GenericCastToPtrExplicit)
}

impl Decoder<'_> {
    pub(super) fn action(&mut self, f: &Frame, it: &Instruction) -> Result<()> {
        match it.op {
            Op::AtomicStore => {
                let unused = self.operand(f, it, 3)?.ty;
                let unused = self.allocate(unused, 0);
                self.atomic(f, it, 0, unused)?;
            }
            Op::AtomicFlagClear => {
                let unused = self.allocate(FLAG, 0);
                self.atomic(f, it, 0, unused)?;
            }
            Op::MemoryBarrier => self.push(Step::Fence),
            _ => self.meet(f, it, 0, None)?,
        }
        Ok(())
    }

    pub(super) fn execution(&mut self, f: &Frame, it: &Instruction, result: Value) -> Result<()> {
        match it.op {
            Op::ReadClockKHR if result.data().bits == 64 => self.push(Step::Clock(result.of(1)?)),
            Op::GenericCastToPtrExplicit => {
                let (pointer, class) =
                    (self.operand(f, it, 2)?.of(1)?, it.known(3, StorageClass::from_u32)?);
                self.push(Step::Narrow { to: result.of(1)?, pointer, class });
            }
            Op::AtomicFlagTestAndSet => {
                let old = self.allocate(FLAG, 0);
                self.atomic(f, it, 2, old)?;
                result.of(1)?;
                let run = |registers: &mut [u64], it: &Operands| {
                    registers[it.result as usize] = (registers[it.inputs[0] as usize] != 0).into();
                };
                self.push(Step::Compute { run, operands: unary(result, old) });
            }
            Op::GroupAsyncCopy if self.scope(f, it, 2)? == Scope::Workgroup => {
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
        let compares = matches!(it.op, Op::AtomicCompareExchange | Op::AtomicCompareExchangeWeak);
        let values = first + if compares { 4 } else { 3 };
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
            _ => (it.known(3, GroupOperation::from_u32)?, 4, 4),
        };
        let (data, from) = (result.data(), self.operand(f, it, from)?);
        if span as u32 > GroupOperation::ExclusiveScan as u32
            || (data.float && data.bits == 16)
            || from.lanes() > 3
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
            dimensions: from.lanes(),
        };
        self.meet(f, it, 2, Some(collective))
    }

    /// The scope is the word `index`.
    fn meet(
        &mut self,
        f: &Frame,
        it: &Instruction,
        index: usize,
        work: Option<Collective>,
    ) -> Result<()> {
        let scope = self.scope(f, it, index)?;
        self.code.has_barrier = true;
        self.push(Step::Barrier(scope, work));
        Ok(())
    }

    fn scope(&mut self, f: &Frame, it: &Instruction, index: usize) -> Result<Scope> {
        let register = self.operand(f, it, index)?.register;
        match Scope::from_u32(self.code.registers[register as usize] as u32) {
            Some(scope @ (Scope::Workgroup | Scope::Subgroup)) => Ok(scope),
            _ => unsupported(format!("Op{:?} for anything but a work-group or a sub-group", it.op)),
        }
    }
}
