//! A program's entry points.

use super::*;

type DriverProgram<B> = <<B as Backend>::Context as Context>::Program;

/// Gives the application the program that `linker` makes of `programs`.
pub(super) fn link<B: Backend>(
    context: &ContextObject<B>,
    programs: &[Option<ProgramHandle<'_>>],
    out: Out<'_, ur_program_handle_t>,
    linker: impl FnOnce(&[&DriverProgram<B>]) -> Result<DriverProgram<B>>,
) -> Result<()> {
    let linked = each::<ProgramState<B>>(programs, Code::ERROR_INVALID_PROGRAM)
        .and_then(|programs| linker(&Vec::from_iter(programs.iter().map(|it| &it.driver))));
    match linked {
        Ok(driver) => create(ProgramState::new(context, driver), out),
        // The log is the adapter's last error, so there is no program to hold it.
        Err(error) => {
            out.set(ur_program_handle_t::NULL);
            Err(error)
        }
    }
}

impl<B: Backend, const CHECKS: bool> ProgramEntryPoints for Adapter<B, CHECKS> {
    unsafe fn urProgramRetain(handle: ProgramHandle<'_>) -> Result<()> {
        retain::<ProgramState<B>>(handle)
    }

    unsafe fn urProgramRelease(handle: ProgramHandle<'_>) -> Result<()> {
        release::<ProgramState<B>>(handle)
    }

    unsafe fn urProgramCreateWithIL(
        context: ContextHandle<'_>,
        il: *const c_void,
        length: usize,
        _: Option<&ur_program_properties_t>,
        out: Out<'_, ur_program_handle_t>,
    ) -> Result<()> {
        let context = ContextObject::<B>::of(context);
        // SAFETY: the spec has `pIL` hold `length` bytes.
        let il = unsafe { entry::slice(il.cast::<u8>(), length) };
        create(
            ProgramState {
                il: il.to_vec(),
                ..ProgramState::new(context, context.driver.program_from_il(il)?)
            },
            out,
        )
    }

    unsafe fn urProgramCreateWithBinary(
        context: ContextHandle<'_>,
        _: u32,
        devices: &[Option<DeviceHandle<'_>>],
        lengths: &[usize],
        binaries: &[*const u8],
        properties: Option<&ur_program_properties_t>,
        out: Out<'_, ur_program_handle_t>,
    ) -> Result<()> {
        let context = ContextObject::<B>::of(context);
        let devices: Vec<&DeviceObject<B>> = each(devices, Code::ERROR_INVALID_NULL_HANDLE)?;
        let mut pairs = Vec::new();
        for ((device, &length), &binary) in devices.iter().zip(lengths).zip(binaries) {
            // SAFETY: the spec has each binary hold its length.
            pairs.push((&context.member(device)?.driver, unsafe { entry::slice(binary, length) }));
        }
        let mut driver = context.driver.program_from_binaries(&pairs)?;
        // SAFETY: the spec has `pMetadatas` hold `count` entries.
        let metadata = properties.map(|p| unsafe { entry::slice(p.pMetadatas, p.count as usize) });
        for item in metadata.unwrap_or_default() {
            if item.r#type == ur_program_metadata_type_t::BYTE_ARRAY && !item.pName.is_null() {
                // SAFETY: the spec has the name be a string, and a byte array hold its size.
                let (name, value) = unsafe {
                    (CStr::from_ptr(item.pName), entry::slice(item.value.pData.cast(), item.size))
                };
                driver.annotate(name, value)?;
            }
        }
        let program = ProgramState::new(context, driver);
        create(
            ProgramState {
                devices: devices.iter().map(|device| device.share()).collect(),
                ..program
            },
            out,
        )
    }

    unsafe fn urProgramBuild(
        _: ContextHandle<'_>,
        program: ProgramHandle<'_>,
        options: Option<&CStr>,
    ) -> Result<()> {
        ProgramObject::<B>::of(program).driver.build(options.unwrap_or_default())
    }

    unsafe fn urProgramCompile(
        _: ContextHandle<'_>,
        program: ProgramHandle<'_>,
        options: Option<&CStr>,
    ) -> Result<()> {
        ProgramObject::<B>::of(program).driver.compile(options.unwrap_or_default())
    }

    unsafe fn urProgramLink(
        context: ContextHandle<'_>,
        _: u32,
        programs: &[Option<ProgramHandle<'_>>],
        options: Option<&CStr>,
        out: Out<'_, ur_program_handle_t>,
    ) -> Result<()> {
        let context = ContextObject::<B>::of(context);
        link(context, programs, out, |objects| {
            context.driver.link(objects, options.unwrap_or_default())
        })
    }

    unsafe fn urProgramGetFunctionPointer(
        device: DeviceHandle<'_>,
        program: ProgramHandle<'_>,
        name: &CStr,
        out: Out<'_, *mut c_void>,
    ) -> Result<()> {
        out.set(
            ProgramObject::<B>::of(program)
                .driver
                .function(&DeviceObject::<B>::of(device).driver, name)?,
        );
        Ok(())
    }

    unsafe fn urProgramGetGlobalVariablePointer(
        device: DeviceHandle<'_>,
        program: ProgramHandle<'_>,
        name: &CStr,
        size: Size<'_>,
        out: Out<'_, *mut c_void>,
    ) -> Result<()> {
        let (pointer, bytes) = ProgramObject::<B>::of(program)
            .driver
            .variable(&DeviceObject::<B>::of(device).driver, name)?;
        size.set(bytes);
        out.set(pointer);
        Ok(())
    }

    unsafe fn urProgramGetInfo(
        program: ProgramHandle<'_>,
        query: ur_program_info_t,
        _: usize,
        value: Bytes<'_>,
        size: Size<'_>,
    ) -> Result<()> {
        use ur_program_info_t as Info;
        let program = ProgramObject::<B>::of(program);
        let binaries = || {
            program
                .devices
                .iter()
                .map(|device| program.driver.binary(&device.driver))
                .collect::<Result<Vec<_>>>()
        };
        if query == Info::BINARIES {
            return copy_binaries(&binaries()?, &value, size);
        }
        Reply { value, size }.send(query, || {
            Ok(match query {
                Info::REFERENCE_COUNT => Some(program.references().into()),
                Info::CONTEXT => Some(Answer::handle(program.context.handle())),
                Info::NUM_DEVICES => Some(program.devices.len().into()),
                Info::DEVICES => Some(handles(&program.devices)),
                Info::IL => Some(Answer::Bytes(program.il.clone())),
                Info::BINARY_SIZES => {
                    Some(Answer::list(binaries()?.iter().map(|binary| binary.len() as u64)))
                }
                Info::NUM_KERNELS => program.driver.kernel_names()?.map(|names| names.len().into()),
                Info::KERNEL_NAMES => {
                    program.driver.kernel_names()?.map(|names| names.join(";").into())
                }
                _ => None,
            })
        })
    }

    unsafe fn urProgramGetBuildInfo(
        program: ProgramHandle<'_>,
        device: DeviceHandle<'_>,
        query: ur_program_build_info_t,
        _: usize,
        value: Bytes<'_>,
        size: Size<'_>,
    ) -> Result<()> {
        let program = ProgramObject::<B>::of(program);
        let device = program.context.member(DeviceObject::of(device))?;
        Reply { value, size }.send(query, || program.driver.build_info(&device.driver, query))
    }

    unsafe fn urProgramSetSpecializationConstants(
        program: ProgramHandle<'_>,
        _: u32,
        constants: &[ur_specialization_constant_info_t],
    ) -> Result<()> {
        let program = ProgramObject::<B>::of(program);
        program.context.require(ur_device_info_t::PROGRAM_SET_SPECIALIZATION_CONSTANTS)?;
        constants.iter().try_for_each(|constant| match constant.pValue.is_null() {
            true => Err(Code::ERROR_INVALID_VALUE.into()),
            // SAFETY: the spec has each value hold its size.
            false => program.driver.specialize(constant.id, unsafe {
                entry::slice(constant.pValue.cast(), constant.size)
            }),
        })
    }

    unsafe fn urProgramGetNativeHandle(
        program: ProgramHandle<'_>,
        out: NativeOut<'_>,
    ) -> Result<()> {
        native(ProgramObject::<B>::of(program).driver.native(), out)
    }

    unsafe fn urProgramCreateWithNativeHandle(
        native: ur_native_handle_t,
        context: ContextHandle<'_>,
        properties: Option<&ur_program_native_properties_t>,
        out: Out<'_, ur_program_handle_t>,
    ) -> Result<()> {
        let context = ContextObject::<B>::of(context);
        // SAFETY: the spec has the application pass a live object of this kind.
        let driver = unsafe {
            context.driver.adopt_program(foreign(native, properties, |p| p.isNativeHandleOwned))
        }?;
        create(ProgramState::new(context, driver), out)
    }
}

/// The one query whose buffer the application fills: with a pointer per device, to room for its binary.
fn copy_binaries(binaries: &[Vec<u8>], pointers: &Bytes<'_>, size: Size<'_>) -> Result<()> {
    let needed = binaries.len() * size_of::<*mut u8>();
    if pointers.capacity().is_some_and(|capacity| capacity < needed) {
        return Err(Code::ERROR_INVALID_SIZE.into());
    }
    for (index, binary) in binaries.iter().enumerate().filter(|_| pointers.capacity().is_some()) {
        // SAFETY: the buffer holds a pointer per device, each null or to `BINARY_SIZES` bytes.
        unsafe {
            let room = pointers.as_ptr().cast::<*mut u8>().add(index).read_unaligned();
            if !room.is_null() {
                room.copy_from(binary.as_ptr(), binary.len());
            }
        }
    }
    size.set(needed);
    Ok(())
}
