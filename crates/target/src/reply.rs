//! What a call returned, and the ways to judge that.

use std::fmt;

use urcts_api::ur_result_t;
use urcts_spec::{Field, Shape};

use crate::{
    Fenced, Lack, MayLack, built,
    outcome::{CaseResult, Ground, Harm, Stop, Symptom, inferred, mismatch},
    trace::Evidence,
};

/// What a call returned.
#[must_use]
pub struct Reply {
    pub function: &'static str,
    /// The code in the built spec's terms.
    pub code: ur_result_t,
    pub(super) call: String,
    pub(super) stray: Option<Stray>,
    pub(super) excuse: Option<MayLack>,
}

/// An output that a call wrote although it failed.
pub(super) struct Stray {
    name: &'static str,
    address: u64,
    is_handle: bool,
}

impl Stray {
    /// A failed call may report a size or clear a handle. The spec says that it leaves the value of an
    /// info query alone. We infer that it gives out no handle, which nobody would release.
    pub fn of(param: &'static Field, buffer: &Fenced) -> Option<Self> {
        let is_handle = built().shape(&param.ty.element()) == Some(Shape::Handle);
        let cleared = || buffer.bytes().iter().all(|&byte| byte == 0 || byte == Fenced::FILL);
        let is_stray =
            (param.notes.typename.is_some() && !buffer.is_untouched()) || (is_handle && !cleared());
        is_stray.then(|| Self { name: &param.name, address: buffer.address(), is_handle })
    }
}

impl Reply {
    /// A failure about this valid call, which should have returned `expected`.
    pub fn unexpected(&self, message: impl Into<String>, expected: impl fmt::Display) -> Stop {
        let mut stop = mismatch(message, expected, self.code).showing(Symptom::Code);
        (stop.call, stop.cause.failed_in) =
            (Some(self.call.clone()), Some(self.function.to_owned()));
        stop.harmless = self.code != ur_result_t::SUCCESS;
        stop.rests_on(|| Evidence::Code);
        stop
    }

    /// A failure about this bad call, which should have been refused with `expected`.
    pub fn miscoded(&self, message: impl Into<String>, expected: impl fmt::Display) -> Stop {
        self.unexpected(message, expected).harming(Harm::WrongCode)
    }

    /// The call must have returned `code`; `message` says what it means if not.
    pub fn returns(&self, code: ur_result_t, message: &str) -> CaseResult {
        match code {
            _ if self.code == code => self.left_outputs_alone(),
            ur_result_t::SUCCESS => Err(self.unexpected(message, code)),
            _ => Err(self.miscoded(message, code)),
        }
    }

    /// For a call that failed with the right code.
    pub fn left_outputs_alone(&self) -> CaseResult {
        let Some(Stray { name, address, is_handle }) = self.stray else { return Ok(()) };
        let mut stop =
            self.unexpected(format!("the call fails, yet writes `{name}`"), "an untouched buffer");
        stop.cause.symptom = Some(Symptom::BadOutput);
        stop.actual = Some(format!("a write, and {}", self.code));
        stop.rests_on(|| Evidence::Stray(address));
        if is_handle { inferred(Err(stop)) } else { Err(stop) }
    }

    /// For a refusal that the spec gives no code. We infer that it is not `UNKNOWN`, which is for
    /// internal errors.
    pub fn names_a_cause(&self) -> CaseResult {
        if self.code != ur_result_t::ERROR_UNKNOWN {
            return Ok(());
        }
        inferred(Err(
            self.miscoded("a caller's mistake is reported as an internal error", "another code")
        ))
    }

    /// The call was valid, so it must have succeeded.
    pub fn ok(&self) -> CaseResult {
        self.returns(ur_result_t::SUCCESS, "a valid call fails")
    }

    /// As [`Self::ok`], but `UNSUPPORTED_FEATURE` is a skip if the spec and the device's own answers let
    /// the adapter lack the function.
    pub fn ok_if_supported(&self) -> CaseResult {
        if self.code != ur_result_t::ERROR_UNSUPPORTED_FEATURE {
            return self.ok();
        }
        self.excuse.map_or(Ok(()), |excuse| excuse(self.function, Lack::Unsupported))?;
        self.ok().map_err(|mut stop| {
            stop.cause.ground = Some(Ground::Spec);
            stop
        })
    }
}
