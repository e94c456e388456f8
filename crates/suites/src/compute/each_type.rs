//! Declares one function as a case for each of some types.

use urcts_kernel::{Scalar, Type};
use urcts_target::outcome::CaseResult;

use super::features::require_type;
use crate::{
    declare::{Catalogue, Compute, Heading, Setting, Subject},
    fixtures::rig::Rig,
};

/// A case for each of some types. The function's name stands in the middle of their IDs, and the
/// type's at the end.
#[derive(Clone, Copy)]
pub struct EachType(pub &'static str, pub &'static [Scalar]);

impl<F: Fn(&Rig, Type) -> CaseResult + Copy + Send + Sync + 'static> Subject<F> for EachType {
    fn declare(self, catalogue: &mut Catalogue<'_>, heading: Heading<'_>, case: F) {
        let Self(family, scalars) = self;
        for ty in scalars.iter().copied().map(Type::of) {
            let body =
                Rig::body(Box::new(move |rig| require_type(rig, ty).and_then(|()| case(rig, ty))));
            let name = &ty.to_string();
            catalogue.add_compute(Compute(family, heading.name), Heading { name, ..heading }, body);
        }
    }
}
