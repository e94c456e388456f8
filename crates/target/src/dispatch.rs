//! The pointer to the adapter's `ur_dditable_t` with which each handle starts.
//!
//! Upstream's loader finds the adapter's function through the first handle of a call. It skips that step
//! while there is only one adapter, so a bad pointer shows only beside a second one.

use std::io;

use urcts_api::Handle;
use urcts_spec::{Api, Shape};

use crate::{
    Lack, Target,
    os::{Memory, is_in_a_library},
    outcome::{
        CaseResult, Harm, NotApplicable, StepExt, Stop, inferred, internal, mismatch, require,
    },
};

const EXPECTED: &str = "a first word that points to the adapter's ur_dditable_t";

fn no_pipe(error: io::Error) -> Stop {
    internal(format_args!("it cannot use a pipe: {error}"))
}

/// The functions that a loader finds through a handle of this type, with their offsets in `ur_dditable_t`.
fn dispatched<'a>(api: &'a Api, type_name: &'a str) -> impl Iterator<Item = (usize, &'a str)> {
    let takes_it_first = move |name: &str| {
        let params = api.functions.get(name).into_iter().flat_map(|function| &function.params);
        let mut types = params.filter(|param| !param.notes.output).map(|param| param.ty.element());
        types.find(|ty| api.shape(ty) == Some(Shape::Handle)).is_some_and(|ty| ty.base == type_name)
    };
    let slots = api.tables.iter().flat_map(|table| &table.slots).map(String::as_str);
    (0..).step_by(size_of::<usize>()).zip(slots).filter(move |(_, name)| takes_it_first(name))
}

/// No text asks for the pointer, but a loader follows it blindly.
fn misleads(message: &str, actual: impl std::fmt::Display) -> CaseResult {
    let message =
        format!("{message}, so a loader with a second adapter cannot dispatch through it");
    inferred(Err(mismatch(message, EXPECTED, actual).harming(Harm::Crash)))
}

impl Target {
    /// Sees that a loader would reach the adapter's own functions through `handle`.
    ///
    /// Behind a loader, the adapter's getters are out of reach. Each slot must then be null or in some
    /// library, and not all of them null.
    pub fn can_dispatch<H: Handle>(&self, handle: H) -> CaseResult {
        // Up to 2025.2, where `urPlatformGet` takes a list of adapters, handles have no such pointer.
        let reason = format!("the loader of revision {} wraps handles", self.revision.name);
        let platform_get = &self.revision.api.functions["urPlatformGet"];
        require(platform_get.position("phAdapters").is_none(), NotApplicable, &reason)?;
        let is_sanitized = self.selection.library.layers().iter().any(|it| it.ends_with("SAN"));
        require(!is_sanitized, NotApplicable, "a sanitizer layer gives out handles of its own")?;

        let memory = Memory::new().map_err(no_pipe)?;
        let table = match memory.word(handle.as_ptr() as usize).map_err(no_pipe)? {
            None => return misleads("a handle is no readable address", "no first word"),
            Some(0) => return misleads("a handle's dispatch-table pointer is null", "NULL"),
            Some(table) => table,
        };
        let mut slots = Vec::new();
        for (offset, name) in dispatched(self.revision.api, H::NAME) {
            let Some(slot) = memory.word(table.saturating_add(offset)).map_err(no_pipe)? else {
                let message = "a handle's dispatch-table pointer is unreadable";
                return misleads(message, format_args!("no slot for {name}"));
            };
            slots.push((name, slot));
        }
        if self.is_loader() && slots.iter().all(|&(_, slot)| slot == 0) {
            return misleads("a handle's dispatch table is empty", "only null slots");
        }
        slots.into_iter().try_for_each(|(name, slot)| self.judge_slot(name, slot))
    }

    fn judge_slot(&self, name: &str, slot: usize) -> CaseResult {
        let is_own = match self.entries.get(name) {
            _ if self.is_loader() => slot == 0 || is_in_a_library(slot),
            Some(_) if slot == 0 => return self.may_omit(name),
            Some(&entry) => slot == entry,
            // What the getters leave out is for that function's cases to judge.
            None => true,
        };
        if is_own {
            return Ok(());
        }
        let message = "a handle's dispatch table is not the adapter's own";
        misleads(message, format_args!("another address in the slot of {name}"))
    }

    /// To a loader, a null slot is a missing function.
    fn may_omit(&self, name: &str) -> CaseResult {
        let excused = self.excuse.get().map_or(Ok(()), |excuse| excuse(name, Lack::NoEntry));
        let Some(()) = excused.unless_skipped()? else { return Ok(()) };
        let message = "a handle's dispatch table lacks a function that its getter gives";
        Err(mismatch(message, format_args!("the address of {name}"), "NULL"))
    }
}
