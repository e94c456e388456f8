//! Lists a target's devices, or finds out why it has none.

use urcts_api::*;

use crate::{
    outcome::{Outcome, Step},
    suites::api::adapter::logger::Recorder,
    target::{Description, Discovery, Target},
};

/// The devices, and what stood in the way of others. An error if a chosen layer does not exist.
pub fn discover(target: &Target) -> Result<Discovery, String> {
    if let Some(complaint) = target.unknown_layer().map_err(|stop| explain(&stop))? {
        return Err(complaint);
    }
    let (mut found, mut obstacles) = (Vec::new(), Vec::new());
    match target.start().and_then(|()| target.adapters()) {
        Err(stop) => obstacles.push(explain(&stop)),
        Ok(adapters) if adapters.is_empty() => {
            obstacles.push("urAdapterGet lists no adapter".to_owned())
        }
        Ok(adapters) => {
            for (index, &adapter) in adapters.iter().enumerate() {
                // An adapter that has nothing to list can only say why through its logger.
                let recorder = Recorder::new();
                let _ = recorder.attach(target, adapter, ur_logger_level_t::INFO);
                let before = found.len();
                if let Err(stop) = list(target, index, adapter, &mut found, &mut obstacles) {
                    obstacles.push(explain(&stop));
                }
                if found.len() == before {
                    obstacles
                        .extend(recorder.take().into_iter().filter_map(|message| message.text));
                }
            }
        }
    }
    let mut missing_adapters = Vec::new();
    for absent in target.absent_adapters() {
        obstacles.push(format!("{}: {}", absent.path, absent.why));
        missing_adapters.extend(absent.was_named.then_some(absent.path));
    }
    obstacles.dedup();
    Ok(Discovery { targets: found, obstacles, missing_adapters })
}

fn list(
    target: &Target,
    index: usize,
    adapter: ur_adapter_handle_t,
    found: &mut Vec<Description>,
    obstacles: &mut Vec<String>,
) -> Step<()> {
    for (platform_index, platform) in target.platforms(adapter)?.into_iter().enumerate() {
        let devices = target.devices(platform, ur_device_type_t::ALL);
        let devices = devices.map_err(|stop| obstacles.push(explain(&stop))).unwrap_or_default();
        for (device_index, device) in devices.into_iter().enumerate() {
            // A query that fails here has its own case to say so.
            let backend = target.named::<_, ur_backend_t>(platform, ur_platform_info_t::BACKEND);
            let kind = target.named::<_, ur_device_type_t>(device, ur_device_info_t::TYPE);
            found.push(Description {
                library: target.selection.library.to_string(),
                layers: target.selection.library.layers().to_vec(),
                abi: target.revision.name.clone(),
                backend: backend
                    .ok()
                    .and_then(Enumeration::name)
                    .unwrap_or("UNKNOWN")
                    .to_lowercase(),
                platform: target.text(platform, ur_platform_info_t::NAME).unwrap_or_default(),
                device: target.text(device, ur_device_info_t::NAME).unwrap_or_default(),
                driver: target.text(device, ur_device_info_t::DRIVER_VERSION).unwrap_or_default(),
                device_type: kind.ok().and_then(Enumeration::name).map(str::to_lowercase),
                position: [index, platform_index, device_index],
            });
        }
    }
    Ok(())
}

fn explain(stop: &Outcome) -> String {
    match (&stop.call, &stop.actual) {
        (Some(call), Some(actual)) => format!("{}: {call} gives {actual}", stop.message),
        _ => stop.message.clone(),
    }
}
