//! The one path by which a case calls a target.

use std::{ffi::c_void, fmt, sync::atomic::Ordering::Relaxed};

use urcts_api::{Enumeration, Tagged, call::thunk, ur_result_t, ur_structure_type_t};
use urcts_spec::{Api, Field, Function, Shape};

use super::{
    Arg, Fenced, Target, built,
    capture::Capture,
    earlier,
    rehearsal::{Rehearsed, rehearse},
};
use crate::{
    outcome::{LATEST_CALL, Outcome, Status, Step, Stop, Verdict, fail, mismatch, skip},
    trace::{self, Evidence, Record},
};

/// What a call returned.
#[must_use]
pub struct Reply {
    pub function: &'static str,
    /// The code in the built spec's terms.
    pub code: ur_result_t,
    call: String,
    /// An output that the call wrote although it failed: its name and its address.
    stray: Option<(&'static str, u64)>,
}

impl Reply {
    /// A failure about this call, which should have returned `expected`.
    pub fn unexpected(&self, message: impl Into<String>, expected: impl fmt::Display) -> Stop {
        let mut stop = mismatch(message, expected, self.code);
        stop.call = Some(self.call.clone());
        stop.harmless = self.code != ur_result_t::SUCCESS;
        trace::complain(&stop, || Evidence::Code);
        stop
    }

    /// The call must have returned `code`; `message` says what it means if not.
    pub fn returns(&self, code: ur_result_t, message: &str) -> Verdict {
        if self.code == code {
            self.left_outputs_alone()
        } else {
            Err(self.unexpected(message, code))
        }
    }

    /// For a call that failed with the right code.
    pub fn left_outputs_alone(&self) -> Verdict {
        let Some((name, address)) = self.stray else { return Ok(()) };
        let mut stop =
            self.unexpected(format!("the call fails, yet writes `{name}`"), "an untouched buffer");
        stop.actual = Some(format!("a write, and {}", self.code));
        trace::complain(&stop, || Evidence::Stray(address));
        Err(stop)
    }

    /// The call was valid, so it must have succeeded.
    pub fn ok(&self) -> Verdict {
        self.returns(ur_result_t::SUCCESS, "a valid call fails")
    }

    /// As [`Self::ok`], for a function that the spec lets an adapter go without.
    pub fn ok_if_supported(&self) -> Verdict {
        match self.code {
            ur_result_t::ERROR_UNSUPPORTED_FEATURE => {
                Err(skip(format!("{} is unsupported", self.function)))
            }
            _ => self.ok(),
        }
    }
}

impl Target {
    /// Whether `name` can be called. A skip says why not, unless the target is at fault.
    pub fn has(&self, name: &str) -> Step<(&'static Function, usize)> {
        let abi = &self.revision.name;
        let (Some(function), true) =
            (built().functions.get(name), self.revision.api.functions.contains_key(name))
        else {
            return Err(skip(format!("revision {abi} has no {name}")));
        };
        match self.entries.get(name) {
            Some(&address) => Ok((function, address)),
            None if function.loader_only && !self.is_loader() => {
                Err(skip("only a loader has this function; use --loader"))
            }
            None if !urcts_spec::compare::same_declaration(
                built(),
                &self.revision.api,
                function,
            ) =>
            {
                Err(skip(format!("revision {abi} declares {name} differently")))
            }
            None if name.ends_with("Exp") => Err(skip(format!("{name} is unsupported"))),
            None => {
                let mut stop = fail(format!("the library has no entry for {name}"));
                stop.call = None;
                Err(stop)
            }
        }
    }

    /// Calls `name`, then sees that it kept within its output buffers.
    pub fn call(&self, name: &str, args: &[Arg<'_>]) -> Step<Reply> {
        if let Some(address) = self.listing_platform_get.filter(|_| name == earlier::PLATFORM_GET) {
            return self.list_platforms(address, args);
        }
        let (function, address) = self.has(name)?;
        let thunk = thunk(name).expect("every function of the built spec has a thunk");
        // SAFETY: the target's revision declares the function as the thunk does, and each word is of
        // its parameter's type. Beyond that, a fault in the target ends only this worker.
        self.invoke(function, args, |words| unsafe { thunk(address as *const c_void, words) })
    }

    /// As [`Self::call`], for a function that only the target's revision declares. Its parameters
    /// must be integers, handles and pointers, at most eleven.
    pub fn call_retired(&'static self, name: &str, args: &[Arg<'_>]) -> Step<Reply> {
        type Wide = unsafe extern "C" fn(
            u64,
            u64,
            u64,
            u64,
            u64,
            u64,
            u64,
            u64,
            u64,
            u64,
            u64,
        ) -> ur_result_t;
        let api = &*self.revision.api;
        let absent = || skip(format!("revision {} has no {name}", self.revision.name));
        let function = api.functions.get(name).ok_or_else(absent)?;
        let missing = || fail(format!("the library has no entry for {name}"));
        let address = *self.entries.get(name).ok_or_else(missing)?;
        let is_word = |param: &Field| {
            !matches!(api.shape(&param.ty), Some(Shape::Record(_) | Shape::Float(_)))
        };
        assert!(function.params.iter().all(is_word), "{name} takes only words");
        self.invoke(function, args, |words| {
            let mut all = [0; 11];
            all[..words.len()].copy_from_slice(words);
            let [a, b, c, d, e, f, g, h, i, j, k] = all;
            // SAFETY: on 64-bit Linux each such argument has a register or a stack slot of eight
            // bytes, and the caller clears the stack, so the callee ignores the spare ones.
            unsafe { std::mem::transmute::<usize, Wide>(address)(a, b, c, d, e, f, g, h, i, j, k) }
        })
    }

    pub(super) fn invoke(
        &self,
        function: &'static Function,
        args: &[Arg<'_>],
        enter: impl Fn(&[u64]) -> ur_result_t,
    ) -> Step<Reply> {
        let (name, api) = (&function.name, &*self.revision.api);
        assert_eq!(args.len(), function.params.len(), "arguments of {name}");
        let mut words = Vec::with_capacity(args.len());
        let mut shown = Vec::with_capacity(args.len());
        for (arg, param) in args.iter().zip(&function.params) {
            let word = match *arg {
                Arg::Enum(value) => self.translate(&param.ty.base, value)?.into(),
                _ => arg.word(),
            };
            words.push(word);
            shown.push(format!("{}={}", param.name, arg.show(api, &param.ty, word)));
        }
        let call = format!("{name}({})", shown.join(", "));

        let capture = trace::is_on().then(|| Capture::new(api, function, args, &words));
        if let Some(capture) = &capture {
            trace::call(|| capture.call(&call));
        }
        self.trail.enter(&call);
        let raw = match self.trail.is_breaking() {
            true => self.break_rule(&call, args, || enter(&words))?,
            false => enter(&words),
        };
        self.trail.leave();
        if let Some(capture) = &capture {
            trace::note(|| Record::Return(capture.returned(raw.0)));
        }

        let _ = LATEST_CALL.try_with(|latest| latest.replace(Some(call.clone())));
        let code = self.understand(raw);
        let mut stray = None;
        for (arg, param) in args.iter().zip(&function.params) {
            let Arg::Output(buffer) = arg else { continue };
            buffer.is_kept_within(format_args!("the call writes outside `{}`", param.name))?;
            if code != ur_result_t::SUCCESS && is_stray(param, buffer) {
                stray = Some((param.name.as_str(), buffer.address()));
            }
        }
        Ok(Reply { function: &function.name, code, call, stray })
    }

    /// Makes a call that breaks a rule.
    fn break_rule(
        &self,
        call: &str,
        args: &[Arg<'_>],
        enter: impl Fn() -> ur_result_t,
    ) -> Step<ur_result_t> {
        let fenced =
            |arg: &Arg<'_>| !matches!(arg, Arg::Output(buffer) if buffer.breach().is_some());
        // A fork's call gives no answers to trace.
        let may_fork = self.rehearses.load(Relaxed) && !trace::is_on();
        let rehearsed = match may_fork && !self.tainted.load(Relaxed) {
            true => rehearse(|| enter() == ur_result_t::SUCCESS && args.iter().all(fenced)),
            false => Rehearsed::Inconclusive,
        };
        if let Rehearsed::Inconclusive = rehearsed {
            let code = enter();
            self.tainted.fetch_or(code == ur_result_t::SUCCESS, Relaxed);
            return Ok(code);
        }
        self.trail.set_breaking(false);
        match rehearsed {
            Rehearsed::Accepted => Ok(ur_result_t::SUCCESS),
            _ => Err(Box::new(Outcome {
                status: Status::Unchecked,
                message: "the target dies on a call that breaks a rule".to_owned(),
                call: Some(call.to_owned()),
                actual: Some("SIGSEGV".to_owned()),
                ..Outcome::default()
            })),
        }
    }

    /// A value of the built spec as the target's revision numbers it.
    pub fn translate(&self, type_name: &str, value: u32) -> Step<u32> {
        rename(built(), &self.revision.api, type_name, value).ok_or_else(|| {
            let name = built().show_enum(type_name, value);
            skip(format!("revision {} has no {name}", self.revision.name))
        })
    }

    /// `value` with the tag that the target's revision gives its type.
    pub fn tagged<T: Tagged>(&self, mut value: T) -> Step<T> {
        *value.stype() =
            ur_structure_type_t(self.translate(ur_structure_type_t::NAME, T::STYPE.0)?);
        Ok(value)
    }

    /// A value from the target as the built spec numbers it, if it names the value at all.
    pub fn understand<E: Enumeration>(&self, value: E) -> E {
        rename(&self.revision.api, built(), E::NAME, value.raw()).map_or(value, E::from_raw)
    }
}

/// The value in `to` with the same name or names. Bits that have no name in `from` stay as they are.
fn rename(from: &Api, to: &Api, type_name: &str, value: u32) -> Option<u32> {
    let (from, to) = (from.enumeration(type_name)?, to.enumeration(type_name)?);
    let named = |name| Some(earlier::counterpart(to, type_name, name)?.value);
    let one = |value| from.with_value(value).map_or(Some(value), |e| named(&e.name));
    match from.mask {
        None => one(value),
        Some(_) => (0..32).map(|bit| value & 1 << bit).filter(|&flag| flag != 0).map(one).sum(),
    }
}

/// A failed call may report a size or clear a handle. It may not give out a handle, which nobody
/// would release, and the spec says that it leaves the value of an info query alone.
fn is_stray(param: &Field, buffer: &Fenced) -> bool {
    let is_handle = built().shape(&param.ty.element()) == Some(Shape::Handle);
    let cleared = || buffer.bytes().iter().all(|&byte| byte == 0 || byte == Fenced::FILL);
    (param.notes.typename.is_some() && !buffer.is_untouched()) || (is_handle && !cleared())
}
