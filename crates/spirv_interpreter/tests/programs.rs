//! Linking, specializing and refusing. `urcts-kernel` tests what each instruction computes.

use urcts_kernel::{Builder, Builtin, Module as Source, Rounding, Type};
use urcts_spirv_interpreter::{Argument, Error, Module, Parameter, Program, Range};

const FOUR: Range = Range { dimensions: 1, offset: [0; 3], global: [4, 1, 1], local: [4, 1, 1] };

fn source(body: impl FnOnce(&Builder)) -> Source {
    let mut source = Source::new();
    source.kernel("k", body).unwrap();
    source
}

fn parse(source: &Source) -> Module {
    Module::parse(&source.spirv()).unwrap()
}

/// Runs `k`, whose first parameter points to one `u64` per work-item.
fn run(modules: &[&Module], range: Range, rest: &[Argument]) -> Result<[u64; 4], Error> {
    let mut out = [0; 4];
    let arguments = [&[Argument::Pointer(out.as_mut_ptr().cast())], rest].concat();
    // SAFETY: these kernels touch no other global memory.
    unsafe { Program::link(modules)?.kernel("k").unwrap().run(&range, &arguments, 2) }?;
    Ok(out)
}

#[test]
fn modules_are_specialized_and_linked() {
    let [mut library, mut other, mut main] = [(); 3].map(|()| Source::new());
    library.export("f", |f| f.parameter(Type::U64) * f.specialization_constant(3, 2u64)).unwrap();
    other.export("f", |f| f.parameter(Type::U8)).unwrap();
    let f = main.import("f", &[Type::U64], Type::U64).unwrap();
    let body = |k: &Builder| {
        let value = k.specialization_constant(1, true).select(k.call(&f, &[k.global_id(0)]), 9u64);
        k.parameter(Type::U64.global()).store(k.global_id(0), value);
    };
    main.kernel("k", body).unwrap();
    let [mut library, other, mut main] = [&library, &other, &main].map(parse);

    assert_eq!(run(&[&main, &library], FOUR, &[]), Ok([0, 2, 4, 6]));
    library.specialize(3, &5u64.to_ne_bytes()).unwrap();
    assert_eq!(run(&[&library, &main], FOUR, &[]), Ok([0, 5, 10, 15]));
    main.specialize(1, &[0]).unwrap();
    assert_eq!(run(&[&library, &main], FOUR, &[]), Ok([9; 4]));

    assert_eq!(library.specialize(3, &[0]), Err(Error::ConstantSize { id: 3, size: 8 }));
    assert_eq!(library.specialize(4, &[0]), Err(Error::UnknownConstant(4)));
    let log = |modules: &[&Module]| Program::link(modules).unwrap_err().to_string();
    assert_eq!(log(&[&main]), "cannot link: `f` is imported, and no module exports it");
    assert_eq!(log(&[&main, &other]), "cannot link: `f` is exported with another type");
    assert_eq!(log(&[&library, &other]), "cannot link: `f` is defined twice");
}

#[test]
fn a_kernel_describes_itself_and_holds_launches_to_that() {
    let module = parse(&source(|k| {
        k.require_work_group_size([4, 1, 1]);
        let (out, given) = (k.parameter(Type::U64.global()), k.parameter(Type::U8.local()));
        k.parameter(Type::I16.vector(3));
        k.private_array(Type::U16, 5).store(k.local_id(0), 0u16);
        out.store(0, (given.address() | k.local_array(Type::U8, 3).address()) % 128u64 + 1u64);
    }));
    let program = Program::link(&[&module]).unwrap();
    let [kernel] = program.kernels() else { panic!("not one kernel") };
    assert_eq!(kernel.parameters(), [Parameter::Global, Parameter::Local, Parameter::Value(8)]);
    assert_eq!((kernel.required_size(), kernel.local_memory()), (Some([4, 1, 1]), 128));
    assert_eq!(kernel.private_memory(), 10);

    let good = [Argument::Local(1), Argument::Bytes(&[0; 8])];
    assert_eq!(run(&[&module], FOUR, &good), Ok([1, 0, 0, 0]));
    assert_eq!(run(&[&module], Range { global: [0, 1, 1], ..FOUR }, &good), Ok([0; 4]));
    for range in [
        Range { local: [2, 1, 1], ..FOUR },
        Range { local: [0; 3], ..FOUR },
        Range { dimensions: 4, ..FOUR },
    ] {
        assert!(matches!(run(&[&module], range, &good), Err(Error::Range(_))), "{range:?}");
    }
    for bad in
        [&good[..1], &[good[0], Argument::Bytes(&[0; 6])], &[Argument::Local(usize::MAX), good[1]]]
    {
        assert!(matches!(run(&[&module], FOUR, bad), Err(Error::Arguments(_))), "{bad:?}");
    }
}

#[test]
fn undefined_behaviour_is_a_fault() {
    let fault = |body: fn(&Builder)| {
        let module = parse(&source(|k| {
            k.parameter(Type::U64.global());
            body(k);
        }));
        run(&[&module], FOUR, &[]).unwrap_err()
    };
    assert_eq!(
        fault(|k| k.if_then(k.local_id(0).eq(2u64), || k.barrier())),
        Error::Fault("a barrier that not the whole group reaches")
    );
    assert_eq!(
        fault(|k| k.local_array(Type::U8, 3).store(k.local_id(0), 0u8)),
        Error::Fault("an access outside local memory")
    );
}

#[test]
fn other_instructions_are_refused_by_name() {
    let mut binary = source(|k| _ = k.constant(1.0) * 2.0 - 3.0).spirv();
    let first_word = |op: spirv::Op| (5 << 16 | op as u32).to_le_bytes();
    for (old, new) in [(spirv::Op::FMul, spirv::Op::FRem), (spirv::Op::FSub, spirv::Op::FMod)] {
        *binary.as_chunks_mut().0.iter_mut().find(|word| **word == first_word(old)).unwrap() =
            first_word(new);
    }
    let log = Program::link(&[&Module::parse(&binary).unwrap()]).unwrap_err().to_string();
    assert_eq!(log, "unsupported SPIR-V: OpFMod, OpFRem");
}

#[test]
fn a_damaged_binary_never_panics() {
    let mut source = Source::new();
    let f = source.function("f", |f| -f.parameter(Type::F32.vector(4))).unwrap();
    let body = |k: &Builder| {
        let (out, own) = (k.parameter(Type::U32.global()), k.local_array(Type::F32.vector(4), 4));
        k.for_range(0u64, k.global_id(1), |i| {
            own.store(i, k.call(&f, &[own.load(i) + 1f32]));
            let halves = k.local_array(Type::F16, 8);
            let (fraction, _) = k.builtin_pair(Builtin::Frexp, &[halves.vload_half(3, true, i)]);
            halves.vstore_half(false, Some(Rounding::Up), i, fraction);
            k.builtin(Builtin::Isnan, &[fraction]).convert_with(Type::I8, None, true);
            k.barrier();
            out.atomic_add(0, i.gt(2u64).select(own.load(0).lane(3).convert(Type::U32), 1u32));
        });
    };
    source.kernel("k", body).unwrap();
    let binary = source.spirv();
    let build = |binary: &[u8]| Program::link(&[&Module::parse(binary)?]);
    for length in 0..binary.len() {
        // A cut just after the memory model leaves a valid module without kernels.
        assert!(
            !build(&binary[..length]).is_ok_and(|it| !it.kernels().is_empty()),
            "{length} bytes"
        );
    }
    let mut refused = 0;
    for bit in 0..binary.len() * 8 {
        let mut damaged = binary.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        refused += usize::from(build(&damaged).is_err());
    }
    assert!(refused > binary.len() * 4, "only {refused} were refused");
}
