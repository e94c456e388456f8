//! Requests to partition a device.

use urcts_api::{
    ur_device_affinity_domain_flags_t, ur_device_partition_property_t,
    ur_device_partition_t as Kind, ur_result_t,
};

use crate::{Error, Result};

/// How to split a device. No count in it is zero.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Partition {
    /// Into as many parts of so many compute units as fit.
    Equally(u32),
    /// Into one part per count.
    ByCounts(Vec<u32>),
    /// Along one level of the memory hierarchy.
    ByAffinityDomain(ur_device_affinity_domain_flags_t),
    /// Into compute slices.
    ByCSlice,
}

impl Partition {
    pub(crate) fn read(properties: &[ur_device_partition_property_t]) -> Result<Self> {
        let invalid = |why| Err(Error::new(ur_result_t::ERROR_INVALID_VALUE, why));
        let Some(kind) = properties.first().map(|property| property.r#type) else {
            return invalid("the list of partition properties is empty");
        };
        if properties.iter().any(|property| property.r#type != kind) {
            return invalid("the partition properties are of more than one kind");
        }
        if kind == Kind::BY_CSLICE {
            return Ok(Self::ByCSlice);
        }
        // SAFETY: every member of the union is 32 bits, and each other kind has one set.
        let values: Vec<_> = properties.iter().map(|p| unsafe { p.value.count }).collect();
        match (kind, values.as_slice()) {
            (Kind::BY_COUNTS, counts) if counts.contains(&0) => {
                Err(ur_result_t::ERROR_INVALID_DEVICE_PARTITION_COUNT.into())
            }
            (Kind::BY_COUNTS, _) => Ok(Self::ByCounts(values)),
            (Kind::EQUALLY, &[units]) if units > 0 => Ok(Self::Equally(units)),
            (Kind::BY_AFFINITY_DOMAIN, &[domain]) if domain.is_power_of_two() => {
                Ok(Self::ByAffinityDomain(ur_device_affinity_domain_flags_t(domain)))
            }
            _ => invalid("the partition property has an unknown kind or an impossible value"),
        }
    }

    /// The request as `ur_device_partition_property_t`s, each of which fills one word.
    pub(crate) fn words(&self) -> Vec<u64> {
        const { assert!(size_of::<ur_device_partition_property_t>() == size_of::<u64>()) };
        let word = |kind: Kind, value: u32| u64::from(kind.0) | u64::from(value) << 32;
        match self {
            Self::Equally(units) => vec![word(Kind::EQUALLY, *units)],
            Self::ByCounts(counts) => counts.iter().map(|&n| word(Kind::BY_COUNTS, n)).collect(),
            Self::ByAffinityDomain(domain) => vec![word(Kind::BY_AFFINITY_DOMAIN, domain.0)],
            Self::ByCSlice => vec![word(Kind::BY_CSLICE, 0)],
        }
    }
}
