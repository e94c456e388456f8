//! How a written case gets into the catalogue: `#[case]` for one, and `#[cases]` for a table of them.

use urcts_spec::{Function, cases};
pub use urcts_target::outcome::Ground;
use urcts_target::{built, entry_points::EntryPoint, outcome::CaseResult};

use crate::{
    case::{Area, Body, Case, Check},
    fixtures::{Cx, FirstCall, FreshProcess, Seeded, rig::Rig},
};

/// One function for each `#[case]` and each `#[cases]`.
#[linkme::distributed_slice]
pub static DECLARED: [fn(&mut Catalogue<'_>)];

/// The cases of some chosen functions.
pub struct Catalogue<'a> {
    pub chosen: &'a dyn Fn(&str) -> bool,
    pub cases: Vec<Case>,
}

/// What a case's attribute and documentation say.
#[derive(Clone, Copy)]
pub struct Heading<'a> {
    /// The end of its ID.
    pub name: &'a str,
    pub description: &'a str,
    pub ground: Ground,
}

/// The parameter of a written case, which says what it needs.
pub trait Setting {
    fn body(case: Check<Self>) -> Body;
}

macro_rules! settings {
    ($($setting:ty => $body:ident),*) => {$(
        impl Setting for $setting {
            fn body(case: Check<Self>) -> Body {
                Body::$body(case)
            }
        }
    )*};
}

settings!(Cx => Shared, Rig => Rigged, Seeded => Seeded, FirstCall => First, FreshProcess => Alone);

impl Catalogue<'_> {
    /// Adds a case of an entry point, if that is chosen.
    pub fn add_api(&mut self, function: &str, heading: Heading<'_>, body: Body) {
        if (self.chosen)(function) {
            self.add_of(&built().functions[function], heading, body);
        }
    }

    /// Adds a case of an entry point that the built spec need not have.
    pub fn add_of(&mut self, function: &'static Function, heading: Heading<'_>, body: Body) {
        let (id, area) = (cases::id(function, heading.name), Area::Api(&function.group));
        self.cases.push(Case {
            entry_point: Some(function),
            ..case(id, area, &function.name, heading, body)
        });
    }

    /// Adds a case of a kernel function, if that is chosen.
    pub fn add_compute(&mut self, subject: Compute<'_>, heading: Heading<'_>, body: Body) {
        let Compute(family, function) = subject;
        if (self.chosen)(function) {
            let id = format!("compute/{family}/{function}/{}", heading.name);
            self.cases.push(case(id, Area::Compute(family), function, heading, body));
        }
    }
}

fn case(id: String, area: Area, function: &str, heading: Heading<'_>, body: Body) -> Case {
    let (function, description) = (function.to_owned(), heading.description.trim().to_owned());
    Case { id, area, function, entry_point: None, description, ground: heading.ground, body }
}

/// A family under `compute`, and a kernel function or a topic in it.
#[derive(Clone, Copy)]
pub struct Compute<'a>(pub &'static str, pub &'a str);

/// What `#[case]` can name as the subject of a function of the type `F`.
pub trait Subject<F> {
    fn declare(self, catalogue: &mut Catalogue<'_>, heading: Heading<'_>, case: F);
}

impl<S: Setting + 'static> Subject<fn(&S) -> CaseResult> for EntryPoint {
    fn declare(
        self,
        catalogue: &mut Catalogue<'_>,
        heading: Heading<'_>,
        case: fn(&S) -> CaseResult,
    ) {
        catalogue.add_api(self.0, heading, S::body(Box::new(case)));
    }
}

impl<S: Setting + 'static> Subject<fn(&S) -> CaseResult> for Compute<'_> {
    fn declare(
        self,
        catalogue: &mut Catalogue<'_>,
        heading: Heading<'_>,
        case: fn(&S) -> CaseResult,
    ) {
        catalogue.add_compute(self, heading, S::body(Box::new(case)));
    }
}
