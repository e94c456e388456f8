//! Errors, and the per-thread record of the last one.

use std::{
    cell::RefCell,
    ffi::{CString, c_char},
    fmt,
};

use urcts_api::ur_result_t;

/// The result of anything that an adapter does.
pub type Result<T> = std::result::Result<T, Error>;

/// A result code, with the driver's account of it where there is one.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error {
    /// What the entry point returns.
    pub code: ur_result_t,
    detail: Option<Box<(i32, String)>>,
}

impl Error {
    /// A failure that the adapter itself explains.
    pub fn new(code: ur_result_t, message: impl Into<String>) -> Self {
        Self::driver(code, 0, message)
    }

    /// A driver's failure. `urAdapterGetLastError` gives `native` and `message` afterwards.
    pub fn driver(code: ur_result_t, native: i32, message: impl Into<String>) -> Self {
        Self { code, detail: Some(Box::new((native, message.into()))) }
    }

    /// The driver's own code, or 0.
    pub fn native(&self) -> i32 {
        self.detail.as_ref().map_or(0, |detail| detail.0)
    }

    /// Makes this the calling thread's last error, if it has more to say than its code.
    pub(crate) fn remember(&self) {
        if let Some((native, message)) = self.detail.as_deref() {
            // While the thread exits its storage is gone, and nobody can ask any more.
            let _ = LAST.try_with(|last| last.replace((*native, c_string(message))));
        }
    }
}

impl From<ur_result_t> for Error {
    fn from(code: ur_result_t) -> Self {
        Self { code, detail: None }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.detail {
            Some(detail) => f.write_str(&detail.1),
            None => self.code.fmt(f),
        }
    }
}

impl std::error::Error for Error {}

thread_local! {
    static LAST: RefCell<(i32, CString)> = RefCell::default();
}

/// This thread's last error. The text stays in place until the thread's next error.
pub(crate) fn last() -> (i32, *const c_char) {
    let read = |last: &RefCell<(i32, CString)>| (last.borrow().0, last.borrow().1.as_ptr());
    LAST.try_with(read).unwrap_or((0, c"".as_ptr()))
}

pub(crate) fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', " ")).unwrap_or_default()
}
