//! A user's command that turns kernels into a device's binary.

use std::path::Path;

use serde::{Deserialize, Serialize};

const BINARY: &str = "{binary}";

/// What the command compiles.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum KernelSource {
    SpirV,
    OpenClC,
}

impl KernelSource {
    fn placeholder(self) -> &'static str {
        match self {
            Self::SpirV => "{spirv}",
            Self::OpenClC => "{opencl_c}",
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct KernelCompiler {
    words: Vec<String>,
    source: KernelSource,
}

impl KernelCompiler {
    pub fn new(words: Vec<String>) -> Result<Self, &'static str> {
        let has = |placeholder| words.iter().any(|word| word.contains(placeholder));
        let mut sources = vec![KernelSource::SpirV, KernelSource::OpenClC];
        sources.retain(|source| has(source.placeholder()));
        match sources[..] {
            [source] if has(BINARY) => Ok(Self { words, source }),
            [_] => Err("the command must name its output as {binary}"),
            _ => Err("the command must name its input as either {spirv} or {opencl_c}"),
        }
    }

    /// As the user gave it.
    pub fn command(&self) -> &[String] {
        &self.words
    }

    pub fn source(&self) -> KernelSource {
        self.source
    }

    /// The program and its arguments, for these files.
    pub fn words(&self, input: &Path, output: &Path) -> Vec<String> {
        let fill = |word: &String| {
            word.replace(self.source.placeholder(), &input.to_string_lossy())
                .replace(BINARY, &output.to_string_lossy())
        };
        self.words.iter().map(fill).collect()
    }
}
