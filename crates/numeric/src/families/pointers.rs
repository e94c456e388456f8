//! The maths functions that have an output pointer, with that pointer in other than private memory.

use urcts_kernel::{Space, Type};

use super::{FLOATS, Family, Function};
use crate::{
    Battery, Feature, Modes,
    kernel::{Site, load, store},
    operation::{Operation, builtin},
};

const FUNCTIONS: [&str; 6] = ["fract", "frexp", "lgamma_r", "modf", "remquo", "sincos"];

pub fn declare(family: &mut Family<'_>) {
    for name in FUNCTIONS {
        family.derive(name, ("math", name), FLOATS, |base, _, modes| {
            let mut battery = writing_to(Space::Global, base, modes);
            battery.operations.extend(writing_to(Space::Local, base, modes).operations);
            Battery { uses_local_scratch: true, ..battery }
        });
        family.derive(&format!("{name}_generic"), ("math", name), FLOATS, |base, _, modes| {
            Battery {
                feature: Some(Feature::GenericSpace),
                ..writing_to(Space::Generic, base, modes)
            }
        });
    }
}

fn writing_to(space: Space, base: &Function, modes: Modes) -> Battery {
    let (which, battery) = (builtin(&base.name), base.battery(modes));
    let lane = Type::of(battery.results[1].scalar);
    let emit = move |site: &Site<'_>| {
        let (output, vector) = (site.output(1), lane.vector(site.width));
        let pointer = match space {
            Space::Global => output.cast(vector),
            Space::Generic => output.cast(vector).generic(),
            _ => site.scratch(space, vector),
        };
        // So that an output that is never written still shows.
        if space == Space::Local {
            pointer.store(0u32, load(output, site.width));
        }
        site.set(0, site.k.builtin_into(which, &site.arguments(), pointer));
        if space == Space::Local {
            store(output, pointer.load(0u32));
        }
    };
    let name = format!("{which} to {space:?} memory").to_lowercase();
    battery.map(|it| Operation { name: name.clone(), emit: Box::new(emit), ..it }.padded())
}
