//! The one path by which a case calls a target.

use std::ffi::c_void;

use urcts_api::{Enumeration, Tagged, call::thunk, ur_result_t, ur_structure_type_t};
use urcts_spec::{Api, Field, Function, Shape};

use crate::{
    Arg, Lack, Reply, Target, built,
    capture::Capture,
    earlier, os,
    outcome::{Ground, LATEST_CALL, NotApplicable, Step, Stop, Untested, fail, skip},
    reply::Stray,
    trace::{self, Record},
};

impl Target {
    /// Whether `name` can be called. A skip says why not, unless the target is at fault.
    pub fn has(&self, name: &str) -> Step<(&'static Function, usize)> {
        let abi = &self.revision.name;
        let (Some(function), true) =
            (built().functions.get(name), self.revision.api.functions.contains_key(name))
        else {
            return Err(skip(NotApplicable, format!("revision {abi} has no {name}")));
        };
        match self.entries.get(name) {
            Some(&address) => Ok((function, address)),
            None if function.loader_only && !self.is_loader() => {
                Err(skip(NotApplicable, "only a loader has this function; use --loader"))
            }
            None if !urcts_spec::compare::same_declaration(
                built(),
                &self.revision.api,
                function,
            ) =>
            {
                Err(skip(Untested, format!("revision {abi} declares {name} differently")))
            }
            None => Err(self.no_entry(name)),
        }
    }

    /// The lawful skip for a null slot, or else the failure. That blocks the cases of other functions.
    fn no_entry(&self, name: &str) -> Stop {
        if let Some(Err(stop)) = self.excuse.get().map(|excuse| excuse(name, Lack::NoEntry)) {
            return stop;
        }
        let mut stop = fail(format!("the library has no entry for {name}"));
        (stop.call, stop.cause.failed_in) = (None, Some(name.to_owned()));
        (stop.cause.ground, stop.harmless) = (Some(Ground::Spec), true);
        if self.under_test.is(name) { stop } else { stop.blocking() }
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
        type Wide = unsafe extern "C-unwind" fn(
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
        let absent =
            || skip(NotApplicable, format!("revision {} has no {name}", self.revision.name));
        let function = api.functions.get(name).ok_or_else(absent)?;
        let address = *self.entries.get(name).ok_or_else(|| self.no_entry(name))?;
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
        let (name, api) = (function.name.as_str(), &*self.revision.api);
        assert_eq!(args.len(), function.params.len(), "arguments of {name}");
        self.conduct.permit(name)?;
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
        let note = self.crash_log.enter_call(name, &call);
        let is_valid = !self.crash_log.is_breaking();
        let survives = !is_valid && self.conduct.survives();
        let Some(raw) = os::guarded(&note, survives, &|| enter(&words)) else {
            self.conduct.note_survived();
            return Err(fail("the target faults on a call that breaks a rule"));
        };
        self.crash_log.leave();
        if let Some(capture) = &capture {
            trace::note(|| Record::Return(capture.returned(raw.0)));
        }

        let _ = LATEST_CALL.try_with(|latest| latest.replace(Some((name, call.clone()))));
        let code = self.understand(raw);
        if code == ur_result_t::SUCCESS && is_valid {
            self.under_test.note_success(name);
            self.held.note(name, args);
        } else if code == ur_result_t::SUCCESS {
            self.conduct.note_accepted();
        }
        let mut stray = None;
        for (arg, param) in args.iter().zip(&function.params) {
            let Arg::Output(buffer) = arg else { continue };
            buffer.is_kept_within(format_args!("the call writes outside `{}`", param.name))?;
            if code != ur_result_t::SUCCESS {
                stray = stray.or_else(|| Stray::of(param, buffer));
            }
        }
        Ok(Reply { function: name, code, call, stray, excuse: self.excuse.get().copied() })
    }

    /// A value of the built spec as the target's revision numbers it.
    pub fn translate(&self, type_name: &str, value: u32) -> Step<u32> {
        rename(built(), &self.revision.api, type_name, value).ok_or_else(|| {
            let name = built().show_enum(type_name, value);
            skip(NotApplicable, format!("revision {} has no {name}", self.revision.name))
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
    if std::ptr::eq(from, to) {
        return Some(value);
    }
    let named = |name| Some(earlier::counterpart(to, type_name, name)?.value);
    let one = |value| from.with_value(value).map_or(Some(value), |e| named(&e.name));
    match from.mask {
        None => one(value),
        Some(_) => (0..32).map(|bit| value & 1 << bit).filter(|&flag| flag != 0).map(one).sum(),
    }
}
