//! What the builder and the lowerings refuse.

use rstest::rstest;
use urcts_kernel::{
    Access, Array, Atomic, Builder, Builtin, Group, Module, Order, Scope, Shape, Space, Type,
};

#[rstest]
#[case(|k: &Builder| _ = k.constant(1u32) + 1i32, "add needs u32, not i32")]
#[case(|k: &Builder| _ = k.constant(1f32) << 1, "shl is not defined for f32")]
#[case(|k: &Builder| _ = k.constant(1).splat(2) * k.constant(1).splat(4), "mul needs i32x4, not i32x2")]
#[case(|k: &Builder| _ = k.constant(1).splat(5), "there is no type i32x5")]
#[case(|k: &Builder| _ = k.constant(1).splat(2).lane(2), "lane 2 is not defined for i32x2")]
#[case(|k: &Builder| _ = k.constant(1).splat(2).swizzle(&[0, 2]), "the swizzle [0, 2] is not defined for i32x2")]
#[case(|k: &Builder| _ = k.constant(1).cast(Type::U8), "a cast to u8 is not defined for i32")]
#[case(|k: &Builder| _ = k.builtin_into(Builtin::Frexp, &[k.constant(1.0)], k.parameter(Type::F64.global())), "frexp cannot write i32 through *global f64")]
#[case(|k: &Builder| _ = k.constant(1).bitcast(Type::F64), "bitcast to f64 is not defined for i32")]
#[case(|k: &Builder| _ = k.constant(1).load(0), "indexing is not defined for i32")]
#[case(|k: &Builder| _ = k.parameter(Type::BOOL), "a kernel cannot take bool")]
#[case(|k: &Builder| _ = k.parameter(Type::U32.local()).atomic_add(0, 1u32), "atomic_add is not defined for *local u32")]
#[case(|k: &Builder| _ = k.parameter(Type::U32.global()).atomic(Atomic::Add, &[], None), "there is no atomic Add of 0 operands with None")]
#[case(|k: &Builder| _ = k.parameter(Type::U8.global()).atomic(Atomic::Increment, &[], None), "an atomic operation is not defined for *global u8")]
#[case(|k: &Builder| k.parameter(Type::U32.global()).atomic_store(1u32, Order::Acquire, Scope::Device), "a store cannot acquire")]
#[case(|k: &Builder| _ = k.constant(1u8).broadcast(Group::Sub, 0u32), "a collective is not defined for u8")]
#[case(|k: &Builder| _ = k.parameter(Type::U8.pointer(Space::Private)), "a kernel cannot take *private u8")]
#[case(|k: &Builder| k.parameter(Type::U8.pointer(Space::Constant)).store(0, 1u8), "a store is not defined for *constant u8")]
#[case(|k: &Builder| _ = k.array(&Array::new(Type::U8.global(), [256])), "no array behind a *global u8 has these elements")]
#[case(|k: &Builder| _ = k.image(Shape::Line, Access::Write).read(0, Type::F32), "an image for Write cannot be read")]
#[case(|k: &Builder| _ = k.image(Shape::Line, Access::ReadWrite).sample(k.sampler(), k.constant(0), Type::F32), "an image for ReadWrite cannot be sampled")]
#[case(|k: &Builder| _ = k.image(Shape::Volume, Access::Read).read(k.constant(0).splat(3), Type::F32), "a coordinate needs i32x4, not i32x3")]
#[case(|k: &Builder| k.image(Shape::Line, Access::Write).write(0, k.constant(0u8)), "no texel has lanes of u8")]
#[case(|k: &Builder| _ = k.image(Shape::Lines, Access::Read).size(2), "there is no axis 2")]
#[case(|k: &Builder| _ = k.bindless(1u64, Shape::Lines), "a bindless image has no layers")]
#[case(|k: &Builder| _ = k.bindless(1u32, Shape::Line), "a handle needs u64, not u32")]
#[case(|k: &Builder| _ = k.bindless(1u64, Shape::Line).sample(0, 0f32, Type::F32), "a coordinate needs f32, not i32")]
#[case(|k: &Builder| _ = k.bindless(1u64, Shape::Line).fetch(0, Type::F16), "no bindless texel has lanes of f16")]
#[case(|k: &Builder| _ = k.global_id(3), "there is no dimension 3")]
#[case(|k: &Builder| k.parameter(Type::U8.global()).store(0, 1), "a store needs u8, not i32")]
#[case(|k: &Builder| k.if_then(1, || ()), "a condition needs bool, not i32")]
#[case(|k: &Builder| k.variable(1).set(1.0), "an assignment needs i32, not f64")]
#[case(|k: &Builder| _ = k.bits(Type::F16, 0x10000), "no constant of f16 has the bits 0x10000")]
#[case(|k: &Builder| _ = k.builtin(Builtin::Sin, &[]), "sin is not defined for ()")]
#[case(|k: &Builder| _ = k.builtin(Builtin::NativeSin, &[k.constant(1.0)]), "native_sin is not defined for (f64)")]
#[case(|k: &Builder| _ = k.builtin(Builtin::Pow, &[k.constant(1.0).splat(2), k.constant(1.0)]), "pow is not defined for (f64x2, f64)")]
#[case(|k: &Builder| _ = k.builtin(Builtin::Length, &[k.constant(1.0).splat(8)]), "length is not defined for (f64x8)")]
#[case(|k: &Builder| _ = k.builtin(Builtin::Any, &[k.constant(1u8)]), "any is not defined for (u8)")]
#[case(|k: &Builder| _ = k.builtin(Builtin::Modf, &[k.constant(1.0)]), "modf needs `builtin_pair`")]
#[case(|k: &Builder| _ = k.builtin_pair(Builtin::Cos, &[k.constant(1.0)]), "cos needs `builtin`")]
#[case(|k: &Builder| _ = k.constant(1).convert_with(Type::F32, None, true), "saturating conversion to f32 is not defined for i32")]
#[case(|k: &Builder| _ = k.parameter(Type::U8.vector(2).global()).vload(2, 0), "vload is not defined for *global u8x2")]
#[case(|k: &Builder| k.parameter(Type::U8.global()).vstore(0, k.constant(1).splat(2)), "vstore needs u8x2, not i32x2")]
#[case(|k: &Builder| _ = k.parameter(Type::U16.global()).vload_half(2, false, 0), "vload_half is not defined for *global u16")]
#[case(|k: &Builder| k.parameter(Type::F16.global()).vstore_half(false, None, 0, 1), "storing as half is not defined for i32")]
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

#[test]
fn a_variable_needs_a_free_name_and_a_language_that_has_it() {
    let mut module = Module::new();
    module.variable("v", Type::U8, [1]).unwrap();
    let errors = [
        module.kernel("v", |_| ()).unwrap_err(),
        module.variable("w", Type::U8, []).unwrap_err(),
        module.opencl_c().unwrap_err(),
    ];
    assert_eq!(
        errors.map(|it| it.to_string()),
        [
            "`v` is ill-formed: its name is taken",
            "`w` is ill-formed: no array behind a *global u8 has these elements",
            "OpenCL C cannot express a variable that the host can reach"
        ]
    );
}

#[test]
fn only_opencl_c_has_its_own_text() {
    let mut module = Module::new();
    let body = |k: &Builder| _ = k.verbatim(Type::I32, "$r = !$0;", &[k.constant(1f32)]);
    module.kernel("k", body).unwrap();
    assert!(module.opencl_c().unwrap().contains("int v1; { v1 = !v0; }"));
    let refusal = module.cuda().unwrap_err().to_string();
    assert_eq!(refusal, "CUDA cannot express OpenCL C's `$r = !$0;`");
}
