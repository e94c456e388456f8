//! Partition requests as OpenCL's property lists, and back.

use urcts_adapter_core::{Partition, Result};
use urcts_api::ur_device_partition_t as Split;

use crate::{
    abilities::Abilities,
    convert::{DOMAIN, PARTITION},
    query::Query,
    sys::{CL_DEVICE_PARTITION_PROPERTIES, cl_device_partition_property},
};

/// The kinds that the device offers and Unified Runtime can ask for.
pub fn supported(device: &dyn Query, abilities: &Abilities) -> Result<Vec<Split>> {
    if abilities.version < (1, 2) {
        return Ok(Vec::new());
    }
    let kinds = device.words(CL_DEVICE_PARTITION_PROPERTIES)?;
    Ok(kinds.into_iter().filter_map(|kind| PARTITION.enumerator(kind)).collect())
}

/// The kind of `how` and its properties without their terminator, if OpenCL can express it.
pub fn encode(how: &Partition) -> Option<(Split, Vec<cl_device_partition_property>)> {
    let (kind, values) = match how {
        Partition::Equally(units) => (Split::EQUALLY, vec![*units]),
        // The counts have a terminator of their own.
        Partition::ByCounts(counts) => (Split::BY_COUNTS, [counts.as_slice(), &[0]].concat()),
        Partition::ByAffinityDomain(domain) => {
            (Split::BY_AFFINITY_DOMAIN, vec![DOMAIN.native(*domain)?])
        }
        Partition::ByCSlice => return None,
    };
    let properties = [PARTITION.native(kind)?].into_iter().chain(values);
    Some((kind, properties.map(|property| property as cl_device_partition_property).collect()))
}

/// Reads `CL_DEVICE_PARTITION_TYPE`. `None` for a kind that Unified Runtime lacks.
pub fn decode(properties: &[u64]) -> Option<Partition> {
    let (&kind, values) = properties.split_first()?;
    let values = values.iter().take_while(|&&value| value != 0).map(|&value| value.try_into().ok());
    let values: Vec<u32> = values.collect::<Option<_>>()?;
    match (PARTITION.enumerator(kind)?, values.as_slice()) {
        (Split::EQUALLY, &[units]) => Some(Partition::Equally(units)),
        (Split::BY_COUNTS, [_, ..]) => Some(Partition::ByCounts(values)),
        (Split::BY_AFFINITY_DOMAIN, &[domain]) => {
            DOMAIN.enumerator(domain.into()).map(Partition::ByAffinityDomain)
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;
    use urcts_api::ur_device_affinity_domain_flags_t as Domain;

    use super::*;

    #[rstest]
    #[case(Partition::Equally(3), &[0x1086, 3])]
    #[case(Partition::ByCounts(vec![1, 2, u32::MAX]), &[0x1087, 1, 2, 0xffff_ffff, 0])]
    #[case(Partition::ByAffinityDomain(Domain::L2_CACHE), &[0x1088, 8])]
    fn requests_go_both_ways(#[case] how: Partition, #[case] properties: &[isize]) {
        assert_eq!(encode(&how).unwrap().1, properties);
        let stored: Vec<_> = properties.iter().chain(&[0]).map(|&word| word as u64).collect();
        assert_eq!(decode(&stored), Some(how));
    }

    #[rstest]
    #[case(Partition::ByCSlice)]
    #[case(Partition::ByAffinityDomain(Domain(1 << 6)))]
    fn opencl_lacks(#[case] how: Partition) {
        assert_eq!(encode(&how), None);
    }

    #[rstest]
    #[case::nothing(&[])]
    #[case::a_root(&[0])]
    #[case::by_names(&[0x4052, 1, u64::MAX, 0])]
    #[case::no_counts(&[0x1087, 0, 0])]
    #[case::too_wide(&[0x1086, 1 << 32, 0])]
    fn unified_runtime_lacks(#[case] properties: &[u64]) {
        assert_eq!(decode(properties), None);
    }
}
