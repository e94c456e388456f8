//! What a target prints, kept within a size.

use std::collections::VecDeque;

/// How much a result keeps.
const IN_A_RESULT: usize = 4000;
/// How much is read for what the leak-checking layer says.
pub const IN_FULL: usize = 256 << 10;
/// How much `--logs` keeps for one case.
pub const IN_A_LOG: usize = 64 << 20;

/// The start, where a sanitizer says what it has found, and the end, which explains a crash.
#[derive(Clone, Default)]
pub struct Printed {
    half: usize,
    start: Vec<u8>,
    left_out: usize,
    end: VecDeque<u8>,
}

impl Printed {
    pub fn within(size: usize) -> Self {
        Self { half: size / 2, ..Self::default() }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        let (start, rest) = bytes.split_at(bytes.len().min(self.half - self.start.len()));
        self.start.extend(start);
        self.end.extend(rest);
        let excess = self.end.len().saturating_sub(self.half);
        self.end.drain(..excess);
        self.left_out += excess;
    }

    pub fn take(&mut self) -> Vec<u8> {
        let Self { mut start, left_out, end, .. } =
            std::mem::replace(self, Self::within(2 * self.half));
        if left_out > 0 {
            start.extend(b"\n[...]\n");
        }
        start.extend(end);
        start
    }
}

/// As much of `printed` as a result keeps.
pub fn for_a_result(printed: &[u8]) -> String {
    let mut kept = Printed::within(IN_A_RESULT);
    kept.push(printed);
    String::from_utf8_lossy(&kept.take()).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_middle_is_lost() {
        let mut printed = Printed::within(6);
        printed.push(b"abcdef");
        assert_eq!(printed.take(), b"abcdef");
        [&b"ab"[..], b"cdefg", b"hi"].into_iter().for_each(|part| printed.push(part));
        assert_eq!(printed.take(), b"abc\n[...]\nghi");
    }
}
