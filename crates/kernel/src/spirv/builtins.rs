//! Built-ins, as instructions of `OpenCL.std` or of the core.

use rspirv::{
    dr::Operand,
    spirv::{Op, OpenclStd100Op as Std, Word},
};

use super::{IN_ORDER, Writer};
use crate::{
    Builtin, Scalar, Type,
    ir::{Definition, Id, Output},
};

impl Writer {
    /// Calls a function of `OpenCL.std`.
    pub(super) fn library(
        &mut self,
        function: Std,
        ty: Option<Type>,
        operands: &[Word],
        literal: Option<Operand>,
    ) -> Word {
        let set = *self.library.get_or_insert_with(|| self.b.ext_inst_import("OpenCL.std"));
        let (ty, operands) = (self.result(ty), operands.iter().copied().map(Operand::IdRef));
        self.b.ext_inst(ty, None, set, function as Word, operands.chain(literal)).expect(IN_ORDER)
    }

    pub(super) fn builtin(
        &mut self,
        f: &Definition,
        which: Builtin,
        ty: Type,
        arguments: &[Id],
        output: Option<Output>,
    ) -> Word {
        let first = f.values[arguments[0]];
        if let Some(function) = function(which, first.scalar) {
            // The instructions have no forms that mix vectors and scalars.
            let operands = arguments.iter().map(|&id| match (f.values[id], self.values[&id]) {
                (given, value) if given.lanes == 1 && ty.lanes > 1 => {
                    self.vector(given.vector(ty.lanes), &vec![value; ty.lanes.into()])
                }
                (_, value) => value,
            });
            let mut operands: Vec<_> = operands.collect();
            operands.extend(output.map(|output| match output {
                Output::Variable(variable) => self.variables[variable],
                Output::Pointer(pointer) => self.values[&pointer],
            }));
            return self.library(function, Some(ty), &operands, None);
        }
        let bools = first.with(Scalar::Bool);
        let holds = match which {
            Builtin::Dot if first.lanes == 1 => return self.apply(Op::FMul, ty, arguments),
            Builtin::Dot => return self.apply(Op::Dot, ty, arguments),
            Builtin::Any | Builtin::All => {
                let operands = [self.values[&arguments[0]], self.constant(first, 0, None)];
                let negative = self.emit(Op::SLessThan, bools, &operands);
                let op = if which == Builtin::Any { Op::Any } else { Op::All };
                if first.lanes == 1 { negative } else { self.emit(op, Type::BOOL, &[negative]) }
            }
            _ => self.apply(test(which), bools, arguments),
        };
        let truth = if ty.lanes == 1 { 1 } else { u64::MAX >> (64 - 8 * ty.scalar.size()) };
        let [yes, no] = [truth, 0].map(|bits| self.constant(ty, bits, None));
        self.emit(Op::Select, ty, &[holds, yes, no])
    }
}

fn test(which: Builtin) -> Op {
    match which {
        Builtin::Isequal => Op::FOrdEqual,
        Builtin::Isnotequal => Op::FUnordNotEqual,
        Builtin::Isgreater => Op::FOrdGreaterThan,
        Builtin::Isgreaterequal => Op::FOrdGreaterThanEqual,
        Builtin::Isless => Op::FOrdLessThan,
        Builtin::Islessequal => Op::FOrdLessThanEqual,
        Builtin::Islessgreater => Op::FOrdNotEqual,
        Builtin::Isordered => Op::Ordered,
        Builtin::Isunordered => Op::Unordered,
        Builtin::Isfinite => Op::IsFinite,
        Builtin::Isinf => Op::IsInf,
        Builtin::Isnan => Op::IsNan,
        Builtin::Isnormal => Op::IsNormal,
        Builtin::Signbit => Op::SignBitSet,
        _ => unreachable!("{which} is not a test"),
    }
}

/// Those that have one instruction, then those that have a signed and an unsigned one.
macro_rules! functions {
    ($($one:ident $only:ident),*; $($two:ident $signed:ident $unsigned:ident),*;) => {
        fn function(which: Builtin, scalar: Scalar) -> Option<Std> {
            Some(match which {
                Builtin::Clamp if scalar.is_float() => Std::fclamp,
                Builtin::Max if scalar.is_float() => Std::fmax_common,
                Builtin::Min if scalar.is_float() => Std::fmin_common,
                $(Builtin::$one => Std::$only,)*
                $(Builtin::$two => if scalar.is_signed() { Std::$signed } else { Std::$unsigned },)*
                _ => return None,
            })
        }
    };
}

functions! {
    Acos acos, Acosh acosh, Acospi acospi, Asin asin, Asinh asinh, Asinpi asinpi, Atan atan,
    Atanh atanh, Atanpi atanpi, Cbrt cbrt, Ceil ceil, Cos cos, Cosh cosh, Cospi cospi, Erf erf,
    Erfc erfc, Exp exp, Exp2 exp2, Exp10 exp10, Expm1 expm1, Fabs fabs, Floor floor, Lgamma lgamma,
    Log log, Log2 log2, Log10 log10, Log1p log1p, Logb logb, Rint rint, Round round, Rsqrt rsqrt,
    Sin sin, Sinh sinh, Sinpi sinpi, Sqrt sqrt, Tan tan, Tanh tanh, Tanpi tanpi, Tgamma tgamma,
    Trunc trunc, Atan2 atan2, Atan2pi atan2pi, Copysign copysign, Fdim fdim, Fmod fmod, Hypot hypot,
    Maxmag maxmag, Minmag minmag, Nextafter nextafter, Pow pow, Powr powr, Remainder remainder,
    Fma fma, Mad mad, Fmax fmax, Fmin fmin, Fract fract, Modf modf, Sincos sincos, Frexp frexp,
    LgammaR lgamma_r, Remquo remquo, Ilogb ilogb, Ldexp ldexp, Pown pown, Rootn rootn, Nan nan,
    HalfCos half_cos, HalfExp half_exp, HalfExp2 half_exp2, HalfExp10 half_exp10, HalfLog half_log,
    HalfLog2 half_log2, HalfLog10 half_log10, HalfRecip half_recip, HalfRsqrt half_rsqrt,
    HalfSin half_sin, HalfSqrt half_sqrt, HalfTan half_tan, NativeCos native_cos,
    NativeExp native_exp, NativeExp2 native_exp2, NativeExp10 native_exp10, NativeLog native_log,
    NativeLog2 native_log2, NativeLog10 native_log10, NativeRecip native_recip,
    NativeRsqrt native_rsqrt, NativeSin native_sin, NativeSqrt native_sqrt, NativeTan native_tan,
    HalfDivide half_divide, HalfPowr half_powr, NativeDivide native_divide, NativePowr native_powr,
    Degrees degrees, Radians radians, Sign sign, Mix mix, Step step, Smoothstep smoothstep, Clz clz,
    Ctz ctz, Popcount popcount, Rotate rotate, Cross cross, Distance distance, Length length,
    Normalize normalize, FastDistance fast_distance, FastLength fast_length,
    FastNormalize fast_normalize, Bitselect bitselect, Select select, Shuffle shuffle,
    Shuffle2 shuffle2;

    Abs s_abs u_abs, AbsDiff s_abs_diff u_abs_diff, AddSat s_add_sat u_add_sat,
    SubSat s_sub_sat u_sub_sat, Hadd s_hadd u_hadd, Rhadd s_rhadd u_rhadd, MulHi s_mul_hi u_mul_hi,
    MadHi s_mad_hi u_mad_hi, MadSat s_mad_sat u_mad_sat, Upsample s_upsample u_upsample,
    Mul24 s_mul24 u_mul24, Mad24 s_mad24 u_mad24, Clamp s_clamp u_clamp, Max s_max u_max,
    Min s_min u_min;
}
