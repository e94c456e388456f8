//! Queries about a program or a kernel on the device under test.

use urcts_api::*;

use super::Asker;
use crate::{
    outcome::{Step, ensure, ensure_eq},
    suites::Cx,
    target::Word,
};

pub trait DeviceQuery: Enumeration + std::fmt::Debug {
    type Subject: Handle;
    const FUNCTION: &str;

    /// A skip if the query is unsupported.
    fn bytes(self, cx: &Cx, subject: Self::Subject) -> Step<Vec<u8>> {
        let subject = vec![subject.as_ptr() as u64, cx.device.as_ptr() as u64];
        let query = cx.translate(Self::NAME, self.raw())?;
        Asker { target: cx, function: Self::FUNCTION, subject, query }.bytes()
    }

    /// It must be a string of the size reported.
    fn text(self, cx: &Cx, subject: Self::Subject) -> Step<String> {
        let bytes = self.bytes(cx, subject)?;
        let end = bytes.iter().position(|&byte| byte == 0);
        ensure(end.is_some(), "the string has no terminator", "a terminator", "none")?;
        Ok(String::from_utf8_lossy(&bytes[..end.unwrap_or_default()]).into_owned())
    }

    fn values<T: Word, const N: usize>(self, cx: &Cx, subject: Self::Subject) -> Step<[T; N]> {
        let (bytes, size) = (self.bytes(cx, subject)?, size_of::<T>());
        ensure_eq("the size is not that of the declared type", N * size, bytes.len())?;
        Ok(std::array::from_fn(|index| T::from_bytes(&bytes[index * size..][..size])))
    }
}

impl DeviceQuery for ur_program_build_info_t {
    type Subject = ur_program_handle_t;
    const FUNCTION: &str = "urProgramGetBuildInfo";
}

impl DeviceQuery for ur_kernel_group_info_t {
    type Subject = ur_kernel_handle_t;
    const FUNCTION: &str = "urKernelGetGroupInfo";
}

impl DeviceQuery for ur_kernel_sub_group_info_t {
    type Subject = ur_kernel_handle_t;
    const FUNCTION: &str = "urKernelGetSubGroupInfo";
}
