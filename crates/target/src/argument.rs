//! Arguments, and how they read in a report.

use std::{
    ffi::{CStr, c_char, c_void},
    slice,
};

use urcts_spec::{Api, CType, Shape};

use crate::{Fenced, Out, Word, fence::Truth};

/// One argument of a call.
#[derive(Clone, Copy)]
pub enum Arg<'a> {
    /// A number, a handle or an address, passed as it is.
    Word(u64),
    /// An enumerator or flags of the built spec, to be looked up by name in the target's revision.
    Enum(u32),
    /// Memory that the target reads, or a struct passed by value. Its padding may be uninitialized.
    Input(*const u8, usize),
    /// Memory that the target writes.
    Output(&'a Fenced),
}

impl<'a> Arg<'a> {
    pub fn input<T: ?Sized>(value: &'a T) -> Self {
        Self::Input((&raw const *value).cast(), size_of_val(value))
    }

    /// What the callee receives. An enumerator is still in the built spec's terms.
    pub fn word(&self) -> u64 {
        match *self {
            Self::Word(word) => word,
            Self::Enum(value) => value.into(),
            Self::Input(start, _) => start as u64,
            Self::Output(buffer) => buffer.address(),
        }
    }

    /// The argument as a report shows it: no addresses, so that runs compare equal.
    pub(super) fn show(&self, api: &Api, ty: &CType, word: u64) -> String {
        match *self {
            Self::Output(buffer) => format!("<{} bytes>", buffer.len()),
            Self::Input(start, length) if ty.is_string() => {
                // SAFETY: a string has no padding, and the caller's borrow of it spans the call.
                let bytes = unsafe { slice::from_raw_parts(start, length.saturating_sub(1)) };
                format!("{:?}", String::from_utf8_lossy(bytes))
            }
            Self::Input(start, length) => {
                let element = ty.element();
                let size = api.layout(&element).map_or(usize::MAX, |layout| layout.size);
                match length / size {
                    1 => show_memory(api, &element, start),
                    0 => format!("<{length} bytes>"),
                    count => format!("<{count} elements>"),
                }
            }
            Self::Word(_) | Self::Enum(_) => show_word(api, ty, word),
        }
    }
}

fn show_word(api: &Api, ty: &CType, word: u64) -> String {
    match api.shape(ty) {
        Some(Shape::Enum(_)) => api.show_enum(&ty.base, word as u32),
        Some(Shape::Pointer | Shape::Handle | Shape::Callback) if word == 0 => "NULL".to_owned(),
        Some(Shape::Pointer | Shape::Callback) => "<pointer>".to_owned(),
        Some(Shape::Handle) => "<handle>".to_owned(),
        _ if ty.base.ends_with("handle_t") && word != 0 => "<handle>".to_owned(),
        Some(Shape::Signed(4)) => (word as i32).to_string(),
        _ => word.to_string(),
    }
}

/// `start` points to a whole `ty`.
fn show_memory(api: &Api, ty: &CType, start: *const u8) -> String {
    let (Some(shape), Some(layout)) = (api.shape(ty), api.layout(ty)) else {
        return "?".to_owned();
    };
    match shape {
        Shape::Record(record) if !record.union => {
            let members = record.members.iter().zip(layout.offsets);
            let own =
                members.filter(|(member, _)| !["stype", "pNext"].contains(&member.name.as_str()));
            let show = |(member, offset): (&urcts_spec::Field, _)| {
                format!(
                    "{}={}",
                    member.name,
                    show_memory(api, &member.ty, start.wrapping_add(offset))
                )
            };
            format!("{{{}}}", own.map(show).collect::<Vec<_>>().join(", "))
        }
        Shape::Record(_) | Shape::Array(_) => "..".to_owned(),
        // SAFETY: this is a scalar within the caller's value, so its bytes are initialized.
        _ => show_word(
            api,
            ty,
            u64::from_bytes(unsafe { slice::from_raw_parts(start, layout.size) }),
        ),
    }
}

/// What a case may pass for a parameter of the pointer type `P`.
pub trait Pointer<P> {
    fn arg(&self) -> Arg<'_>;
}

/// The null pointer, of any type.
pub struct Null;

impl<P> Pointer<P> for Null {
    fn arg(&self) -> Arg<'_> {
        Arg::Word(0)
    }
}

impl<P, T: Pointer<P>> Pointer<P> for Option<T> {
    fn arg(&self) -> Arg<'_> {
        self.as_ref().map_or(Arg::Word(0), T::arg)
    }
}

impl Pointer<*mut bool> for Truth<'_> {
    fn arg(&self) -> Arg<'_> {
        Arg::Output(self.0)
    }
}

impl<T> Pointer<*mut T> for &Out<T> {
    fn arg(&self) -> Arg<'_> {
        Arg::Output(self)
    }
}

impl Pointer<*mut c_void> for *mut c_void {
    fn arg(&self) -> Arg<'_> {
        Arg::Word(*self as u64)
    }
}

impl Pointer<*const c_void> for *mut c_void {
    fn arg(&self) -> Arg<'_> {
        Arg::Word(*self as u64)
    }
}

impl Pointer<*mut c_void> for &Fenced {
    fn arg(&self) -> Arg<'_> {
        Arg::Output(self)
    }
}

impl Pointer<*const c_void> for &Fenced {
    fn arg(&self) -> Arg<'_> {
        Arg::Output(self)
    }
}

/// Only for what the call itself reads, such as a pattern. A command's data is a [`Fenced`].
impl Pointer<*const c_void> for &[u8] {
    fn arg(&self) -> Arg<'_> {
        Arg::input(*self)
    }
}

/// The spec leaves `const` off some inputs.
impl<T> Pointer<*mut T> for &[T] {
    fn arg(&self) -> Arg<'_> {
        Arg::input(*self)
    }
}

impl<T> Pointer<*const T> for &[T] {
    fn arg(&self) -> Arg<'_> {
        Arg::input(*self)
    }
}

impl Pointer<*const c_char> for &CStr {
    fn arg(&self) -> Arg<'_> {
        Arg::input(self.to_bytes_with_nul())
    }
}

/// The text at a pointer that the target gave out as a terminated string; `None` if it is null.
#[allow(
    clippy::not_unsafe_ptr_arg_deref,
    reason = "like a call of the target, it runs only in a worker"
)]
pub fn read_string(pointer: *const c_char) -> Option<String> {
    // SAFETY: the spec promises a terminated string. A target that breaks the promise crashes this
    // worker, which is reported as its fault.
    (!pointer.is_null()).then(|| unsafe { CStr::from_ptr(pointer) }.to_string_lossy().into_owned())
}
