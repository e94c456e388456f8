//! An instruction of a binary, and its operands.

use spirv::Op;

use crate::{Error, Result, malformed};

#[derive(Debug, Clone)]
pub struct Instruction {
    pub op: Op,
    pub words: Vec<u32>,
}

impl Instruction {
    pub fn word(&self, index: usize) -> Result<u32> {
        self.words
            .get(index)
            .map_or_else(|| malformed(format!("Op{:?} is too short", self.op)), |&word| Ok(word))
    }

    /// The operands from `index` on.
    pub fn rest(&self, index: usize) -> &[u32] {
        self.words.get(index..).unwrap_or_default()
    }

    /// An operand that is an enumerator.
    pub fn known<T>(&self, index: usize, convert: fn(u32) -> Option<T>) -> Result<T> {
        let word = self.word(index)?;
        convert(word)
            .ok_or_else(|| Error::Unsupported(format!("Op{:?} with the operand {word}", self.op)))
    }

    pub fn string(&self, index: usize) -> Result<String> {
        let bytes: Vec<_> = self.rest(index).iter().flat_map(|word| word.to_le_bytes()).collect();
        match bytes.iter().position(|&byte| byte == 0) {
            Some(end) => Ok(String::from_utf8_lossy(&bytes[..end]).into()),
            None => malformed(format!("a string in Op{:?} has no end", self.op)),
        }
    }
}
