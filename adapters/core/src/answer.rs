//! Answers to info queries, and the size-then-value protocol.

use std::iter;

use urcts_api::{
    Enumeration, Handle, InfoQuery,
    entry::{Out, OutSlice},
    ur_result_t,
};

use crate::{Error, Result};

/// An answer, without a width: the core writes it as the spec declares the query.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Answer {
    /// A count, a size, a boolean, an enumerator or a handle. Too large for its type, it saturates.
    Unsigned(u64),
    /// A number that may be negative.
    Signed(i32),
    /// An array of what [`Self::Unsigned`] holds.
    List(Vec<u64>),
    /// A string, without its terminator.
    Text(String),
    /// A struct or binary data, as it is.
    Bytes(Vec<u8>),
}

impl Answer {
    /// An enumerator, or flags.
    pub fn of(value: impl Enumeration) -> Self {
        value.raw().into()
    }

    /// An array of numbers.
    pub fn list(values: impl IntoIterator<Item = impl Into<u64>>) -> Self {
        Self::List(values.into_iter().map(Into::into).collect())
    }

    pub(crate) fn handle(handle: impl Handle) -> Self {
        Self::Unsigned(handle.as_ptr() as u64)
    }
}

macro_rules! answers {
    ($($ty:ty => $variant:ident),*) => {$(
        impl From<$ty> for Answer {
            fn from(value: $ty) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

answers!(bool => Unsigned, u32 => Unsigned, u64 => Unsigned, i32 => Signed, &str => Text, String => Text);

impl From<usize> for Answer {
    fn from(value: usize) -> Self {
        Self::Unsigned(value as u64)
    }
}

/// Where the application wants an answer.
pub(crate) struct Reply<'a> {
    pub value: OutSlice<'a, u8>,
    pub size: Out<'a, usize>,
}

impl Reply<'_> {
    /// Gives the application what `answer` finds for `query`. Nothing is written on failure.
    #[inline]
    pub fn send<Q: InfoQuery>(
        self,
        query: Q,
        answer: impl FnOnce() -> Result<Option<Answer>>,
    ) -> Result<()> {
        let declared = query.declared().ok_or(ur_result_t::ERROR_INVALID_ENUMERATION)?;
        let width = declared.element_size.min(size_of::<u64>());
        let bytes = |value: u64| {
            value.min(u64::MAX >> (64 - 8 * width)).to_le_bytes().into_iter().take(width)
        };
        match (answer()?.ok_or(ur_result_t::ERROR_UNSUPPORTED_ENUMERATION)?, declared.count) {
            (Answer::Unsigned(value), Some(1)) => self.write(width, bytes(value)),
            (Answer::Signed(value), Some(1)) if width == 4 => self.write(4, value.to_le_bytes()),
            (Answer::List(values), count) if count.is_none_or(|count| count == values.len()) => {
                self.write(values.len() * width, values.into_iter().flat_map(bytes))
            }
            (Answer::Text(text), None) if width == 1 => {
                let text = text.split('\0').next().unwrap_or_default();
                self.write(text.len() + 1, text.bytes().chain(iter::once(0)))
            }
            (Answer::Bytes(bytes), _) => self.write(bytes.len(), bytes),
            (other, _) => Err(Error::new(
                ur_result_t::ERROR_ADAPTER_SPECIFIC,
                format!("{query:?} is a {}, and the back end gave {other:?}", declared.type_name),
            )),
        }
    }

    #[inline]
    fn write(self, size: usize, bytes: impl IntoIterator<Item = u8>) -> Result<()> {
        if self.value.capacity().is_some_and(|capacity| capacity < size) {
            return Err(ur_result_t::ERROR_INVALID_SIZE.into());
        }
        self.value.fill(bytes);
        self.size.set(size);
        Ok(())
    }
}
