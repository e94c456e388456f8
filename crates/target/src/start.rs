//! Starting a target, and listing its adapters, platforms and devices.

use std::ffi::CString;

use urcts_api::*;

use crate::{
    Library, Out, Owned, Target,
    listing::all,
    outcome::{CaseResult, Step},
};

impl Target {
    /// Initializes a loader with the chosen layers. An adapter needs no start.
    pub fn start(&self) -> CaseResult {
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
