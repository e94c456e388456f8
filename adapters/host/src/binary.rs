//! The host's program binaries: SPIR-V modules, each with the specialization constants set on it.

use urcts_spirv_interpreter::{Error, Module};

/// Counts and lengths follow as 32-bit little-endian numbers. The last byte is the version.
const MAGIC: &[u8] = b"urcts-host\0\x01";

#[derive(Clone)]
pub struct Unit {
    il: Vec<u8>,
    constants: Vec<(u32, Vec<u8>)>,
}

impl Unit {
    pub fn new(il: &[u8]) -> Self {
        Self { il: il.to_vec(), constants: Vec::new() }
    }

    pub fn module(&self) -> Result<Module, Error> {
        let mut module = Module::parse(&self.il)?;
        self.constants.iter().try_for_each(|(id, value)| module.specialize(*id, value))?;
        Ok(module)
    }

    pub fn specialize(&mut self, id: u32, value: &[u8]) -> Result<(), Error> {
        self.module()?.specialize(id, value)?;
        self.constants.retain(|(other, _)| *other != id);
        self.constants.push((id, value.to_vec()));
        Ok(())
    }

    /// Empty if there are no units.
    pub fn encode(units: &[Self]) -> Vec<u8> {
        let number = |number: usize| (number as u32).to_le_bytes();
        let mut binary = if units.is_empty() { Vec::new() } else { MAGIC.to_vec() };
        for Self { il, constants } in units {
            binary.extend([&number(il.len()), &il[..], &number(constants.len())].concat());
            for (id, value) in constants {
                binary.extend([&id.to_le_bytes(), &number(value.len()), &value[..]].concat());
            }
        }
        binary
    }

    /// Plain SPIR-V is a binary too.
    pub fn decode(binary: &[u8]) -> Option<Vec<Self>> {
        fn number(rest: &mut &[u8]) -> Option<u32> {
            Some(u32::from_le_bytes(rest.split_off(..4)?.try_into().ok()?))
        }
        fn bytes(rest: &mut &[u8]) -> Option<Vec<u8>> {
            let length = number(rest)? as usize;
            Some(rest.split_off(..length)?.to_vec())
        }
        let Some(mut rest) = binary.strip_prefix(MAGIC) else {
            return Some(vec![Self::new(binary)]);
        };
        let mut units = Vec::new();
        while units.is_empty() || !rest.is_empty() {
            let il = bytes(&mut rest)?;
            let constants =
                (0..number(&mut rest)?).map(|_| Some((number(&mut rest)?, bytes(&mut rest)?)));
            units.push(Self { il, constants: constants.collect::<Option<_>>()? });
        }
        Some(units)
    }
}
