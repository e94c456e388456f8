//! What a device needs for each function, and their valid calls.

use urcts_spec::Rule;
use urcts_target::Reply;

use super::fixtures::{Kind, Updates};
use crate::{exp::prelude::*, fixtures::rig::kernel::Launch};

#[distributed_slice(FEATURES)]
static FEATURE: Feature = Feature {
    callable: All,
    object,
    adjust,
    spending: &["urCommandBufferFinalizeExp"],
    excuse,
    ..Feature::new(
        "exp_command_buffer",
        &[
            (
                SHARED_USM,
                Named(&[
                    "urCommandBufferAppendUSMPrefetchExp",
                    "urCommandBufferAppendUSMAdviseExp",
                ]),
            ),
            (
                ANY_USM,
                Named(&["urCommandBufferAppendUSMFillExp", "urCommandBufferAppendUSMMemcpyExp"]),
            ),
            (queried("command buffers", Info::COMMAND_BUFFER_SUPPORT_EXP), All),
            (
                queried(UPDATES, Info::COMMAND_BUFFER_UPDATE_CAPABILITIES_EXP),
                Named(&["urCommandBufferUpdateKernelLaunchExp"]),
            ),
            (
                tested(UPDATES, updates_events),
                Named(&[
                    "urCommandBufferUpdateSignalEventExp",
                    "urCommandBufferUpdateWaitEventsExp",
                ]),
            ),
            (NATIVE_COMMANDS, Named(&["urCommandBufferAppendNativeCommandExp"])),
        ],
    )
};

const UPDATES: &str = "such updates of command buffers";

fn updates_events(cx: &Cx) -> Step<bool> {
    has_flag(cx, Info::COMMAND_BUFFER_UPDATE_CAPABILITIES_EXP, Updates::EVENTS)
}

static OPEN: Object = Object(|calls| calls.output("urCommandBufferCreateExp", "phCommandBuffer"));
static CHILD: Object = Object(OPEN.0);
static FINALIZED: Object =
    Object(|calls| calls.output("urCommandBufferFinalizeExp", "hCommandBuffer"));
/// Finalized, and holding [`LAUNCH`].
static UPDATABLE: Object = Object(|calls| {
    let kernel = calls.empty_kernel()?;
    let buffer = calls.rig()?.command_buffer(Kind::Updatable(Updates::from_raw(0)))?;
    let command =
        buffer.named(|links| buffer.launch(Launch::new(kernel, &[1], &[]), &[], links))?;
    let handle = buffer.finalize().map(|()| buffer.handle)?;
    calls.provide(&LAUNCH, command.0 as u64);
    Ok(handle.0 as u64)
});
/// Making [`UPDATABLE`] provides it.
static LAUNCH: Object =
    Object(|calls| calls.object(&UPDATABLE).and_then(|_| calls.object(&LAUNCH)));
/// It has an event, waits for none, and can have both updated.
static SIGNALLING_LAUNCH: Object = Object(|calls| {
    let kernel = calls.empty_kernel();
    let buffer = calls.rig()?.command_buffer(Kind::Updatable(Updates::EVENTS))?;
    let launch = Launch::new(kernel?, &[1], &[]);
    let command = buffer.named_with_event(|links| buffer.launch(launch, &[], links))?;
    buffer.finalize().map(|()| command.0 as u64)
});

fn object(calls: &mut ValidCalls<'_>, param: HandleParam<'_>) -> Step<Option<&'static Object>> {
    Ok(Some(match param.type_name {
        "ur_exp_command_buffer_handle_t" => match param.function {
            "urEnqueueCommandBufferExp" => &FINALIZED,
            // Without updates, any other still serves the probes that need no command.
            "urCommandBufferUpdateKernelLaunchExp"
                if calls.object(&UPDATABLE).unless_skipped()?.is_some() =>
            {
                &UPDATABLE
            }
            _ => &OPEN,
        },
        "ur_exp_command_buffer_command_handle_t" if param.function.contains("Event") => {
            &SIGNALLING_LAUNCH
        }
        "ur_exp_command_buffer_command_handle_t" => &LAUNCH,
        _ => return Ok(None),
    }))
}

fn adjust(calls: &mut ValidCalls<'_>, param: &Field, valid: &mut ValidCall) -> CaseResult {
    match (valid.arguments.function.name.as_str(), param.name.as_str()) {
        (_, "pCommandBufferDesc") => valid.set_member(param, "isInOrder", Value::Scalar(1)),
        (_, "numKernelAlternatives") => valid.arguments.set(&param.name, Value::Scalar(0)),
        // These need a device with further abilities.
        (function, "phEvent" | "phCommand") if function.contains("Append") => {
            valid.arguments.leave_out(&param.name)
        }
        (_, "pUpdateKernelLaunch") => {
            valid.set_member(param, "newWorkDim", Value::Scalar(1));
            // The recorded kernel has no arguments.
            for count in ["numNewMemObjArgs", "numNewPointerArgs", "numNewValueArgs"] {
                valid.set_member(param, count, Value::Scalar(0));
            }
        }
        // A migration has a direction.
        ("urCommandBufferAppendUSMPrefetchExp", "flags") => {
            valid.set_named(param, "UR_USM_MIGRATION_FLAG_HOST_TO_DEVICE");
        }
        // CUDA and HIP need one.
        (_, "hChildCommandBuffer") => {
            valid.arguments.set(&param.name, Value::at(calls.object(&CHILD)?))
        }
        _ => {}
    }
    Ok(())
}

/// Events are an optional part of command buffers.
fn excuse(rule: &Rule, reply: &Reply) -> CaseResult {
    let lacks_events = reply.code == Code::ERROR_UNSUPPORTED_FEATURE
        && reply.function.starts_with("urCommandBuffer")
        && rule.code == "ERROR_INVALID_EVENT_WAIT_LIST";
    require(!lacks_events, Optional, "the device has no events in command buffers")
}
