//! What decides which queries a device answers, and which binaries it runs.

use std::{collections::BTreeSet, ffi::CStr};

use urcts_adapter_core::{Error, Result};
use urcts_api::{ur_device_type_t as Kind, *};

use crate::{query::Query, sys::*};

/// An OpenCL version: major, then minor.
pub type Version = (u32, u32);

/// Reads a version string, which has the form `OpenCL 3.0 anything`.
pub fn version(text: &str) -> Result<Version> {
    let parse = || {
        let (major, minor) = text.strip_prefix("OpenCL ")?.split(' ').next()?.split_once('.')?;
        Some((major.parse().ok()?, minor.parse().ok()?))
    };
    let malformed = || format!("the driver's version, {text:?}, is not in OpenCL's form");
    parse().ok_or_else(|| Error::new(ur_result_t::ERROR_ADAPTER_SPECIFIC, malformed()))
}

/// Who wrote the driver. The device's vendor does not tell: PoCL also drives Intel's processors.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Maker {
    Intel,
    Nvidia,
    Pocl,
    Other,
}

/// The facts about a device that are read once.
pub struct Abilities {
    pub kind: Kind,
    pub version: Version,
    /// The `UR_DEVICE_BINARY_TARGET_*` strings that it can run, best first.
    pub binary_targets: Vec<&'static CStr>,
    /// Whether it makes programs from SPIR-V.
    pub spirv: bool,
    /// Whether `clEnqueueCopyBufferRect` is safe. In PoCL 3 it crashes on a sub-buffer.
    pub copies_boxes: bool,
    /// Whether it runs a whole last work-group, past the range, unless a kernel was compiled from
    /// OpenCL C 2.0 or later. Intel's CPU driver does so with SPIR-V.
    pub overruns_ranges: bool,
    extensions: BTreeSet<String>,
}

impl Abilities {
    pub fn read(platform: &impl Query, device: &impl Query) -> Result<Self> {
        let maker = match platform.text(CL_PLATFORM_VENDOR)? {
            vendor if vendor.starts_with("Intel") => Maker::Intel,
            vendor if vendor.starts_with("NVIDIA") => Maker::Nvidia,
            vendor if vendor == "The pocl project" => Maker::Pocl,
            _ => Maker::Other,
        };
        let extensions = device.text(CL_DEVICE_EXTENSIONS)?;
        let kind = kind(device.number(CL_DEVICE_TYPE)?, maker);
        let mut abilities = Self {
            kind,
            overruns_ranges: maker == Maker::Intel && kind == Kind::CPU,
            version: version(&device.text(CL_DEVICE_VERSION)?)?,
            binary_targets: Vec::new(),
            spirv: false,
            copies_boxes: maker != Maker::Pocl
                || !device.text(CL_DRIVER_VERSION)?.starts_with("3."),
            extensions: extensions.split_whitespace().map(String::from).collect(),
        };
        let spirv = abilities.knows_il() && device.text(CL_DEVICE_IL_VERSION)?.contains("SPIR-V");
        let bits = device.number(CL_DEVICE_ADDRESS_BITS)?;
        abilities.binary_targets = binary_targets(maker, abilities.kind, bits, spirv);
        Ok(Self { spirv, ..abilities })
    }

    pub fn has(&self, extension: &str) -> bool {
        self.extensions.contains(extension)
    }

    /// Whether the device can be asked for its intermediate languages.
    pub fn knows_il(&self) -> bool {
        self.version >= (2, 1) || self.has("cl_khr_il_program")
    }
}

/// OpenCL's type is a set of bits, and does not say what an accelerator is. Intel's are FPGAs.
fn kind(bits: u64, maker: Maker) -> Kind {
    let is = |kind: u32| bits & u64::from(kind) != 0;
    match maker {
        _ if is(CL_DEVICE_TYPE_CPU) => Kind::CPU,
        _ if is(CL_DEVICE_TYPE_GPU) => Kind::GPU,
        Maker::Intel if is(CL_DEVICE_TYPE_ACCELERATOR) => Kind::FPGA,
        _ => Kind::CUSTOM,
    }
}

/// A binary that was compiled ahead of time suits only its maker's driver. NVIDIA's are PTX.
fn binary_targets(maker: Maker, kind: Kind, address_bits: u64, spirv: bool) -> Vec<&'static CStr> {
    let compiled = match (maker, kind, address_bits) {
        (Maker::Intel, Kind::CPU, 64) => Some(UR_DEVICE_BINARY_TARGET_SPIRV64_X86_64),
        (Maker::Intel, Kind::GPU, 64) => Some(UR_DEVICE_BINARY_TARGET_SPIRV64_GEN),
        (Maker::Intel, Kind::FPGA, 64) => Some(UR_DEVICE_BINARY_TARGET_SPIRV64_FPGA),
        (Maker::Nvidia, Kind::GPU, 64) => Some(UR_DEVICE_BINARY_TARGET_NVPTX64),
        _ => None,
    };
    let portable = match address_bits {
        32 => UR_DEVICE_BINARY_TARGET_SPIRV32,
        _ => UR_DEVICE_BINARY_TARGET_SPIRV64,
    };
    compiled.into_iter().chain(spirv.then_some(portable)).collect()
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("OpenCL 3.0 CUDA", Some((3, 0)))]
    #[case("OpenCL 3.0 ", Some((3, 0)))]
    #[case("OpenCL 1.2", Some((1, 2)))]
    #[case("OpenCL 2.10 (Build 0.1)", Some((2, 10)))]
    #[case("OpenCL C 1.2", None)]
    #[case("", None)]
    fn versions(#[case] text: &str, #[case] expected: Option<Version>) {
        assert_eq!(version(text).ok(), expected);
    }

    #[rstest]
    #[case::with_the_default_bit(0b0101, Maker::Nvidia, Kind::GPU)]
    #[case::everything_at_once(0b1111, Maker::Other, Kind::CPU)]
    #[case(0b1000, Maker::Intel, Kind::FPGA)]
    #[case(0b1000, Maker::Other, Kind::CUSTOM)]
    #[case(0b10000, Maker::Intel, Kind::CUSTOM)]
    fn kinds(#[case] bits: u64, #[case] maker: Maker, #[case] expected: Kind) {
        assert_eq!(kind(bits, maker), expected);
    }

    #[rstest]
    #[case(Maker::Intel, Kind::GPU, 64, true, &[c"spir64_gen", c"spir64"])]
    #[case(Maker::Intel, Kind::CPU, 32, true, &[c"spir"])]
    #[case(Maker::Nvidia, Kind::GPU, 64, false, &[c"nvptx64"])]
    #[case(Maker::Other, Kind::GPU, 64, true, &[c"spir64"])]
    #[case(Maker::Other, Kind::CPU, 64, false, &[])]
    fn targets(
        #[case] maker: Maker,
        #[case] kind: Kind,
        #[case] bits: u64,
        #[case] spirv: bool,
        #[case] expected: &[&CStr],
    ) {
        assert_eq!(binary_targets(maker, kind, bits, spirv), expected);
    }
}
