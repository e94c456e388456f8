//! The objects that arguments refer to. Each is made once for a case, when it is first needed.

use std::mem::ManuallyDrop;

use urcts_api::*;
use urcts_kernel::{Module, Type};

use super::{
    Fixtures,
    arguments::Value,
    valid::{Prospect, Valid},
};
use crate::{
    outcome::{NotApplicable, Optional, Step, StepExt, Untested, skip},
    suites::{
        api::global_variables,
        plan::MEMORY_BYTES,
        rig::{
            UsmKind,
            bindless::Shape,
            command_buffer::{Kind, Updates},
            image::Image,
            kernel::Launch,
            program::{Language, SharedProgram},
            standard::iota,
        },
    },
    target::built,
};

/// Every crash means a new worker and another build, so this is the least that can be built.
static EMPTY: SharedProgram = SharedProgram::new(|module, _| module.kernel("nothing", |_| ()));

static SPECIALIZABLE: SharedProgram = SharedProgram::new(specializable);
static VARIABLES: SharedProgram = SharedProgram::new(global_variables::describe);

fn specializable(module: &mut Module, _: Language) -> Result<(), urcts_kernel::Error> {
    module.kernel("constant", |k| {
        let out = k.parameter(Type::U32.global());
        out.store(k.global_id(0), k.specialization_constant(1, 7u32));
    })
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Object {
    LoaderConfig,
    /// Another device of the platform.
    Peer,
    Context,
    Queue,
    /// Of a command that has finished.
    Event,
    ProfiledEvent,
    Buffer,
    OtherBuffer,
    /// A pointer into the buffer.
    Mapping,
    Image,
    OtherImage,
    Sampler,
    Pool,
    Usm,
    OtherUsm,
    SharedUsm,
    /// USM that a case may free, from a pool if the device has pools.
    Allocation,
    /// Not an object: the size of the next three.
    Granularity,
    Physical,
    Reserved,
    /// The reserved range, with the physical memory behind it.
    Backed,
    Program,
    Unbuilt,
    /// Not built, and with the 32-bit specialization constant 1.
    Specializable,
    /// Built, and with those of [`global_variables`].
    WithVariables,
    Compiled,
    Kernel,
    /// With the 32-bit specialization constant 1.
    SpecializableKernel,
    CommandBuffer,
    Finalized,
    /// Finalized, and holding the next.
    Updatable,
    RecordedLaunch,
    /// It has an event, waits for none, and can have both updated.
    SignallingLaunch,
    /// Of a bindless image with one level.
    ImageMemory,
    Mipmap,
    SampledHandle,
    UnsampledHandle,
}

impl Fixtures<'_> {
    /// Uses `handle` wherever `object` is needed.
    pub fn provide(&mut self, object: Object, handle: u64) {
        self.objects.insert(object, handle);
    }

    pub(super) fn object(&mut self, object: Object) -> Step<u64> {
        if let Some(&known) = self.objects.get(&object) {
            return Ok(known);
        }
        let made = self.make(object)?;
        self.provide(object, made);
        Ok(made)
    }

    /// A handle of the type `type_name`, fit for the parameter `param` of `function`.
    pub(super) fn handle(&mut self, function: &str, param: &str, type_name: &str) -> Step<u64> {
        let is_image = param.contains("Image") || function == "urMemImageGetInfo";
        let object = match type_name {
            "ur_adapter_handle_t" => return Ok(self.cx.adapter.0 as u64),
            "ur_platform_handle_t" => return Ok(self.cx.platform.0 as u64),
            "ur_device_handle_t" if param == "peerDevice" => Object::Peer,
            "ur_device_handle_t" => return Ok(self.cx.device.0 as u64),
            "ur_native_handle_t" => return self.native(function, param),
            "ur_loader_config_handle_t" => Object::LoaderConfig,
            "ur_context_handle_t" => Object::Context,
            "ur_queue_handle_t" => Object::Queue,
            "ur_event_handle_t" if function == "urEventGetProfilingInfo" => Object::ProfiledEvent,
            "ur_event_handle_t" => Object::Event,
            "ur_mem_handle_t" => match (is_image, param.contains("Dst")) {
                (false, false) => Object::Buffer,
                (false, true) => Object::OtherBuffer,
                (true, false) => Object::Image,
                (true, true) => Object::OtherImage,
            },
            "ur_sampler_handle_t" => Object::Sampler,
            "ur_usm_pool_handle_t" => Object::Pool,
            "ur_physical_mem_handle_t" => Object::Physical,
            "ur_program_handle_t" => match function.trim_end_matches("Exp") {
                "urProgramBuild" | "urProgramCompile" => Object::Unbuilt,
                "urProgramSetSpecializationConstants" => Object::Specializable,
                "urProgramLink" => Object::Compiled,
                name if name.contains("GlobalVariable")
                    && self.cx.advertises(ur_device_info_t::GLOBAL_VARIABLE_SUPPORT)? =>
                {
                    Object::WithVariables
                }
                // These then have no valid call, so building for them would only cost time.
                name if name.contains("GlobalVariable") || name.contains("HostPipe") => {
                    Object::Unbuilt
                }
                _ => Object::Program,
            },
            "ur_kernel_handle_t"
                if function == "urKernelSetSpecializationConstants"
                    && self
                        .cx
                        .advertises(ur_device_info_t::KERNEL_SET_SPECIALIZATION_CONSTANTS)? =>
            {
                Object::SpecializableKernel
            }
            "ur_kernel_handle_t" => Object::Kernel,
            "ur_exp_command_buffer_handle_t" => match function {
                "urEnqueueCommandBufferExp" => Object::Finalized,
                // Without updates, any other still serves the probes that need no command.
                "urCommandBufferUpdateKernelLaunchExp"
                    if self.object(Object::Updatable).unless_skipped()?.is_some() =>
                {
                    Object::Updatable
                }
                _ => Object::CommandBuffer,
            },
            "ur_exp_command_buffer_command_handle_t" if function.contains("Event") => {
                Object::SignallingLaunch
            }
            "ur_exp_command_buffer_command_handle_t" => Object::RecordedLaunch,
            "ur_exp_image_mem_native_handle_t" if function.contains("Mipmap") => Object::Mipmap,
            "ur_exp_image_mem_native_handle_t" => Object::ImageMemory,
            "ur_exp_image_native_handle_t" if function.contains("Unsampled") => {
                Object::UnsampledHandle
            }
            "ur_exp_image_native_handle_t" => Object::SampledHandle,
            _ => return Err(skip(Untested, format!("the suite cannot make a {type_name}"))),
        };
        self.object(object)
    }

    /// The native handle that `function` takes as `hNativeSomething`.
    fn native(&mut self, function: &str, param: &str) -> Step<u64> {
        let getter = format!("ur{}GetNativeHandle", param.trim_start_matches("hNative"));
        let mut given = Vec::new();
        if function.contains("Image") {
            given.push(("hMem", Value::at(self.object(Object::Image)?)));
        }
        self.produce(&getter, given, &format!("p{param}"))
    }

    /// Makes the valid call of `function` with `given` among its arguments, for the sake of `output`.
    fn produce(&mut self, function: &str, given: Vec<(&str, Value)>, output: &str) -> Step<u64> {
        let absent = || skip(NotApplicable, format!("the spec has no {function}"));
        let declared = built().functions.get(function).ok_or_else(absent)?;
        let Valid { mut arguments, prospect } = self.valid(declared)?;
        if let Prospect::Impossible(why) = prospect {
            return Err(why);
        }
        given.into_iter().for_each(|(name, value)| arguments.set(name, value));
        let reply = self.call(&arguments)?;
        if prospect == Prospect::MayBeRefused && reply.code != ur_result_t::SUCCESS {
            return Err(skip(Optional, format!("{function} is unsupported")));
        }
        reply.ok_if_supported()?;
        self.word(&arguments, output)
    }

    fn make(&mut self, object: Object) -> Step<u64> {
        let cx = self.cx;
        let mut produce = |function, output| self.produce(function, Vec::new(), output);
        Ok(match object {
            Object::LoaderConfig => self.adopt(cx.loader_config()?),
            Object::Peer => {
                let devices = cx.devices(cx.platform, ur_device_type_t::ALL)?;
                let peer = devices.into_iter().find(|&device| device != cx.device);
                peer.ok_or_else(|| skip(NotApplicable, "the platform has no second device"))?.0
                    as u64
            }
            Object::Context => self.rig()?.context.0 as u64,
            Object::Queue => self.rig()?.queue.0 as u64,
            Object::Event => {
                let event = self.rig()?.past_event()?;
                self.adopt(event)
            }
            Object::ProfiledEvent => {
                let queue = self.rig()?.add_queue(ur_queue_flags_t::PROFILING_ENABLE)?;
                let given = vec![("hQueue", Value::at(queue.0 as u64))];
                self.produce("urEnqueueMemBufferWrite", given, "phEvent")?
            }
            Object::Buffer | Object::OtherBuffer => self.rig()?.new_buffer(MEMORY_BYTES)?.0 as u64,
            Object::Mapping => produce("urEnqueueMemBufferMap", "ppRetMap")?,
            Object::Image | Object::OtherImage => produce("urMemImageCreate", "phMem")?,
            Object::Sampler => produce("urSamplerCreate", "phSampler")?,
            Object::Pool => produce("urUSMPoolCreate", "ppPool")?,
            Object::Usm | Object::OtherUsm => {
                self.rig()?.new_usm(UsmKind::Device, MEMORY_BYTES)?.pointer as u64
            }
            Object::SharedUsm => self.rig()?.new_usm(UsmKind::Shared, MEMORY_BYTES)?.pointer as u64,
            Object::Allocation => {
                let pool = self.object(Object::Pool).ok().map(|pool| ("pool", Value::at(pool)));
                self.produce("urUSMDeviceAlloc", pool.into_iter().collect(), "ppMem")?
            }
            Object::Granularity => produce("urVirtualMemGranularityGetInfo", "pPropValue")?,
            Object::Physical => produce("urPhysicalMemCreate", "phPhysicalMem")?,
            Object::Reserved => produce("urVirtualMemReserve", "ppStart")?,
            Object::Backed => produce("urVirtualMemMap", "pStart")?,
            Object::Program => self.rig()?.program(&EMPTY)?.0 as u64,
            Object::Unbuilt => {
                let program = cx.new_program(self.rig()?.context, &cx.lower(iota)?)?;
                self.adopt(program)
            }
            Object::Specializable => {
                let lowered = cx.lower(specializable)?;
                let program = cx.new_program(self.rig()?.context, &lowered)?;
                self.adopt(program)
            }
            Object::SpecializableKernel => {
                self.rig()?.kernel(&SPECIALIZABLE, c"constant")?.0 as u64
            }
            Object::WithVariables => self.rig()?.program(&VARIABLES)?.0 as u64,
            Object::Compiled => produce("urProgramCompile", "hProgram")?,
            Object::Kernel => self.rig()?.kernel(&EMPTY, c"nothing")?.0 as u64,
            Object::CommandBuffer => produce("urCommandBufferCreateExp", "phCommandBuffer")?,
            Object::Updatable => {
                let kernel = self.rig()?.kernel(&EMPTY, c"nothing")?;
                let buffer = self.rig()?.command_buffer(Kind::Updatable(Updates::from_raw(0)))?;
                let launch = Launch::new(kernel, &[1], &[]);
                let command = buffer.named(|links| buffer.launch(launch, &[], links))?;
                let handle = buffer.finalize().map(|()| buffer.handle)?;
                self.provide(Object::RecordedLaunch, command.0 as u64);
                handle.0 as u64
            }
            Object::RecordedLaunch => {
                self.object(Object::Updatable)?;
                self.objects[&object]
            }
            Object::SignallingLaunch => {
                let rig = self.rig()?;
                let buffer = rig.command_buffer(Kind::Updatable(Updates::EVENTS))?;
                let launch = Launch::new(rig.kernel(&EMPTY, c"nothing")?, &[1], &[]);
                let command = buffer.named_with_event(|links| buffer.launch(launch, &[], links))?;
                buffer.finalize().map(|()| command.0 as u64)?
            }
            Object::ImageMemory => produce("urBindlessImagesImageAllocateExp", "phImageMem")?,
            Object::SampledHandle => produce("urBindlessImagesSampledImageCreateExp", "phImage")?,
            Object::UnsampledHandle => {
                produce("urBindlessImagesUnsampledImageCreateExp", "phImage")?
            }
            Object::Mipmap => {
                cx.require_mipmaps()?;
                let (context, shape) =
                    (self.object(Object::Context)?, Shape { image: Image::PLANE, levels: 2 });
                let mipmap = ManuallyDrop::new(self.rig()?.image_memory(shape)?).handle as u64;
                self.owe("urBindlessImagesMipmapFreeExp", &[context, cx.device.0 as u64, mipmap]);
                mipmap
            }
            Object::Finalized => produce("urCommandBufferFinalizeExp", "hCommandBuffer")?,
        })
    }
}
