//! Every lane-wise operation, on every pair of some awkward values.

use urcts_kernel::{Builder, Literal, Scalar, Type, Value};

use super::{Cases, Input, Launch, bytes, line};

/// Pairs each operation in a kernel with the same in Rust. Without `=>`, the two read alike.
macro_rules! operations {
    ($rust:ty, |$a:ident, $b:ident| $($kernel:expr $(=> $host:expr)?;)*) => {
        (|_, $a, $b| vec![$($kernel),*], |$a: $rust, $b: $rust| vec![$(operations!(@last $kernel $(, $host)?).bits()),*])
    };
    (@last $only:expr) => { $only };
    (@last $kernel:expr, $host:expr) => { $host };
}

type InKernel = for<'b> fn(&'b Builder, Value<'b>, Value<'b>) -> Vec<Value<'b>>;
type InRust<T> = fn(T, T) -> Vec<u64>;

fn add<T: Literal>(
    cases: &mut Cases,
    name: &str,
    lanes: u8,
    values: &[T],
    (kernel, rust): (InKernel, InRust<T>),
) {
    let ty = T::TYPE.vector(lanes);
    let name = format!("{name}_{ty}");
    let width = usize::from(lanes);
    let pairs: Vec<_> = values.iter().flat_map(|&a| values.iter().map(move |&b| (a, b))).collect();
    let items = pairs.len().div_ceil(width);
    let pair = |item: usize, lane: usize| pairs[(item * width + lane) % pairs.len()];
    let built = cases.module.kernel(&name, |k| {
        let (out, i) = (k.parameter(Type::U64.global()), k.global_id(0));
        let [a, b] = [(); 2].map(|()| k.parameter(ty.global()).load(i));
        let results = kernel(k, a, b);
        for (index, &result) in results.iter().enumerate() {
            let bits = match result.ty().scalar {
                Scalar::Bool => result,
                scalar => result.bitcast(Type::of(scalar.unsigned())),
            };
            for lane in 0..lanes {
                let place =
                    (i * u64::from(lanes) + u64::from(lane)) * results.len() as u64 + index as u64;
                out.store(place, bits.lane(lane).convert(Type::U64));
            }
        }
    });
    built.unwrap();
    let all = |width| (0..items).flat_map(move |item| (0..width).map(move |lane| pair(item, lane)));
    let padded = || all(width.next_power_of_two());
    cases.launches.push(Launch {
        kernel: name,
        range: line(items, 1),
        inputs: [bytes(padded().map(|it| it.0)), bytes(padded().map(|it| it.1))]
            .map(Input::Buffer)
            .into(),
        expected: all(width).flat_map(|(a, b)| rust(a, b)).collect(),
    });
}

#[allow(clippy::unnecessary_cast, reason = "one macro serves every type")]
pub fn integers(lanes: u8) -> Cases {
    let mut cases = Cases::default();
    macro_rules! each {
        ($($t:ty)*) => {$({
            // Stands in for the divisors 0 and -1.
            const SAFE: $t = 7;
            fn divisor(b: Value) -> Value {
                (b.eq(0 as $t) | b.eq(!(0 as $t))).select(SAFE, b)
            }
            let safe = [0, !0, 1, 3, 37, !4, <$t>::MIN, <$t>::MAX, <$t>::MAX / 3];
            add(&mut cases, "integer", lanes, &safe, operations! { $t, |a, b|
                a + b => a.wrapping_add(b);
                a - b => a.wrapping_sub(b);
                a * b => a.wrapping_mul(b);
                a / divisor(b) => a / if b == 0 || b == !0 { SAFE } else { b };
                a % divisor(b) => a % if b == 0 || b == !0 { SAFE } else { b };
                -a => a.wrapping_neg();
                !a; a & b; a | b; a ^ b; a >> 3u32;
                a << b => a.wrapping_shl(b as u32);
                a >> b => a.wrapping_shr(b as u32);
                a.eq(b) => a == b; a.ne(b) => a != b;
                a.lt(b) => a < b; a.le(b) => a <= b; a.gt(b) => a > b; a.ge(b) => a >= b;
                a.lt(b).select(a, b) => a.min(b);
                a.convert(Type::BOOL) => a != 0;
                a.convert(Type::I8) => a as i8; a.convert(Type::U16) => a as u16;
                a.convert(Type::U32) => a as u32; a.convert(Type::I64) => a as i64;
                a.convert(Type::F32) => a as f32; a.convert(Type::F64) => a as f64;
            });
        })*};
    }
    each!(i8 u8 i16 u16 i32 u32 i64 u64);
    cases
}

#[allow(clippy::unnecessary_cast, reason = "one macro serves every type")]
pub fn floats(lanes: u8) -> Cases {
    let mut cases = Cases::default();
    macro_rules! each {
        ($($t:ty)*) => {$(
            add(&mut cases, "float", lanes, &[0.0, -0.0, 0.1, -1.5, 3.0, 100.7, -127.9], operations! { $t, |a, b|
                a + b; a - b; a * b; -a;
                a * b + a;
                // OpenCL lets an f32 quotient be inexact.
                a / (4.0 as $t);
                a.convert(Type::F64) / (b.convert(Type::F64) + 0.25) => a as f64 / (b as f64 + 0.25);
                a.convert(Type::F32) => a as f32;
                a.convert(Type::I8) => a as i8; a.convert(Type::I64) => a as i64;
                (a * a * (2e5 as $t)).convert(Type::U32) => (a * a * 2e5) as u32;
                (a * a * (1e15 as $t)).convert(Type::U64) => (a * a * 1e15) as u64;
            });
            add(&mut cases, "order", lanes, &[0.0, -0.0, 1.0, -2.0, <$t>::INFINITY, <$t>::NAN], operations! { $t, |a, b|
                a.eq(b) => a == b; a.ne(b) => a != b;
                a.lt(b) => a < b; a.le(b) => a <= b; a.gt(b) => a > b; a.ge(b) => a >= b;
                a.convert(Type::BOOL) => a != 0.0;
                a.lt(b).select(a, 5.0 as $t) => if a < b { a } else { 5.0 };
            });
        )*};
    }
    each!(f32 f64);
    cases
}

pub fn bools(lanes: u8) -> Cases {
    let mut cases = Cases::default();
    let kernel: InKernel = |_, a, b| {
        let (a, b) = (a.ne(0u8), b.ne(0u8));
        vec![
            a & b,
            a | b,
            a ^ b,
            !a,
            a.eq(b),
            a.ne(b),
            a.select(b, true),
            a & false,
            a.convert(Type::F32),
        ]
    };
    let rust: InRust<u8> = |a, b| {
        let (a, b) = (a != 0, b != 0);
        let results = [a & b, a | b, a ^ b, !a, a == b, a != b, !a | b, false];
        results.map(bool::bits).into_iter().chain([f32::from(a).bits()]).collect()
    };
    add(&mut cases, "bool", lanes, &[0, 1, 2], (kernel, rust));
    cases
}
