//! Conversions, and the loads and stores that pack vectors.

use rspirv::{
    dr::Operand,
    spirv::{Decoration, FPRoundingMode, Op, OpenclStd100Op as Std, Word},
};

use super::Writer;
use crate::{
    Rounding, Scalar, Type,
    ir::{Id, Packed},
};

impl Writer {
    pub(super) fn convert(
        &mut self,
        value: Id,
        from: Type,
        to: Type,
        rounding: Option<Rounding>,
        saturate: bool,
    ) -> Word {
        let integers = from.scalar.is_integer() && to.scalar.is_integer();
        if integers && saturate && from.scalar.is_signed() != to.scalar.is_signed() {
            let op = if to.scalar.is_signed() { Op::SatConvertUToS } else { Op::SatConvertSToU };
            return self.apply(op, to, &[value]);
        }
        if self.ty(from) == self.ty(to) {
            return self.values[&value];
        }
        let id = self.apply(conversion(from.scalar, to.scalar), to, &[value]);
        if saturate {
            self.b.decorate(id, Decoration::SaturatedConversion, []);
        }
        if let Some(rounding) = rounding.filter(|_| !integers) {
            self.b.decorate(id, Decoration::FPRoundingMode, [mode(rounding).into()]);
        }
        id
    }

    pub(super) fn load_packed(&mut self, from: Packed, ty: Type) -> Word {
        let operands = [self.values[&from.offset], self.values[&from.pointer]];
        let function = match (from.half, from.aligned, ty.lanes) {
            (false, ..) => Std::vloadn,
            (_, _, 1) => Std::vload_half,
            (_, false, _) => Std::vload_halfn,
            (_, true, _) => Std::vloada_halfn,
        };
        let lanes = (ty.lanes > 1).then_some(Operand::LiteralBit32(ty.lanes.into()));
        self.library(function, Some(ty), &operands, lanes)
    }

    pub(super) fn store_packed(
        &mut self,
        to: Packed,
        value: Id,
        lanes: u8,
        rounding: Option<Rounding>,
    ) {
        let operands = [value, to.offset, to.pointer].map(|id| self.values[&id]);
        let [plain, rounded] = match (to.half, to.aligned, lanes) {
            (false, ..) => [Std::vstoren; 2],
            (_, _, 1) => [Std::vstore_half, Std::vstore_half_r],
            (_, false, _) => [Std::vstore_halfn, Std::vstore_halfn_r],
            (_, true, _) => [Std::vstorea_halfn, Std::vstorea_halfn_r],
        };
        let function = if rounding.is_some() { rounded } else { plain };
        self.library(function, None, &operands, rounding.map(|it| mode(it).into()));
    }
}

fn mode(rounding: Rounding) -> FPRoundingMode {
    match rounding {
        Rounding::Nearest => FPRoundingMode::RTE,
        Rounding::Zero => FPRoundingMode::RTZ,
        Rounding::Up => FPRoundingMode::RTP,
        Rounding::Down => FPRoundingMode::RTN,
    }
}

fn conversion(from: Scalar, to: Scalar) -> Op {
    match (from.is_float(), to.is_float()) {
        (true, true) => Op::FConvert,
        (true, false) if to.is_signed() => Op::ConvertFToS,
        (true, false) => Op::ConvertFToU,
        (false, true) if from.is_signed() => Op::ConvertSToF,
        (false, true) => Op::ConvertUToF,
        (false, false) if from.is_signed() => Op::SConvert,
        (false, false) => Op::UConvert,
    }
}
