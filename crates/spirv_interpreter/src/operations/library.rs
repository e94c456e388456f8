//! The functions of `OpenCL.std` that compute. Floats of every size are computed as `f64`.
//!
//! Transcendental functions come from `libm`, never from the system's library, since that is what
//! the suite's reference may use.

use std::f64::consts::PI;

use spirv::OpenclStd100Op as Std;

use super::{Form, Operation, float, integer, maths, ones, signed, vector};

/// An [`Operation`] on each lane as `f64`, which gives its result and the bits of its output.
macro_rules! with_output {
    (|$($input:ident),*; $o:ident| $pair:expr) => {
        Operation {
            inputs: [$(stringify!($input)),*].len(),
            form: Form::WithOutput,
            run: |registers, $o| {
                for lane in 0..usize::from($o.lanes) {
                    let [$($input,)* ..] = $o.inputs.map(|it| it as usize + lane);
                    $(let $input = $o.float(registers[$input]);)*
                    let (result, output): (f64, u64) = $pair;
                    registers[$o.result as usize + lane] = $o.nearest(result);
                    registers[$o.inputs[2] as usize + lane] = output;
                }
            },
        }
    };
}

/// An [`Operation`] on each lane of a float and of an `int`.
macro_rules! with_int {
    ($function:expr) => {
        bits!(|x, n; o| o.nearest($function(o.float(x), signed(n, 32) as i32)))
    };
}

fn int(value: i32) -> u64 {
    value.cast_unsigned().into()
}

pub fn function(which: Std) -> Option<Operation> {
    Some(match which {
        Std::acos => floats!(libm::acos),
        Std::acosh => floats!(|x| if x < 1.0 { f64::NAN } else { libm::acosh(x) }),
        Std::acospi => floats!(|x| libm::acos(x) / PI),
        Std::asin => floats!(libm::asin),
        Std::asinh => floats!(libm::asinh),
        Std::asinpi => floats!(|x| libm::asin(x) / PI),
        Std::atan => floats!(libm::atan),
        Std::atan2 => floats!(|y, x| libm::atan2(y, x)),
        Std::atan2pi => floats!(|y, x| libm::atan2(y, x) / PI),
        Std::atanh => floats!(libm::atanh),
        Std::atanpi => floats!(|x| libm::atan(x) / PI),
        Std::cbrt => floats!(libm::cbrt),
        Std::ceil => floats!(libm::ceil),
        Std::copysign => bits!(|x, y; o| x & !o.sign() | y & o.sign()),
        Std::cos | Std::half_cos | Std::native_cos => floats!(libm::cos),
        Std::cosh => floats!(libm::cosh),
        Std::cospi => floats!(maths::cospi),
        Std::half_divide | Std::native_divide => floats!(|x, y| x / y),
        Std::erf => floats!(libm::erf),
        Std::erfc => floats!(libm::erfc),
        Std::exp | Std::half_exp | Std::native_exp => floats!(libm::exp),
        Std::exp2 | Std::half_exp2 | Std::native_exp2 => floats!(libm::exp2),
        // More accurate than `libm::exp10`.
        Std::exp10 | Std::half_exp10 | Std::native_exp10 => floats!(|x| libm::pow(10.0, x)),
        Std::expm1 => floats!(libm::expm1),
        Std::fabs => bits!(|x; o| x & !o.sign()),
        Std::fdim => floats!(|x, y| if x <= y { 0.0 } else { x - y }),
        Std::floor => floats!(libm::floor),
        // Rounding twice harms an f32. An f16 that f64 cannot hold exactly is far from any tie.
        Std::fma | Std::mad => bits!(|a, b, c; o| match [a, b, c].map(|it| o.float(it)) {
            [a, b, c] if o.to == 32 => libm::fmaf(a as f32, b as f32, c as f32).to_bits().into(),
            [a, b, c] => o.nearest(libm::fma(a, b, c)),
        }),
        Std::fmax => floats!(|x, y| maths::fmax(x, y)),
        Std::fmin => floats!(|x, y| maths::fmin(x, y)),
        Std::fmod => floats!(|x, y| libm::fmod(x, y)),
        Std::fract => with_output!(|x; o| {
            let below_one = 1.0 - float::power_of_two(-1 - i32::from(float::fraction_bits(o.to)));
            (maths::fract(x, below_one), o.nearest(libm::floor(x)))
        }),
        Std::frexp => with_output!(|x; o| {
            let (fraction, exponent) = libm::frexp(x);
            (fraction, int(exponent))
        }),
        Std::hypot => floats!(|x, y| libm::hypot(x, y)),
        Std::ilogb => bits!(|x; o| int(maths::ilogb(o.float(x)))),
        Std::ldexp => with_int!(libm::scalbn),
        Std::lgamma => floats!(libm::lgamma),
        Std::lgamma_r => with_output!(|x; o| {
            let ((value, sign), pole) = (libm::lgamma_r(x), x <= 0.0 && x == libm::floor(x));
            (value, int(if pole { 0 } else { sign }))
        }),
        Std::log | Std::half_log | Std::native_log => floats!(libm::log),
        Std::log2 | Std::half_log2 | Std::native_log2 => floats!(libm::log2),
        Std::log10 | Std::half_log10 | Std::native_log10 => floats!(libm::log10),
        Std::log1p => floats!(libm::log1p),
        Std::logb => floats!(maths::logb),
        Std::maxmag => {
            floats!(|x, y| maths::by_magnitude(x, y).map_or(maths::fmax(x, y), |it| it[1]))
        }
        Std::minmag => {
            floats!(|x, y| maths::by_magnitude(x, y).map_or(maths::fmin(x, y), |it| it[0]))
        }
        Std::modf => with_output!(|x; o| {
            let (fraction, whole) = libm::modf(x);
            (fraction, o.nearest(whole))
        }),
        Std::nan => {
            bits!(|code; o| float::quiet_nan(o.to) | code & ones(float::fraction_bits(o.to)))
        }
        Std::nextafter => bits!(|x, y; o| float::next_after(x, y, o.from)),
        Std::pow => floats!(|x, y| libm::pow(x, y)),
        Std::pown => with_int!(|x, n| libm::pow(x, f64::from(n))),
        Std::powr | Std::half_powr | Std::native_powr => floats!(|x, y| maths::powr(x, y)),
        Std::half_recip | Std::native_recip => floats!(|x| 1.0 / x),
        Std::remainder => floats!(|x, y| libm::remainder(x, y)),
        Std::remquo => with_output!(|x, y; o| {
            let (remainder, quotient) = libm::remquo(x, y);
            (remainder, int(quotient % 128))
        }),
        Std::rint => floats!(libm::rint),
        Std::rootn => with_int!(maths::rootn),
        Std::round => floats!(libm::round),
        Std::rsqrt | Std::half_rsqrt | Std::native_rsqrt => floats!(|x| 1.0 / x.sqrt()),
        Std::sin | Std::half_sin | Std::native_sin => floats!(libm::sin),
        Std::sincos => with_output!(|x; o| {
            let (sine, cosine) = libm::sincos(x);
            (sine, o.nearest(cosine))
        }),
        Std::sinh => floats!(libm::sinh),
        Std::sinpi => floats!(maths::sinpi),
        Std::sqrt | Std::half_sqrt | Std::native_sqrt => floats!(f64::sqrt),
        Std::tan | Std::half_tan | Std::native_tan => floats!(libm::tan),
        Std::tanh => floats!(libm::tanh),
        Std::tanpi => floats!(maths::tanpi),
        Std::tgamma => floats!(libm::tgamma),
        Std::trunc => floats!(libm::trunc),

        Std::fclamp => floats!(|x, least, greatest| maths::clamp(x, least, greatest)),
        Std::degrees => floats!(|x| x * (180.0 / PI)),
        Std::radians => floats!(|x| x * (PI / 180.0)),
        Std::fmax_common => floats!(|x, y| if x < y { y } else { x }),
        Std::fmin_common => floats!(|x, y| if y < x { y } else { x }),
        Std::mix => floats!(|x, y, a| x + (y - x) * a),
        Std::step => floats!(|edge, x| if x < edge { 0.0 } else { 1.0 }),
        Std::smoothstep => floats!(|low, high, x| maths::smoothstep(low, high, x)),
        Std::sign => floats!(maths::sign),

        Std::bitselect => bits!(|a, b, c; _| a & !c | b & c),
        Std::select => bits!(|a, b, c; o| {
            let telling = if o.lanes == 1 { c } else { c & o.sign() };
            if telling != 0 { b } else { a }
        }),
        Std::cross => vector::CROSS,
        Std::distance | Std::fast_distance => vector::DISTANCE,
        Std::length | Std::fast_length => vector::LENGTH,
        Std::normalize | Std::fast_normalize => vector::NORMALIZE,
        Std::shuffle => vector::shuffle::<1>(),
        Std::shuffle2 => vector::shuffle::<2>(),
        _ => return integer::function(which),
    })
}
