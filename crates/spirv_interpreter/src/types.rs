//! The types that a value can have.

use spirv::{AccessQualifier, StorageClass};

use crate::Shape;

/// A scalar or a vector. A bool has one bit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Data {
    pub float: bool,
    pub bits: u8,
    pub lanes: u8,
}

impl Data {
    pub fn lane_size(self) -> u8 {
        self.bits.div_ceil(8)
    }

    pub fn size(self) -> usize {
        usize::from(self.lane_size() * self.lanes.next_power_of_two())
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Type {
    Void,
    Data(Data),
    Array(Data, usize),
    Pointer(StorageClass, Data),
    ArrayPointer(StorageClass, Data, usize),
    /// A structure or a private pointer to one, by its index among the module's. Its registers hold
    /// the lanes of each member in turn.
    Structure {
        index: usize,
        lanes: u8,
    },
    Image(Shape, AccessQualifier),
    Sampler,
    SampledImage(Shape),
}
