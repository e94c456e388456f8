//! The defects, each with the cases that must catch it.

mod adapter;
mod arguments;
mod async_alloc;
mod bindless;
mod command_buffer;
mod commands;
mod compiler;
mod data;
mod device;
mod dispatch;
mod execution;
mod extensions;
mod external;
mod forms;
mod globals;
mod graph;
pub mod hazards;
mod images;
mod in_flight;
mod info;
mod ipc;
mod kernel;
pub mod leaks;
mod lifetime;
mod listing;
mod loader;
mod memory;
mod numeric;
mod partition;
mod platform;
mod pool;
mod program;
mod queue;
mod refusals;
mod reusable_events;
mod shapes;
mod sharing;
mod systematic;
mod threads;
mod verdicts;

use std::sync::atomic::{AtomicU64, Ordering};

use urcts_api::Enumeration;

pub(crate) use self::dispatch::checks_the_version;
use crate::{
    call::{Call, Done, QUERY},
    shims::FUNCTIONS,
};

/// What the files of defects import.
mod prelude {
    pub(super) use urcts_api::{ur_device_info_t as Info, ur_result_t as Code, *};

    pub(super) use super::{Catch, Defect, defect, hazards::crash, lie, query, shapes::*, tick};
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
    /// Each is `function/case`, a function for all of its cases, or `function/prose.` for those.
    pub cases: Vec<String>,
    /// How they catch it.
    pub catch: Catch,
    /// A part of what each of them must say.
    pub message: &'static str,
    /// The number of the device on which it shows.
    pub device: usize,
    /// The family that the figures count it in.
    pub kind: &'static str,
    /// The value of `URCTS_DEFECT` that plants it along with others that its cases never meet.
    pub batch: Option<String>,
    /// Whether a busy machine may hide it, as when it shows only if a command overtakes slow work.
    pub is_a_race: bool,
    /// Whether it needs the loader even if an adapter has its functions.
    in_loader: bool,
    /// Whether the hook gets the calls that break a rule, in place of the valid ones.
    on_broken_rules: bool,
    pub(crate) hook: Box<dyn Fn(&Call) -> Done + Send + Sync>,
    pub(crate) on_load: fn(),
}

/// Every defect that a case must catch.
pub fn all() -> Vec<Defect> {
    written().chain(FUNCTIONS.iter().flat_map(systematic::of)).collect()
}

/// The defect or the batch of this name. Each worker asks, so little else is built.
pub fn named(name: &str) -> Vec<Defect> {
    systematic::batch(name).unwrap_or_else(|| {
        let functions = FUNCTIONS.iter().filter(|f| name.split('/').next() == Some(f.name));
        let mut all = functions
            .flat_map(|it| systematic::of(it).into_iter().chain([hazards::crash_at_exit(it.name)]))
            .chain(hazards::all())
            .chain(verdicts::all())
            .chain(numeric::all())
            .chain(execution::all())
            .chain(images::all())
            .chain(bindless::in_kernels())
            .chain(leaks::lookalikes())
            .chain(written());
        let is_named = |defect: &Defect| defect.name == name;
        // One that treats valid and bad calls differently is two in a row.
        all.find(is_named).into_iter().chain(all.next().filter(is_named)).collect()
    })
}

fn written() -> impl Iterator<Item = Defect> {
    let groups = [
        adapter::all,
        platform::all,
        device::all,
        dispatch::all,
        partition::all,
        loader::all,
        listing::all,
        threads::all,
        info::all,
        commands::all,
        forms::all,
        sharing::all,
        command_buffer::all,
        bindless::all,
        data::all,
        queue::all,
        lifetime::all,
        leaks::all,
        memory::all,
        pool::all,
        in_flight::all,
        program::all,
        globals::all,
        kernel::all,
        refusals::all,
        reusable_events::all,
        graph::all,
        async_alloc::all,
        ipc::all,
        external::all,
        extensions::all,
    ];
    groups.into_iter().flat_map(|group| group())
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
        kind: "written",
        batch: None,
        is_a_race: false,
        in_loader: false,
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

    /// Drops the function from its name, for a defect that a test of its own plants and [`all`] omits.
    fn bare(self) -> Self {
        let (_, name) = self.name.split_once('/').expect("a name starts with a function");
        Self { name: name.to_owned(), ..self }
    }

    /// The hook takes the calls to `function` too.
    fn also(mut self, function: &'static str) -> Self {
        self.functions.push(function);
        self
    }

    /// A generated defect of this kind, which any case of its function may catch.
    fn generated(self, kind: &'static str) -> Self {
        let function = self.functions[0];
        Self { kind, ..self }.caught_by(function).catch(Catch::Somehow)
    }

    /// Whether it needs the library that poses as a loader.
    pub fn needs_loader(&self) -> bool {
        self.in_loader
            || FUNCTIONS.iter().any(|f| f.loader_only && self.functions.contains(&f.name))
    }

    fn catch(self, catch: Catch) -> Self {
        Self { catch, ..self }
    }

    fn race(self) -> Self {
        Self { is_a_race: true, ..self }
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
