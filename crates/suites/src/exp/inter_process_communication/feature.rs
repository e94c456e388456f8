//! What a device needs for each function, and their valid calls.

use std::sync::{Mutex, PoisonError};

use super::fixtures::Kind;
use crate::{exp::prelude::*, fixtures::partner::Partner};

#[distributed_slice(FEATURES)]
static FEATURE: Feature = Feature {
    callable: All,
    object,
    adjust,
    spending: &[
        "urIPCPutMemHandleExp",
        "urIPCPutPhysMemHandleExp",
        "urIPCPutEventHandleExp",
        "urIPCCloseMemHandleExp",
        "urIPCClosePhysMemHandleExp",
    ],
    undoing: &[
        ("urIPCGetMemHandleExp", "urIPCPutMemHandleExp", &["hContext", "ppIPCMemHandleData"]),
        ("urIPCOpenMemHandleExp", "urIPCCloseMemHandleExp", &["hContext", "ppMem"]),
        (
            "urIPCGetPhysMemHandleExp",
            "urIPCPutPhysMemHandleExp",
            &["hContext", "ppIPCPhysMemHandleData"],
        ),
        ("urIPCOpenPhysMemHandleExp", "urIPCClosePhysMemHandleExp", &["hContext", "phPhysMem"]),
        ("urIPCGetEventHandleExp", "urIPCPutEventHandleExp", &["hContext", "ppIPCEventHandleData"]),
    ],
    ..Feature::new(
        "exp_inter_process_communication",
        &[
            (
                queried("IPC of memory", Info::IPC_MEMORY_SUPPORT_EXP),
                Named(&[
                    "urIPCGetMemHandleExp",
                    "urIPCPutMemHandleExp",
                    "urIPCOpenMemHandleExp",
                    "urIPCCloseMemHandleExp",
                ]),
            ),
            (
                queried("IPC of physical memory", Info::IPC_PHYSICAL_MEMORY_SUPPORT_EXP),
                Named(&[
                    "urIPCGetPhysMemHandleExp",
                    "urIPCPutPhysMemHandleExp",
                    "urIPCOpenPhysMemHandleExp",
                    "urIPCClosePhysMemHandleExp",
                ]),
            ),
            (
                queried("IPC of events", Info::IPC_EVENT_SUPPORT_EXP),
                Named(&[
                    "urIPCGetEventHandleExp",
                    "urIPCPutEventHandleExp",
                    "urIPCOpenEventHandleExp",
                ]),
            ),
        ],
    )
};

static PHYSICAL: Object = Object(|calls| Ok(Kind::Physical.create(calls.rig()?)?.object as u64));
static EVENT: Object = Object(|calls| Ok(Kind::Event.create(calls.rig()?)?.object as u64));
static OPENED_MEMORY: Object = Object(|calls| calls.output("urIPCOpenMemHandleExp", "ppMem"));
static OPENED_PHYSICAL: Object =
    Object(|calls| calls.output("urIPCOpenPhysMemHandleExp", "phPhysMem"));

fn object(calls: &mut ValidCalls<'_>, param: HandleParam<'_>) -> Step<Option<&'static Object>> {
    let object = match (param.function, param.name) {
        ("urIPCGetPhysMemHandleExp", "hPhysMem") => &PHYSICAL,
        ("urIPCClosePhysMemHandleExp", "hPhysMem") => &OPENED_PHYSICAL,
        ("urIPCGetEventHandleExp", "hEvent") => &EVENT,
        _ => return Ok(None),
    };
    // Without the feature, an ordinary object still serves the probes.
    Ok(calls.cx.require_for(param.function).unless_skipped()?.map(|()| object))
}

fn adjust(calls: &mut ValidCalls<'_>, param: &Field, valid: &mut ValidCall) -> CaseResult {
    let function = valid.arguments.function;
    let (name, kind) = (function.name.as_str(), Kind::of(&function.name));
    calls.cx.require_for(name)?;
    let value = match param.name.as_str() {
        "pMem" if name == "urIPCGetMemHandleExp" => Value::at(calls.object(&objects::USM)?),
        "pMem" => Value::at(calls.object(&OPENED_MEMORY)?),
        data if !data.starts_with("pIPC") || param.notes.output => return Ok(()),
        data if name.starts_with("urIPCPut") => {
            Value::at(calls.output(&name.replace("Put", "Get"), &format!("p{data}"))?)
        }
        data => {
            let (address, size) = calls.hold(&foreign_data(kind)?)?;
            valid.arguments.set(&format!("ipc{}Size", &data["pIPC".len()..]), size);
            address
        }
    };
    valid.arguments.set(&param.name, value);
    Ok(())
}

/// Handle data from a partner that lasts as long as this worker. A new one for each probe would cost a
/// start of the driver.
fn foreign_data(kind: Kind) -> Step<Vec<u8>> {
    static PARTNER: Mutex<Option<Partner>> = Mutex::new(None);
    let mut kept = PARTNER.lock().unwrap_or_else(PoisonError::into_inner);
    let partner = kept.take().map_or_else(Partner::start, Ok)?;
    let data = kind.exported_by(&partner)?;
    *kept = Some(partner);
    Ok(data)
}
