//! What a case starts from: an open target, and the handles of the device under test.

mod discovery;
mod owned;

use std::{ffi::CString, ops::Deref};

pub use discovery::discover;
pub use owned::Owned;
use urcts_api::*;

use super::listing::all;
use crate::{
    outcome::{Harm, Optional, Step, StepExt, Verdict, fail, require},
    target::{Library, Out, Target},
};

/// A target that is loaded and has not been called.
pub struct Pristine {
    pub target: &'static Target,
    /// The indices of the adapter, the platform and the device under test.
    pub position: [usize; 3],
}

/// A started target, with the device under test and what it belongs to.
#[derive(Clone, Copy)]
pub struct Cx {
    pub target: &'static Target,
    pub adapter: ur_adapter_handle_t,
    pub platform: ur_platform_handle_t,
    pub device: ur_device_handle_t,
}

impl Deref for Pristine {
    type Target = Target;

    fn deref(&self) -> &Target {
        self.target
    }
}

impl Deref for Cx {
    type Target = Target;

    fn deref(&self) -> &Target {
        self.target
    }
}

impl Pristine {
    /// Starts the target, and takes one reference to the adapter under test.
    pub fn adapter(&self) -> Step<ur_adapter_handle_t> {
        self.start()?;
        nth(&self.adapters()?, self.position[0], "adapter")
    }

    pub fn platform(&self, adapter: ur_adapter_handle_t) -> Step<ur_platform_handle_t> {
        nth(&self.platforms(adapter)?, self.position[1], "platform")
    }

    pub fn open(&self) -> Step<Cx> {
        let adapter = self.adapter()?;
        let platform = self.platform(adapter)?;
        let device =
            nth(&self.devices(platform, ur_device_type_t::ALL)?, self.position[2], "device")?;
        let cx = Cx { target: self.target, adapter, platform, device };
        // A worker serves one device.
        self.excuse.get_or_init(|| {
            Box::leak(Box::new(move |name: &str, lack| super::support::excuse(&cx, name, lack)))
        });
        Ok(cx)
    }
}

impl Cx {
    /// Whether the device answers `query` with anything but zero. If the spec does not let it refuse
    /// the query and it does, the case cannot pass.
    pub fn advertises(&self, query: ur_device_info_t) -> Step<bool> {
        match self.number(self.device, query) {
            // A lawful refusal disclaims the feature, whatever its code. The query's own case judges that.
            Err(stop) if stop.cause.harm == Some(Harm::WrongCode) => Ok(false),
            answer => Ok(answer.unless_skipped()?.is_some_and(|it| it != 0)),
        }
    }

    /// A skip, which says that the device has no `feature`, unless it [advertises](Self::advertises) `query`.
    pub fn require_feature(&self, query: ur_device_info_t, feature: &str) -> Verdict {
        require(self.advertises(query)?, Optional, &format!("the device has no {feature}"))
    }
}

fn nth<H: Copy>(handles: &[H], index: usize, what: &str) -> Step<H> {
    let gone = || fail(format!("a new process lists fewer {what}s than the first did"));
    handles.get(index).copied().ok_or_else(gone)
}

impl Target {
    /// Initializes a loader with the chosen layers. An adapter needs no start.
    pub fn start(&self) -> Verdict {
        let Library::Loader { layers, .. } = &self.selection.library else { return Ok(()) };
        let config = self.loader_config()?;
        for layer in layers {
            let name = CString::new(layer.as_str()).unwrap_or_default();
            self.urLoaderConfigEnableLayer(*config, name.as_c_str())?.ok()?;
        }
        self.urLoaderInit(ur_device_init_flags_t(0), *config)?.ok()
    }

    /// A complaint if the loader lacks a chosen layer. It may accept a part of a name, and then run
    /// without the layer.
    pub fn unknown_layer(&self) -> Step<Option<String>> {
        let layers = self.selection.library.layers();
        if layers.is_empty() {
            return Ok(None);
        }
        let available = self.available_layers(*self.loader_config()?)?;
        let unknown = layers.iter().find(|layer| !available.contains(layer));
        Ok(unknown
            .map(|it| format!("the loader has no layer `{it}`, only {}", available.join(", "))))
    }

    pub fn loader_config(&self) -> Step<Owned<'_, ur_loader_config_handle_t>> {
        let config = Out::new();
        self.urLoaderConfigCreate(&config)?.ok()?;
        Ok(self.own(config.get("phLoaderConfig")?))
    }

    pub fn available_layers(&self, config: ur_loader_config_handle_t) -> Step<Vec<String>> {
        let list = self.text(config, ur_loader_config_info_t::AVAILABLE_LAYERS)?;
        Ok(list.split(';').filter(|name| !name.is_empty()).map(str::to_owned).collect())
    }

    /// Every adapter, each with a new reference.
    pub fn adapters(&self) -> Step<Vec<ur_adapter_handle_t>> {
        all(&|entries, handles, count| self.urAdapterGet(entries, handles, count))
    }

    pub fn platforms(&self, adapter: ur_adapter_handle_t) -> Step<Vec<ur_platform_handle_t>> {
        all(&|entries, handles, count| self.urPlatformGet(adapter, entries, handles, count))
    }

    pub fn devices(
        &self,
        platform: ur_platform_handle_t,
        kind: ur_device_type_t,
    ) -> Step<Vec<ur_device_handle_t>> {
        all(&|entries, handles, count| self.urDeviceGet(platform, kind, entries, handles, count))
    }
}
