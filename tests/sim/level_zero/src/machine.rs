//! The simulated machine, as the environment describes it.

use std::{
    collections::HashMap,
    env,
    sync::{
        LazyLock,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

use crate::{
    models::{MODELS, Model},
    sys::*,
};

pub static MACHINE: LazyLock<Machine> = LazyLock::new(Machine::configured);

pub struct Machine {
    pub cards: Vec<Device>,
    failures: HashMap<String, Failure>,
    pub pause: Duration,
    pub old: bool,
    started: u64,
    first_tick: u64,
    step: Option<u64>,
    readings: AtomicU64,
}

/// A function that is made to fail.
struct Failure {
    code: ze_result_t,
    /// The number of the one call that fails, from 1, unless all do.
    only: Option<u64>,
    calls: AtomicU64,
}

/// A card, or one tile of a card that has several.
pub struct Device {
    pub model: &'static Model,
    pub card: usize,
    pub tile: Option<u32>,
    pub tiles: Vec<Device>,
}

impl Machine {
    /// The code with which this call of `function` is to fail, if any.
    pub fn failure(&self, function: &str) -> Option<ze_result_t> {
        let Failure { code, only, calls } = self.failures.get(function)?;
        let number = calls.fetch_add(1, Ordering::Relaxed) + 1;
        only.is_none_or(|only| only == number).then_some(*code)
    }

    fn configured() -> Self {
        let setting = |name| env::var(format!("URCTS_SIM_ZE_{name}")).ok();
        let number = |name| setting(name).map(|text| text.parse().expect("a decimal number"));
        let failure = |pair: &str| {
            let (function, code) = pair.split_once('=').expect("FUNCTION=CODE");
            let (code, only) = code.split_once('@').map_or((code, None), |it| (it.0, Some(it.1)));
            let only = only.map(|number| number.parse().expect("a decimal number"));
            let code = u32::from_str_radix(code.trim_start_matches("0x"), 16);
            let code = code.expect("a hexadecimal code");
            (function.to_owned(), Failure { code, only, calls: AtomicU64::new(0) })
        };
        let models = setting("DEVICES").unwrap_or("max,arc,iris".into());
        Self {
            cards: models.split_terminator(',').enumerate().map(Device::card).collect(),
            failures: setting("FAIL")
                .unwrap_or_default()
                .split_terminator(',')
                .map(failure)
                .collect(),
            pause: Duration::from_millis(number("PAUSE").unwrap_or(0)),
            old: setting("OLD").is_some(),
            started: raw_time(),
            first_tick: number("TICKS").unwrap_or(0),
            step: number("STEP"),
            readings: AtomicU64::new(0),
        }
    }

    /// The host's nanoseconds, and the counter of a card.
    pub fn now(&self, model: &Model) -> (u64, u64) {
        let elapsed = match self.step {
            Some(step) => step * self.readings.fetch_add(1, Ordering::Relaxed),
            None => raw_time() - self.started,
        };
        let ticks = u128::from(elapsed) * u128::from(model.timer_hertz) / 1_000_000_000;
        let valid = u64::MAX >> (64 - model.timer_bits[0]);
        (self.started + elapsed, self.first_tick.wrapping_add(ticks as u64) & valid)
    }
}

/// The host clock that Intel's driver reads, and that Intel's adapters read in its place.
fn raw_time() -> u64 {
    let mut time = libc::timespec::default();
    // SAFETY: `time` is writable.
    unsafe { libc::clock_gettime(libc::CLOCK_MONOTONIC_RAW, &mut time) };
    (time.tv_sec * 1_000_000_000 + time.tv_nsec) as u64
}

impl Device {
    fn card((card, key): (usize, &str)) -> Self {
        let model = MODELS.iter().find(|model| model.key == key).expect("a known model");
        let tile = |tile| Self { model, card, tile: Some(tile), tiles: Vec::new() };
        let tiles = if model.tiles > 1 { (0..model.tiles).map(tile).collect() } else { Vec::new() };
        Self { model, card, tile: None, tiles }
    }

    /// How many tiles it spans.
    pub fn span(&self) -> u32 {
        self.tiles.len().max(1) as u32
    }

    /// Whether `other` is this device or one of its tiles.
    pub fn covers(&self, other: &Self) -> bool {
        self.card == other.card && (self.tile.is_none() || self.tile == other.tile)
    }

    pub fn local_memory(&self) -> u32 {
        if self.model.simd_width == 8 { 64 << 10 } else { 128 << 10 }
    }

    /// The counter as a command's event records it.
    pub fn kernel_ticks(&self) -> u64 {
        MACHINE.now(self.model).1 & u64::MAX >> (64 - self.model.timer_bits[1])
    }

    pub fn bus(&self) -> u8 {
        0x1a + self.card as u8
    }

    pub fn uuid(&self) -> [u8; 16] {
        let mut uuid = [0; 16];
        uuid[..4].copy_from_slice(&(self.model.vendor | self.model.id << 16).to_le_bytes());
        uuid[8] = self.bus();
        uuid[15] = self.tile.map_or(0, |tile| tile as u8 + 1);
        uuid
    }
}
