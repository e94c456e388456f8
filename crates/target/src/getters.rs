//! The `urGet*ProcAddrTable` functions, by which a loader decides whether it can use an adapter.

use urcts_api::{ur_api_version_t, ur_result_t as Code};

use crate::{
    Target,
    library::OVERSIZED,
    outcome::{CaseResult, Harm, NotApplicable, StepExt, ensure_eq, inferred, require},
    trace::{self, Record},
};

impl Target {
    /// Sees that no getter fills a table for a loader of a far later version.
    pub fn getters_check_the_version(&self) -> CaseResult {
        require(!self.is_loader(), NotApplicable, "a loader hides the adapter's getters")?;
        let current = self.revision.api.constant("UR_API_VERSION_CURRENT").unwrap_or_default();
        let later = ur_api_version_t(current + (100 << 16));
        for name in self.revision.api.tables.iter().map(|table| table.getter()) {
            let Some(getter) = self.library.getter(&name) else { continue };
            trace::note(|| Record::Foreign(name.clone()));
            let mut table = [0usize; OVERSIZED];
            self.crash_log.enter(&name);
            // SAFETY: a table is an array of pointers, and this one is larger than any revision's.
            let code = self.understand(unsafe { getter(later, table.as_mut_ptr().cast()) });
            self.crash_log.leave();
            // An adapter may decline a table that it does not implement.
            if code != Code::ERROR_UNSUPPORTED_FEATURE {
                let message = "a table's getter does not refuse an unknown version";
                let is_refused = ensure_eq(message, Code::ERROR_UNSUPPORTED_VERSION, code);
                inferred(is_refused.harming(Harm::WrongCode).during(format_args!("in {name}")))?;
            }
        }
        Ok(())
    }
}
