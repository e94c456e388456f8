//! Whether an answer is a legal value of its declared type.

use urcts_spec::{Api, CType, Shape};

use crate::{
    outcome::{Verdict, ensure, inferred, mismatch},
    target::Word,
};

/// `bytes` has the size of `ty`, or of whole elements of it.
pub(super) fn check(api: &Api, ty: &CType, bytes: &[u8]) -> Verdict {
    match api.shape(ty) {
        Some(Shape::Array(_)) if ty.base == "char" && ty.pointers == 0 => string(bytes),
        Some(Shape::Array(_)) => {
            let element = ty.element();
            let size = api.layout(&element).map_or(1, |layout| layout.size);
            bytes.chunks(size).try_for_each(|bytes| check(api, &element, bytes))
        }
        Some(Shape::Record(record)) if !record.union => {
            let offsets = api.layout(ty).map(|layout| layout.offsets).unwrap_or_default();
            record.members.iter().zip(offsets).try_for_each(|(member, offset)| {
                let size = api.layout(&member.ty).map_or(0, |layout| layout.size);
                check(api, &member.ty, &bytes[offset..][..size])
            })
        }
        // `ur_bool_t` is a byte, whose values the spec leaves open. Applications read it as a `bool`.
        Some(Shape::Bool) => inferred(ensure(
            bytes[0] <= 1,
            "a boolean is neither 0 nor 1, the values of C's bool",
            "0 or 1",
            bytes[0],
        )),
        Some(Shape::Enum(legal)) if !legal.allows(u32::from_bytes(bytes)) => {
            let actual = api.show_enum(&ty.base, u32::from_bytes(bytes));
            Err(mismatch("the answer is not a legal value of its type", ty, actual))
        }
        _ => Ok(()),
    }
}

/// For each byte of an answer of `size`, whether it lies between or after a struct's members. C
/// gives such a byte no value.
pub(super) fn padding(api: &Api, ty: &CType, size: usize) -> Vec<bool> {
    let size_of = |ty: &CType| api.layout(ty).map_or(1, |layout| layout.size);
    match api.shape(ty) {
        Some(Shape::Array(_)) => {
            let element = ty.element();
            padding(api, &element, size_of(&element)).into_iter().cycle().take(size).collect()
        }
        Some(Shape::Record(record)) if !record.union => {
            let offsets = api.layout(ty).map(|layout| layout.offsets).unwrap_or_default();
            let mut bytes = vec![true; size];
            for (member, offset) in record.members.iter().zip(offsets) {
                let own = padding(api, &member.ty, size_of(&member.ty));
                bytes[offset..][..own.len()].copy_from_slice(&own);
            }
            bytes
        }
        _ => vec![false; size],
    }
}

fn string(bytes: &[u8]) -> Verdict {
    let expected = format!("a terminator as the last of the {} bytes", bytes.len());
    match bytes.iter().position(|&byte| byte == 0) {
        None => Err(mismatch("the string has no terminator", expected, "none")),
        Some(end) if end + 1 == bytes.len() => Ok(()),
        Some(end) => {
            let actual = format!("one after {end} bytes");
            Err(mismatch("the size is more than the string's actual size", expected, actual))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::target::built;

    #[test]
    fn only_the_gaps_of_a_struct_are_padding() {
        let queries = built().enumeration("ur_physical_mem_info_t").unwrap();
        let gaps = |name, size| {
            let ty = &queries.named(name).unwrap().query.as_ref().unwrap().ty;
            let bytes = padding(built(), ty, size);
            Vec::from_iter((0..size).filter(|&at| bytes[at]))
        };
        assert_eq!(gaps("PROPERTIES", 24), [4, 5, 6, 7, 20, 21, 22, 23]);
        assert_eq!(gaps("SIZE", 8), [0usize; 0]);
    }
}
