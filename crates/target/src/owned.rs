//! Handles that release themselves.

use std::ops::Deref;

use urcts_api::Handle;
use urcts_spec::Ownership;

use crate::{
    Arg, Reply, Target, built,
    outcome::{CaseResult, Step},
};

/// One reference to a handle.
pub struct Owned<'a, H: Handle> {
    target: &'a Target,
    handle: H,
}

impl Target {
    /// Takes over a reference that a call has given out.
    pub fn own<H: Handle>(&self, handle: H) -> Owned<'_, H> {
        Owned { target: self, handle }
    }

    /// Calls the function that retains or releases a handle of this type, if the spec has one.
    pub fn count(&self, type_name: &str, change: Ownership, handle: u64) -> Step<Option<Reply>> {
        let counts = |function: &&urcts_spec::Function| {
            matches!(function.params.as_slice(),
                [only] if only.ty.base == type_name && only.notes.ownership == Some(change))
        };
        let function = built().functions.values().find(counts);
        function.map(|function| self.call(&function.name, &[Arg::Word(handle)])).transpose()
    }
}

impl<H: Handle> Owned<'_, H> {
    /// Releases it now, and sees that this succeeds.
    pub fn release(self) -> CaseResult {
        let this = std::mem::ManuallyDrop::new(self);
        this.give_back()?.map_or(Ok(()), |reply| reply.ok())
    }

    /// Keeps it until the worker [finishes](Target::finish), for other cases to share.
    pub fn share(self) -> H {
        let this = std::mem::ManuallyDrop::new(self);
        this.target.held.add(H::NAME, this.handle.as_ptr() as u64);
        this.handle
    }

    fn give_back(&self) -> Step<Option<Reply>> {
        self.target.count(H::NAME, Ownership::Release, self.handle.as_ptr() as u64)
    }
}

impl<H: Handle> Deref for Owned<'_, H> {
    type Target = H;

    fn deref(&self) -> &H {
        &self.handle
    }
}

impl<H: Handle> Drop for Owned<'_, H> {
    fn drop(&mut self) {
        // The cases of the release functions judge their codes.
        let _ = self.give_back();
    }
}
