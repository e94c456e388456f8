//! SPIR-V with its specialization constants. The driver takes their values with no size and ignores
//! an unknown ID, so both are checked here.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use spirv::{Decoration, MAGIC_NUMBER, Op};
use urcts_adapter_core::{Error, Result};
use urcts_api::ur_result_t as Code;

#[derive(Clone)]
pub struct Il {
    pub(crate) bytes: Arc<[u8]>,
    /// The constants that are set, by their ID.
    pub(crate) values: BTreeMap<u32, u64>,
    /// The ID and the size in bytes of each constant.
    sizes: Vec<(u32, usize)>,
}

impl Il {
    pub(crate) fn new(bytes: &[u8]) -> Result<Self> {
        let invalid = || Error::new(Code::ERROR_INVALID_BINARY, "the IL is not SPIR-V");
        let sizes = sizes(bytes).ok_or_else(invalid)?;
        Ok(Self { bytes: bytes.into(), values: BTreeMap::new(), sizes })
    }

    pub(crate) fn set(&mut self, id: u32, value: &[u8]) -> Result<()> {
        let Some(&(_, size)) = self.sizes.iter().find(|(known, _)| *known == id) else {
            let why = format!("there is no specialization constant {id}");
            return Err(Error::new(Code::ERROR_INVALID_SPEC_ID, why));
        };
        let mut bytes = [0; 8];
        let Some(room) = bytes.get_mut(..size).filter(|_| size == value.len()) else {
            let why = format!("specialization constant {id} has {size} bytes");
            return Err(Error::new(Code::ERROR_INVALID_VALUE, why));
        };
        room.copy_from_slice(value);
        self.values.insert(id, u64::from_ne_bytes(bytes));
        Ok(())
    }
}

/// `None` unless `bytes` is a header and whole instructions.
fn sizes(bytes: &[u8]) -> Option<Vec<(u32, usize)>> {
    let (words, []) = bytes.as_chunks() else { return None };
    let mut orders = [u32::from_le_bytes, u32::from_be_bytes].into_iter();
    let read = orders.find(|read| words.first().is_some_and(|&it| read(it) == MAGIC_NUMBER))?;
    let words: Vec<_> = words.iter().copied().map(read).collect();
    let (mut rest, mut ids, mut sizes) = (words.get(5..)?, Vec::new(), HashMap::new());
    while let Some(first) = rest.first() {
        let operands = rest.split_off(..(first >> 16) as usize)?.get(1..)?;
        match (Op::from_u32(first & 0xffff), operands) {
            (Some(Op::Decorate), &[target, what, id]) if what == Decoration::SpecId as u32 => {
                ids.push((id, target));
            }
            (Some(Op::TypeInt | Op::TypeFloat), &[result, bits, ..]) => {
                sizes.insert(result, bits as usize / 8);
            }
            (Some(Op::SpecConstantTrue | Op::SpecConstantFalse), &[_, result]) => {
                sizes.insert(result, 1);
            }
            (Some(Op::SpecConstant), &[ty, result, ..]) => {
                sizes.insert(result, *sizes.get(&ty)?);
            }
            _ => {}
        }
    }
    Some(ids.into_iter().filter_map(|(id, target)| Some((id, *sizes.get(&target)?))).collect())
}
