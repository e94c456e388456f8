//! An intercepted call, and what a defect can do with it.
//!
//! A defect misuses the application's pointers on purpose. That is safe only in the sense that the
//! process is a worker, which is there to be damaged.

use std::{
    ffi::{CStr, c_char, c_void},
    ptr,
};

use urcts_api::{call::thunk, ur_device_info_t, ur_result_t as Code};

use crate::{PLANTED, loader, note_served, shims::FUNCTIONS};

/// What the spec says of a function.
pub struct Function {
    pub name: &'static str,
    pub loader_only: bool,
    /// Whether it speaks the size-then-value protocol.
    pub is_query: bool,
    pub params: &'static [&'static str],
    pub outputs: &'static [&'static str],
    /// The inputs that a call can do without, or with another of: all but required references.
    pub settings: &'static [&'static str],
    /// Each rule's ID and code, in the order that they are checked.
    pub rules: &'static [(&'static str, Code)],
    /// The sound adapter's entry; null if only a loader has the function.
    pub sound: fn() -> *const c_void,
}

/// A call's result, for `?`.
pub type Done = Result<(), Code>;

/// The roles of the last parameters of a function that lists handles, and of a query.
pub const ENTRIES: &str = "-3";
pub const HANDLES: &str = "-2";
pub const COUNT: &str = "-1";
pub const QUERY: &str = "-4";
pub const ROOM: &str = "-3";
pub const VALUE: &str = "-2";
pub const SIZE: &str = "-1";

#[derive(Clone)]
pub struct Call {
    pub function: &'static Function,
    /// One for each parameter, as a thunk takes them.
    pub words: Vec<u64>,
    /// For each rule, whether the application's arguments break it.
    pub broken: Vec<bool>,
    through_loader: bool,
}

/// A scalar's bytes, widened with zeros.
pub fn word<T: Copy>(value: T) -> u64 {
    const { assert!(size_of::<T>() <= size_of::<u64>()) };
    let mut word = 0;
    // SAFETY: the value fits in the word.
    unsafe { (&raw mut word).cast::<T>().write_unaligned(value) };
    word
}

/// The address of a place for a call to write.
pub fn out<T: ?Sized>(place: &mut T) -> u64 {
    ptr::from_mut(place).expose_provenance() as u64
}

/// # Safety
/// `words` are the arguments of a call to `function`.
pub unsafe fn intercept(
    function: &'static Function,
    words: &[u64],
    broken: &[bool],
    through_loader: bool,
) -> Code {
    if crate::lacks::is_stub(function.name) {
        return Code::ERROR_UNSUPPORTED_FEATURE;
    }
    let call = &mut Call { function, words: words.into(), broken: broken.into(), through_loader };
    let done = match PLANTED.get().into_iter().flatten().find(|defect| defect.applies_to(call)) {
        Some(defect) => (defect.hook)(call),
        None => call.forward(),
    };
    if done.is_ok() {
        note_served(function.name);
    }
    done.err().unwrap_or(Code::SUCCESS)
}

impl Call {
    pub fn is(&self, name: &str) -> bool {
        self.function.name == name
    }

    /// A valid call to another function, by the same way in.
    pub fn other(&self, name: &str, words: &[u64]) -> Self {
        let function = FUNCTIONS.iter().find(|f| f.name == name).expect("a function of the spec");
        Self { function, words: words.into(), broken: Vec::new(), ..*self }
    }

    /// Makes the call as it stands, with no defect.
    pub fn forward(&self) -> Done {
        if self.through_loader { loader::serve(self) } else { self.to_adapter() }
    }

    pub fn to_adapter(&self) -> Done {
        let thunk = thunk(self.function.name).expect("every function has a thunk");
        assert!(!self.function.loader_only, "the loader lacks {}", self.function.name);
        // SAFETY: the entry and the words are those of this function.
        match unsafe { thunk((self.function.sound)(), &self.words) } {
            Code::SUCCESS => Ok(()),
            code => Err(code),
        }
    }

    /// The code of the first rule that the call breaks.
    pub fn validate(&self) -> Done {
        let first = self.broken.iter().position(|&broken| broken);
        first.map_or(Ok(()), |at| Err(self.function.rules[at].1))
    }

    /// Where a parameter is, given its name or its role.
    fn position(&self, param: &str) -> usize {
        let params = self.function.params;
        let found = match param.parse() {
            Ok(from_end) => params.len().checked_add_signed(from_end),
            Err(_) => params.iter().position(|name| *name == param),
        };
        found.unwrap_or_else(|| panic!("{} has no parameter {param}", self.function.name))
    }

    pub fn arg(&self, param: &str) -> u64 {
        self.words[self.position(param)]
    }

    /// The same call with one argument changed.
    pub fn with(&self, param: &str, word: u64) -> Self {
        let mut call = self.clone();
        call.words[self.position(param)] = word;
        call
    }

    /// An element behind a pointer parameter, unless that is null.
    pub fn read<T>(&self, param: &str, index: isize) -> Option<T> {
        let pointer = self.arg(param) as *const T;
        // SAFETY: a defect names the type that the spec gives the parameter.
        (!pointer.is_null()).then(|| unsafe { pointer.offset(index).read_unaligned() })
    }

    /// Stores elements from `index` on behind a pointer parameter, unless that is null.
    pub fn write_at<T: Copy>(&self, param: &str, index: isize, values: &[T]) {
        let pointer = self.arg(param) as *mut T;
        for (at, value) in (index..).zip(values).filter(|_| !pointer.is_null()) {
            // SAFETY: the suite's buffers have guards, which take a defect's small overruns.
            unsafe { pointer.offset(at).write_unaligned(*value) };
        }
    }

    pub fn write<T: Copy>(&self, param: &str, value: T) -> Done {
        self.write_at(param, 0, &[value]);
        Ok(())
    }

    /// Makes the call, and then changes an output.
    pub fn amend<T: Copy>(&self, param: &str, change: impl FnOnce(T) -> T) -> Done {
        self.forward()?;
        self.read(param, 0).map_or(Ok(()), |value| self.write(param, change(value)))
    }

    /// Makes the call with a changed copy of the structure behind `param`, if there is one.
    pub fn edited<T>(&self, param: &str, change: impl FnOnce(&mut T)) -> Done {
        let Some(mut copy) = self.read(param, 0) else { return self.forward() };
        change(&mut copy);
        self.with(param, out(&mut copy)).forward()
    }

    /// The handle that a sound `function` gives for `query` of the first argument.
    pub fn related(&self, function: &str, query: impl Copy) -> Result<u64, Code> {
        let mut handle = 0u64;
        self.other(function, &[self.words[0], word(query), 8, out(&mut handle), 0]).forward()?;
        Ok(handle)
    }

    /// A string parameter of a valid call.
    pub fn text(&self, param: &str) -> &str {
        // SAFETY: the spec has the application pass a terminated string.
        unsafe { CStr::from_ptr(self.arg(param) as *const c_char) }.to_str().unwrap_or_default()
    }

    /// Every handle that a sound listing function has. Only if the application wants handles are
    /// they fetched, since each may carry a reference.
    pub fn list(&self) -> Result<Vec<u64>, Code> {
        let mut count = 0u32;
        self.with(ENTRIES, 0).with(HANDLES, 0).with(COUNT, out(&mut count)).forward()?;
        let mut all = vec![0; count as usize];
        if count > 0 && self.arg(HANDLES) != 0 {
            let whole = self.with(ENTRIES, count.into()).with(HANDLES, out(&mut all[..]));
            whole.with(COUNT, 0).forward()?;
        }
        Ok(all)
    }

    /// Answers a listing function soundly, as if `all` were what there is.
    pub fn give(&self, all: &[u64]) -> Done {
        self.write_at(HANDLES, 0, &all[..all.len().min(self.arg(ENTRIES) as usize)]);
        self.write(COUNT, all.len() as u32)
    }

    /// The sound answer to a query.
    pub fn answer(&self) -> Result<Vec<u8>, Code> {
        let (mut bytes, mut size) = (vec![0; 4096], 0usize);
        let whole = self.with(ROOM, bytes.len() as u64).with(VALUE, out(&mut bytes[..]));
        whole.with(SIZE, out(&mut size)).forward()?;
        bytes.truncate(size);
        Ok(bytes)
    }

    /// Answers a query soundly, as if `bytes` were the truth.
    pub fn reply(&self, bytes: &[u8]) -> Done {
        if self.arg(VALUE) != 0 && (self.arg(ROOM) as usize) < bytes.len() {
            return Err(Code::ERROR_INVALID_SIZE);
        }
        self.write_at(VALUE, 0, bytes);
        self.write(SIZE, bytes.len())
    }

    /// Answers a query with another number, of the right width.
    pub fn reply_number(&self, number: u64) -> Done {
        self.reply(&number.to_le_bytes()[..self.answer()?.len()])
    }

    /// A device's sound answer, as a number.
    pub fn ask(&self, device: u64, query: ur_device_info_t) -> Result<u64, Code> {
        let mut number = 0u64;
        self.other("urDeviceGetInfo", &[device, word(query), 8, out(&mut number), 0]).forward()?;
        Ok(number)
    }

    /// Whether the first argument is a sub-device.
    pub fn on_sub_device(&self) -> bool {
        self.ask(self.words[0], ur_device_info_t::PARENT_DEVICE).is_ok_and(|parent| parent != 0)
    }
}
