//! Built-ins in CUDA and HIP: the vendor's function of the same meaning, or else the formula by
//! which OpenCL defines it. No maths function is written here.
//!
//! A template gives one lane. In it, `$0`, `$1` and `$2` are that lane of the arguments, `@0`... are
//! the whole arguments, `$r` and `$o` are the lane of the result and of the output, `$T` is the
//! first argument's scalar type and `$U` the unsigned one of its size. `$f` ends the name of a float
//! function, and `$<` and `$>` are an integer type's limits.

use super::cuda_hip::{at, limits, ty};
use crate::{
    Builtin::{self, *},
    Scalar, Type,
    ir::{Definition, Id, Output},
};

enum Template {
    Vendor(String),
    Formula(String),
}

fn vendor(text: impl Into<String>) -> Option<Template> {
    Some(Template::Vendor(text.into()))
}

fn formula(text: impl Into<String>) -> Option<Template> {
    Some(Template::Formula(text.into()))
}

pub fn is_vendor_function(which: Builtin, scalar: Scalar) -> bool {
    let of = Type::of(scalar).vector(4);
    !which.overloads(of).is_empty() && matches!(template(which, of), Some(Template::Vendor(_)))
}

/// One lane of the value `result`, unless the built-in is inexpressible.
pub fn call(
    f: &Definition,
    which: Builtin,
    result: Id,
    arguments: &[Id],
    output: Option<Output>,
) -> Option<String> {
    let (first, returned) = (f.values[arguments[0]], f.values[result]);
    let (Template::Vendor(mut text) | Template::Formula(mut text)) = template(which, first)?;
    if which.is_test() {
        text = format!("({text}) ? {} : 0", if returned.lanes == 1 { 1 } else { -1 });
    }
    let mut fill = |key: &str, value: &str| text = text.replace(key, value);
    for (index, &id) in arguments.iter().enumerate() {
        fill(&format!("${index}"), &format!("v{id}{}", at(f.values[id])));
        fill(&format!("@{index}"), &format!("v{id}"));
    }
    if let Some(output) = output {
        let place = match output {
            Output::Variable(variable) => format!("x{variable}"),
            Output::Pointer(pointer) => format!("v{pointer}[0]"),
        };
        fill("$r", &format!("v{result}{}", at(returned)));
        fill("$o", &format!("{place}{}", at(returned)));
    }
    let [least, greatest] = limits(first.scalar);
    fill("$<", &least);
    fill("$>", &greatest);
    fill("$T", &ty(first.vector(1)));
    fill("$U", &ty(Type::of(first.scalar.unsigned())));
    fill("$f", if first.scalar == Scalar::F32 { "f" } else { "" });
    Some(format!("({})({text})", ty(returned.vector(1))))
}

/// `of` is the type of the first argument.
fn template(which: Builtin, of: Type) -> Option<Template> {
    let lanes = of.lanes;
    match which {
        Select if lanes == 1 => formula("$2 ? $1 : $0"),
        Select => formula(format!("($U)$2 >> {} ? $1 : $0", of.scalar.size() * 8 - 1)),
        Bitselect => formula(
            "bit_cast<$T, $U>((bit_cast<$U>($0) & ~bit_cast<$U>($2)) | \
             (bit_cast<$U>($1) & bit_cast<$U>($2)))",
        ),
        Shuffle => formula(format!("@0.s[$1 % {lanes}]")),
        Shuffle2 => formula(format!("($2 & {lanes} ? @1 : @0).s[$2 % {lanes}]")),
        Any => formula(format!("({}) < 0", join(of, " | ", "#0"))),
        All => formula(format!("({}) < 0", join(of, " & ", "#0"))),
        Max if of.scalar.is_float() => formula("$0 < $1 ? $1 : $0"),
        Min if of.scalar.is_float() => formula("$1 < $0 ? $1 : $0"),
        Nan if of.scalar == Scalar::U16 => formula("half_bits{0x7e00}"),
        Nan => vendor(if of.scalar == Scalar::U32 { "nanf(\"\")" } else { "nan(\"\")" }),
        _ if which.is_test() => test(which, of.scalar),
        _ if of.scalar == Scalar::F16 => half(which),
        _ if of.scalar.is_float() => maths(which).or_else(|| geometric(which, of)),
        _ => integer(which, of.scalar),
    }
}

/// `term` for each lane in turn, with `#0` and `#1` as that lane of the arguments.
fn join(of: Type, separator: &str, term: &str) -> String {
    let terms = (0..of.lanes).map(|lane| {
        let at = if of.lanes == 1 { String::new() } else { format!(".s[{lane}]") };
        term.replace("#0", &format!("@0{at}")).replace("#1", &format!("@1{at}"))
    });
    terms.collect::<Vec<_>>().join(separator)
}

fn test(which: Builtin, scalar: Scalar) -> Option<Template> {
    let (x, least_normal) = match scalar {
        Scalar::F16 => ("from_half($0)", "6.103515625e-5f"),
        Scalar::F32 => ("$0", "1.17549435e-38f"),
        _ => ("$0", "2.2250738585072014e-308"),
    };
    match which {
        Isequal => formula("$0 == $1"),
        Isnotequal => formula("$0 != $1"),
        Isgreater => formula("$1 < $0"),
        Isgreaterequal => formula("$1 <= $0"),
        Isless => formula("$0 < $1"),
        Islessequal => formula("$0 <= $1"),
        Islessgreater => formula("$0 < $1 || $1 < $0"),
        Isordered => formula("$0 == $0 && $1 == $1"),
        Isunordered => formula("$0 != $0 || $1 != $1"),
        Isnormal => formula(format!("isfinite({x}) && fabs({x}) >= {least_normal}")),
        // Widening may drop the sign of a NaN.
        Signbit if scalar == Scalar::F16 => formula("$0.bits >> 15"),
        _ => vendor(format!("{which}({x})")),
    }
}

fn half(which: Builtin) -> Option<Template> {
    match which {
        Fma => vendor("half_fma($0, $1, $2)"),
        Mad => formula("$0 * $1 + $2"),
        Fabs => formula("half_bits{($U)($0.bits & 0x7fff)}"),
        Copysign => formula("half_bits{($U)(($0.bits & 0x7fff) | ($1.bits & 0x8000))}"),
        Step => formula("half_bits{($U)($1 < $0 ? 0 : 0x3c00)}"),
        _ => None,
    }
}

fn maths(which: Builtin) -> Option<Template> {
    let stem = which.name().rsplit('_').next()?;
    match which {
        Acos | Acosh | Asin | Asinh | Atan | Atanh | Cbrt | Ceil | Cos | Cosh | Cospi | Erf
        | Erfc | Exp | Exp2 | Exp10 | Expm1 | Fabs | Floor | Ilogb | Lgamma | Log | Log2
        | Log10 | Log1p | Logb | Rint | Round | Rsqrt | Sin | Sinh | Sinpi | Sqrt | Tan | Tanh
        | Tgamma | Trunc | HalfCos | HalfExp | HalfExp2 | HalfExp10 | HalfLog | HalfLog2
        | HalfLog10 | HalfRsqrt | HalfSin | HalfSqrt | HalfTan | NativeExp2 | NativeRsqrt
        | NativeSqrt => vendor(format!("{stem}$f($0)")),
        Atan2 | Copysign | Fdim | Fmax | Fmin | Fmod | Hypot | Ldexp | Nextafter | Pow
        | Remainder => vendor(format!("{stem}$f($0, $1)")),
        NativeCos | NativeExp | NativeExp10 | NativeLog | NativeLog2 | NativeLog10 | NativeSin
        | NativeTan => vendor(format!("__{stem}f($0)")),
        NativePowr => vendor("__powf($0, $1)"),
        NativeDivide => vendor("__fdividef($0, $1)"),
        HalfDivide => vendor("$0 / $1"),
        HalfRecip | NativeRecip => vendor("1 / $0"),
        Fma => vendor("fma$f($0, $1, $2)"),
        Frexp | Modf => vendor(format!("{stem}$f($0, &$o)")),
        Sincos => vendor("sincos$f($0, &$r, &$o), $r"),
        Mad => formula("$0 * $1 + $2"),
        Fract => formula(
            "$o = floor$f($0), $0 != $0 || $0 == 0 ? $0 : isinf($0) ? copysign$f(($T)0, $0) : \
             fmin$f($0 - $o, nextafter$f(($T)1, ($T)0))",
        ),
        Maxmag => formula("fabs($0) > fabs($1) ? $0 : fabs($1) > fabs($0) ? $1 : fmax$f($0, $1)"),
        Minmag => formula("fabs($0) < fabs($1) ? $0 : fabs($1) < fabs($0) ? $1 : fmin$f($0, $1)"),
        Clamp => formula("fmin$f(fmax$f($0, $1), $2)"),
        Degrees => formula("$0 * 57.295779513082320877$f"),
        Radians => formula("$0 * 0.017453292519943295769$f"),
        Mix => formula("$0 + ($1 - $0) * $2"),
        Step => formula("$1 < $0 ? 0 : 1"),
        Smoothstep => formula(
            "[]($T t) { return t * t * (3 - 2 * t); }\
             (fmin$f(fmax$f(($2 - $0) / ($1 - $0), ($T)0), ($T)1))",
        ),
        Sign => formula("$0 > 0 ? 1 : $0 < 0 ? -1 : $0 == 0 ? $0 : 0"),
        // C's `remquo` promises 3 bits of the quotient, and OpenCL's 7, so it is not here either.
        _ => None,
    }
}

fn geometric(which: Builtin, of: Type) -> Option<Template> {
    let difference = matches!(which, Distance | FastDistance);
    let term = if difference { "(#0 - #1)" } else { "#0" };
    let squares = join(of, " + ", &format!("{term} * {term}"));
    match which {
        Dot => formula(join(of, " + ", "#0 * #1")),
        Cross => formula(
            "i == 3 ? 0 : \
             @0.s[(i + 1) % 3] * @1.s[(i + 2) % 3] - @0.s[(i + 2) % 3] * @1.s[(i + 1) % 3]",
        ),
        Length | Distance => {
            let norm = ["fabs", "hypot", "norm3d", "norm4d"].get(usize::from(of.lanes) - 1)?;
            vendor(format!("{norm}$f({})", join(of, ", ", term)))
        }
        FastLength | FastDistance => formula(format!("sqrtf({squares})")),
        FastNormalize => formula(format!("{squares} == 0 ? $0 : $0 * rsqrtf({squares})")),
        _ => None,
    }
}

fn integer(which: Builtin, scalar: Scalar) -> Option<Template> {
    let (bits, signed) = (scalar.size() * 8, scalar.is_signed());
    let (u, ll) = (if signed { "" } else { "u" }, if bits == 64 { "ll" } else { "" });
    // The type for which the vendors have functions, and the unsigned one of its size.
    let word = if bits == 64 { "long long" } else { "int" };
    let unsigned = format!("(unsigned {word})");
    let wide = if signed { format!("({word})") } else { unsigned.clone() };
    let high = match bits {
        64 => format!("__{u}mul64hi($0, $1)"),
        32 => format!("__{u}mulhi($0, $1)"),
        _ => format!("({wide}$0 * $1 >> {bits})"),
    };
    let native = if bits < 32 { formula } else { vendor };
    match which {
        Max | Min => vendor(format!("{which}({wide}$0, {wide}$1)")),
        Clamp => formula(format!("min(max({wide}$0, {wide}$1), {wide}$2)")),
        Abs => formula("$0 > 0 ? ($U)$0 : 0 - ($U)$0"),
        AbsDiff => formula("$0 > $1 ? ($U)$0 - ($U)$1 : ($U)$1 - ($U)$0"),
        AddSat if signed => {
            formula("$1 > 0 && $0 > $> - $1 ? $> : $1 < 0 && $0 < $< - $1 ? $< : $0 + $1")
        }
        AddSat => formula("$0 > $> - $1 ? $> : $0 + $1"),
        SubSat if signed => {
            formula("$1 < 0 && $0 > $> + $1 ? $> : $1 > 0 && $0 < $< + $1 ? $< : $0 - $1")
        }
        SubSat => formula("$0 < $1 ? 0 : $0 - $1"),
        Hadd => formula("($0 >> 1) + ($1 >> 1) + ($0 & $1 & 1)"),
        Rhadd => formula("($0 >> 1) + ($1 >> 1) + (($0 | $1) & 1)"),
        Clz => vendor(format!("__clz{ll}(($U)$0) - {}", bits.max(32) - bits)),
        Ctz => vendor(format!("$0 ? __ffs{ll}(({word})$0) - 1 : {bits}")),
        Popcount => vendor(format!("__popc{ll}(($U)$0)")),
        MulHi => native(high),
        MadHi => native(format!("{unsigned}{high} + $2")),
        MadSat if bits == 64 => formula("mad_sat64($0, $1, $2)"),
        MadSat => {
            let long = if signed { "(long long)" } else { "(unsigned long long)" };
            formula(format!("min(max({long}$0 * $1 + $2, {long}$<), {long}$>)"))
        }
        Rotate => formula(format!(
            "{unsigned}$0 << ($1 & {mask}) | ($U)$0 >> ((0 - ($U)$1) & {mask})",
            mask = bits - 1
        )),
        Upsample => formula(format!("(unsigned long)$0 << {bits} | $1")),
        Mul24 => vendor(format!("__{u}mul24($0, $1)")),
        Mad24 => vendor(format!("($U)__{u}mul24($0, $1) + $2")),
        _ => None,
    }
}
