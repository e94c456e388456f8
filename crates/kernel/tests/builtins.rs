//! Built-ins, conversions and packed accesses: that each lowers, and a few known values.

mod forms;

use std::collections::BTreeSet;

use rstest::rstest;
use urcts_kernel::{Builder, Builtin, Error, Module, Rounding::*, Scalar, Type, Value};
use urcts_spirv_interpreter::{self as interpreter, Argument, Program, Range};

const WIDTHS: [u8; 6] = [1, 2, 3, 4, 8, 16];
const INF: f64 = f64::INFINITY;
const NAN: f64 = f64::NAN;

fn link(module: &Module) -> Program {
    Program::link(&[&interpreter::Module::parse(&module.spirv()).unwrap()]).unwrap()
}

#[test]
fn every_builtin_lowers_or_is_inexpressible() {
    let module = forms::everything(&Scalar::NUMBERS, &WIDTHS, |_, _| true);
    assert_eq!(link(&module).kernels().len(), module.kernels().count());
    let source = module.opencl_c().unwrap();
    let mut lacking = BTreeSet::new();
    for &which in Builtin::ALL {
        assert_eq!(Builtin::named(which.name()), Some(which));
        assert!(source.contains(&format!("= {which}(v")), "{which}");
        for scalar in Scalar::NUMBERS {
            let mut alone = Module::new();
            forms::add_builtin(&mut alone, which, Type::of(scalar).vector(4));
            assert_eq!(alone.cuda().is_ok(), alone.hip().is_ok());
            if let Err(error) = alone.cuda() {
                let what = format!("{which} of {}", Type::of(scalar));
                assert_eq!(error, Error::Inexpressible { language: "CUDA", what });
                assert!(!which.is_vendor_function(scalar));
                lacking.extend((scalar != Scalar::F16).then_some(which.name()));
            }
        }
    }
    assert_eq!(
        Vec::from_iter(lacking).join(" "),
        "acospi asinpi atan2pi atanpi half_powr lgamma_r normalize pown powr remquo rootn tanpi"
    );
    assert!(Builtin::Sin.is_vendor_function(Scalar::F64));
    assert!(!Builtin::Mix.is_vendor_function(Scalar::F32));
}

#[test]
fn halves_in_memory_need_no_half_arithmetic() {
    let needs = |scalar| {
        let mut module = Module::new();
        forms::add_packing(&mut module, Type::of(scalar).vector(3));
        let capabilities = rspirv::dr::load_bytes(module.spirv()).unwrap().capabilities;
        let float16 = rspirv::spirv::Capability::Float16.into();
        let in_spirv = capabilities.iter().any(|it| it.operands.contains(&float16));
        [in_spirv, module.opencl_c().unwrap().contains("cl_khr_fp16")]
    };
    assert_eq!([needs(Scalar::F32), needs(Scalar::F16)], [[false; 2], [true; 2]]);
}

/// Interprets `body`, and compares the lanes of its values, as `f64`. Zeros differ, and NaNs do not.
fn check(body: impl FnOnce(&Builder) -> Vec<Value>, expected: &[f64]) {
    let (mut module, mut count) = (Module::new(), 0);
    let kernel = |k: &Builder| {
        let out = k.parameter(Type::F64.global());
        for value in body(k) {
            out.element(count).vstore(0, value.convert(Type::F64));
            count += value.ty().lanes;
        }
    };
    module.kernel("k", kernel).unwrap();
    let mut seen = vec![0f64; count.into()];
    let range = Range { dimensions: 1, offset: [0; 3], global: [1; 3], local: [1; 3] };
    let arguments = [Argument::Pointer(seen.as_mut_ptr().cast())];
    // SAFETY: the kernel writes `count` lanes.
    unsafe { link(&module).kernels()[0].run(&range, &arguments, 1) }.unwrap();
    assert_eq!(format!("{seen:?}"), format!("{expected:?}"));
}

fn number<'b>(k: &'b Builder, ty: Type, lanes: &[f64]) -> Value<'b> {
    let lane = |&it: &f64| k.constant(it).convert_with(ty.vector(1), None, ty.scalar.is_integer());
    let lanes: Vec<_> = lanes.iter().map(lane).collect();
    if let [scalar] = lanes[..] { scalar } else { k.vector(&lanes) }
}

fn two(exponent: i32) -> f64 {
    2f64.powi(exponent / 2) * 2f64.powi(exponent - exponent / 2)
}

/// The arguments' lanes are given in a row. The overload is the one with that many.
#[rstest]
#[case("sin", Type::F16, &[1.0], &[0.84130859375])]
#[case("sinpi", Type::F64.vector(4), &[1.0, -2.0, 1.5, 1e308], &[0.0, -0.0, -1.0, 0.0])]
#[case("cospi", Type::F32.vector(3), &[1.5, -3.0, INF], &[0.0, -1.0, NAN])]
#[case("tanpi", Type::F64.vector(4), &[1.0, -1.0, 0.5, -0.5], &[-0.0, 0.0, INF, -INF])]
#[case("atan2pi", Type::F64, &[INF, -INF], &[0.75])]
#[case("acosh", Type::F64, &[-1e4], &[NAN])]
#[case("rootn", Type::F64.vector(2), &[-two(999), -4.0, 3.0, 2.0], &[-two(333), NAN])]
#[case("powr", Type::F32.vector(3), &[1.0, -0.0, 2.0, INF, -1.0, 3.0], &[NAN, INF, 8.0])]
#[case("ldexp", Type::F32.vector(2), &[3.0, 1.0, -150.0], &[two(-148), 0.0])]
#[case("fma", Type::F32, &[4097.0, 4097.0, two(-60)], &[16785410.0])]
#[case("nextafter", Type::F16.vector(2), &[0.0, 65504.0, -1.0, INF], &[-two(-24), INF])]
#[case("fract", Type::F16.vector(2), &[-1e-7, -INF], &[1.0 - two(-11), -0.0, -1.0, -INF])]
#[case("frexp", Type::F32, &[-two(-140)], &[-0.5, -139.0])]
#[case("remquo", Type::F64, &[-1000.75, 1.0], &[0.25, -105.0])]
#[case("lgamma_r", Type::F32, &[-2.0], &[INF, 0.0])]
#[case("nan", Type::U16, &[0.0], &[NAN])]
#[case("clamp", Type::F32.vector(3), &[-5.0, NAN, 9.0, 1.0, 2.0], &[1.0, 1.0, 2.0])]
#[case("smoothstep", Type::F64.vector(2), &[0.0, 4.0, 1.0, 5.0], &[0.15625, 1.0])]
#[case("min", Type::I8.vector(2), &[-3.0, 4.0, 1.0], &[-3.0, 1.0])]
#[case("abs", Type::I8, &[-128.0], &[128.0])]
#[case("rhadd", Type::I16, &[-32768.0, -32767.0], &[-32767.0])]
#[case("mad_sat", Type::U64, &[INF, INF, 1.0], &[two(64)])]
#[case("mul_hi", Type::I64, &[-INF, 6.0], &[-3.0])]
#[case("rotate", Type::I8, &[3.0, -1.0], &[-127.0])]
#[case("clz", Type::U16.vector(2), &[0.0, 5.0], &[16.0, 13.0])]
#[case("upsample", Type::I8, &[-1.0, 1.0], &[-255.0])]
#[case("length", Type::F64.vector(2), &[3.0 * two(1020), two(1022)], &[5.0 * two(1020)])]
#[case("distance", Type::F64, &[two(-1074), -two(-1074)], &[two(-1073)])]
#[case("normalize", Type::F32.vector(3), &[-INF, 7.0, -7.0], &[-1.0, 0.0, -0.0])]
#[case("cross", Type::F32.vector(3), &[1.0, 2.0, 3.0, 4.0, 5.0, 7.0], &[-1.0, 5.0, -3.0])]
#[case("dot", Type::F16.vector(2), &[1.0, 2.0, 3.0, 4.0], &[11.0])]
#[case("isnormal", Type::F16.vector(2), &[two(-15), two(-14)], &[0.0, -1.0])]
#[case("isnotequal", Type::F64, &[NAN, NAN], &[1.0])]
#[case("islessgreater", Type::F64, &[NAN, 1.0], &[0.0])]
#[case("any", Type::I8.vector(2), &[1.0, -1.0], &[1.0])]
#[case("all", Type::I8.vector(2), &[1.0, -1.0], &[0.0])]
#[case("select", Type::F32, &[5.0, 6.0, 1.0], &[6.0])]
#[case("select", Type::F32.vector(2), &[5.0, 5.0, 6.0, 6.0, 1.0, -1.0], &[5.0, 6.0])]
#[case("shuffle2", Type::U8.vector(2), &[5.0, 6.0, 7.0, 8.0, 3.0, 4.0, 6.0, 1.0], &[8.0, 5.0, 7.0, 6.0])]
fn a_builtin_gives_a_known_value(
    #[case] name: &str,
    #[case] ty: Type,
    #[case] mut lanes: &[f64],
    #[case] expected: &[f64],
) {
    let which = Builtin::named(name).unwrap();
    let count = |types: &[Type]| types.iter().map(|it| usize::from(it.lanes)).sum::<usize>();
    let overloads = which.overloads(ty);
    let overload = overloads.iter().find(|it| count(&it.parameters) == lanes.len()).unwrap();
    check(
        |k| {
            let next = |&ty: &Type| number(k, ty, lanes.split_off(..ty.lanes.into()).unwrap());
            forms::call(k, which, overload, &Vec::from_iter(overload.parameters.iter().map(next)))
        },
        expected,
    );
}

/// The results are those to the nearest, toward zero, up and down. Integers saturate.
#[rstest]
#[case(Type::F32, -2.5, Type::I8, [-2.0, -2.0, -2.0, -3.0])]
#[case(Type::F16, 255.5, Type::U8, [255.0; 4])]
#[case(Type::F64, NAN, Type::I64, [0.0; 4])]
#[case(Type::I32, -7.0, Type::U32, [0.0; 4])]
#[case(Type::U64, INF, Type::I16, [32767.0; 4])]
#[case(Type::I32, -300.0, Type::I8, [-128.0; 4])]
#[case(Type::U16, 300.0, Type::U8, [255.0; 4])]
#[case(Type::U64, INF, Type::F64, [two(64), two(64) - 2048.0, two(64), two(64) - 2048.0])]
#[case(Type::I16, -2051.0, Type::F16, [-2052.0, -2050.0, -2050.0, -2052.0])]
#[case(Type::F64, 1e300, Type::F16, [INF, 65504.0, INF, 65504.0])]
#[case(Type::F64, -1e-300, Type::F32, [-0.0, -0.0, -0.0, -two(-149)])]
#[case(Type::F32, two(-25), Type::F16, [0.0, 0.0, two(-24), 0.0])]
#[case(Type::F64, 2049.0 + 1e-12, Type::F16, [2050.0, 2048.0, 2050.0, 2048.0])]
fn a_conversion_rounds_once(
    #[case] from: Type,
    #[case] value: f64,
    #[case] to: Type,
    #[case] expected: [f64; 4],
) {
    check(
        |k| {
            let (value, saturate) = (number(k, from, &[value]), to.scalar.is_integer());
            [Nearest, Zero, Up, Down].map(|it| value.convert_with(to, Some(it), saturate)).into()
        },
        &expected,
    );
}

#[test]
fn only_aligned_halves_pad_three_lanes() {
    check(
        |k| {
            let halves = k.local_array(Type::F16, 8);
            halves.vstore(0, k.bits(Type::F16, 0x3c00).splat(8));
            halves.vstore_half(true, Some(Up), 1, number(k, Type::F32, &[2.0, 3.0, 2048.5]));
            vec![halves.vload_half(3, false, 1), halves.vload(2, 3), halves.vload_half(1, true, 5)]
        },
        &[1.0, 2.0, 3.0, 2050.0, 1.0, 3.0],
    );
}
