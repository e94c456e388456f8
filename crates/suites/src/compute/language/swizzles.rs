//! Swizzles on both sides of an assignment.

use fastrand::Rng;
use urcts_kernel::{Scalar, Type};
use urcts_target::outcome::CaseResult;

use super::WIDTHS;
use crate::{
    compute::{
        bench::{self, Data},
        each_type::EachType,
        opencl_c,
    },
    fixtures::rig::{Rig, kernel::Launch},
};

/// The lanes that each assignment has to itself, in the input and in the output.
const TILE: usize = 16;
/// The assignments of each form in one program.
const REPEATS: usize = 2;
/// The programs of a full run.
const PROGRAMS: u64 = 32;

/// What the right side takes its lanes from.
#[derive(Clone, Copy)]
enum Source {
    Load,
    /// The result of a function.
    Call,
    /// The array cast to vectors of sixteen, one lane at a time.
    Cast,
}

/// `t.TARGETS = SOURCE.LANES`, with vectors `from` and `to` so many lanes wide.
struct Assignment {
    source: Source,
    from: u8,
    to: u8,
    /// A lane of the source, and the lane of the target that gets it.
    moves: Vec<(u8, u8)>,
    /// Whether each side is spelled with `xyzw`, if it can be.
    letters: [bool; 2],
}

impl Assignment {
    fn draw(source: Source, from: u8, to: u8, numbers: &mut Rng) -> Self {
        let lengths = Vec::from_iter(WIDTHS.into_iter().filter(|&it| it <= to));
        let length = if from == 1 { 1 } else { lengths[numbers.usize(..lengths.len())] };
        let mut targets = Vec::from_iter(0..to);
        numbers.shuffle(&mut targets);
        let moves = targets[..length.into()].iter().map(|&it| (numbers.u8(..from), it)).collect();
        Self { source, from, to, moves, letters: [numbers.bool(), numbers.bool()] }
    }

    /// The statements that change `t`, for the tile `at`.
    fn text(&self, ty: Type, at: usize) -> String {
        let vector = |width: u8| {
            let (name, index) =
                (ty.vector(width).opencl_c(), at * TILE / usize::from(width.next_power_of_two()));
            format!("((global {name} *)in)[{index}]")
        };
        let statement = |source: &str, width: u8, moves: &[(u8, u8)]| {
            let right = swizzle(width, moves.iter().map(|it| it.0), self.letters[0]);
            let left = swizzle(self.to, moves.iter().map(|it| it.1), self.letters[1]);
            format!("t{left} = {source}{right};")
        };
        let from = self.from;
        match self.source {
            Source::Load => statement(&vector(from), from, &self.moves),
            Source::Call => statement(&format!("same{from}({})", vector(from)), from, &self.moves),
            Source::Cast => {
                self.moves.iter().map(|&it| statement(&vector(16), 16, &[it])).collect()
            }
        }
    }

    /// With the statements that load `t` from its tile, and store it there.
    fn block(&self, ty: Type, at: usize) -> String {
        let (name, start) = (ty.vector(self.to).opencl_c(), at * TILE);
        let (load, store) = match self.to {
            1 => (format!("out[{start}]"), format!("out[{start}] = t")),
            to => {
                (format!("vload{to}(0, out + {start})"), format!("vstore{to}(t, 0, out + {start})"))
            }
        };
        format!("  {{ {name} t = {load}; {} {store}; }}\n", self.text(ty, at))
    }
}

fn swizzle(width: u8, lanes: impl Iterator<Item = u8>, letters: bool) -> String {
    let (prefix, names) = match width {
        1 => return String::new(),
        ..=4 if letters => (".", "xyzw"),
        _ if letters => (".S", "0123456789ABCDEF"),
        _ => (".s", "0123456789abcdef"),
    };
    lanes.fold(prefix.to_owned(), |text, lane| text + &names[lane.into()..][..1])
}

/// Random swizzles, in letters and in digits, are assigned to random swizzles, between vectors of every
/// two widths. The right side is a load, the result of a function, or a cast of the array to vectors.
/// Each such form gets 2 assignments, or 64 in a full run.
#[case(EachType("opencl_c", &Scalar::NUMBERS), Language)]
fn swizzles(rig: &Rig, ty: Type) -> CaseResult {
    let (mut numbers, programs) =
        (bench::numbers(rig), if bench::is_full(rig) { PROGRAMS } else { 1 });
    for done in 1..=programs {
        let mut all = Vec::new();
        for source in [Source::Load, Source::Call, Source::Cast].repeat(REPEATS) {
            for from in WIDTHS {
                all.extend(WIDTHS.map(|to| Assignment::draw(source, from, to, &mut numbers)));
            }
        }
        check(rig, ty, &all, &mut numbers)?;
        if programs > 1 {
            rig.crash_log.advance(done, programs);
        }
    }
    Ok(())
}

fn source(ty: Type, all: &[Assignment]) -> String {
    let function = |width| {
        let name = ty.vector(width).opencl_c();
        format!("{name} same{width}({name} v) {{ return v; }}\n")
    };
    let blocks: String = all.iter().enumerate().map(|(at, it)| it.block(ty, at)).collect();
    let (functions, name) = (WIDTHS.map(function).concat(), ty.opencl_c());
    format!("{functions}kernel void k(global {name} *in, global {name} *out) {{\n{blocks}}}\n")
}

fn check(rig: &Rig, ty: Type, all: &[Assignment], numbers: &mut Rng) -> CaseResult {
    let kernel = opencl_c::kernel(rig, ty, &source(ty, all))?;
    let [given, mut model] = [(); 2].map(|()| bench::random(numbers, ty, all.len() * TILE));
    let (input, output) = (Data::new(rig, ty, &given)?, Data::new(rig, ty, &model)?);
    for (assignment, start) in all.iter().zip((0..).step_by(TILE)) {
        for &(from, to) in &assignment.moves {
            model[start + usize::from(to)] = given[start + usize::from(from)];
        }
    }
    rig.run(Launch::new(kernel, &[1], &[input.arg(), output.arg()]))?;
    let actual = output.read(rig)?;
    let wrong = model.iter().zip(&actual).position(|(model, actual)| model != actual);
    output.holds(rig, "a swizzle moves the wrong lanes", model).map_err(|mut stop| {
        stop.call = wrong.map(|at| all[at / TILE].text(ty, at / TILE)).or(stop.call);
        stop
    })
}
