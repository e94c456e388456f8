//! The `urGet*ProcAddrTable` functions, by which a loader decides whether it can use an adapter.

use std::ptr;

use urcts_api::{ur_api_version_t, ur_result_t as Code};

use crate::{
    Target,
    library::OVERSIZED,
    outcome::{CaseResult, Harm, NotApplicable, StepExt, ensure_eq, inferred, require},
    trace::{self, Record},
};

impl Target {
    /// Sees that no getter fills a table for a loader of a far later version, or takes a null table.
    pub fn getters_refuse_bad_calls(&self) -> CaseResult {
        require(!self.is_loader(), NotApplicable, "a loader hides the adapter's getters")?;
        let current = self.revision.api.constant("UR_API_VERSION_CURRENT").unwrap_or_default();
        for name in self.revision.api.tables.iter().map(|table| table.getter()) {
            let Some(getter) = self.library.getter(&name) else { continue };
            trace::note(|| Record::Foreign(name.clone()));
            let mut table = [0usize; OVERSIZED];
            let calls = [
                (current + (100 << 16), table.as_mut_ptr(), Code::ERROR_UNSUPPORTED_VERSION),
                (current, ptr::null_mut(), Code::ERROR_INVALID_NULL_POINTER),
            ];
            for (version, table, expected) in calls {
                self.crash_log.set_breaking(table.is_null());
                // SAFETY: the table is larger than any revision's, and a getter that writes through
                // null ends only this worker.
                let code =
                    self.understand(unsafe { getter(ur_api_version_t(version), table.cast()) });
                self.crash_log.set_breaking(false);
                // An adapter may decline a table that it does not implement.
                if code != Code::ERROR_UNSUPPORTED_FEATURE {
                    let message = "a table's getter does not refuse a bad call";
                    inferred(ensure_eq(message, expected, code).harming(Harm::WrongCode))
                        .during(format_args!("in {name}"))?;
                }
            }
        }
        Ok(())
    }
}
