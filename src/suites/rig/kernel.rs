//! Kernels, and launching them through whichever functions the target's revision has.
//!
//! ```text
//! let (iota, out) = (rig.kernel(&STANDARD, c"iota")?, rig.new_buffer(4 * 64)?);
//! rig.run(Launch::new(iota, &[64], &[out.into(), 7u32.into()]))?;
//! ```

use std::ffi::{CStr, c_void};

use urcts_api::{ur_exp_kernel_arg_type_t as Kind, *};
use urcts_kernel::Literal;
use urcts_spec::Field;

use super::{Event, Rig, Usm, program::SharedProgram};
use crate::{
    outcome::{NotApplicable, Step, Untested, Verdict, skip},
    suites::{Cx, context::Owned},
    target::{Arg, Out, Reply},
};

pub type Kernel = Owned<'static, ur_kernel_handle_t>;

/// A kernel's argument. Scalars, buffers and USM convert into one.
#[derive(Debug, Clone)]
pub enum KernelArg {
    Value(Vec<u8>),
    Buffer(ur_mem_handle_t, ur_mem_flags_t),
    Pointer(*mut c_void),
    /// So many bytes of local memory.
    Local(usize),
    Sampler(ur_sampler_handle_t),
}

macro_rules! values {
    ($($ty:ty),*) => {$(
        impl From<$ty> for KernelArg {
            fn from(value: $ty) -> Self {
                Self::Value(value.bits().to_le_bytes()[..size_of::<$ty>()].to_vec())
            }
        }
    )*};
}

values!(u8, u16, u32, u64, f32);

impl From<ur_mem_handle_t> for KernelArg {
    fn from(buffer: ur_mem_handle_t) -> Self {
        Self::Buffer(buffer, ur_mem_flags_t::READ_WRITE)
    }
}

impl From<&Usm> for KernelArg {
    fn from(usm: &Usm) -> Self {
        Self::Pointer(usm.pointer)
    }
}

/// One launch. Set what [`Launch::new`] leaves out with `Launch { wait, ..launch }`.
#[derive(Clone, Copy)]
pub struct Launch<'a> {
    pub kernel: ur_kernel_handle_t,
    /// Its length is the number of dimensions.
    pub global: &'a [usize],
    pub offset: Option<&'a [usize]>,
    pub local: Option<&'a [usize]>,
    pub args: &'a [KernelArg],
    pub properties: Option<&'a ur_kernel_launch_ext_properties_t>,
    pub wait: &'a [ur_event_handle_t],
}

impl<'a> Launch<'a> {
    pub fn new(kernel: ur_kernel_handle_t, global: &'a [usize], args: &'a [KernelArg]) -> Self {
        Self { kernel, global, offset: None, local: None, args, properties: None, wait: &[] }
    }
}

pub fn unless_empty<T>(list: &[T]) -> Option<&[T]> {
    (!list.is_empty()).then_some(list)
}

fn optional<T: ?Sized>(value: Option<&T>) -> Arg<'_> {
    value.map_or(Arg::Word(0), Arg::input)
}

impl Cx {
    pub fn new_kernel(&self, program: ur_program_handle_t, name: &CStr) -> Step<Kernel> {
        let kernel = Out::new();
        self.urKernelCreate(program, name, &kernel)?.ok()?;
        self.made(&kernel, "phKernel")
    }

    /// The arguments as the target takes them. Values point into `args`.
    pub fn describe_args(&self, args: &[KernelArg]) -> Step<Vec<ur_exp_kernel_arg_properties_t>> {
        let describe = |(arg, index): (&KernelArg, u32)| {
            let mut it = self.tagged(ur_exp_kernel_arg_properties_t::default())?;
            let (kind, size) = match *arg {
                KernelArg::Value(ref bytes) => {
                    it.value.value = bytes.as_ptr().cast();
                    (Kind::VALUE, bytes.len())
                }
                KernelArg::Buffer(buffer, flags) => {
                    let flags = ur_mem_flags_t(self.translate(ur_mem_flags_t::NAME, flags.0)?);
                    it.value.memObjTuple =
                        ur_exp_kernel_arg_mem_obj_tuple_t { hMem: buffer, flags };
                    (Kind::MEM_OBJ, size_of_val(&buffer))
                }
                KernelArg::Pointer(pointer) => {
                    it.value.pointer = pointer;
                    (Kind::POINTER, size_of_val(&pointer))
                }
                KernelArg::Local(size) => (Kind::LOCAL, size),
                KernelArg::Sampler(sampler) => {
                    it.value.sampler = sampler;
                    (Kind::SAMPLER, size_of_val(&sampler))
                }
            };
            let kind = Kind(self.translate(Kind::NAME, kind.0)?);
            Ok(ur_exp_kernel_arg_properties_t { r#type: kind, index, size, ..it })
        };
        args.iter().zip(0..).map(describe).collect()
    }

    /// Enqueues the launch, and leaves the reply to the caller.
    pub fn launch(
        &self,
        queue: ur_queue_handle_t,
        launch: Launch,
        event: Option<&Out<ur_event_handle_t>>,
    ) -> Step<Reply> {
        if self.sets_args_for("urEnqueueKernelLaunchWithArgsExp") {
            return self.set_args_and_launch(queue, launch, event);
        }
        self.launch_described(queue, launch, &self.describe_args(launch.args)?, event)
    }

    /// As [`Self::launch`], with `args` in place of the launch's own.
    pub fn launch_described(
        &self,
        queue: ur_queue_handle_t,
        launch: Launch,
        args: &[ur_exp_kernel_arg_properties_t],
        event: Option<&Out<ur_event_handle_t>>,
    ) -> Step<Reply> {
        self.urEnqueueKernelLaunchWithArgsExp(
            queue,
            launch.kernel,
            launch.global.len() as u32,
            launch.offset,
            launch.global,
            launch.local,
            args.len() as u32,
            unless_empty(args),
            launch.properties.map(std::slice::from_ref),
            launch.wait.len() as u32,
            unless_empty(launch.wait),
            event,
        )
    }

    /// Whether the target lacks `function`, which takes a kernel's arguments, and sets them beforehand.
    pub fn sets_args_for(&self, function: &str) -> bool {
        self.revision.api.functions.contains_key("urKernelSetArgValue")
            && self.has(function).is_err()
    }

    /// Gives the kernel its arguments, through the functions that revisions up to 2026.1 have.
    pub fn set_args(&self, launch: Launch) -> Verdict {
        let (kernel, null) = (Arg::Word(launch.kernel.0 as u64), Arg::Word(0));
        for (arg, index) in launch.args.iter().zip(0..) {
            let set = |name, rest: &[Arg]| {
                self.target.call_retired(name, &[&[kernel, Arg::Word(index)], rest].concat())?.ok()
            };
            match *arg {
                KernelArg::Value(ref bytes) => {
                    let size = Arg::Word(bytes.len() as u64);
                    set("urKernelSetArgValue", &[size, null, Arg::input(&bytes[..])])
                }
                KernelArg::Buffer(buffer, access) => {
                    let access = [self.tagged(ur_kernel_arg_mem_obj_properties_t {
                        memoryAccess: access,
                        ..Default::default()
                    })?];
                    set("urKernelSetArgMemObj", &[Arg::input(&access), Arg::Word(buffer.0 as u64)])
                }
                KernelArg::Pointer(pointer) => {
                    set("urKernelSetArgPointer", &[null, Arg::Word(pointer as u64)])
                }
                KernelArg::Local(size) => {
                    set("urKernelSetArgLocal", &[Arg::Word(size as u64), null])
                }
                KernelArg::Sampler(sampler) => {
                    set("urKernelSetArgSampler", &[null, Arg::Word(sampler.0 as u64)])
                }
            }?;
        }
        Ok(())
    }

    /// As [`Self::launch`], through the functions that revisions up to 2026.1 have.
    pub fn set_args_and_launch(
        &self,
        queue: ur_queue_handle_t,
        launch: Launch,
        event: Option<&Out<ur_event_handle_t>>,
    ) -> Step<Reply> {
        self.set_args(launch)?;
        let (kernel, null) = (Arg::Word(launch.kernel.0 as u64), Arg::Word(0));
        // Its parameters differ from release to release, and 2025.2 demands an offset.
        let function = self.revision.api.functions.get("urEnqueueKernelLaunch");
        let function = function
            .ok_or_else(|| skip(NotApplicable, "the revision has no urEnqueueKernelLaunch"))?;
        let needs_offset =
            function.rules.iter().any(|r| r.condition == "NULL == pGlobalWorkOffset");
        let origin = needs_offset.then(|| vec![0; launch.global.len()]);
        let argument = |param: &Field| {
            Ok(match param.name.as_str() {
                "hQueue" => Arg::Word(queue.0 as u64),
                "hKernel" => kernel,
                "workDim" => Arg::Word(launch.global.len() as u64),
                "pGlobalWorkOffset" => optional(launch.offset.or(origin.as_deref())),
                "pGlobalWorkSize" => Arg::input(launch.global),
                "pLocalWorkSize" => optional(launch.local),
                // Before 2026.0 there is no such struct, so a launch has no properties.
                "numPropsInLaunchPropList" => null,
                "launchPropList" => optional(launch.properties),
                "numEventsInWaitList" => Arg::Word(launch.wait.len() as u64),
                "phEventWaitList" => optional(unless_empty(launch.wait)),
                "phEvent" => event.map_or(null, |event| Arg::Output(event)),
                other => {
                    return Err(skip(
                        Untested,
                        format!("the suite cannot give a launch its `{other}`"),
                    ));
                }
            })
        };
        let args = function.params.iter().map(argument).collect::<Step<Vec<_>>>()?;
        self.target.call_retired("urEnqueueKernelLaunch", &args)
    }
}

impl Rig {
    /// A new kernel of a shared program, which lasts as long as the rig.
    pub fn kernel(&self, program: &SharedProgram, name: &CStr) -> Step<ur_kernel_handle_t> {
        Ok(**self.keep(self.new_kernel(self.program(program)?, name)?))
    }

    /// Enqueues a launch that must succeed, and returns its event.
    pub fn start(&self, queue: ur_queue_handle_t, launch: Launch) -> Step<Event> {
        self.event(|event| self.launch(queue, launch, Some(event)))
    }

    /// Launches on the rig's queue, and waits for the end.
    pub fn run(&self, launch: Launch) -> Verdict {
        self.launch(self.queue, launch, None)?.ok()?;
        self.finish()
    }
}

/// 32-bit words as they lie in memory.
pub fn words(values: impl IntoIterator<Item = u32>) -> Vec<u8> {
    values.into_iter().flat_map(u32::to_le_bytes).collect()
}
