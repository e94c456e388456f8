//! Where vectors lie in arrays and structures, and how many lanes `vec_step` gives them.

use urcts_kernel::{Scalar, Type};
use urcts_target::outcome::{CaseResult, Untested, mismatch, require};

use super::WIDTHS;
use crate::{
    compute::{
        bench::{self, Data},
        each_type::EachType,
        features::is_embedded,
        opencl_c,
    },
    fixtures::rig::{Rig, kernel::Launch},
};

/// What may stand before or after a vector in a structure: a declaration of `NAME`, in which `T` is the
/// vector's scalar type, and its size as some bytes plus some of those scalars.
const NEIGHBOURS: [(&str, usize, usize); 7] = [
    ("", 0, 0),
    ("char NAME;", 1, 0),
    ("short3 NAME;", 8, 0),
    ("T3 NAME;", 0, 4),
    ("T NAME[3];", 0, 3),
    ("T NAME[5];", 0, 5),
    ("T NAME[12];", 0, 12),
];

#[derive(Clone, Copy)]
enum Expected {
    /// An address, which the host judges: a compiler would fold a test of its own alignment.
    MultipleOf(usize),
    Offset(usize),
    Step(usize),
}

/// A kernel that reports the values of expressions.
#[derive(Default)]
struct Survey {
    declarations: String,
    /// Each expression, what it is about, and what it must be.
    facts: Vec<(String, String, Expected)>,
}

impl Survey {
    fn expect(&mut self, about: &str, expression: String, expected: Expected) {
        self.facts.push((expression, about.to_owned(), expected));
    }

    /// Declares a private and a local variable of a type. Gives them, and two of the type in a global array.
    fn places(&mut self, ty: &str) -> [String; 4] {
        let id = self.facts.len();
        self.declarations += &format!("  {ty} private{id}; local {ty} local{id};\n");
        let element = |at| format!("((global {ty} *)out)[{at}]");
        [format!("private{id}"), format!("local{id}"), element(0), element(1)]
    }

    fn vector(&mut self, ty: Type) {
        let (name, lanes) = (ty.opencl_c(), ty.lanes.next_power_of_two().into());
        self.declarations +=
            &format!("  typedef {name} alias_{name}; alias_{name} aliased_{name};\n");
        let places = self.places(&name);
        for of in [&name, &places[0], &format!("alias_{name}"), &format!("aliased_{name}")] {
            self.expect(&name, format!("vec_step({of})"), Expected::Step(lanes));
        }
        for place in &places {
            self.expect(&name, address(place), Expected::MultipleOf(ty.size()));
        }
        self.expect(&name, distance(&places[2], &places[3]), Expected::Offset(ty.size()));
    }

    fn structure(&mut self, ty: Type, neighbours: [usize; 2], is_packed: bool) {
        let [(before, ahead), (after, behind)] =
            [(neighbours[0], "a"), (neighbours[1], "z")].map(|(which, name)| {
                let (text, bytes, scalars) = NEIGHBOURS[which];
                let text = text.replace("NAME", name).replace('T', &ty.vector(1).opencl_c());
                (text, bytes + scalars * ty.scalar.size())
            });
        let attribute = if is_packed { "__attribute__((packed)) " } else { "" };
        let about = format!("struct {attribute}{{ {before} {} v; {after} }}", ty.opencl_c());
        let name = format!("type{}", self.facts.len());
        self.declarations += &format!("  typedef {about} {name};\n");
        let places = self.places(&name);
        for place in &places {
            let member = format!("{place}.v");
            match is_packed {
                true => self.expect(&about, distance(place, &member), Expected::Offset(ahead)),
                false => self.expect(&about, address(&member), Expected::MultipleOf(ty.size())),
            }
        }
        if is_packed {
            let size = Expected::Offset(ahead + ty.size() + behind);
            self.expect(&about, distance(&places[2], &places[3]), size);
        }
    }

    fn check(&self, rig: &Rig, ty: Type) -> CaseResult {
        let stores = self
            .facts
            .iter()
            .enumerate()
            .map(|(at, it)| format!("  out[{at}] = (uint)({});\n", it.0));
        let body = stores.fold(self.declarations.clone(), |text, store| text + &store);
        let kernel =
            opencl_c::kernel(rig, ty, &format!("kernel void k(global uint *out) {{\n{body}}}\n"))?;
        let out = Data::blank(rig, Type::U32, self.facts.len())?;
        rig.run(Launch::new(kernel, &[1], &[out.arg()]))?;
        let faults = self.facts.iter().zip(out.read(rig)?).filter_map(
            |((expression, about, expected), value)| {
                let (message, right, seen) = match (*expected, value as usize) {
                    (Expected::MultipleOf(size), address) => {
                        ("a vector is misaligned", 0, address % size)
                    }
                    (Expected::Offset(bytes), seen) => {
                        ("a vector has the wrong offset or stride", bytes, seen)
                    }
                    (Expected::Step(lanes), seen) => ("vec_step is wrong", lanes, seen),
                };
                let modulo = if let Expected::MultipleOf(size) = expected {
                    format!(" % {size}")
                } else {
                    String::new()
                };
                (right != seen).then(|| {
                    (mismatch(message, right, seen), format!("{expression}{modulo}, of {about}"))
                })
            },
        );
        let mut faults = Vec::from_iter(faults).into_iter();
        let Some((stop, call)) = faults.next() else { return Ok(()) };
        let mut stop = stop.wrong_data(faults.len() as u64 + 1);
        stop.call = Some(call);
        Err(stop)
    }
}

fn address(place: &str) -> String {
    format!("(size_t)&{place}")
}

fn distance(from: &str, to: &str) -> String {
    format!("{} - {}", address(to), address(from))
}

/// In private, local and global memory, a vector is aligned to its size, alone and in a structure, and
/// a packed structure has no padding. `vec_step` of a type, a variable and a typedef is the number of
/// lanes, or 4 for 3. A structure has one of 7 members before its vector and one after it: a quick run
/// takes 7 of those pairs, and a full run all 49.
#[case(EachType("opencl_c", &Scalar::NUMBERS), Language)]
fn layout(rig: &Rig, ty: Type) -> CaseResult {
    opencl_c::require_compiler(rig)?;
    // One program takes up to 16 KiB of local memory.
    require(
        !is_embedded(rig)?,
        Untested,
        "the case needs more local memory than the embedded profile has",
    )?;
    let count = NEIGHBOURS.len();
    (1..=if bench::is_full(rig) { count } else { 1 }).try_for_each(|turn| {
        let mut survey = Survey::default();
        for vector in WIDTHS.map(|width| ty.vector(width)) {
            survey.vector(vector);
            for before in 0..count {
                for is_packed in [false, true] {
                    survey.structure(vector, [before, (before + turn) % count], is_packed);
                }
            }
        }
        survey.check(rig, ty)
    })
}
