//! What a binary says about its kernels, for HIP and for CUDA before 12.4, which cannot be asked.

use std::collections::BTreeMap;

use rmpv::Value;

/// The sizes of each kernel's parameters, by its name.
pub type Signatures = BTreeMap<String, Vec<usize>>;

/// `None` for anything but PTX and an uncompressed code object for AMD GPUs.
pub fn read(binary: &[u8]) -> Option<Signatures> {
    match str::from_utf8(binary) {
        Ok(text) => of_ptx(text),
        Err(_) => of_code_object(binary),
    }
}

fn of_ptx(text: &str) -> Option<Signatures> {
    let code: Vec<_> = text.lines().filter_map(|line| line.split("//").next()).collect();
    let entry = |rest: &str| {
        let head = rest.split(['{', ';']).next()?;
        let name = head.split(['(', '.']).next()?.trim();
        let list = head.split(['(', ')']).nth(1).unwrap_or_default();
        let sizes = list.split(".param").skip(1).map(ptx_size).collect::<Option<_>>()?;
        Some((name.to_owned(), sizes))
    };
    code.join(" ").replace('\t', " ").split(".entry ").skip(1).map(entry).collect()
}

/// Of a declaration such as `.u64 a` or `.align 4 .b8 b[12]`.
fn ptx_size(declaration: &str) -> Option<usize> {
    let bits = |word: &str| word.strip_prefix(['b', 'f', 's', 'u'])?.parse::<usize>().ok();
    let bits = declaration.split('.').skip(1).find_map(|part| bits(part.split(' ').next()?))?;
    let count = declaration.split(['[', ']']).nth(1).map_or(Ok(1), |count| count.trim().parse());
    (bits / 8).checked_mul(count.ok()?)
}

/// The type and the owner of the ELF note that holds the metadata, which is MessagePack.
const NOTE: &[u8] = b"\x20\0\0\0AMDGPU\0\0";

/// In a bundle, the first processor's note speaks for all.
fn of_code_object(binary: &[u8]) -> Option<Signatures> {
    let start = binary.windows(NOTE.len()).position(|window| window == NOTE)? + NOTE.len();
    let metadata = rmpv::decode::read_value(&mut &binary[start..]).ok()?;
    let kernel = |kernel: &Value| {
        // The runtime supplies the hidden ones.
        let given = |argument: &&Value| {
            !argument[".value_kind"].as_str().is_some_and(|kind| kind.starts_with("hidden_"))
        };
        let arguments = kernel[".args"].as_array().into_iter().flatten().filter(given);
        let sizes = arguments.map(|argument| argument[".size"].as_u64()?.try_into().ok());
        Some((kernel[".name"].as_str()?.to_owned(), sizes.collect::<Option<_>>()?))
    };
    metadata["amdhsa.kernels"].as_array()?.iter().map(kernel).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn expected() -> Option<Signatures> {
        Some([("bare".into(), vec![]), ("three".into(), vec![8, 1, 12])].into())
    }

    #[test]
    fn ptx() {
        let text = "// .entry remark(.param .u32 a)
            .func helper(.param .b32 a) { ret; }
            .visible .entry\tthree(
                .param .u64 .ptr .align 1 a, // .param .u32 b
                .param .u8 b,
                .param .align 4 .b8 c[12]
            ) .maxntid 8, 1, 1 { .param .b32 inner; }
            .visible .entry bare .maxntid 8, 1, 1 { call helper, (inner); }\0";
        assert_eq!(read(text.as_bytes()), expected());
        assert_eq!(read(b".entry old(.param .surfref image) {}"), None);
    }

    #[test]
    fn code_object() {
        let map = |pairs: &[(&str, Value)]| {
            Value::Map(pairs.iter().map(|(key, value)| ((*key).into(), value.clone())).collect())
        };
        let arguments =
            [(8, "global_buffer"), (1, "by_value"), (12, "by_value"), (4, "hidden_none")]
                .map(|(size, kind)| map(&[(".size", size.into()), (".value_kind", kind.into())]));
        let three = map(&[(".args", arguments.to_vec().into()), (".name", "three".into())]);
        let kernels = vec![three, map(&[(".name", "bare".into())])];
        let mut binary = [b"\x7fELF\xff", NOTE].concat();
        rmpv::encode::write_value(&mut binary, &map(&[("amdhsa.kernels", kernels.into())]))
            .unwrap();
        assert_eq!(read(&binary), expected());
        assert!((5..binary.len()).all(|cut| read(&binary[..cut]).is_none()));
    }
}
