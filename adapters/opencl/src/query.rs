//! OpenCL's `clGet*Info` protocol, as numbers, lists and text.

use urcts_adapter_core::{Error, Result};

use crate::sys::{CL_INVALID_VALUE, cl_uint};

/// An object that answers queries.
pub trait Query {
    /// Writes the answer to the start of `value`, unless that is empty, and returns its size.
    fn read(&self, name: cl_uint, value: &mut [u8]) -> Result<usize>;

    /// A scalar of any width, since the target is little-endian.
    fn number(&self, name: cl_uint) -> Result<u64> {
        let mut value = Aligned([0; 8]);
        self.read(name, &mut value.0)?;
        Ok(u64::from_le_bytes(value.0))
    }

    fn flag(&self, name: cl_uint) -> Result<bool> {
        Ok(self.number(name)? != 0)
    }

    fn bytes(&self, name: cl_uint) -> Result<Vec<u8>> {
        let mut value = vec![0; self.read(name, &mut [])?];
        if !value.is_empty() {
            self.read(name, &mut value)?;
        }
        Ok(value)
    }

    /// An array of `size_t` or `intptr_t`.
    fn words(&self, name: cl_uint) -> Result<Vec<u64>> {
        Ok(self.bytes(name)?.as_chunks().0.iter().copied().map(u64::from_le_bytes).collect())
    }

    fn text(&self, name: cl_uint) -> Result<String> {
        let bytes = self.bytes(name)?;
        let text = bytes.split(|&byte| byte == 0).next().unwrap_or_default();
        Ok(String::from_utf8_lossy(text).into_owned())
    }
}

/// A `clGet*Info` function, with the arguments that come before the query's name.
impl<F: Fn(cl_uint, &mut [u8]) -> Result<usize>> Query for F {
    fn read(&self, name: cl_uint, value: &mut [u8]) -> Result<usize> {
        self(name, value)
    }
}

#[repr(align(8))]
struct Aligned([u8; 8]);

/// Turns the driver's refusal of a query that it does not know into `None`.
pub fn unless_unknown<T>(error: Error) -> Result<Option<T>> {
    if error.native() == CL_INVALID_VALUE { Ok(None) } else { Err(error) }
}
