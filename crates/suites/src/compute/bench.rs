//! Builds a case's kernel, gives it arrays of numbers, and compares them with a model.

use std::ffi::CStr;

use fastrand::Rng;
use urcts_api::*;
use urcts_kernel::{Builder, Error, Module, Type};
use urcts_target::{
    Depth, Null, Word,
    outcome::{CaseResult, Step, StepExt, ensure, mismatch},
    trace::Evidence,
};

use super::features::newest_opencl_c;
use crate::fixtures::{
    Seeded,
    device_query::DeviceQuery,
    rig::{
        Rig,
        kernel::{KernelArg, Launch},
        program::{Language, Lowered},
    },
};

/// What a result holds until a kernel writes it.
const UNWRITTEN: u64 = 0xa5a5_a5a5_a5a5_a5a5;

pub fn is_full(rig: &Rig) -> bool {
    rig.selection.effort.depth == Depth::Full
}

/// An executable that lasts as long as the rig.
pub fn program(
    rig: &Rig,
    describe: impl FnOnce(&mut Module) -> Result<(), Error>,
) -> Step<ur_program_handle_t> {
    build(rig, &rig.lower(|module, _| describe(module))?)
}

fn build(rig: &Rig, lowered: &Lowered) -> Step<ur_program_handle_t> {
    let options = if lowered.language == Language::OpenClC { newest_opencl_c(rig)? } else { None };
    build_with(rig, lowered, options)
}

/// An executable that lasts as long as the rig, built with just these options.
pub fn build_with(
    rig: &Rig,
    lowered: &Lowered,
    options: Option<&CStr>,
) -> Step<ur_program_handle_t> {
    let program = **rig.keep(rig.new_program(rig.context, lowered)?);
    let reply = match options {
        Some(options) => rig.urProgramBuild(rig.context, program, options),
        None => rig.urProgramBuild(rig.context, program, Null),
    }?;
    rig.built(program, &reply).during(format_args!("from {:?}", lowered.language))?;
    Ok(program)
}

/// The program's kernel `k`.
pub fn entry(rig: &Rig, program: ur_program_handle_t) -> Step<ur_kernel_handle_t> {
    Ok(**rig.keep(rig.new_kernel(program, c"k")?))
}

/// A kernel in a program of its own.
pub fn kernel(rig: &Rig, body: impl FnOnce(&Builder)) -> Step<ur_kernel_handle_t> {
    entry(rig, program(rig, |module| module.kernel("k", body))?)
}

/// The most work-items that a group of `kernel` may have: in all, and in each dimension.
pub fn limits(rig: &Rig, kernel: ur_kernel_handle_t) -> Step<(usize, [usize; 3])> {
    let [all]: [usize; 1] = ur_kernel_group_info_t::WORK_GROUP_SIZE.values(rig, kernel)?;
    let each: Vec<usize> = rig.array(rig.device, ur_device_info_t::MAX_WORK_ITEM_SIZES)?;
    let possible = all > 0 && each.len() >= 3 && !each.contains(&0);
    ensure(possible, "no work-group is allowed", "limits of 1 or more", (all, &each))?;
    Ok((all, [0, 1, 2].map(|d| each[d].min(all))))
}

/// Whether a group of this shape is within those [`limits`].
pub fn fits(local: &[usize], (all, each): (usize, [usize; 3])) -> bool {
    local.iter().product::<usize>() <= all && local.iter().zip(each).all(|(&it, most)| it <= most)
}

/// `wanted`, or as many work-items as a group of one dimension may have.
pub fn group_size(rig: &Rig, kernel: ur_kernel_handle_t, wanted: usize) -> Step<usize> {
    Ok(limits(rig, kernel)?.1[0].min(wanted))
}

/// Runs so many groups of one dimension to their end.
pub fn run_groups(
    rig: &Rig,
    kernel: ur_kernel_handle_t,
    groups: usize,
    size: usize,
    args: &[KernelArg],
) -> CaseResult {
    rig.run(Launch { local: Some(&[size]), ..Launch::new(kernel, &[groups * size], args) })
}

/// Numbers that follow the run's seed.
pub fn numbers(rig: &Rig) -> Rng {
    Seeded::new(rig, "compute/execution").numbers()
}

/// The bits that a lane of `ty` has.
pub fn mask(ty: Type) -> u64 {
    u64::MAX >> (64 - 8 * ty.scalar.size())
}

/// The integer that `bits` stand for in `ty`.
pub fn integer(ty: Type, bits: u64) -> i128 {
    let is_negative = ty.scalar.is_signed() && bits > mask(ty) >> 1;
    i128::from(bits) - if is_negative { i128::from(mask(ty)) + 1 } else { 0 }
}

/// The bits of `count` lanes. A float is finite and normal, so that any device moves it unchanged.
pub fn random(numbers: &mut Rng, ty: Type, count: usize) -> Vec<u64> {
    let top = 1 << (8 * ty.scalar.size() - 1);
    let tame = |bits: u64| if ty.scalar.is_float() { bits & !(top >> 1) | top >> 2 } else { bits };
    (0..count).map(|_| tame(numbers.u64(..) & mask(ty))).collect()
}

/// Lanes of `ty` as they lie in memory.
pub fn bytes(ty: Type, lanes: &[u64]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(lanes.len() * ty.scalar.size());
    lanes.iter().for_each(|it| bytes.extend_from_slice(&it.to_le_bytes()[..ty.scalar.size()]));
    bytes
}

/// Compares memory with a model of its lanes, and names the first difference.
pub fn same_lanes(message: &str, ty: Type, model: &[u64], actual: &[u8]) -> CaseResult {
    let (size, model) = (ty.scalar.size(), bytes(ty, model));
    assert_eq!(model.len(), actual.len(), "a model is as long as its memory");
    if model == actual {
        return Ok(());
    }
    let lane = |bytes: &[u8], at: usize| u64::from_bytes(&bytes[at * size..][..size]);
    let count = model.len() / size;
    let mut wrong = (0..count).filter(|&at| lane(&model, at) != lane(actual, at));
    let (at, others) = (wrong.next().unwrap_or_default(), wrong.count());
    let stop = mismatch(
        message,
        format_args!("{:#x} in element {at}", lane(&model, at)),
        format_args!("{:#x}; {} of {count} elements differ", lane(actual, at), others + 1),
    )
    .wrong_data(others as u64 + 1);
    stop.rests_on(|| Evidence::Model {
        actual: actual.to_vec().into(),
        model: model.clone().into(),
    });
    Err(stop)
}

/// A buffer of scalars.
#[derive(Clone, Copy)]
pub struct Data {
    pub buffer: ur_mem_handle_t,
    ty: Type,
    length: usize,
}

impl Data {
    pub fn new(rig: &Rig, ty: Type, lanes: &[u64]) -> Step<Self> {
        Ok(Self { buffer: rig.buffer(&bytes(ty, lanes))?, ty, length: lanes.len() })
    }

    /// For results.
    pub fn blank(rig: &Rig, ty: Type, length: usize) -> Step<Self> {
        Self::new(rig, ty, &vec![UNWRITTEN; length])
    }

    pub fn arg(self) -> KernelArg {
        self.buffer.into()
    }

    pub fn read(self, rig: &Rig) -> Step<Vec<u64>> {
        Ok(self.bytes(rig)?.chunks(self.ty.scalar.size()).map(u64::from_bytes).collect())
    }

    /// Fails with `message` unless it holds the model.
    pub fn holds(
        self,
        rig: &Rig,
        message: &str,
        model: impl IntoIterator<Item = u64>,
    ) -> CaseResult {
        same_lanes(message, self.ty, &Vec::from_iter(model), &self.bytes(rig)?)
    }

    fn bytes(self, rig: &Rig) -> Step<Vec<u8>> {
        rig.read_buffer(self.buffer, self.length * self.ty.scalar.size())
    }
}
