//! The built-in functions of OpenCL C, and their types.

use std::{fmt, ops::Range};

use crate::{
    Builder, Scalar, Space, Type, Value,
    ir::{Expression, Output},
    source,
};

/// The scalar types over which a built-in is generic.
#[derive(Clone, Copy)]
enum Domain {
    Numbers,
    Floats,
    Single,
    Integers,
    Signed,
    Unsigned,
    Words,
}

/// How a built-in's types follow from its generic type. A number counts its generic parameters.
enum Shape {
    Same(usize),
    /// The parameters in the range may instead all be scalars.
    OrScalars(usize, Range<usize>),
    FloatOutput,
    IntegerOutput(usize),
    ToInt,
    ToFloat,
    ToUnsigned(usize),
    WithInt,
    WithIntOrScalar,
    Widen,
    Cross,
    Measure(usize),
    Direction,
    Test(usize),
    Reduce,
    Choose,
    Shuffle(usize),
}

macro_rules! builtins {
    ($($domain:ident, $shape:expr => $($variant:ident $name:literal),*;)*) => {
        /// A built-in function of OpenCL C, for [`Builder::builtin`] or [`Builder::builtin_pair`].
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        pub enum Builtin {
            $($(#[doc = concat!("`", $name, "`")] $variant,)*)*
        }

        impl Builtin {
            /// Every one.
            pub const ALL: &[Self] = &[$($(Self::$variant,)*)*];

            /// Its name in OpenCL C.
            pub const fn name(self) -> &'static str {
                match self {
                    $($(Self::$variant => $name,)*)*
                }
            }

            fn typing(self) -> (Domain, Shape) {
                use Shape::*;
                match self {
                    $($(Self::$variant)|* => (Domain::$domain, $shape),)*
                }
            }
        }
    };
}

builtins! {
    Floats, Same(1) => Acos "acos", Acosh "acosh", Acospi "acospi", Asin "asin", Asinh "asinh",
        Asinpi "asinpi", Atan "atan", Atanh "atanh", Atanpi "atanpi", Cbrt "cbrt", Ceil "ceil",
        Cos "cos", Cosh "cosh", Cospi "cospi", Erf "erf", Erfc "erfc", Exp "exp", Exp2 "exp2",
        Exp10 "exp10", Expm1 "expm1", Fabs "fabs", Floor "floor", Lgamma "lgamma", Log "log",
        Log2 "log2", Log10 "log10", Log1p "log1p", Logb "logb", Rint "rint", Round "round",
        Rsqrt "rsqrt", Sin "sin", Sinh "sinh", Sinpi "sinpi", Sqrt "sqrt", Tan "tan", Tanh "tanh",
        Tanpi "tanpi", Tgamma "tgamma", Trunc "trunc";
    Floats, Same(2) => Atan2 "atan2", Atan2pi "atan2pi", Copysign "copysign", Fdim "fdim",
        Fmod "fmod", Hypot "hypot", Maxmag "maxmag", Minmag "minmag", Nextafter "nextafter",
        Pow "pow", Powr "powr", Remainder "remainder";
    Floats, Same(3) => Fma "fma", Mad "mad";
    Floats, OrScalars(2, 1..2) => Fmax "fmax", Fmin "fmin";
    Floats, FloatOutput => Fract "fract", Modf "modf", Sincos "sincos";
    Floats, IntegerOutput(1) => Frexp "frexp", LgammaR "lgamma_r";
    Floats, IntegerOutput(2) => Remquo "remquo";
    Floats, ToInt => Ilogb "ilogb";
    Floats, WithIntOrScalar => Ldexp "ldexp";
    Floats, WithInt => Pown "pown", Rootn "rootn";
    Unsigned, ToFloat => Nan "nan";
    Single, Same(1) => HalfCos "half_cos", HalfExp "half_exp", HalfExp2 "half_exp2",
        HalfExp10 "half_exp10", HalfLog "half_log", HalfLog2 "half_log2", HalfLog10 "half_log10",
        HalfRecip "half_recip", HalfRsqrt "half_rsqrt", HalfSin "half_sin", HalfSqrt "half_sqrt",
        HalfTan "half_tan", NativeCos "native_cos", NativeExp "native_exp",
        NativeExp2 "native_exp2", NativeExp10 "native_exp10", NativeLog "native_log",
        NativeLog2 "native_log2", NativeLog10 "native_log10", NativeRecip "native_recip",
        NativeRsqrt "native_rsqrt", NativeSin "native_sin", NativeSqrt "native_sqrt",
        NativeTan "native_tan";
    Single, Same(2) => HalfDivide "half_divide", HalfPowr "half_powr", NativeDivide "native_divide",
        NativePowr "native_powr";
    Numbers, OrScalars(3, 1..3) => Clamp "clamp";
    Numbers, OrScalars(2, 1..2) => Max "max", Min "min";
    Floats, Same(1) => Degrees "degrees", Radians "radians", Sign "sign";
    Floats, OrScalars(3, 2..3) => Mix "mix";
    Floats, OrScalars(2, 0..1) => Step "step";
    Floats, OrScalars(3, 0..2) => Smoothstep "smoothstep";
    Integers, ToUnsigned(1) => Abs "abs";
    Integers, ToUnsigned(2) => AbsDiff "abs_diff";
    Integers, Same(1) => Clz "clz", Ctz "ctz", Popcount "popcount";
    Integers, Same(2) => AddSat "add_sat", SubSat "sub_sat", Hadd "hadd", Rhadd "rhadd",
        MulHi "mul_hi", Rotate "rotate";
    Integers, Same(3) => MadHi "mad_hi", MadSat "mad_sat";
    Integers, Widen => Upsample "upsample";
    Words, Same(2) => Mul24 "mul24";
    Words, Same(3) => Mad24 "mad24";
    Floats, Cross => Cross "cross";
    Floats, Measure(2) => Dot "dot", Distance "distance";
    Floats, Measure(1) => Length "length";
    Floats, Direction => Normalize "normalize";
    Single, Measure(2) => FastDistance "fast_distance";
    Single, Measure(1) => FastLength "fast_length";
    Single, Direction => FastNormalize "fast_normalize";
    Floats, Test(2) => Isequal "isequal", Isnotequal "isnotequal", Isgreater "isgreater",
        Isgreaterequal "isgreaterequal", Isless "isless", Islessequal "islessequal",
        Islessgreater "islessgreater", Isordered "isordered", Isunordered "isunordered";
    Floats, Test(1) => Isfinite "isfinite", Isinf "isinf", Isnan "isnan", Isnormal "isnormal",
        Signbit "signbit";
    Signed, Reduce => Any "any", All "all";
    Numbers, Same(3) => Bitselect "bitselect";
    Numbers, Choose => Select "select";
    Numbers, Shuffle(1) => Shuffle "shuffle";
    Numbers, Shuffle(2) => Shuffle2 "shuffle2";
}

/// One way to call a built-in.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Overload {
    /// What it takes, without the output pointer.
    pub parameters: Vec<Type>,
    /// What it returns.
    pub result: Type,
    /// What it writes through its output pointer, if it has one.
    pub output: Option<Type>,
}

impl Builtin {
    /// The one with this name in OpenCL C.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|it| it.name() == name)
    }

    /// Whether CUDA and HIP compute it, for this generic type, with the vendor's own function or
    /// instruction. Otherwise it is OpenCL's defining formula there, or inexpressible.
    pub fn is_vendor_function(self, scalar: Scalar) -> bool {
        source::is_vendor_function(self, scalar)
    }

    /// Its overloads for a generic type, which is that of its first parameter, or of the last for
    /// `step` and `smoothstep`. Those that mix vectors and scalars come last.
    pub fn overloads(self, ty: Type) -> Vec<Overload> {
        let ((domain, shape), scalar) = (self.typing(), ty.scalar);
        let belongs = match domain {
            Domain::Numbers => true,
            Domain::Floats => scalar.is_float(),
            Domain::Single => scalar == Scalar::F32,
            Domain::Integers => scalar.is_integer(),
            Domain::Signed => scalar.is_signed(),
            Domain::Unsigned => scalar == scalar.unsigned(),
            Domain::Words => scalar.unsigned() == Scalar::U32 && scalar.is_integer(),
        };
        if !(belongs && ty.is_number() && ty.exists()) {
            return Vec::new();
        }
        let [int, signed, unsigned] =
            [Scalar::I32, scalar.signed(), scalar.unsigned()].map(|it| ty.with(it));
        let plain = |parameters, result| Overload { parameters, result, output: None };
        let one = |parameters, result| vec![plain(parameters, result)];
        let sized = |size, like: fn(Scalar) -> bool| {
            let found = Scalar::NUMBERS.into_iter().find(|&it| it.size() == size && like(it));
            found.map(|it| ty.with(it))
        };
        let mut overloads = match shape {
            Shape::Same(count) => one(vec![ty; count], ty),
            Shape::OrScalars(count, scalars) => {
                let mut mixed = vec![ty; count];
                mixed[scalars].fill(ty.vector(1));
                vec![plain(vec![ty; count], ty), plain(mixed, ty)]
            }
            Shape::FloatOutput => vec![Overload { output: Some(ty), ..plain(vec![ty], ty) }],
            Shape::IntegerOutput(count) => {
                vec![Overload { output: Some(int), ..plain(vec![ty; count], ty) }]
            }
            Shape::ToInt => one(vec![ty], int),
            Shape::ToFloat => {
                Vec::from_iter(sized(scalar.size(), Scalar::is_float).map(|it| plain(vec![ty], it)))
            }
            Shape::ToUnsigned(count) => one(vec![ty; count], unsigned),
            Shape::WithInt => one(vec![ty, int], ty),
            Shape::WithIntOrScalar => {
                vec![plain(vec![ty, int], ty), plain(vec![ty, Type::I32], ty)]
            }
            Shape::Widen => {
                let wide = sized(scalar.size() * 2, Scalar::is_signed);
                let like = |it: Type| if ty == signed { it } else { it.with(it.scalar.unsigned()) };
                Vec::from_iter(wide.map(|it| plain(vec![ty, unsigned], like(it))))
            }
            Shape::Cross if matches!(ty.lanes, 3 | 4) => one(vec![ty; 2], ty),
            Shape::Measure(count) if ty.lanes <= 4 => one(vec![ty; count], ty.vector(1)),
            Shape::Direction if ty.lanes <= 4 => one(vec![ty], ty),
            Shape::Test(count) => one(vec![ty; count], if ty.lanes == 1 { int } else { signed }),
            Shape::Reduce => one(vec![ty], Type::I32),
            Shape::Choose => [signed, unsigned].map(|mask| plain(vec![ty, ty, mask], ty)).into(),
            Shape::Shuffle(count) if matches!(ty.lanes, 2 | 4 | 8 | 16) => {
                let masked = |lanes| [vec![ty; count], vec![unsigned.vector(lanes)]].concat();
                [2, 4, 8, 16].map(|lanes| plain(masked(lanes), ty.vector(lanes))).into()
            }
            Shape::Cross | Shape::Measure(_) | Shape::Direction | Shape::Shuffle(_) => Vec::new(),
        };
        overloads.dedup();
        overloads
    }

    /// Whether it is one of the 14 tests that give 1 for a scalar and -1 for a lane.
    pub(crate) fn is_test(self) -> bool {
        matches!(self.typing().1, Shape::Test(_))
    }
}

impl fmt::Display for Builtin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl Builder {
    /// Calls a built-in, whose types are those of OpenCL C: see [`Builtin::overloads`].
    pub fn builtin(&self, which: Builtin, arguments: &[Value]) -> Value<'_> {
        let Overload { result, output, .. } = self.overload(which, arguments);
        self.require(output.is_none(), || format!("{which} needs `builtin_pair`"));
        self.call_builtin(which, arguments, result, None)
    }

    /// Calls a built-in that has an output pointer. Gives its result, and then its output.
    pub fn builtin_pair(&self, which: Builtin, arguments: &[Value]) -> (Value<'_>, Value<'_>) {
        let (result, ty) = self.result_and_output(which, arguments);
        // A built-in that stores nothing must not leave a likely result, such as zero.
        let bits = 0xa5a5_a5a5_a5a5_a5a5 >> (64 - 8 * ty.scalar.size());
        let unlikely = self.bind(Type::of(ty.scalar), Expression::Constant(bits));
        let output = self.variable(unlikely.splat(ty.lanes));
        let place = Some(Output::Variable(output.index));
        (self.call_builtin(which, arguments, result, place), output.get())
    }

    /// Calls a built-in that has an output pointer, with `pointer` as that.
    pub fn builtin_into(&self, which: Builtin, arguments: &[Value], pointer: Value) -> Value<'_> {
        let (result, ty) = self.result_and_output(which, arguments);
        let is_writable = pointer.ty.space.is_some_and(|it| it != Space::Constant);
        self.require(is_writable && pointer.ty.pointee() == ty, || {
            format!("{which} cannot write {ty} through {}", pointer.ty)
        });
        self.call_builtin(which, arguments, result, Some(Output::Pointer(self.adopt(pointer).id)))
    }

    fn result_and_output(&self, which: Builtin, arguments: &[Value]) -> (Type, Type) {
        let Overload { result, output, .. } = self.overload(which, arguments);
        self.require(output.is_some(), || format!("{which} needs `builtin`"));
        (result, output.unwrap_or(result))
    }

    fn overload(&self, which: Builtin, arguments: &[Value]) -> Overload {
        let types: Vec<_> = arguments.iter().map(|it| it.ty).collect();
        let edges_first = matches!(which, Builtin::Step | Builtin::Smoothstep);
        let generic = if edges_first { types.last() } else { types.first() };
        let generic = generic.copied().unwrap_or(Type::U32);
        let overload = which.overloads(generic).into_iter().find(|it| it.parameters == types);
        self.require(overload.is_some(), || {
            let types: Vec<_> = types.iter().map(Type::to_string).collect();
            format!("{which} is not defined for ({})", types.join(", "))
        });
        overload.unwrap_or(Overload { parameters: types, result: generic, output: None })
    }

    fn call_builtin(
        &self,
        which: Builtin,
        arguments: &[Value],
        result: Type,
        output: Option<Output>,
    ) -> Value<'_> {
        let arguments = arguments.iter().map(|&it| self.adopt(it).id).collect();
        self.bind(result, Expression::Builtin { which, arguments, output })
    }
}
