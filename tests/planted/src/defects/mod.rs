//! The defects, each with the cases that must catch it.

mod adapter;
mod device;
pub mod hazards;
mod info;
mod listing;
mod loader;
mod partition;
mod platform;
mod systematic;
mod threads;

use std::sync::atomic::{AtomicU64, Ordering};

use urcts_api::Enumeration;

use crate::{
    call::{Call, Done, QUERY},
    shims::FUNCTIONS,
};

/// What the files of defects import.
mod prelude {
    pub(super) use urcts_api::{ur_device_info_t as Info, ur_result_t as Code, *};

    pub(super) use super::{Catch, Defect, defect, hazards::crash, lie, query, tick};
    pub(super) use crate::call::*;
}

/// How a defect must show.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Catch {
    /// Each of its cases ends with this status.
    Each(&'static str),
    /// One of its cases fails, or no device can be listed.
    Somehow,
    /// No device can be listed, so nothing is judged.
    AtDiscovery,
}

/// One way to be wrong.
pub struct Defect {
    /// The value of `URCTS_DEFECT` that plants it.
    pub name: String,
    /// The functions that it is in.
    pub functions: Vec<&'static str>,
    /// Each is `function/case`, or a function for all of its cases.
    pub cases: Vec<String>,
    /// How they catch it.
    pub catch: Catch,
    /// A part of what each of them must say.
    pub message: &'static str,
    /// The number of the device on which it shows.
    pub device: usize,
    /// Whether it needs the library that poses as a loader.
    pub in_loader: bool,
    /// Whether the hook gets the calls that break a rule, in place of the valid ones.
    on_broken_rules: bool,
    pub(crate) hook: Box<dyn Fn(&Call) -> Done + Send + Sync>,
    pub(crate) on_load: fn(),
}

/// Every defect that a case must catch.
pub fn all() -> Vec<Defect> {
    let groups = [
        adapter::all,
        platform::all,
        device::all,
        partition::all,
        loader::all,
        listing::all,
        threads::all,
        info::all,
        systematic::all,
    ];
    groups.into_iter().flat_map(|group| group()).collect()
}

/// A defect whose `hook` takes the valid calls to `functions`, which spaces separate.
fn defect(
    functions: &'static str,
    name: &str,
    hook: impl Fn(&Call) -> Done + Send + Sync + 'static,
) -> Defect {
    let functions: Vec<_> = functions.split(' ').collect();
    Defect {
        name: format!("{}/{name}", functions[0]),
        in_loader: FUNCTIONS.iter().any(|f| f.loader_only && functions.contains(&f.name)),
        functions,
        cases: Vec::new(),
        catch: Catch::Each("fail"),
        message: "",
        device: 0,
        on_broken_rules: false,
        hook: Box::new(hook),
        on_load: || {},
    }
}

/// A defect in one info query.
fn query<Q: Enumeration>(
    query: Q,
    name: &str,
    hook: impl Fn(&Call) -> Done + Send + Sync + 'static,
) -> Defect {
    let spelled = Q::NAME.replace("_info_t", "getinfo").replace('_', "");
    let function = FUNCTIONS.iter().find(|function| function.name.eq_ignore_ascii_case(&spelled));
    let name = format!("{}.{name}", query.name().expect("a query of the spec"));
    defect(function.expect("a function is named after its queries").name, &name, move |call| {
        if call.arg(QUERY) == query.raw().into() { hook(call) } else { call.forward() }
    })
}

/// A query whose answer is well formed, but is `number`.
fn lie(which: impl Enumeration, number: u64) -> Defect {
    query(which, &format!("is-{number}"), move |call| call.reply_number(number))
}

/// 0, and then one more at each call.
fn tick() -> u64 {
    static TICKS: AtomicU64 = AtomicU64::new(0);
    TICKS.fetch_add(1, Ordering::SeqCst)
}

impl Defect {
    /// Names the cases, with spaces between. One without a function is of the defect's first.
    fn caught_by(mut self, cases: &str) -> Self {
        let whole = |case: &str| match case.starts_with("ur") {
            true => case.to_owned(),
            false => format!("{}/{case}", self.functions[0]),
        };
        self.cases = cases.split_whitespace().map(whole).collect();
        self
    }

    fn catch(self, catch: Catch) -> Self {
        Self { catch, ..self }
    }

    fn saying(self, message: &'static str) -> Self {
        Self { message, ..self }
    }

    fn on_device(self, device: usize) -> Self {
        Self { device, ..self }
    }

    fn on_broken_rules(self) -> Self {
        Self { on_broken_rules: true, ..self }
    }

    pub(crate) fn applies_to(&self, call: &Call) -> bool {
        self.functions.contains(&call.function.name)
            && call.validate().is_err() == self.on_broken_rules
    }
}
