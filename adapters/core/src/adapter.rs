//! The adapter object, of which each back end has one.

use std::{
    fmt,
    sync::{Arc, OnceLock},
};

use urcts_api::{ur_adapter_info_t, ur_logger_level_t, ur_native_handle_t, ur_result_t};

use crate::{
    Answer, Backend, Error, Platform, Result,
    logger::Logger,
    object::{Object, exposed},
    platform::PlatformState,
};

/// A back end's share of the process. It is never torn down, so that a handle stays usable in an
/// exit handler.
pub struct State<B: Backend> {
    pub(crate) logger: Logger,
    adapter: OnceLock<Arc<Object<AdapterState<B>>>>,
}

impl<B: Backend> State<B> {
    /// The state before any call.
    #[expect(clippy::new_without_default, reason = "only ever the value of a static")]
    pub const fn new() -> Self {
        Self { logger: Logger::new(), adapter: OnceLock::new() }
    }

    pub(crate) fn adapter(&self) -> &Object<AdapterState<B>> {
        self.adapter.get_or_init(|| Object::new(AdapterState { platforms: OnceLock::new() }))
    }

    /// Sends a message to the application's logger callback, if it listens at this level.
    pub fn log(&self, level: ur_logger_level_t, message: fmt::Arguments<'_>) {
        self.logger.log(level, message);
    }
}

type Platforms<B> = Vec<Arc<Object<PlatformState<B>>>>;

pub(crate) struct AdapterState<B: Backend> {
    platforms: OnceLock<Result<Platforms<B>>>,
}

exposed!(AdapterState, ur_adapter_handle_t);

impl<B: Backend> Object<AdapterState<B>> {
    pub fn info(&self, query: ur_adapter_info_t) -> Option<Answer> {
        match query {
            ur_adapter_info_t::BACKEND => Some(Answer::of(B::KIND)),
            ur_adapter_info_t::REFERENCE_COUNT => Some(self.references().into()),
            ur_adapter_info_t::VERSION => Some(1u32.into()),
            _ => None,
        }
    }

    pub fn platforms(&self) -> &[Arc<Object<PlatformState<B>>>] {
        let found = self.platforms.get_or_init(|| {
            Ok(B::discover()?.into_iter().map(PlatformState::new).map(Object::new).collect())
        });
        listed::<B, _>("platform", found)
    }

    pub fn platform_from(&self, native: ur_native_handle_t) -> Result<&Object<PlatformState<B>>> {
        let platforms = self.platforms();
        match platforms.iter().find(|platform| platform.driver.native() == Some(native)) {
            Some(platform) => Ok(platform),
            None if platforms.iter().all(|platform| platform.driver.native().is_none()) => {
                Err(ur_result_t::ERROR_UNSUPPORTED_FEATURE.into())
            }
            None => Err(Error::new(
                ur_result_t::ERROR_INVALID_PLATFORM,
                format!("{native:#x} is not a platform of this adapter"),
            )),
        }
    }
}

/// What discovery found. Why it found nothing is logged at every call, since the application may
/// have had no logger at the first.
pub(crate) fn listed<'a, B: Backend, T>(what: &str, found: &'a Result<Vec<T>>) -> &'a [T] {
    let (log, level) = (B::state(), ur_logger_level_t::INFO);
    match found {
        Ok(all) => log.log(ur_logger_level_t::DEBUG, format_args!("{what} count: {}", all.len())),
        Err(error) => log.log(level, format_args!("no {what}: {error}")),
    }
    found.as_deref().unwrap_or_default()
}
