//! What can leak, and how much growth counts.

use std::thread;

use urcts_api::ur_device_info_t as Info;
use urcts_target::os::holdings;

use crate::fixtures::prelude::*;

const MIB: i64 = 1 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Resource {
    Threads,
    Descriptors,
    Heap,
    Mappings,
    DeviceMemory,
}

impl Resource {
    /// A failure names the first that leaks. A thread takes heap with it, and heap takes mappings.
    pub const ALL: [Self; 5] =
        [Self::Threads, Self::Descriptors, Self::Heap, Self::Mappings, Self::DeviceMemory];

    pub fn name(self) -> &'static str {
        match self {
            Self::Threads => "threads",
            Self::Descriptors => "file descriptors",
            Self::Heap => "heap memory",
            Self::Mappings => "mapped memory",
            Self::DeviceMemory => "device memory",
        }
    }

    /// So much of it, in words.
    pub fn amount(self, amount: f64) -> String {
        match self {
            Self::Threads | Self::Descriptors => format!("{amount:.1} {}", self.name()),
            _ => format!("{amount:.0} bytes of {}", self.name()),
        }
    }

    /// How many bytes a unit of it counts for in a leak's size.
    pub fn bytes(self) -> f64 {
        match self {
            Self::Threads | Self::Descriptors => 4096.0,
            Self::Heap | Self::Mappings | Self::DeviceMemory => 1.0,
        }
    }

    /// The least growth per repetition that counts.
    pub fn threshold(self) -> f64 {
        match self {
            Self::Threads | Self::Descriptors => 0.25,
            // Half of the smallest block that `malloc` gives out.
            Self::Heap => 16.0,
            Self::Mappings | Self::DeviceMemory => 1024.0,
        }
    }

    /// How many windows in a row make its growth steady.
    pub fn steady_windows(self) -> u32 {
        match self {
            Self::Threads | Self::Descriptors | Self::Heap => 3,
            // Each new arena of `malloc` reserves a quarter of the allowance at once.
            Self::Mappings => 5,
            // Other processes may cause growth by chance.
            Self::DeviceMemory => 6,
        }
    }

    /// More than a cache or a pool is taken to hold. A case stops once steady growth has cost this much.
    pub fn allowance(self) -> i64 {
        match self {
            // A pool may start a thread or two for each processor, and only as work comes.
            Self::Threads => 64 + 2 * thread::available_parallelism().map_or(1, usize::from) as i64,
            Self::Descriptors => 128,
            Self::Heap => 64 * MIB,
            Self::Mappings | Self::DeviceMemory => 256 * MIB,
        }
    }

    /// Whether other processes move the figure too.
    pub fn is_shared(self) -> bool {
        self == Self::DeviceMemory
    }

    /// Whether it is worth watching. Where a device's memory is the machine's, the heap and the mappings
    /// show this process's part of it.
    pub fn applies(self, cx: &Cx) -> bool {
        // The queries' own cases judge a refusal.
        self != Self::DeviceMemory
            || (cx.named(cx.device, Info::TYPE) != Ok(ur_device_type_t::CPU)
                && cx.number(cx.device, Info::HOST_UNIFIED_MEMORY).unwrap_or(0) == 0)
    }

    /// How much is in use, from an arbitrary origin, if that can be told.
    pub fn level(self, cx: &Cx) -> Option<i64> {
        let level = match self {
            Self::Threads => holdings::threads(),
            Self::Descriptors => holdings::descriptors(),
            Self::Heap => holdings::heap_bytes(),
            Self::Mappings => holdings::mapped_bytes(),
            Self::DeviceMemory => {
                let free = cx.number(cx.device, Info::GLOBAL_MEM_FREE).ok()?;
                return Some(-i64::try_from(free).ok()?);
            }
        };
        level?.try_into().ok()
    }
}
