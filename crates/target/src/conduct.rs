//! What the runner has asked of the running case's calls, and what they have left behind.

use std::sync::{
    Mutex, MutexGuard, PoisonError, RwLock,
    atomic::{AtomicBool, Ordering::Relaxed},
};

use crate::outcome::{CaseResult, Ground, Harm, Stop, fail};

#[derive(Default)]
pub struct Conduct {
    /// Whether the worker is to come back from a fault in a call that breaks a rule.
    survives: AtomicBool,
    /// The functions that hang too often to be called again.
    hanging: RwLock<Vec<String>>,
    has_hanging: AtomicBool,
    accepted_a_bad_call: AtomicBool,
    survived: AtomicBool,
    unreleased: AtomicBool,
    /// The first of `hanging` that the case has needed.
    withheld: Mutex<Option<String>>,
}

impl Conduct {
    pub fn start_case(&self, survives: bool, hanging: Vec<String>) {
        self.survives.store(survives, Relaxed);
        self.has_hanging.store(!hanging.is_empty(), Relaxed);
        *self.hanging.write().unwrap_or_else(PoisonError::into_inner) = hanging;
        self.accepted_a_bad_call.store(false, Relaxed);
        self.survived.store(false, Relaxed);
        self.unreleased.store(false, Relaxed);
        *self.first_withheld() = None;
    }

    pub fn hanging(&self) -> Vec<String> {
        self.hanging.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub(crate) fn survives(&self) -> bool {
        self.survives.load(Relaxed)
    }

    pub(crate) fn note_accepted(&self) {
        self.accepted_a_bad_call.store(true, Relaxed);
    }

    pub(crate) fn note_survived(&self) {
        self.survived.store(true, Relaxed);
    }

    /// Whether the target has accepted a call of this case that breaks a rule, and so may be in any state.
    pub fn has_accepted_a_bad_call(&self) -> bool {
        self.accepted_a_bad_call.load(Relaxed)
    }

    /// Whether the case has come back from a fault, which the crash log describes.
    pub fn has_survived(&self) -> bool {
        self.survived.load(Relaxed)
    }

    /// The case has found that the target keeps an object for good. Whatever that does at the exit is no
    /// other case's fault.
    pub fn note_unreleased(&self) {
        self.unreleased.store(true, Relaxed);
    }

    pub fn has_unreleased(&self) -> bool {
        self.unreleased.load(Relaxed)
    }

    fn first_withheld(&self) -> MutexGuard<'_, Option<String>> {
        self.withheld.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Blocks the case if `function` hangs. Its commands may then still be running, so it makes no
    /// further call, and must free no memory that they use.
    pub(crate) fn permit(&self, function: &str) -> CaseResult {
        if !self.has_hanging.load(Relaxed) {
            return Ok(());
        }
        let hanging = self.hanging.read().unwrap_or_else(PoisonError::into_inner);
        if hanging.iter().any(|name| name == function) {
            self.first_withheld().get_or_insert_with(|| function.to_owned());
        }
        self.withheld().map_or(Ok(()), Err)
    }

    /// The case's outcome, if it has needed a function that hangs.
    pub fn withheld(&self) -> Option<Stop> {
        let function = self.first_withheld().clone()?;
        let mut stop = fail(format!("{function} hangs")).harming(Harm::Crash);
        (stop.call, stop.cause.failed_in) = (None, Some(function));
        (stop.cause.ground, stop.harmless) = (Some(Ground::Spec), true);
        Some(stop.blocking())
    }
}
