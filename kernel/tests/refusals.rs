//! What the builder and the lowerings refuse.

use rstest::rstest;
use urcts_kernel::{Builder, Module, Type};

#[rstest]
#[case(|k: &Builder| _ = k.constant(1u32) + 1i32, "add needs u32, not i32")]
#[case(|k: &Builder| _ = k.constant(1f32) << 1, "shl is not defined for f32")]
#[case(|k: &Builder| _ = k.constant(1).splat(2) * k.constant(1).splat(4), "mul needs i32x4, not i32x2")]
#[case(|k: &Builder| _ = k.constant(1).splat(5), "there is no type i32x5")]
#[case(|k: &Builder| _ = k.constant(1).splat(2).lane(2), "lane 2 is not defined for i32x2")]
#[case(|k: &Builder| _ = k.constant(1).bitcast(Type::F64), "bitcast to f64 is not defined for i32")]
#[case(|k: &Builder| _ = k.constant(1).load(0), "indexing is not defined for i32")]
#[case(|k: &Builder| _ = k.parameter(Type::BOOL), "a kernel cannot take bool")]
#[case(|k: &Builder| _ = k.parameter(Type::U32.local()).atomic_add(0, 1u32), "atomic_add is not defined for *local u32")]
#[case(|k: &Builder| _ = k.global_id(3), "there is no dimension 3")]
#[case(|k: &Builder| k.parameter(Type::U8.global()).store(0, 1), "a store needs u8, not i32")]
#[case(|k: &Builder| k.if_then(1, || ()), "a condition needs bool, not i32")]
#[case(|k: &Builder| k.variable(1).set(1.0), "an assignment needs i32, not f64")]
#[case(|k: &Builder| {
    let mut inner = None;
    k.if_then(true, || inner = Some(k.global_id(0)));
    _ = inner.unwrap() + 1u64;
}, "a value is used outside its block; use a variable")]
fn an_ill_formed_kernel_is_not_added(#[case] body: fn(&Builder), #[case] reason: &str) {
    let mut module = Module::new();
    assert_eq!(
        module.kernel("k", body).unwrap_err().to_string(),
        format!("`k` is ill-formed: {reason}")
    );
    assert_eq!(module.kernels().count(), 0);
}

#[test]
fn a_lowering_names_what_it_cannot_express() {
    let [mut special, mut linked, mut dimensions] = [(); 3].map(|()| Module::new());
    special.kernel("k", |k| _ = k.specialization_constant(4, 0)).unwrap();
    linked.import("f", &[], Type::U8).unwrap();
    dimensions.kernel("k", |k| _ = k.dimensions()).unwrap();
    assert_eq!(
        [special.opencl_c(), linked.hip(), dimensions.cuda()].map(|it| it.unwrap_err().to_string()),
        [
            "OpenCL C cannot express specialization constant 4",
            "HIP cannot express the linkage of `f`",
            "CUDA cannot express the number of dimensions"
        ]
    );
}
