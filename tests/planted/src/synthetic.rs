//! The sound back end: `host`, dressed as a machine that is the same everywhere.
//!
//! There are two platforms, with devices of two types and eight compute units each.

use std::{
    ffi::CStr,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
};

use urcts_adapter_core::{
    Answer, Backend, Device, Error, Partition, Platform, Result, State, Timestamps,
};
use urcts_api::{
    InfoQuery, UR_DEVICE_BINARY_TARGET_SPIRV32, ur_backend_t, ur_dditable_t,
    ur_device_affinity_domain_flags_t as Domain, ur_device_info_t as Info,
    ur_device_partition_t as Kind, ur_device_type_t as Type, ur_native_handle_t,
    ur_platform_info_t, ur_result_t as Code,
};
use urcts_host::Host;

/// The number of a device that splits only by counts, and answers any other request with
/// `ADAPTER_SPECIFIC`. That is the one call which may fail so without being a fault. It has
/// no specialization constants either.
pub const FUSSY: usize = 1;

const EVERY_KIND: &[Kind] =
    &[Kind::EQUALLY, Kind::BY_COUNTS, Kind::BY_AFFINITY_DOMAIN, Kind::BY_CSLICE];
const PLATFORMS: [&[(Type, &[Kind])]; 2] = [
    &[(Type::CPU, EVERY_KIND), (Type::GPU, &[Kind::BY_COUNTS]), (Type::GPU, EVERY_KIND)],
    &[(Type::GPU, EVERY_KIND), (Type::CPU, EVERY_KIND)],
];

pub struct Synthetic;

impl Backend for Synthetic {
    const KIND: ur_backend_t = Host::KIND;

    type Platform = SyntheticPlatform;
    type Device = SyntheticDevice;
    type Context = urcts_host::HostContext<SyntheticDevice>;

    fn state() -> &'static State<Self> {
        static STATE: State<Synthetic> = State::new();
        &STATE
    }

    fn tables() -> &'static ur_dditable_t {
        &crate::shims::EXPORTED
    }

    fn discover() -> Result<Vec<SyntheticPlatform>> {
        let host = Arc::new(Host::discover()?.remove(0));
        let platform = |devices| SyntheticPlatform { host: host.clone(), native: fresh(), devices };
        Ok(PLATFORMS.map(platform).into())
    }
}

/// A native handle that nothing else has.
fn fresh() -> ur_native_handle_t {
    static NEXT: AtomicUsize = AtomicUsize::new(0x1000);
    NEXT.fetch_add(8, Ordering::Relaxed)
}

pub struct SyntheticPlatform {
    host: Arc<<Host as Backend>::Platform>,
    native: ur_native_handle_t,
    devices: &'static [(Type, &'static [Kind])],
}

impl Platform for SyntheticPlatform {
    type Device = SyntheticDevice;

    fn devices(&self) -> Result<Vec<SyntheticDevice>> {
        let host = Arc::new(self.host.devices()?.remove(0));
        let device = |&(kind, splits)| SyntheticDevice {
            host: host.clone(),
            native: fresh(),
            units: 8,
            kind,
            splits,
        };
        Ok(self.devices.iter().map(device).collect())
    }

    fn info(&self, query: ur_platform_info_t) -> Result<Option<Answer>> {
        match query {
            ur_platform_info_t::NAME => Ok(Some(format!("synthetic {:#x}", self.native).into())),
            _ => self.host.info(query),
        }
    }

    fn native(&self) -> Option<ur_native_handle_t> {
        Some(self.native)
    }

    fn backend_option(&self, frontend: &str) -> Option<&'static CStr> {
        self.host.backend_option(frontend)
    }
}

#[derive(Clone)]
pub struct SyntheticDevice {
    host: Arc<<Host as Backend>::Device>,
    native: ur_native_handle_t,
    units: u32,
    kind: Type,
    splits: &'static [Kind],
}

impl Device for SyntheticDevice {
    fn kind(&self) -> Type {
        self.kind
    }

    fn info(&self, query: Info) -> Result<Option<Answer>> {
        Ok(Some(match query {
            Info::NAME => "synthetic device".into(),
            Info::MAX_COMPUTE_UNITS | Info::NUM_COMPUTE_UNITS => self.units.into(),
            Info::PARTITION_MAX_SUB_DEVICES if self.splits.is_empty() => 0u32.into(),
            Info::PARTITION_MAX_SUB_DEVICES => self.units.into(),
            Info::SUPPORTED_PARTITIONS => Answer::list(self.splits.iter().map(|kind| kind.0)),
            Info::PARTITION_AFFINITY_DOMAIN => {
                let domains = Domain::NUMA | Domain::NEXT_PARTITIONABLE;
                Answer::of(domains.when(self.splits.contains(&Kind::BY_AFFINITY_DOMAIN)))
            }
            Info::MAX_COMPUTE_QUEUE_INDICES => 1u32.into(),
            Info::PROGRAM_SET_SPECIALIZATION_CONSTANTS if self.splits == [Kind::BY_COUNTS] => {
                false.into()
            }
            _ => return Ok(self.host.info(query)?.or_else(|| blank(query))),
        }))
    }

    fn native(&self) -> Option<ur_native_handle_t> {
        Some(self.native)
    }

    fn binary_targets(&self) -> Vec<&'static CStr> {
        [self.host.binary_targets(), vec![UR_DEVICE_BINARY_TARGET_SPIRV32]].concat()
    }

    fn timestamps(&self) -> Result<Timestamps> {
        const AN_HOUR: u64 = 3_600_000_000_000;
        self.host.timestamps().map(|now| Timestamps { host: now.host + AN_HOUR, ..now })
    }

    fn partition(&self, how: &Partition) -> Result<Vec<Self>> {
        let halves = vec![self.units / 2; 2];
        let (kind, shares) = match how {
            Partition::Equally(size) => (Kind::EQUALLY, vec![*size; (self.units / size) as usize]),
            Partition::ByCounts(counts) => (Kind::BY_COUNTS, counts.clone()),
            Partition::ByAffinityDomain(_) => (Kind::BY_AFFINITY_DOMAIN, halves),
            Partition::ByCSlice => (Kind::BY_CSLICE, halves),
        };
        if !self.splits.contains(&kind) || shares.is_empty() {
            return Err(Error::driver(Code::ERROR_ADAPTER_SPECIFIC, -7, "the driver declines"));
        }
        if shares.iter().map(|&share| u64::from(share)).sum::<u64>() > self.units.into() {
            return Err(Code::ERROR_INVALID_DEVICE_PARTITION_COUNT.into());
        }
        let splits = |units| if units > 1 { self.splits } else { &[] };
        let part = |units| Self { native: fresh(), units, splits: splits(units), ..self.clone() };
        Ok(shares.into_iter().map(part).collect())
    }
}

/// The plainest legal answer, so that no query is skipped as unsupported.
fn blank(query: Info) -> Option<Answer> {
    let declared = query.declared()?;
    Some(match declared.count {
        Some(1) => Answer::Unsigned(0),
        None if declared.type_name.starts_with("char") => "none".into(),
        count => Answer::List(vec![0; count.unwrap_or(0)]),
    })
}
