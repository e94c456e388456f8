//! Which function the running case is about, and whether it has been seen to work.

use std::sync::{
    PoisonError, RwLock,
    atomic::{AtomicBool, Ordering::Relaxed},
};

#[derive(Default)]
pub struct FunctionUnderTest {
    function: RwLock<String>,
    was_called: AtomicBool,
    succeeded: AtomicBool,
}

impl FunctionUnderTest {
    /// A case about `function` begins.
    pub fn set(&self, function: &str) {
        function.clone_into(&mut self.function.write().unwrap_or_else(PoisonError::into_inner));
        self.was_called.store(false, Relaxed);
        self.succeeded.store(false, Relaxed);
    }

    /// Whether the case is about `function`. Before the first case, every function is at stake.
    pub fn is(&self, function: &str) -> bool {
        let own = self.function.read().unwrap_or_else(PoisonError::into_inner);
        own.is_empty() || *own == function
    }

    pub(super) fn note_call(&self, function: &str) {
        if self.is(function) {
            self.was_called.store(true, Relaxed);
        }
    }

    /// Whether the case has got as far as a call of it.
    pub fn was_called(&self) -> bool {
        self.was_called.load(Relaxed)
    }

    /// Does set-up that later cases of this worker reuse. If it succeeds, its calls are not the case's, so that no
    /// result depends on which case came first.
    pub fn aside<T, E>(&self, set_up: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        let (was_called, succeeded) = (self.was_called(), self.has_succeeded());
        set_up().inspect(|_| {
            self.was_called.store(was_called, Relaxed);
            self.succeeded.store(succeeded, Relaxed);
        })
    }

    pub(super) fn note_success(&self, function: &str) {
        if self.is(function) {
            self.succeeded.store(true, Relaxed);
        }
    }

    /// Whether a valid call of it has succeeded in this case.
    pub fn has_succeeded(&self) -> bool {
        self.succeeded.load(Relaxed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shared_set_up_is_the_cases_own_only_if_it_fails() {
        for result in [Ok(()), Err(())] {
            let own = FunctionUnderTest::default();
            own.set("urProgramBuild");
            let set_up = || {
                own.note_call("urProgramBuild");
                result
            };
            assert_eq!(own.aside(set_up), result);
            assert_eq!(own.was_called(), result.is_err());
        }
    }
}
