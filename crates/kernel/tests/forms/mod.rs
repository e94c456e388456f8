//! A kernel for every overload of every built-in, for every conversion, and for every packed access.

use urcts_kernel::{Builder, Builtin, Module, Overload, Rounding, Scalar, Type, Value};

const ROUNDINGS: [Option<Rounding>; 5] = {
    use Rounding::*;
    [None, Some(Nearest), Some(Zero), Some(Up), Some(Down)]
};

/// Calls a built-in, and gives its result and any output.
pub fn call<'b>(
    k: &'b Builder,
    which: Builtin,
    overload: &Overload,
    arguments: &[Value],
) -> Vec<Value<'b>> {
    match overload.output {
        Some(_) => <[_; 2]>::from(k.builtin_pair(which, arguments)).into(),
        None => vec![k.builtin(which, arguments)],
    }
}

/// Adds a kernel that calls each overload of `which` for `ty`, if there is any.
pub fn add_builtin(module: &mut Module, which: Builtin, ty: Type) {
    let overloads = which.overloads(ty);
    let body = |k: &Builder| {
        let i = k.global_id(0);
        for overload in &overloads {
            let load = |ty: &Type| k.parameter(ty.global()).load(i);
            let arguments: Vec<_> = overload.parameters.iter().map(load).collect();
            for value in call(k, which, overload, &arguments) {
                k.parameter(value.ty().global()).store(i, value);
            }
            if let Some(output) = overload.output {
                let pointer = k.parameter(Type::U8.global()).cast(output).element(i);
                let value = k.builtin_into(which, &arguments, pointer);
                k.parameter(value.ty().global()).store(i, value);
            }
        }
    };
    if !overloads.is_empty() {
        module.kernel(&format!("k_{which}_{ty}"), body).unwrap();
    }
}

/// Adds a kernel that converts `from` to each of `targets` in every way.
pub fn add_conversions(module: &mut Module, from: Type, targets: &[Scalar]) {
    let body = |k: &Builder| {
        let value = k.parameter(from.global()).load(0);
        for &to in targets {
            let out = k.parameter(Type::of(to).vector(from.lanes).global());
            for (rounding, index) in ROUNDINGS.into_iter().zip(0..) {
                out.store(index, value.convert_with(Type::of(to), rounding, false));
                if to.is_integer() {
                    out.store(index + 5, value.convert_with(Type::of(to), rounding, true));
                }
            }
        }
    };
    module.kernel(&format!("k_convert_{from}"), body).unwrap();
}

/// Adds a kernel that moves `ty` between global and local memory, packed in every way.
pub fn add_packing(module: &mut Module, ty: Type) {
    let body = |k: &Builder| {
        let (lane, i) = (ty.vector(1), k.local_id(0));
        let (global, local) = (k.parameter(lane.global()), k.parameter(lane.local()));
        let (far, near) = (k.parameter(Type::F16.global()), k.parameter(Type::F16.local()));
        local.vstore(i, global.vload(ty.lanes, i));
        k.barrier();
        global.vstore(i, local.vload(4, 0).swizzle(&[3, 3, 0]));
        global.vstore(i, local.vload(ty.lanes, 0));
        if [Type::F32, Type::F64].contains(&lane) {
            for (aligned, from, to) in [(false, far, near), (true, near, far)] {
                for (rounding, offset) in ROUNDINGS.into_iter().zip(0..) {
                    let value = from.vload_half(ty.lanes, aligned, offset).convert(lane);
                    to.vstore_half(aligned, rounding, offset, value + value);
                }
            }
        }
    };
    module.kernel(&format!("k_pack_{ty}"), body).unwrap();
}

/// All of the above for these types, with the built-ins that `wanted` accepts.
pub fn everything(
    scalars: &[Scalar],
    widths: &[u8],
    wanted: impl Fn(Builtin, Type) -> bool,
) -> Module {
    let mut module = Module::new();
    for ty in scalars.iter().flat_map(|&it| widths.iter().map(move |&n| Type::of(it).vector(n))) {
        for &which in Builtin::ALL.iter().filter(|&&which| wanted(which, ty)) {
            // `nan` of u16 is a half.
            let known =
                |it: &Overload| it.result.scalar != Scalar::F16 || scalars.contains(&Scalar::F16);
            if which.overloads(ty).iter().all(known) {
                add_builtin(&mut module, which, ty);
            }
        }
        add_conversions(&mut module, ty, scalars);
        add_packing(&mut module, ty);
    }
    module
}
