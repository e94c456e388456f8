//! The kinds of card. Counts and sizes are those of one tile.

use crate::sys::*;

pub struct Model {
    pub key: &'static str,
    pub name: &'static str,
    pub vendor: u32,
    pub id: u32,
    /// Architecture, release and revision.
    pub ip: [u32; 3],
    pub flags: ze_device_property_flags_t,
    pub tiles: u32,
    /// Slices, sub-slices in each, and execution units in each of those.
    pub shape: [u32; 3],
    pub simd_width: u32,
    pub compute_engines: u32,
    pub megahertz: u32,
    pub memory: u64,
    /// Its clock in megahertz and its bytes per nanosecond; zero where the driver does not know.
    pub memory_speed: [u32; 2],
    pub cache: usize,
    pub cache_line: usize,
    pub timer_hertz: u64,
    /// Of global timestamps, and of a kernel's.
    pub timer_bits: [u32; 2],
    pub fp64: bool,
    pub images: bool,
    pub fans: usize,
    /// The most that it may draw, if that can be read.
    pub milliwatts: Option<i32>,
}

const ARC: Model = Model {
    key: "arc",
    name: "Simulated Arc",
    vendor: 0x8086,
    id: 0x56a0,
    ip: [12, 55, 8],
    flags: 0,
    tiles: 1,
    shape: [8, 4, 16],
    simd_width: 8,
    compute_engines: 1,
    megahertz: 2400,
    memory: 16 << 30,
    memory_speed: [2187, 560],
    cache: 16 << 20,
    cache_line: 64,
    timer_hertz: 19_200_000,
    timer_bits: [36, 32],
    fp64: false,
    images: true,
    fans: 2,
    milliwatts: Some(225_000),
};

pub static MODELS: [Model; 5] = [
    Model {
        key: "max",
        name: "Simulated Max",
        id: 0x0bd5,
        ip: [12, 60, 7],
        flags: ZE_DEVICE_PROPERTY_FLAG_ECC | ZE_DEVICE_PROPERTY_FLAG_ONDEMANDPAGING,
        tiles: 2,
        shape: [4, 16, 8],
        simd_width: 16,
        compute_engines: 4,
        megahertz: 1600,
        memory: 64 << 30,
        memory_speed: [3200, 1638],
        cache: 192 << 20,
        timer_hertz: 12_500_000,
        fp64: true,
        images: false,
        fans: 0,
        milliwatts: Some(600_000),
        ..ARC
    },
    ARC,
    Model {
        key: "iris",
        name: "Simulated Iris",
        id: 0x9a49,
        ip: [12, 0, 0],
        flags: ZE_DEVICE_PROPERTY_FLAG_INTEGRATED,
        shape: [1, 6, 16],
        megahertz: 1300,
        memory: 8 << 30,
        memory_speed: [0, 0],
        cache: 3840 << 10,
        fans: 0,
        milliwatts: None,
        ..ARC
    },
    Model {
        key: "xe2",
        name: "Simulated Xe2",
        id: 0xe20b,
        ip: [20, 1, 0],
        shape: [5, 4, 8],
        simd_width: 16,
        megahertz: 2850,
        memory: 12 << 30,
        cache: 18 << 20,
        cache_line: 256,
        timer_bits: [64, 64],
        fp64: true,
        ..ARC
    },
    Model { key: "other", name: "Simulated GPU of another vendor", vendor: 0x1234, id: 1, ..ARC },
];

impl Model {
    pub fn largest_allocation(&self) -> u64 {
        self.memory / 4
    }
}
