//! The cases: generated from the spec, and written for its prose.
//!
//! [`fixtures`] is what cases share. The modules of cases use it and never one another: all that is
//! in them is private, and a case adds itself to the [`catalogue`] through `#[case]`.

#[macro_use(case, cases)]
extern crate urcts_macros;

mod api;
mod case;
mod compute;
mod declare;
mod exp;
mod fixtures;
mod generated;
mod info;
mod probe;

use urcts_spec::Api;

pub use self::{
    case::{Area, Case, Device, Needs},
    fixtures::{
        capabilities::is_core,
        discover,
        partner::{Channel, START_PARTNER},
        rig::pattern,
    },
};

/// Every case for a target of `revision`, in the order of their IDs.
///
/// That is the built spec's cases, of which some may skip, and those of the revision's own functions,
/// rules and queries.
pub fn catalogue(revision: &'static Api) -> Vec<Case> {
    cases_of(revision, |_| true)
}

/// The part of the [`catalogue`] that tests the chosen functions.
pub fn cases_of(revision: &'static Api, chosen: impl Fn(&str) -> bool) -> Vec<Case> {
    let mut catalogue = declare::Catalogue { chosen: &chosen, cases: Vec::new() };
    generated::declare(&mut catalogue, revision);
    declare::DECLARED.iter().for_each(|declare| declare(&mut catalogue));
    // Of those with one ID, the last stays.
    let mut cases = catalogue.cases;
    cases.reverse();
    cases.sort_by_cached_key(|case| case.id.clone());
    cases.dedup_by(|later, first| later.id == first.id);
    cases
}

#[cfg(test)]
mod tests {
    use urcts_kernel::Builtin;
    use urcts_target::built;

    use super::*;

    #[test]
    fn no_two_cases_share_an_id() {
        let mut written = declare::Catalogue { chosen: &|_| true, cases: Vec::new() };
        declare::DECLARED.iter().for_each(|declare| declare(&mut written));
        let mut ids: Vec<_> = written.cases.iter().map(|case| &case.id).collect();
        ids.sort();
        assert_eq!(ids.windows(2).find(|pair| pair[0] == pair[1]), None);
    }

    #[test]
    fn every_case_says_what_it_checks_and_every_built_in_has_a_case() {
        let cases = catalogue(built());
        assert!(cases.iter().all(|case| !case.description.is_empty()));
        for name in Builtin::ALL.iter().map(|builtin| builtin.name()) {
            assert!(cases.iter().any(|case| case.function == name), "{name} has no case");
        }
    }
}
