//! What a group computes together, once all its work-items have arrived.

use spirv::{FPRoundingMode, GroupOperation, Op};

use crate::{
    Error, Result,
    code::{self, Register},
    operations::{float, ones, signed},
};

#[derive(Debug, Clone, Copy)]
pub struct Collective {
    pub op: Op,
    pub span: GroupOperation,
    pub bits: u8,
    pub to: Register,
    pub value: Register,
    /// The local ID that a broadcast is from, and its dimensions.
    pub from: Register,
    pub dimensions: u8,
}

pub fn is_collective(op: Op) -> bool {
    use Op::*;
    matches!(op, GroupAll | GroupAny | GroupBroadcast | GroupIAdd | GroupUMin | GroupUMax)
        || matches!(op, GroupSMin | GroupSMax | GroupFAdd | GroupFMin | GroupFMax)
}

impl Collective {
    /// `frames` are the registers of each work-item, in order.
    pub fn run(self, frames: &mut [impl AsMut<[u64]>]) -> Result<()> {
        let (to, value) = (self.to as usize, self.value as usize);
        let mut total = self.identity();
        if self.op == Op::GroupBroadcast {
            let first = frames[0].as_mut();
            let id = &first[self.from as usize..][..self.dimensions.into()];
            let axes = id.iter().zip(&first[code::LOCAL_SIZE as usize..]).rev();
            let from = axes
                .fold(0u64, |index, (&at, &size)| index.saturating_mul(size).saturating_add(at));
            let source =
                frames.get_mut(from as usize).ok_or(Error::Fault("a broadcast from nobody"))?;
            total = source.as_mut()[value];
        } else {
            for frame in frames.iter_mut().map(AsMut::as_mut) {
                let before = total;
                total = self.combine(total, frame[value]);
                frame[to] = if self.span == GroupOperation::ExclusiveScan { before } else { total };
            }
        }
        if self.span == GroupOperation::Reduce {
            frames.iter_mut().for_each(|frame| frame.as_mut()[to] = total);
        }
        Ok(())
    }

    fn encode(self, value: f64) -> u64 {
        float::narrow(value, self.bits, FPRoundingMode::RTE)
    }

    fn identity(self) -> u64 {
        match self.op {
            Op::GroupAll | Op::GroupUMin => ones(self.bits),
            Op::GroupSMin => ones(self.bits) >> 1,
            Op::GroupSMax => 1 << (self.bits - 1),
            Op::GroupFMin => self.encode(f64::INFINITY),
            Op::GroupFMax => self.encode(f64::NEG_INFINITY),
            _ => 0,
        }
    }

    fn combine(self, a: u64, b: u64) -> u64 {
        let float = |lane| float::widen(lane, self.bits);
        let signed = |it: &u64| signed(*it, self.bits);
        match self.op {
            Op::GroupAll | Op::GroupUMin => a.min(b),
            Op::GroupAny | Op::GroupUMax => a.max(b),
            Op::GroupSMin => std::cmp::min_by_key(a, b, signed),
            Op::GroupSMax => std::cmp::max_by_key(a, b, signed),
            Op::GroupFAdd => self.encode(float(a) + float(b)),
            Op::GroupFMin => self.encode(float(a).min(float(b))),
            Op::GroupFMax => self.encode(float(a).max(float(b))),
            _ => a.wrapping_add(b) & ones(self.bits),
        }
    }
}
