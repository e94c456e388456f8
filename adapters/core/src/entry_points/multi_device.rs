//! The entry points of programs for chosen devices, of dynamic linking and of peer access.
//!
//! A back end that reports these has one executable for all its devices, and memory that all can reach.

use ur_device_info_t as Info;

use super::*;

type Devices<'a> = &'a [Option<DeviceHandle<'a>>];

fn check<B: Backend>(context: &ContextObject<B>, devices: Devices<'_>) -> Result<()> {
    context.require(Info::MULTI_DEVICE_COMPILE_SUPPORT_EXP)?;
    let devices: Vec<&DeviceObject<B>> = each(devices, Code::ERROR_INVALID_DEVICE)?;
    devices.into_iter().try_for_each(|device| context.member(device).map(drop))
}

fn peers<B: Backend>(own: DeviceHandle<'_>, peer: DeviceHandle<'_>) -> Result<()> {
    [own, peer]
        .into_iter()
        .try_for_each(|it| DeviceObject::<B>::of(it).require(Info::USM_P2P_SUPPORT_EXP))
}

impl<B: Backend, const CHECKS: bool> MultiDeviceEntryPoints for Adapter<B, CHECKS> {
    unsafe fn urProgramBuildExp(
        program: ProgramHandle<'_>,
        _: u32,
        devices: Devices<'_>,
        flags: ur_exp_program_flags_t,
        options: Option<&CStr>,
    ) -> Result<()> {
        let (program, options) = (ProgramObject::<B>::of(program), options.unwrap_or_default());
        check(&program.context, devices)?;
        match flags.contains(ur_exp_program_flags_t::ALLOW_UNRESOLVED_SYMBOLS) {
            true => program.driver.build_unresolved(options),
            false => program.driver.build(options),
        }
    }

    unsafe fn urProgramCompileExp(
        program: ProgramHandle<'_>,
        _: u32,
        devices: Devices<'_>,
        _: ur_exp_program_flags_t,
        options: Option<&CStr>,
    ) -> Result<()> {
        let program = ProgramObject::<B>::of(program);
        check(&program.context, devices)?;
        program.driver.compile(options.unwrap_or_default())
    }

    unsafe fn urProgramLinkExp(
        context: ContextHandle<'_>,
        _: u32,
        devices: Devices<'_>,
        flags: ur_exp_program_flags_t,
        _: u32,
        programs: &[Option<ProgramHandle<'_>>],
        options: Option<&CStr>,
        out: Out<'_, ur_program_handle_t>,
    ) -> Result<()> {
        let (context, options) = (ContextObject::<B>::of(context), options.unwrap_or_default());
        program::link(context, programs, out, |objects| {
            check(context, devices)?;
            match flags.contains(ur_exp_program_flags_t::ALLOW_UNRESOLVED_SYMBOLS) {
                true => context.driver.link_unresolved(objects, options),
                false => context.driver.link(objects, options),
            }
        })
    }

    unsafe fn urProgramDynamicLinkExp(
        context: ContextHandle<'_>,
        _: u32,
        programs: &[Option<ProgramHandle<'_>>],
    ) -> Result<()> {
        let context = ContextObject::<B>::of(context);
        context.require(Info::DYNAMIC_LINK_SUPPORT_EXP)?;
        let programs = each::<ProgramState<B>>(programs, Code::ERROR_INVALID_PROGRAM)?;
        context.driver.link_dynamically(&Vec::from_iter(programs.iter().map(|it| &it.driver)))
    }

    unsafe fn urUsmP2PEnablePeerAccessExp(
        own: DeviceHandle<'_>,
        peer: DeviceHandle<'_>,
    ) -> Result<()> {
        peers::<B>(own, peer)
    }

    unsafe fn urUsmP2PDisablePeerAccessExp(
        own: DeviceHandle<'_>,
        peer: DeviceHandle<'_>,
    ) -> Result<()> {
        peers::<B>(own, peer)
    }

    unsafe fn urUsmP2PPeerAccessGetInfoExp(
        own: DeviceHandle<'_>,
        peer: DeviceHandle<'_>,
        query: ur_exp_peer_info_t,
        _: usize,
        value: Bytes<'_>,
        size: Size<'_>,
    ) -> Result<()> {
        peers::<B>(own, peer)?;
        Reply { value, size }.send(query, || Ok(Some(1.into())))
    }
}
