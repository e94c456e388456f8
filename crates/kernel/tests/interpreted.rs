//! The SPIR-V lowering and the interpreter, against Rust's own arithmetic.

mod cases;

use cases::{Cases, Input};
use rstest::rstest;
use urcts_spirv_interpreter::{Argument, Module, Program};

fn interpret(cases: Cases, threads: usize) {
    let program = Program::link(&[&Module::parse(&cases.module.spirv()).unwrap()]).unwrap();
    for launch in &cases.launches {
        let (mut output, mut buffers) = (vec![0u64; launch.expected.len()], Vec::new());
        let mut arguments = vec![Argument::Pointer(output.as_mut_ptr().cast())];
        arguments.extend(launch.inputs.iter().map(|input| match input {
            Input::Value(bytes) => Argument::Bytes(bytes),
            Input::Local(size) => Argument::Local(*size),
            Input::Buffer(bytes) => {
                let word =
                    |chunk: &[u8]| chunk.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte));
                let buffer = buffers.push_mut(Vec::from_iter(bytes.chunks(8).map(word)));
                Argument::Pointer(buffer.as_mut_ptr().cast())
            }
        }));
        // SAFETY: each case stays within its buffers.
        unsafe { program.kernel(&launch.kernel).unwrap().run(&launch.range, &arguments, threads) }
            .unwrap();
        launch.check(&output);
    }
}

#[rstest]
fn operations_agree_with_rust(
    #[values(cases::integers, cases::floats, cases::bools)] family: fn(u8) -> Cases,
    #[values(1, 2, 3, 4, 8, 16)] lanes: u8,
) {
    interpret(family(lanes), 1);
}

#[rstest]
fn kernels_run_as_written(#[values(1, 4)] threads: usize) {
    interpret(cases::execution(), threads);
    interpret(cases::dimensions(), threads);
}
