//! OpenCL, called directly.

// Each call is on a live object, with buffers of the sizes that it states.
#![allow(clippy::undocumented_unsafe_blocks)]

use std::{collections::HashMap, ffi::c_void, fs, ptr::null_mut, sync::LazyLock};

use crate::sys::*;

static CL: LazyLock<Library> = LazyLock::new(|| unsafe { Library::new("libOpenCL.so.1") }.unwrap());

/// The value of a macro in the headers that is a hexadecimal number or one bit.
pub fn defined(name: &str) -> Option<u32> {
    static MACROS: LazyLock<HashMap<String, u32>> = LazyLock::new(|| {
        let read = |file| fs::read_to_string(format!("/usr/include/CL/{file}")).unwrap();
        let parse = |line: &str| {
            let words: Vec<_> = line.strip_prefix("#define")?.split_whitespace().collect();
            let value = match words[1..] {
                ["(1", "<<", bit, ..] => 1u32.checked_shl(bit.strip_suffix(')')?.parse().ok()?)?,
                [number, ..] => u32::from_str_radix(number.strip_prefix("0x")?, 16).ok()?,
                [] => return None,
            };
            Some((words[0].to_owned(), value))
        };
        (read("cl.h") + &read("cl_ext.h")).lines().filter_map(parse).collect()
    });
    MACROS.get(name).copied()
}

fn bytes(get: impl Fn(usize, *mut c_void, *mut usize) -> cl_int) -> Option<Vec<u8>> {
    let mut size = 0;
    (get(0, null_mut(), &mut size) == 0).then(|| {
        let mut value = vec![0u8; size];
        assert!(size == 0 || get(size, value.as_mut_ptr().cast(), null_mut()) == 0);
        value
    })
}

pub fn number(bytes: &[u8]) -> u64 {
    bytes.iter().rfold(0, |number, &byte| number << 8 | u64::from(byte))
}

pub fn text(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap().trim_end_matches('\0').into()
}

#[derive(Clone, Copy)]
pub struct Platform(pub cl_platform_id);

pub fn platforms() -> Vec<Platform> {
    let (mut all, mut count) = ([null_mut(); 8], 0);
    assert_eq!(unsafe { CL.clGetPlatformIDs(8, all.as_mut_ptr(), &mut count) }, 0);
    all.into_iter().take(count as usize).map(Platform).collect()
}

impl Platform {
    pub fn info(self, name: u32) -> Vec<u8> {
        bytes(|room, value, size| unsafe { CL.clGetPlatformInfo(self.0, name, room, value, size) })
            .unwrap()
    }

    pub fn device(self) -> Device {
        let (all, mut device) = (CL_DEVICE_TYPE_ALL.into(), null_mut());
        assert_eq!(unsafe { CL.clGetDeviceIDs(self.0, all, 1, &mut device, null_mut()) }, 0);
        Device(device as usize)
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Device(pub usize);

impl Device {
    fn raw(self) -> cl_device_id {
        self.0 as cl_device_id
    }

    pub fn info(self, name: u32) -> Option<Vec<u8>> {
        bytes(|room, value, size| unsafe {
            CL.clGetDeviceInfo(self.raw(), name, room, value, size)
        })
    }

    pub fn number(self, name: u32) -> u64 {
        number(&self.info(name).unwrap())
    }

    pub fn references(self) -> u64 {
        self.number(CL_DEVICE_REFERENCE_COUNT)
    }

    pub fn retain(self) {
        assert_eq!(unsafe { CL.clRetainDevice(self.raw()) }, 0);
    }

    pub fn release(self) {
        assert_eq!(unsafe { CL.clReleaseDevice(self.raw()) }, 0);
    }

    /// The sub-devices that a kind and its values give, or the driver's status.
    pub fn split(self, kind: u32, values: &[u32]) -> Result<Vec<Self>, cl_int> {
        let how: Vec<_> = [&[kind], values, &[0, 0]].concat().iter().map(|&n| n as isize).collect();
        let create = |room, all, count| unsafe {
            CL.clCreateSubDevices(self.raw(), how.as_ptr(), room, all, count)
        };
        let mut count = 0;
        match create(0, null_mut(), &raw mut count) {
            0 => {
                let mut all = vec![null_mut(); count as usize];
                assert_eq!(create(count, all.as_mut_ptr(), null_mut()), 0);
                Ok(all.into_iter().map(|device| Self(device as usize)).collect())
            }
            status => Err(status),
        }
    }

    /// Its clock and the host's.
    pub fn timers(self) -> Option<[u64; 2]> {
        let (mut device, mut host) = (0, 0);
        let status = unsafe { CL.clGetDeviceAndHostTimer(self.raw(), &mut device, &mut host) };
        (status == 0).then_some([device, host])
    }
}
