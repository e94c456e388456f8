//! Output buffers that show overruns, unwritten outputs and stray writes.

use std::{
    cell::Cell,
    ffi::{c_char, c_void},
    fmt,
    marker::PhantomData,
    ops::{Deref, Range},
};

use crate::{
    outcome::{CaseResult, Harm, Step, Symptom, fail, mismatch},
    trace::{self, Evidence},
};

/// Bytes on either side of a buffer. A multiple of a block, so the buffer is aligned.
const GUARD: usize = 512;

/// As large and as aligned as OpenCL's widest vector. Adapters and drivers take another path for host
/// memory that is less aligned, and the heap must not decide which one a case tests.
#[repr(C, align(128))]
struct Block([u8; 128]);

/// Memory for a target to write, filled with a pattern, between two guards of the same.
pub struct Fenced {
    blocks: Box<[Cell<Block>]>,
    length: usize,
    fill: u8,
}

impl Fenced {
    /// The usual fill. As a count, a size or an address it is absurd.
    pub const FILL: u8 = 0xa5;

    pub fn new(length: usize, fill: u8) -> Self {
        let count = (length + 2 * GUARD).div_ceil(size_of::<Block>());
        let mut blocks = Box::new_uninit_slice(count);
        // SAFETY: this fills every block, and any bytes make one. Cloning is slow in a debug build.
        let blocks = unsafe {
            blocks.as_mut_ptr().write_bytes(fill, count);
            blocks.assume_init()
        };
        Self { blocks, length, fill }.traced()
    }

    /// A buffer that starts with `bytes` in place of the fill.
    pub fn holding(bytes: &[u8]) -> Self {
        let mut buffer = Self::new(bytes.len(), Self::FILL);
        let blocks = buffer.blocks[GUARD / size_of::<Block>()..].iter_mut();
        for (block, bytes) in blocks.zip(bytes.chunks(size_of::<Block>())) {
            block.get_mut().0[..bytes.len()].copy_from_slice(bytes);
        }
        trace::write(buffer.address(), bytes);
        buffer
    }

    fn traced(self) -> Self {
        trace::allocate(self.address(), self.length, self.fill);
        self
    }

    /// Its address, for a struct's member or for a part of it.
    pub fn at(&self, offset: usize) -> *mut c_void {
        (self.address() as usize + offset) as *mut c_void
    }

    /// Its content once a command has finished, which must have kept within it.
    pub fn checked_bytes(&self) -> Step<Vec<u8>> {
        self.is_kept_within("a command writes outside its host memory").map(|()| self.bytes())
    }

    /// Fails with `message` if a guard has changed.
    pub(super) fn is_kept_within(&self, message: impl fmt::Display) -> CaseResult {
        let Some((first, last)) = self.breach() else { return Ok(()) };
        let (room, actual) = (
            format!("writes within its {} bytes", self.length),
            format!("writes at offsets {first} to {last}"),
        );
        let stop = mismatch(message.to_string(), room, actual).harming(Harm::Memory);
        stop.rests_on(|| Evidence::Breach(self.address()));
        Err(stop)
    }

    pub fn len(&self) -> usize {
        self.length
    }

    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    pub(super) fn address(&self) -> u64 {
        (self.blocks.as_ptr().expose_provenance() + GUARD) as u64
    }

    /// The bytes at `range`, counted from the start of the first guard.
    fn copy(&self, range: Range<usize>) -> Vec<u8> {
        assert!(range.end <= size_of_val(&*self.blocks));
        let mut bytes = vec![0; range.len()];
        // SAFETY: the range is within the blocks, which are initialized. A case reads a buffer only when
        // no command that keeps to the spec is writing that part of it.
        unsafe {
            self.blocks
                .as_ptr()
                .cast::<u8>()
                .add(range.start)
                .copy_to(bytes.as_mut_ptr(), range.len())
        };
        bytes
    }

    pub fn bytes(&self) -> Vec<u8> {
        let bytes = self.untraced();
        trace::read(self.address(), &bytes);
        bytes
    }

    /// As [`Self::bytes`], for a look that is not the case's own.
    pub(super) fn untraced(&self) -> Vec<u8> {
        self.copy(GUARD..GUARD + self.length)
    }

    pub(super) fn fill(&self) -> u8 {
        self.fill
    }

    /// Whether each byte still holds the fill.
    pub fn is_untouched(&self) -> bool {
        self.bytes().iter().all(|&byte| byte == self.fill)
    }

    /// The first and last changed byte of the guards, counted from the start of the buffer.
    pub(super) fn breach(&self) -> Option<(isize, isize)> {
        let end = GUARD + self.length;
        // Nearly always so, and a comparison of slices is quick even without optimization.
        if [0, end].iter().all(|&at| self.copy(at..at + GUARD) == [self.fill; GUARD]) {
            return None;
        }
        let guards = [0..GUARD, end..end + GUARD].map(|range| range.clone().zip(self.copy(range)));
        let guards = guards.into_iter().flatten().filter(|&(_, byte)| byte != self.fill);
        let mut changed = guards.map(|(at, _)| at as isize - GUARD as isize);
        changed.next().map(|first| (first, changed.next_back().unwrap_or(first)))
    }
}

impl Drop for Fenced {
    fn drop(&mut self) {
        trace::free(self.address());
    }
}

/// A type of at most eight bytes for which any bits are a value.
pub trait Word: Copy {
    fn from_word(word: u64) -> Self;

    /// The value of up to eight little-endian bytes.
    fn from_bytes(bytes: &[u8]) -> Self {
        Self::from_word(bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)))
    }
}

macro_rules! words {
    ($($ty:ty),*) => {$(
        impl Word for $ty {
            fn from_word(word: u64) -> Self {
                word as Self
            }
        }
    )*};
}

words!(u8, u32, u64, usize, i32, *const c_char, *mut c_void);

impl Out<u8> {
    /// The same byte, for a parameter that C declares as a `bool`. Rust's own type cannot hold just any.
    pub fn as_bool(&self) -> Truth<'_> {
        Truth(self)
    }
}

/// See [`Out::as_bool`].
pub struct Truth<'a>(pub(crate) &'a Fenced);

/// A fenced array of `T`, or a single one.
pub struct Out<T>(Fenced, PhantomData<T>);

impl<T: Word> Out<T> {
    pub fn new() -> Self {
        Self::array(1)
    }

    pub fn array(length: usize) -> Self {
        Self(Fenced::new(length * size_of::<T>(), Fenced::FILL), PhantomData)
    }

    /// An `[in,out]` parameter, with the word that goes in.
    pub fn holding(word: u64) -> Self {
        Self(Fenced::holding(&word.to_le_bytes()[..size_of::<T>()]), PhantomData)
    }

    /// Each element, or `None` where the target has not written all of it.
    pub fn elements(&self) -> Vec<Option<T>> {
        // A value too narrow for its place leaves the upper half filled.
        let written = |bytes: &[u8]| bytes[bytes.len() / 2..].iter().any(|&b| b != Fenced::FILL);
        let element = |bytes| written(bytes).then(|| T::from_bytes(bytes));
        self.0.bytes().chunks(size_of::<T>()).map(element).collect()
    }

    /// The single value, which a call that succeeded must have written. `name` is its parameter.
    pub fn get(&self, name: &str) -> Step<T> {
        let value = self.elements().first().copied().flatten();
        value.ok_or_else(|| {
            fail(format!("the call succeeds without writing all of `{name}`"))
                .showing(Symptom::NoOutput)
        })
    }
}

impl<T: Word> Default for Out<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Deref for Out<T> {
    type Target = Fenced;

    fn deref(&self) -> &Fenced {
        &self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_buffer_is_aligned_alike_and_holds_its_bytes() {
        let bytes = Vec::from_iter((0..=u8::MAX).cycle().take(300));
        for buffer in Vec::from_iter((0..300).map(|length| Fenced::holding(&bytes[..length]))) {
            assert_eq!((buffer.address() % 128, buffer.breach()), (0, None));
            assert_eq!(buffer.bytes(), bytes[..buffer.len()]);
        }
    }
}
