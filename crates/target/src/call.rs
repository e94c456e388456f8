//! The one path by which a case calls a target.

use std::ffi::c_void;

use urcts_api::{Enumeration, Tagged, call::thunk, ur_result_t, ur_structure_type_t};
use urcts_spec::{Api, Function, renames};

use crate::{
    Arg, Lack, Reply, Target,
    bridge::{self, Blocks},
    built,
    capture::Capture,
    os,
    outcome::{
        Ground, LATEST_CALL, NotApplicable, Step, StepExt, Stop, Symptom, Untested, fail, skip,
    },
    reply::Stray,
    revision::REBUILD,
    trace::{self, Record},
};

/// Calls a function that has no thunk.
///
/// # Safety
/// `words` are the arguments of the function at `address`, which [takes words](bridge::takes_words).
unsafe fn call_with_words(address: usize, words: &[u64]) -> ur_result_t {
    macro_rules! spread {
        ($($word:ident)*) => {{
            let [$($word),*]: [u64; bridge::MOST_WORDS] =
                std::array::from_fn(|at| words.get(at).copied().unwrap_or(0));
            // SAFETY: on 64-bit Linux each such argument has a register or a stack slot of eight
            // bytes, and the caller clears the stack, so the callee ignores the spare ones.
            unsafe {
                type Wide = unsafe extern "C-unwind" fn($($word: u64),*) -> ur_result_t;
                std::mem::transmute::<usize, Wide>(address)($($word),*)
            }
        }};
    }
    spread!(a b c d e f g h i j k l m n o p)
}

impl Target {
    /// `name` as the target's revision declares and names it, and its address. A skip says why it has
    /// none, unless the target is at fault.
    pub fn declared(&self, name: &str) -> Step<(&'static Function, usize)> {
        let abi = &self.revision.name;
        let function = renames::function(self.revision.api, name);
        let function =
            function.ok_or_else(|| skip(NotApplicable, format!("revision {abi} has no {name}")))?;
        match self.entries.get(&function.name) {
            Some(&address) => Ok((function, address)),
            None if function.loader_only && !self.is_loader() => {
                Err(skip(NotApplicable, "only a loader has this function; use --loader"))
            }
            None => Err(self.no_entry(name)),
        }
    }

    /// As [`Self::declared`], for a call that is written to the built spec's declaration.
    pub fn has(&self, name: &str) -> Step<(&'static Function, usize)> {
        let (_, address) = self.declared(name)?;
        if let Some(Err(how)) = self.bridges.get(name) {
            return Err(self.differs(format_args!("declares {name} {how}")));
        }
        let absent = || skip(NotApplicable, format!("the built spec has no {name}"));
        Ok((built().functions.get(name).ok_or_else(absent)?, address))
    }

    /// The skip for a revision that `does` something which today's call cannot be fitted to.
    fn differs(&self, does: std::fmt::Arguments<'_>) -> Stop {
        skip(Untested, format!("revision {} {does}; {REBUILD}", self.revision.name))
    }

    /// The lawful skip for a null slot, or else the failure. That blocks the cases of other functions.
    fn no_entry(&self, name: &str) -> Stop {
        if let Some(Err(stop)) = self.excuse.get().map(|excuse| excuse(name, Lack::NoEntry)) {
            return stop;
        }
        let mut stop =
            fail(format!("the library has no entry for {name}")).showing(Symptom::NoEntry);
        (stop.call, stop.cause.failed_in) = (None, Some(name.to_owned()));
        (stop.cause.ground, stop.harmless) = (Some(Ground::Spec), true);
        if self.under_test.is(name) { stop } else { stop.blocking() }
    }

    /// Calls `name`, then sees that it kept within its output buffers.
    pub fn call(&self, name: &str, args: &[Arg<'_>]) -> Step<Reply> {
        if !built().functions.contains_key(name) {
            return self.call_as_declared(name, args);
        }
        let (ours, _) = self.has(name)?;
        let mut blocks = Blocks::default();
        let Some(Ok(bridge)) = self.bridges.get(name) else {
            return self.call_as_declared(name, &self.laid_out(ours, args, &mut blocks)?);
        };
        let calls = bridge.calls(ours, args, self.platform.get().copied(), &mut blocks);
        let calls = calls.map_err(|what| {
            skip(NotApplicable, format!("in revision {}, {name} takes {what}", self.revision.name))
        })?;
        let (theirs, _) = self.declared(name)?;
        let calls = calls.iter().map(|args| self.laid_out(theirs, args, &mut blocks));
        let calls = calls.collect::<Step<Vec<_>>>()?;
        // The first call that fails answers for them all.
        let mut reply = self.call_as_declared(name, &calls[0])?;
        for args in &calls[1..] {
            if reply.code == ur_result_t::SUCCESS {
                reply = self.call_as_declared(name, args)?;
            }
        }
        Ok(reply)
    }

    /// The arguments of `function`, with their structs in the revision's layout.
    fn laid_out<'a>(
        &self,
        function: &Function,
        args: &[Arg<'a>],
        blocks: &mut Blocks,
    ) -> Step<Vec<Arg<'a>>> {
        let convert = |(param, &arg)| self.changed.argument(self.revision.api, param, arg, blocks);
        let args: Result<_, _> = function.params.iter().zip(args).map(convert).collect();
        args.map_err(|ty| self.differs(format_args!("lacks a part of {ty}")))
    }

    /// As [`Self::call`], with the parameters and the structs of the target's revision.
    pub fn call_as_declared(&self, name: &str, args: &[Arg<'_>]) -> Step<Reply> {
        let name = renames::current_name(name);
        let (function, address) = self.declared(name)?;
        if let Some(thunk) = thunk(name).filter(|_| !self.bridges.contains_key(name)) {
            // SAFETY: the target's revision declares the function as the thunk does, and each word is of
            // its parameter's type. Beyond that, a fault in the target ends only this worker.
            let enter = |words: &[u64]| unsafe { thunk(address as *const c_void, words) };
            return self.invoke(function, args, enter);
        }
        if !bridge::takes_words(self.revision.api, function) {
            return Err(self.differs(format_args!("passes {name} a struct or a float by value")));
        }
        // SAFETY: the function takes words, and `invoke` counts them.
        self.invoke(function, args, |words| unsafe { call_with_words(address, words) })
    }

    fn invoke(
        &self,
        function: &'static Function,
        args: &[Arg<'_>],
        enter: impl Fn(&[u64]) -> ur_result_t,
    ) -> Step<Reply> {
        // Results go by today's name. Only the text of the call has the revision's.
        let (name, api) = (renames::current_name(&function.name), self.revision.api);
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
        let call = format!("{}({})", function.name, shown.join(", "));

        let capture = trace::is_on().then(|| Capture::new(api, function, args, &words));
        if let Some(capture) = &capture {
            trace::call(|| capture.call(&call));
        }
        self.under_test.note_call(name);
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
            buffer
                .is_kept_within(format_args!("the call writes outside `{}`", param.name))
                .showing(Symptom::BadOutput)?;
            if code != ur_result_t::SUCCESS {
                stray = stray.or_else(|| Stray::of(param, buffer));
            }
        }
        Ok(Reply { function: name, code, call, stray, excuse: self.excuse.get().copied() })
    }

    /// A value of the built spec as the target's revision numbers it.
    pub fn translate(&self, type_name: &str, value: u32) -> Step<u32> {
        rename(built(), self.revision.api, type_name, value).ok_or_else(|| {
            let has_type = self.revision.api.types.contains_key(type_name);
            let name = if has_type { &built().show_enum(type_name, value) } else { type_name };
            skip(NotApplicable, format!("revision {} has no {name}", self.revision.name))
        })
    }

    /// Whether the target's revision has this enumerator, or all of these flags.
    pub fn knows<E: Enumeration>(&self, value: E) -> bool {
        rename(built(), self.revision.api, E::NAME, value.raw()).is_some()
    }

    /// Whether the target's revision has a struct `record` with this member.
    pub fn has_member(&self, record: &str, member: &str) -> bool {
        let record = self.revision.api.record(record);
        record.is_some_and(|it| it.members.iter().any(|own| own.name == member))
    }

    /// Whether the target's revision has `code` among those that `function` may return.
    pub fn lists(&self, function: &str, code: ur_result_t) -> bool {
        let function = renames::function(self.revision.api, function);
        function.is_some_and(|it| it.codes.iter().any(|own| Some(own.as_str()) == code.name()))
    }

    /// `value` with the tag that the target's revision gives its type.
    pub fn tagged<T: Tagged>(&self, mut value: T) -> Step<T> {
        *value.stype() =
            ur_structure_type_t(self.translate(ur_structure_type_t::NAME, T::STYPE.0)?);
        Ok(value)
    }

    /// A value from the target as the built spec numbers it, if it names the value at all.
    pub fn understand<E: Enumeration>(&self, value: E) -> E {
        rename(self.revision.api, built(), E::NAME, value.raw()).map_or(value, E::from_raw)
    }
}

/// The value in `to` with the same name or names. Bits that have no name in `from` stay as they are.
fn rename(from: &Api, to: &Api, type_name: &str, value: u32) -> Option<u32> {
    let (from, to) = (from.enumeration(type_name)?, to.enumeration(type_name)?);
    if std::ptr::eq(from, to) {
        return Some(value);
    }
    let named = |name| {
        let renamed = || to.named(renames::other_name(type_name, name)?);
        Some(to.named(name).or_else(renamed)?.value)
    };
    let one = |value| from.with_value(value).map_or(Some(value), |e| named(&e.name));
    match from.mask {
        None => one(value),
        Some(_) => (0..32).map(|bit| value & 1 << bit).filter(|&flag| flag != 0).map(one).sum(),
    }
}
