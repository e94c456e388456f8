//! The little that the adapter reads of SPIR-V itself.

const MAGIC: u32 = 0x0723_0203;

/// The words after the header, if `il` has SPIR-V's, in either byte order, and is whole words.
fn instructions(il: &[u8]) -> Option<Vec<u32>> {
    let ([first, _, _, _, _, rest @ ..], []) = il.as_chunks() else { return None };
    let mut orders = [u32::from_le_bytes, u32::from_be_bytes].into_iter();
    let read = orders.find(|read| read(*first) == MAGIC)?;
    Some(rest.iter().copied().map(read).collect())
}

pub fn is_spirv(il: &[u8]) -> bool {
    instructions(il).is_some()
}

/// Whether it names OpenCL C 2.0 or later as its source.
pub fn is_from_opencl_2(il: &[u8]) -> bool {
    const OP_SOURCE: u32 = 3;
    const OPENCL_C: u32 = 3;
    let words = instructions(il).unwrap_or_default();
    let mut rest = &words[..];
    while let [first, language, version, ..] = *rest {
        if first & 0xffff == OP_SOURCE {
            return language == OPENCL_C && version >= 200_000;
        }
        rest = rest.get((first >> 16).max(1) as usize..).unwrap_or_default();
    }
    false
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    const SOURCE: u32 = 3 << 16 | 3;

    #[rstest]
    #[case::opencl_c_2(&[2 << 16 | 17, 4, SOURCE, 3, 200_000], true)]
    #[case::opencl_c_1_2(&[SOURCE, 3, 102_000], false)]
    #[case::another_language(&[SOURCE, 4, 200_000], false)]
    #[case::only_operands(&[4 << 16 | 17, SOURCE, 3, 200_000], false)]
    #[case::impossible_lengths(&[0, 9 << 16, 0, 0], false)]
    fn the_source_is_read_in_either_byte_order(
        #[case] words: &[u32],
        #[case] expected: bool,
        #[values(u32::to_le_bytes, u32::to_be_bytes)] write: fn(u32) -> [u8; 4],
    ) {
        let il = Vec::from_iter([MAGIC, 0, 0, 0, 0].iter().chain(words).flat_map(|it| write(*it)));
        assert_eq!(is_from_opencl_2(&il), expected);
        assert!(is_spirv(&il) && ![&il[..16], &il[..21], &il[4..]].into_iter().any(is_spirv));
    }
}
