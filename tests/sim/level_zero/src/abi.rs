//! The conventions of Level Zero's calls.

use std::ffi::{c_char, c_void};

use crate::{machine::MACHINE, sys::*};

pub type Outcome = Result<(), ze_result_t>;

/// Defines entry points. References stand for the pointers and handles that Level Zero requires to
/// be valid.
///
/// Each is also exported under its name, so that the library can stand in for the loader. The
/// tables hold the private ones, which a real loader's symbols cannot displace.
macro_rules! entry_points {
    ($(fn $name:ident($($parameter:ident: $type:ty),* $(,)?) $body:block)*) => {$(
        pub extern "C" fn $name($($parameter: $type),*) -> ze_result_t {
            #[unsafe(export_name = stringify!($name))]
            extern "C" fn exported($($parameter: $type),*) -> ze_result_t {
                $name($($parameter),*)
            }
            $crate::abi::enter(stringify!($name), || $body)
        }
    )*};
}

pub(crate) use entry_points;

pub fn enter(function: &str, body: impl FnOnce() -> Outcome) -> ze_result_t {
    MACHINE.failure(function).or_else(|| body().err()).unwrap_or(ZE_RESULT_SUCCESS)
}

/// Fails with `error` unless `holds`.
pub fn require(holds: bool, error: ze_result_t) -> Outcome {
    holds.then_some(()).ok_or(error)
}

/// Where a caller wants a new object's handle, which is the address of its box.
pub type New<'a, T> = &'a mut *mut T;

pub fn give<T>(object: T, out: New<T>) -> Outcome {
    *out = Box::into_raw(Box::new(object));
    Ok(())
}

/// A caller's array: null, or as long as the count beside it says. Only C makes one.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Array<T>(*mut T);

impl<T> Array<T> {
    /// Gives a count of zero the number of `items`. Otherwise writes as many as fit.
    pub fn fill<I>(
        self,
        count: &mut u32,
        items: impl IntoIterator<Item = I>,
        write: impl Fn(&mut T, I),
    ) -> Outcome {
        let mut items: Vec<_> = items.into_iter().collect();
        let wanted = *count > 0 && !self.0.is_null();
        if wanted {
            items.truncate(*count as usize);
        }
        *count = items.len() as u32;
        for (index, item) in items.into_iter().enumerate().filter(|_| wanted) {
            // SAFETY: the index is below the count that the caller gave with the array.
            write(unsafe { &mut *self.0.add(index) }, item);
        }
        Ok(())
    }
}

impl Array<u8> {
    /// As [`Self::fill`], for a size in bytes.
    pub fn bytes(self, size: &mut usize, bytes: impl IntoIterator<Item = u8>) -> Outcome {
        let mut count = *size as u32;
        self.fill(&mut count, bytes, |out, byte| *out = byte).map(|()| *size = count as usize)
    }
}

/// A caller's input: `count` items, or none at null.
///
/// # Safety
/// `first` is null or has that many, for as long as the result is used.
pub unsafe fn items<'a, T>(first: *const T, count: usize) -> &'a [T] {
    // SAFETY: the caller vouches for the items.
    if first.is_null() { &[] } else { unsafe { std::slice::from_raw_parts(first, count) } }
}

impl<T: 'static> Array<*const T> {
    /// A handle is the address of what it stands for.
    pub fn handles(self, count: &mut u32, all: impl IntoIterator<Item = &'static T>) -> Outcome {
        self.fill(count, all, |out, item| *out = item)
    }
}

/// The struct tagged `tag` in the chain that starts at `next`. An old driver knows none.
///
/// # Safety
/// `next` is a caller's `pNext`, and `T` is the struct of `tag`.
pub unsafe fn chained<'a, T>(mut next: *mut c_void, tag: ze_structure_type_t) -> Option<&'a mut T> {
    while !next.is_null() && !MACHINE.old {
        // SAFETY: every struct in a chain starts with these members.
        let link = unsafe { next.cast::<ze_base_properties_t>().read() };
        if link.stype == tag {
            // SAFETY: the caller vouches for the type.
            return Some(unsafe { &mut *next.cast() });
        }
        next = link.pNext;
    }
    None
}

/// `text` as a terminated array.
pub fn name<const N: usize>(text: &str) -> [c_char; N] {
    std::array::from_fn(|index| text.as_bytes().get(index).map_or(0, |&byte| byte as c_char))
}
