//! The lowerings, judged by other people's tools.

mod cases;
#[path = "forms/execution.rs"]
mod execution;
mod forms;
#[path = "forms/images.rs"]
mod images;

use std::{fs, process::Command, ptr};

use cases::{Cases, Input};
use opencl3::{
    command_queue::CommandQueue,
    context::Context,
    device::{CL_DEVICE_TYPE_ALL, Device, get_all_devices},
    kernel::{Kernel, set_kernel_arg},
    memory::{Buffer, CL_MEM_COPY_HOST_PTR},
    program::Program,
};
use rstest::rstest;
use urcts_kernel::{
    Builtin, Module, Scalar, Type,
    rtc::{Compiler, Vendor},
};
use urcts_testkit::{in_child, opencl_driver, runtime};

fn portable() -> Vec<Cases> {
    let mut all = vec![cases::execution(), cases::bools(16)];
    for lanes in [1, 3] {
        all.extend([cases::bools(lanes), cases::floats(lanes), cases::integers(lanes)]);
    }
    all
}

fn single_features() -> impl Iterator<Item = (&'static str, Module)> {
    execution::all().into_iter().chain(images::all())
}

fn all_but_half() -> Vec<Scalar> {
    Scalar::NUMBERS.into_iter().filter(|&it| it != Scalar::F16).collect()
}

#[test]
#[ignore = "needs `cargo xtask interop`"]
fn the_spirv_is_valid() {
    let mut linked = Module::new();
    let export =
        linked.export("f", |f| f.parameter(Type::I8) + f.specialization_constant(1, -1i8)).unwrap();
    let import = linked.import("g", &[Type::I8], Type::BOOL).unwrap();
    linked
        .kernel("k", |k| {
            _ = k.call(&import, &[k.call(&export, &[k.constant(1i8)])])
                & k.specialization_constant(2, true)
        })
        .unwrap();
    let plain =
        portable().into_iter().chain([cases::dimensions()]).map(|it| (it.module, "opencl1.2"));
    let file = tempfile::NamedTempFile::new().unwrap();
    // The validator cannot be told that an OpenCL device has half arithmetic.
    let builtins = [(&Scalar::NUMBERS[..], "spv1.0"), (&all_but_half(), "opencl1.2")]
        .map(|(scalars, it)| (forms::everything(scalars, &[1, 3, 16], |_, _| true), it));
    // The validator may be older than the clock, or than its scopes for kernels.
    let execution = single_features().filter(|it| it.0 != "clock").map(|it| (it.1, "spv1.0"));
    for (module, environment) in
        plain.chain(builtins).chain(execution).chain([(linked, "opencl2.2")])
    {
        fs::write(&file, module.spirv()).unwrap();
        let output = Command::new("spirv-val")
            .args(["--target-env", environment])
            .arg(file.path())
            .output()
            .unwrap();
        assert!(output.status.success(), "{output:?}");
    }
}

#[rstest]
#[ignore = "needs `cargo xtask interop`"]
fn opencl_agrees_with_rust(
    #[values("intel", "pocl-7.1")] driver: &str,
    #[values("spirv", "source")] form: &str,
) {
    in_child(opencl_driver(driver), &[], || {
        let context =
            Context::from_device(&Device::new(get_all_devices(CL_DEVICE_TYPE_ALL).unwrap()[0]))
                .unwrap();
        let queue = CommandQueue::create_default_with_properties(&context, 0, 0).unwrap();
        for Cases { module, launches } in portable().into_iter().chain([cases::dimensions()]) {
            let program = match form {
                "spirv" => Program::create_from_il(&context, &module.spirv()),
                _ => Program::create_from_source(&context, &module.opencl_c().unwrap()),
            };
            let mut program = program.unwrap();
            if let Err(error) =
                program.build(context.devices(), if form == "spirv" { "" } else { "-cl-std=CL1.2" })
            {
                panic!("{error}: {}", program.get_build_log(context.devices()[0]).unwrap());
            }
            for launch in launches {
                let kernel = Kernel::create(&program, &launch.kernel).unwrap();
                let (mut output, mut buffers) = (vec![0u64; launch.expected.len()], Vec::new());
                let (range, dimensions) = (launch.range, launch.range.dimensions);
                // SAFETY: the sizes are those of the data, and each case stays within its buffers.
                unsafe {
                    let out = Buffer::<u64>::create(
                        &context,
                        CL_MEM_COPY_HOST_PTR,
                        output.len(),
                        output.as_mut_ptr().cast(),
                    )
                    .unwrap();
                    kernel.set_arg(0, &out).unwrap();
                    for (input, index) in launch.inputs.iter().zip(1..) {
                        match input {
                            Input::Value(bytes) => set_kernel_arg(
                                kernel.get(),
                                index,
                                bytes.len(),
                                bytes.as_ptr().cast(),
                            )
                            .unwrap(),
                            Input::Local(size) => {
                                kernel.set_arg_local_buffer(index, *size).unwrap()
                            }
                            Input::Buffer(bytes) => {
                                let buffer = Buffer::<u8>::create(
                                    &context,
                                    CL_MEM_COPY_HOST_PTR,
                                    bytes.len(),
                                    bytes.as_ptr().cast_mut().cast(),
                                );
                                kernel.set_arg(index, &*buffers.push_mut(buffer.unwrap())).unwrap();
                            }
                        }
                    }
                    let [offset, global, local] = [&range.offset, &range.global, &range.local]
                        .map(|it| ptr::from_ref(it).cast());
                    queue
                        .enqueue_nd_range_kernel(
                            kernel.get(),
                            dimensions,
                            offset,
                            global,
                            local,
                            &[],
                        )
                        .unwrap();
                    queue.enqueue_read_buffer(&out, 1, 0, &mut output, &[]).unwrap();
                }
                launch.check(&output);
            }
        }
    });
}

#[rstest]
#[case::nvrtc(Vendor::Nvidia, "nvrtc-13.0/lib", "compute_75")]
#[case::hiprtc(Vendor::Amd, "hip-6.3/lib", "gfx90a")]
#[ignore = "needs `cargo xtask interop`"]
fn the_cpp_compiles(#[case] vendor: Vendor, #[case] folder: &str, #[case] architecture: &str) {
    in_child(vec![("LD_LIBRARY_PATH", runtime(folder).into())], &[], || {
        let compiler = Compiler::open(vendor).unwrap();
        for Cases { module, .. } in portable() {
            let source = if vendor == Vendor::Nvidia { module.cuda() } else { module.hip() };
            let code = compiler
                .compile(&source.unwrap(), architecture)
                .unwrap_or_else(|error| panic!("{error}"));
            let code = String::from_utf8_lossy(&code);
            for kernel in module.kernels() {
                assert!(
                    code.contains(&format!("{}_with_offset", kernel.name)),
                    "{} has no twin",
                    kernel.name
                );
            }
        }
        let error = compiler.compile("int x = undeclared_name;", architecture).unwrap_err();
        assert!(error.to_string().contains("undeclared_name"), "{error}");
    });
}

#[rstest]
#[case::nvrtc(Vendor::Nvidia, "nvrtc-13.0/lib", "compute_75")]
#[case::hiprtc(Vendor::Amd, "hip-6.3/lib", "gfx90a")]
#[ignore = "needs `cargo xtask interop`"]
fn every_expressible_builtin_compiles(
    #[case] vendor: Vendor,
    #[case] folder: &str,
    #[case] architecture: &str,
) {
    in_child(vec![("LD_LIBRARY_PATH", runtime(folder).into())], &[], || {
        let lower = if vendor == Vendor::Nvidia { Module::cuda } else { Module::hip };
        let module = forms::everything(&Scalar::NUMBERS, &[1, 4], |which, ty| {
            let mut alone = Module::new();
            forms::add_builtin(&mut alone, which, ty);
            lower(&alone).is_ok()
        });
        // Everything is checked, but code is made only for halves, which have inline assembly.
        let source = lower(&module).unwrap();
        let lines = source.lines().filter(|it| !it.contains("__global__") || it.contains("_f16("));
        let compiled = Compiler::open(vendor)
            .unwrap()
            .compile(&Vec::from_iter(lines).join("\n"), architecture);
        compiled.unwrap_or_else(|error| panic!("{error}"));
    });
}

#[rstest]
#[case("intel", "spirv")]
#[case("pocl-7.1", "spirv")]
#[case("pocl-3.1", "source")]
#[ignore = "needs `cargo xtask interop`"]
fn every_builtin_builds(#[case] driver: &str, #[case] form: &str) {
    in_child(opencl_driver(driver), &[], || {
        let device = Device::new(get_all_devices(CL_DEVICE_TYPE_ALL).unwrap()[0]);
        let context = Context::from_device(&device).unwrap();
        let has_half = device.extensions().unwrap().contains("cl_khr_fp16");
        let scalars = &[Scalar::I32, Scalar::F32, Scalar::F16][..2 + usize::from(has_half)];
        let module = forms::everything(scalars, &[2, 3], |which, ty| match which {
            // Intel's library lacks these for halves.
            Builtin::Shuffle | Builtin::Shuffle2 => driver != "intel" || ty.scalar != Scalar::F16,
            _ => ty.lanes == 3,
        });
        let program = match form {
            "spirv" => Program::create_from_il(&context, &module.spirv()),
            _ => Program::create_from_source(&context, &module.opencl_c().unwrap()),
        };
        let mut program = program.unwrap();
        if let Err(error) = program.build(context.devices(), "") {
            panic!("{error}: {}", program.get_build_log(device.id()).unwrap());
        }
        assert_eq!(program.get_num_kernels().unwrap(), module.kernels().count());
    });
}

#[rstest]
#[case::nvrtc(Vendor::Nvidia, "nvrtc-13.0/lib", "sm_75", &["work-group collectives", "copies", "image formats"])]
#[case::hiprtc(Vendor::Amd, "hip-6.3/lib", "gfx90a", &["ordered atomics", "floats and flags", "casts", "work-group collectives", "sub-groups", "copies"])]
#[ignore = "needs `cargo xtask interop`"]
fn the_execution_model_compiles(
    #[case] vendor: Vendor,
    #[case] folder: &str,
    #[case] architecture: &str,
    #[case] inexpressible: &[&str],
) {
    in_child(vec![("LD_LIBRARY_PATH", runtime(folder).into())], &[], || {
        let compiler = Compiler::open(vendor).unwrap();
        for (name, module) in single_features() {
            let source = if vendor == Vendor::Nvidia { module.cuda() } else { module.hip() };
            let lacks_images = vendor == Vendor::Amd && images::all().iter().any(|it| it.0 == name);
            assert_eq!(source.is_err(), lacks_images || inexpressible.contains(&name), "{name}");
            if let Ok(source) = source {
                compiler
                    .compile(&source, architecture)
                    .unwrap_or_else(|error| panic!("{name}: {error}"));
            }
        }
    });
}

/// They are apart from the other forms, since OpenCL C has none and the validator may be older.
#[test]
#[ignore = "needs `cargo xtask interop`"]
fn bindless_images_compile_for_cuda_alone() {
    in_child(vec![("LD_LIBRARY_PATH", runtime("nvrtc-13.0/lib").into())], &[], || {
        let module = images::bindless();
        Compiler::open(Vendor::Nvidia).unwrap().compile(&module.cuda().unwrap(), "sm_75").unwrap();
        assert_eq!(
            [module.opencl_c(), module.hip()].map(|it| it.unwrap_err().to_string()),
            ["OpenCL C", "HIP"].map(|it| format!("{it} cannot express bindless images"))
        );
    });
}

/// A driver finds a variable only by its symbol, even if no kernel uses it.
#[rstest]
#[case::nvrtc(Vendor::Nvidia, "nvrtc-13.0/lib", "compute_75", " table[12]")]
#[case::hiprtc(Vendor::Amd, "hip-6.3/lib", "gfx90a", "\0table\0")]
#[ignore = "needs `cargo xtask interop`"]
fn a_variable_keeps_its_name(
    #[case] vendor: Vendor,
    #[case] folder: &str,
    #[case] architecture: &str,
    #[case] symbol: &str,
) {
    in_child(vec![("LD_LIBRARY_PATH", runtime(folder).into())], &[], || {
        let mut module = Module::new();
        module.variable("table", Type::U32, [1, 2, 3]).unwrap();
        let source = if vendor == Vendor::Nvidia { module.cuda() } else { module.hip() };
        let code = Compiler::open(vendor).unwrap().compile(&source.unwrap(), architecture).unwrap();
        assert!(String::from_utf8_lossy(&code).contains(symbol));
    });
}

#[test]
#[ignore = "needs `cargo xtask interop`"]
fn the_execution_model_builds_from_opencl_c() {
    in_child(opencl_driver("intel"), &[], || {
        let device = Device::new(get_all_devices(CL_DEVICE_TYPE_ALL).unwrap()[0]);
        let context = Context::from_device(&device).unwrap();
        for (name, module) in single_features() {
            let source = module.opencl_c().unwrap();
            Program::create_and_build_from_source(&context, &source, "-cl-std=CL3.0")
                .unwrap_or_else(|log| panic!("{name}: {log}"));
        }
    });
}
