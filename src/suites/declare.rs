//! What `#[case]` expands to: each written case adds itself to the catalogue.

pub use urcts_results::Ground;

use super::{Body, Case, Cx, Pristine, Rig, Seeded, plan};
use crate::{outcome::Verdict, target::built};

/// One function for each `#[case]`.
#[linkme::distributed_slice]
pub static DECLARED: [fn(&mut Catalogue<'_>)];

/// The written cases of some chosen functions.
pub struct Catalogue<'a> {
    pub(super) chosen: &'a dyn Fn(&str) -> bool,
    pub(super) cases: Vec<Case>,
}

/// What a case's attribute and documentation say.
#[derive(Clone, Copy)]
pub struct Heading {
    /// The last part of its ID.
    pub name: &'static str,
    pub summary: &'static str,
    /// What its checks rest on, but for those that it marks as [`inferred`](crate::outcome::inferred).
    pub ground: Ground,
}

/// The parameter of a written case, which says what it needs.
pub trait Setting {
    fn body(case: Box<dyn Fn(&Self) -> Verdict + Send + Sync>) -> Body;
}

macro_rules! settings {
    ($($setting:ty => $body:ident),*) => {$(
        impl Setting for $setting {
            fn body(case: Box<dyn Fn(&Self) -> Verdict + Send + Sync>) -> Body {
                Body::$body(case)
            }
        }
    )*};
}

settings!(Cx => Shared, Rig => Rigged, Seeded => Seeded, Pristine => Alone);

impl Catalogue<'_> {
    fn add(&mut self, id: String, function: &str, heading: Heading, body: Body) {
        let Heading { summary, ground, .. } = heading;
        self.cases.push(Case { id, function: function.to_owned(), body, summary, ground });
    }

    /// Adds a case of an entry point, if that is chosen.
    pub fn add_api(&mut self, function: &str, heading: Heading, body: impl FnOnce() -> Body) {
        if (self.chosen)(function) {
            self.add(
                plan::id(&built().functions[function], heading.name),
                function,
                heading,
                body(),
            );
        }
    }
}

/// What a case can be about.
#[allow(nonstandard_style, dead_code, reason = "a constant for each function, with its C name")]
pub mod subjects {
    use super::{Catalogue, Heading, Setting, Verdict};

    /// A function of the spec.
    #[derive(Clone, Copy)]
    pub struct EntryPoint(pub &'static str);

    /// A family under `compute`, and a kernel function or a topic in it.
    pub struct Compute(pub &'static str, pub &'static str);

    impl EntryPoint {
        pub fn declare<S: Setting + 'static>(
            self,
            catalogue: &mut Catalogue<'_>,
            heading: Heading,
            case: fn(&S) -> Verdict,
        ) {
            catalogue.add_api(self.0, heading, || S::body(Box::new(case)));
        }
    }

    impl Compute {
        pub fn declare<S: Setting + 'static>(
            self,
            catalogue: &mut Catalogue<'_>,
            heading: Heading,
            case: fn(&S) -> Verdict,
        ) {
            let Self(family, function) = self;
            if (catalogue.chosen)(function) {
                let id = format!("compute/{family}/{function}/{}", heading.name);
                catalogue.add(id, function, heading, S::body(Box::new(case)));
            }
        }
    }

    include!(concat!(env!("OUT_DIR"), "/entry_points.rs"));
}
