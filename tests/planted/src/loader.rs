//! A small sound loader over the one adapter, with its validation always on.

use std::{
    env,
    sync::{
        Mutex,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
};

use urcts_api::{ur_device_type_t as Type, ur_loader_config_info_t as Info, ur_result_t as Code};

use crate::call::{Call, Done, ENTRIES, HANDLES, QUERY, word};

pub const LAYERS: &str = "UR_LAYER_PARAMETER_VALIDATION;UR_LAYER_TRACING";

static STARTED: AtomicBool = AtomicBool::new(false);
/// The references to each configuration, whose handle is its index plus one.
static CONFIGS: Mutex<Vec<u32>> = Mutex::new(Vec::new());

pub fn serve(call: &Call) -> Done {
    if !call.function.name.starts_with("urLoader") && !STARTED.load(SeqCst) {
        return Err(Code::ERROR_UNINITIALIZED);
    }
    call.validate()?;
    let count = |change| {
        let references = &mut CONFIGS.lock().unwrap()[call.words[0] as usize - 1];
        *references = references.saturating_add_signed(change);
        *references
    };
    match call.function.name {
        "urLoaderInit" => STARTED.store(true, SeqCst),
        "urLoaderTearDown" => STARTED.store(false, SeqCst),
        "urLoaderConfigCreate" => {
            let mut configs = CONFIGS.lock().unwrap();
            configs.push(1);
            call.write("phLoaderConfig", configs.len())?;
        }
        "urLoaderConfigRetain" => _ = count(1),
        "urLoaderConfigRelease" => _ = count(-1),
        "urLoaderConfigGetInfo" if call.arg(QUERY) == word(Info::REFERENCE_COUNT) => {
            call.reply(&count(0).to_le_bytes())?
        }
        "urLoaderConfigGetInfo" => call.reply(format!("{LAYERS}\0").as_bytes())?,
        "urLoaderConfigEnableLayer" => {
            if !LAYERS.split(';').any(|layer| layer == call.text("pLayerName")) {
                return Err(Code::ERROR_LAYER_NOT_PRESENT);
            }
        }
        // The synthetic adapter is as good a mock as any.
        "urLoaderConfigSetCodeLocationCallback" | "urLoaderConfigSetMockingEnabled" => {}
        "urDeviceGetSelected" => selected(call)?,
        _ => call.to_adapter()?,
    }
    Ok(())
}

fn selected(call: &Call) -> Done {
    if call.arg(ENTRIES) == 0 && call.arg(HANDLES) != 0 {
        return Err(Code::ERROR_INVALID_VALUE);
    }
    let get = call.other("urDeviceGet", &call.words);
    let kind = match env::var("ONEAPI_DEVICE_SELECTOR").as_deref() {
        Ok("*:cpu") => word(Type::CPU),
        Ok("*:gpu") => word(Type::GPU),
        _ => return get.to_adapter(),
    };
    if [word(Type::ALL), word(Type::DEFAULT), kind].contains(&call.arg("DeviceType")) {
        get.with("DeviceType", kind).to_adapter()
    } else {
        call.give(&[])
    }
}
