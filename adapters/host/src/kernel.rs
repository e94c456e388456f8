//! Kernels and their launches.

use urcts_adapter_core::{Answer, Argument, Device, Error, Kernel, Limits, Range, Result};
use urcts_api::{
    ur_kernel_group_info_t as Group, ur_kernel_info_t as Info,
    ur_kernel_sub_group_info_t as SubGroup, ur_result_t as Code,
};
use urcts_spirv_interpreter::{self as interpreter, Parameter, SUB_GROUP_SIZE};

use crate::{context::HostContext, image, native::Shared};

/// The most work-items in a group, and in each of its dimensions.
pub const WORK_GROUP: usize = 1024;
/// The most bytes of local memory for a group.
pub const LOCAL_MEMORY: usize = 1 << 20;

pub type HostKernel = Shared<interpreter::Kernel>;

impl<D: Device> Kernel<HostContext<D>> for HostKernel {
    fn info(&self, query: Info) -> Result<Option<Answer>> {
        Ok(match query {
            Info::FUNCTION_NAME => Some(self.name().into()),
            Info::NUM_ARGS => Some(self.parameters().len().into()),
            Info::ATTRIBUTES => Some("".into()),
            _ => None,
        })
    }

    fn limits(&self, _: &D) -> Result<Limits> {
        Ok(Limits {
            group: WORK_GROUP,
            dimensions: [WORK_GROUP; 3],
            required: self.required_size(),
        })
    }

    fn runs_non_uniform_groups(&self, _: &D) -> Result<bool> {
        Ok(true)
    }

    fn group_info(&self, _: &D, query: Group) -> Result<Option<Answer>> {
        Ok(match query {
            Group::LOCAL_MEM_SIZE => Some(self.local_memory().into()),
            Group::PREFERRED_WORK_GROUP_SIZE_MULTIPLE => Some(1u32.into()),
            Group::PRIVATE_MEM_SIZE => Some(self.private_memory().into()),
            _ => None,
        })
    }

    fn sub_group_info(&self, _: &D, query: SubGroup) -> Result<Option<Answer>> {
        Ok(match query {
            SubGroup::MAX_SUB_GROUP_SIZE => Some(SUB_GROUP_SIZE.into()),
            SubGroup::MAX_NUM_SUB_GROUPS => Some((WORK_GROUP / SUB_GROUP_SIZE).into()),
            SubGroup::COMPILE_NUM_SUB_GROUPS | SubGroup::SUB_GROUP_SIZE_INTEL => Some(0u32.into()),
            _ => None,
        })
    }
}

/// A launch with its arguments copied.
pub struct Launch {
    kernel: HostKernel,
    range: interpreter::Range,
    arguments: Vec<Copied>,
    threads: usize,
}

enum Copied {
    Bytes(Vec<u8>),
    Local(usize),
    Image(interpreter::Image),
    Sampler(interpreter::Sampler),
}

impl Launch {
    pub fn new<D: Device>(
        kernel: &HostKernel,
        range: Range,
        arguments: &[Argument<'_, HostContext<D>>],
        threads: usize,
    ) -> Result<Self> {
        Argument::check_count(arguments, kernel.parameters().len())?;
        let address = |address: usize| Copied::Bytes(address.to_ne_bytes().to_vec());
        let mut local = kernel.local_memory();
        let copy = |(parameter, argument): (&Parameter, &Argument<'_, HostContext<D>>)| {
            Ok(match (parameter, argument) {
                (Parameter::Local, Argument::Local(size @ 1..)) => {
                    local = local.saturating_add(*size);
                    Copied::Local(*size)
                }
                (Parameter::Global, Argument::Pointer(pointer)) => address(*pointer as usize),
                (Parameter::Global, Argument::Memory(memory)) => {
                    address(memory.map_or(0, |m| m.rows.start))
                }
                (Parameter::Image(shape), Argument::Memory(memory)) => {
                    let image = memory.and_then(|it| Some(it.pixels?.at(it.rows)));
                    let image = image.filter(|image| image.shape == *shape);
                    Copied::Image(image.ok_or(Code::ERROR_INVALID_VALUE)?)
                }
                (Parameter::Sampler, Argument::Sampler(sampler)) => {
                    Copied::Sampler(image::sampler(sampler))
                }
                (Parameter::Value(_) | Parameter::Global, Argument::Value(bytes))
                    if bytes.len() == parameter.size() =>
                {
                    Copied::Bytes(bytes.to_vec())
                }
                (_, Argument::Value(_) | Argument::Local(0)) => {
                    return Err(Code::ERROR_INVALID_KERNEL_ARGUMENT_SIZE);
                }
                _ => return Err(Code::ERROR_INVALID_VALUE),
            })
        };
        let arguments = kernel
            .parameters()
            .iter()
            .zip(arguments)
            .map(copy)
            .collect::<std::result::Result<_, _>>()?;
        if local > LOCAL_MEMORY {
            return Err(Error::new(
                Code::ERROR_OUT_OF_RESOURCES,
                "the launch needs too much local memory",
            ));
        }
        let Range { dimensions, offset, global, local } = range;
        Ok(Self {
            kernel: kernel.clone(),
            range: interpreter::Range { dimensions, offset, global, local },
            arguments,
            threads,
        })
    }

    /// # Safety
    /// The kernel keeps within the memory that its arguments point to.
    pub unsafe fn run(&self) -> Result<()> {
        let arguments = self.arguments.iter().map(|argument| match argument {
            Copied::Bytes(bytes) => interpreter::Argument::Bytes(bytes),
            Copied::Local(size) => interpreter::Argument::Local(*size),
            Copied::Image(image) => interpreter::Argument::Image(image),
            Copied::Sampler(sampler) => interpreter::Argument::Sampler(*sampler),
        });
        // SAFETY: the caller vouches for the kernel.
        unsafe { self.kernel.run(&self.range, &arguments.collect::<Vec<_>>(), self.threads) }
            .map_err(|error| Error::new(Code::ERROR_ADAPTER_SPECIFIC, error.to_string()))
    }
}
