//! Partitioning: how to ask for it, and the cases.

pub mod kinds;
pub mod protocol;

use urcts_api::{
    ur_device_affinity_domain_flags_t as Domain, ur_device_info_t as Info,
    ur_device_partition_t as Kind,
};

use crate::{
    suites::{api::prelude::*, context::Owned},
    target::Reply,
};

pub type Parts<'a> = Vec<Owned<'a, ur_device_handle_t>>;

/// A request to partition a device.
#[derive(Debug, Clone)]
pub enum Split {
    Equally(u32),
    ByCounts(Vec<u32>),
    ByAffinityDomain(Domain),
    ByCSlice,
}

pub fn supported_kinds(cx: &Cx, device: ur_device_handle_t) -> Step<Vec<Kind>> {
    let kinds: Vec<Kind> = cx.array(device, Info::SUPPORTED_PARTITIONS)?;
    // The query's own case judges a value that is no kind.
    Ok(kinds
        .into_iter()
        .map(|kind| cx.understand(kind))
        .filter(|kind| kind.name().is_some())
        .collect())
}

pub fn units(cx: &Cx, device: ur_device_handle_t) -> Step<u32> {
    cx.get(device, Info::MAX_COMPUTE_UNITS)
}

/// Some sub-devices of `device`, by whichever way it advertises first.
pub fn sub_devices(cx: &Cx, device: ur_device_handle_t) -> Step<Parts<'_>> {
    Split::any(cx, device)?.apply(cx, device)
}

impl Split {
    /// One request of each kind that `device` advertises, each within its limits.
    pub fn advertised(cx: &Cx, device: ur_device_handle_t) -> Step<Vec<Self>> {
        let Some(kinds) = supported_kinds(cx, device).unless_skipped()? else {
            return Ok(Vec::new());
        };
        let mut splits = Vec::new();
        for kind in kinds {
            let most = cx.get::<_, u32>(device, Info::PARTITION_MAX_SUB_DEVICES)?.max(1);
            let units = units(cx, device)?;
            splits.extend(match kind {
                // Nothing says that a device can be split into one part that is all of it.
                Kind::EQUALLY | Kind::BY_COUNTS if units < 2 => None,
                Kind::EQUALLY => {
                    Some(Self::Equally(units.div_ceil(most).min(units / 2 + 1).min(units - 1)))
                }
                Kind::BY_COUNTS => {
                    Some(Self::ByCounts(vec![1; most.min(units).clamp(1, 2) as usize]))
                }
                Kind::BY_CSLICE => Some(Self::ByCSlice),
                _ => domains(cx, device)?.first().copied().map(Self::ByAffinityDomain),
            });
        }
        Ok(splits)
    }

    pub fn any(cx: &Cx, device: ur_device_handle_t) -> Step<Self> {
        let first = Self::advertised(cx, device)?.into_iter().next();
        first.ok_or_else(|| skip(Optional, "the device cannot be partitioned"))
    }

    pub fn kind(&self) -> Kind {
        match self {
            Self::Equally(_) => Kind::EQUALLY,
            Self::ByCounts(_) => Kind::BY_COUNTS,
            Self::ByAffinityDomain(_) => Kind::BY_AFFINITY_DOMAIN,
            Self::ByCSlice => Kind::BY_CSLICE,
        }
    }

    /// Each property's kind and value, as the target numbers them.
    pub fn properties(&self, cx: &Cx) -> Step<Vec<(u32, u32)>> {
        let values = match self {
            Self::Equally(units) => vec![*units],
            Self::ByCounts(counts) => counts.clone(),
            Self::ByAffinityDomain(domain) => vec![cx.translate(Domain::NAME, domain.0)?],
            Self::ByCSlice => vec![0],
        };
        let kind = cx.translate(Kind::NAME, self.kind().0)?;
        Ok(values.into_iter().map(|value| (kind, value)).collect())
    }

    pub fn call(
        &self,
        cx: &Cx,
        device: ur_device_handle_t,
        entries: u32,
        handles: Option<&Out<ur_device_handle_t>>,
        count: Option<&Out<u32>>,
    ) -> Step<Reply> {
        let property = |(kind, count)| ur_device_partition_property_t {
            r#type: Kind(kind),
            value: ur_device_partition_value_t { count },
        };
        let list: Vec<_> = self.properties(cx)?.into_iter().map(property).collect();
        let properties = [cx.tagged(ur_device_partition_properties_t {
            pProperties: list.as_ptr(),
            PropCount: list.len(),
            ..Default::default()
        })?];
        cx.urDevicePartition(device, &properties[..], entries, handles, count)
    }

    pub fn list<'a>(
        &'a self,
        cx: &'a Cx,
        device: ur_device_handle_t,
    ) -> Box<listing::List<'a, ur_device_handle_t>> {
        Box::new(move |entries, handles, count| self.call(cx, device, entries, handles, count))
    }

    /// Partitions `device` in a way that it advertises, which must give at least one sub-device.
    pub fn apply<'a>(&self, cx: &'a Cx, device: ur_device_handle_t) -> Step<Parts<'a>> {
        let parts = listing::all(&self.list(cx, device)).during(format_args!("{self:?}"))?;
        let message = "an advertised partitioning gives no sub-device";
        ensure(!parts.is_empty(), message, "at least one", 0).during(format_args!("{self:?}"))?;
        Ok(parts.into_iter().map(|part| cx.own(part)).collect())
    }
}

/// The affinity domains that `device` advertises.
pub fn domains(cx: &Cx, device: ur_device_handle_t) -> Step<Vec<Domain>> {
    let flags: Domain = cx.named(device, Info::PARTITION_AFFINITY_DOMAIN)?;
    Ok(Domain::VALUES
        .iter()
        .map(|(_, domain)| *domain)
        .filter(|&domain| flags.contains(domain))
        .collect())
}
