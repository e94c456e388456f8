//! Building OpenCL C source, and reading what its kernel reports.

use std::{
    ffi::CString,
    hash::{BuildHasher, RandomState},
};

use urcts_api::*;
use urcts_kernel::{Scalar, Type};
use urcts_target::{
    Reply,
    outcome::{CaseResult, Harm, NotApplicable, Step, StepExt, ensure, require},
};

use super::bench;
use crate::fixtures::{
    Cx,
    rig::{
        Rig,
        kernel::Launch,
        program::{Lowered, Program},
    },
};

pub fn require_compiler(cx: &Cx) -> CaseResult {
    let is_opencl = cx.backend()? == ur_backend_t::OPENCL;
    require(is_opencl, NotApplicable, "only OpenCL adapters compile OpenCL C")
}

/// The kernel `k` of a source that computes with `ty`.
pub fn kernel(rig: &Rig, ty: Type, source: &str) -> Step<ur_kernel_handle_t> {
    require_compiler(rig)?;
    let pragma = match ty.scalar {
        Scalar::F16 => "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n",
        Scalar::F64 => "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n",
        _ => "",
    };
    let lowered = Lowered::opencl_c(&format!("{pragma}{source}"));
    bench::entry(rig, **rig.keep(rig.built_program(rig.context, &lowered)?))
}

/// A program whose kernel `report` has this `body`, and the reply to building it.
pub fn build(rig: &Rig, body: &str, options: &str) -> Step<(Program, Reply)> {
    require_compiler(rig)?;
    // A driver that has a source in its cache may give neither the log nor the result of a real build.
    let unique = RandomState::new().hash_one(()) | 1;
    let start = format!(
        "kernel void report(global uint *out) {{ if (get_global_id(0) == {unique}UL) return;"
    );
    let source = format!("{start}\n{body}\n}}\n");
    let program = rig.new_program(rig.context, &Lowered::opencl_c(&source))?;
    let options = CString::new(options).expect("options are text");
    let reply = rig.urProgramBuild(rig.context, *program, options.as_c_str())?;
    Ok((program, reply))
}

/// What `body` leaves in the first `count` words of `out`, which start as all ones.
pub fn report(rig: &Rig, body: &str, options: &str, count: usize) -> Step<Vec<u32>> {
    let (program, reply) = build(rig, body, options)?;
    rig.built(*program, &reply)?;
    let (kernel, out) = (rig.new_kernel(*program, c"report")?, rig.buffer(&vec![0xff; 4 * count])?);
    rig.run(Launch::new(*kernel, &[1], &[out.into()]))?;
    Ok(rig
        .read_buffer(out, 4 * count)?
        .as_chunks()
        .0
        .iter()
        .map(|&word| u32::from_le_bytes(word))
        .collect())
}

/// Whether each of the macros is defined under these `options`.
pub fn defined(rig: &Rig, macros: &[&str], options: &str) -> Step<Vec<bool>> {
    let test =
        |(at, name)| format!("#ifdef {name}\nout[{at}] = 1;\n#else\nout[{at}] = 0;\n#endif\n");
    let words = report(
        rig,
        &macros.iter().enumerate().map(test).collect::<String>(),
        options,
        macros.len(),
    )?;
    ensure(words.iter().all(|&word| word < 2), "a result is not written", "0 or 1", &words)
        .harming(Harm::WrongData)?;
    Ok(words.into_iter().map(|word| word == 1).collect())
}
