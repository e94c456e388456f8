//! Kernels, with the results that Rust's own arithmetic gives for them.

mod arithmetic;
mod execution;

pub use arithmetic::{bools, floats, integers};
pub use execution::{dimensions, execution};
use urcts_kernel::{Literal, Module};
use urcts_spirv_interpreter::Range;

/// A module, and launches of its kernels.
#[derive(Default)]
pub struct Cases {
    pub module: Module,
    pub launches: Vec<Launch>,
}

pub struct Launch {
    pub kernel: String,
    pub range: Range,
    /// Those after the first, which is the output: `u64`s that start as zero.
    pub inputs: Vec<Input>,
    pub expected: Vec<u64>,
}

pub enum Input {
    Buffer(Vec<u8>),
    Value(Vec<u8>),
    Local(usize),
}

impl Launch {
    pub fn check(&self, output: &[u64]) {
        for (index, expected) in self.expected.iter().enumerate() {
            assert_eq!(output[index], *expected, "{}, output {index}", self.kernel);
        }
    }
}

fn bytes<T: Literal>(values: impl IntoIterator<Item = T>) -> Vec<u8> {
    values
        .into_iter()
        .flat_map(|it| it.bits().to_le_bytes().into_iter().take(T::TYPE.size()))
        .collect()
}

fn line(global: usize, local: usize) -> Range {
    Range { dimensions: 1, offset: [0; 3], global: [global, 1, 1], local: [local, 1, 1] }
}
