//! Which processors share which memory, and the partitions that follow.

use std::{fs, path::Path};

use urcts_adapter_core::{Partition, Result};
use urcts_api::{ur_device_affinity_domain_flags_t as Domain, ur_result_t};

use crate::machine::text;

/// From the widest to the narrowest, which is the order of `NEXT_PARTITIONABLE`.
const DOMAINS: [Domain; 5] =
    [Domain::NUMA, Domain::L4_CACHE, Domain::L3_CACHE, Domain::L2_CACHE, Domain::L1_CACHE];

#[derive(Default)]
pub(crate) struct Topology {
    /// A domain, a processor, and the kernel's name for the group that it has there.
    groups: Vec<(Domain, u32, String)>,
    /// The size and the line size of the outermost data cache, in bytes.
    pub cache: Option<(u64, u32)>,
}

impl Topology {
    /// Reads `system`, which is `/sys/devices/system` outside tests.
    pub fn read(system: &Path, cpus: &[u32]) -> Self {
        let mut topology = Self::default();
        let mut outermost = 0;
        for &cpu in cpus {
            let folder = system.join(format!("cpu/cpu{cpu}"));
            let node = entries(&folder).find(|name| name.starts_with("node"));
            topology.groups.extend(node.map(|node| (Domain::NUMA, cpu, node)));
            for index in entries(&folder.join("cache")) {
                let read = |file: &str| text(folder.join("cache").join(&index).join(file));
                let (Ok(level @ 1..=4), "Data" | "Unified") =
                    (read("level").parse::<usize>(), read("type").as_str())
                else {
                    continue;
                };
                topology.groups.push((DOMAINS[5 - level], cpu, read("shared_cpu_list")));
                let kibibytes = read("size").trim_end_matches('K').parse::<u64>();
                if let (true, Ok(size), Ok(line)) =
                    (level > outermost, kibibytes, read("coherency_line_size").parse())
                {
                    (outermost, topology.cache) = (level, Some((size * 1024, line)));
                }
            }
        }
        topology
    }

    /// `cpus` grouped by what they share in `domain`, if that makes more than one group.
    fn along(&self, cpus: &[u32], domain: Domain) -> Option<Vec<Vec<u32>>> {
        if domain == Domain::NEXT_PARTITIONABLE {
            return DOMAINS.iter().find_map(|&domain| self.along(cpus, domain));
        }
        let mut parts: Vec<(&String, Vec<u32>)> = Vec::new();
        for &cpu in cpus {
            let (.., group) =
                self.groups.iter().find(|entry| (entry.0, entry.1) == (domain, cpu))?;
            match parts.iter_mut().find(|(name, _)| *name == group) {
                Some((_, members)) => members.push(cpu),
                None => parts.push((group, vec![cpu])),
            }
        }
        (parts.len() > 1).then(|| parts.into_iter().map(|(_, members)| members).collect())
    }

    /// The domains along which `cpus` can be split.
    pub fn domains(&self, cpus: &[u32]) -> Domain {
        let all = DOMAINS.into_iter().chain([Domain::NEXT_PARTITIONABLE]);
        all.fold(Domain(0), |flags, domain| flags | domain.when(self.along(cpus, domain).is_some()))
    }

    pub fn split(&self, cpus: &[u32], how: &Partition) -> Result<Vec<Vec<u32>>> {
        let parts = match how {
            _ if cpus.len() < 2 => None,
            Partition::Equally(units) => {
                Some(cpus.chunks_exact(*units as usize).map(<[u32]>::to_vec).collect())
            }
            Partition::ByCounts(counts) => {
                let mut rest = cpus;
                let take = |&count: &u32| rest.split_off(..count as usize).map(<[u32]>::to_vec);
                let parts: Option<_> = counts.iter().map(take).collect();
                Some(parts.ok_or(ur_result_t::ERROR_INVALID_DEVICE_PARTITION_COUNT)?)
            }
            Partition::ByAffinityDomain(domain) => self.along(cpus, *domain),
            Partition::ByCSlice => None,
        };
        let parts = parts.filter(|parts: &Vec<_>| !parts.is_empty());
        Ok(parts.ok_or(ur_result_t::ERROR_DEVICE_PARTITION_FAILED)?)
    }
}

fn entries(folder: &Path) -> impl Iterator<Item = String> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().into_string().ok())
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    const CPUS: [u32; 8] = [0, 1, 2, 3, 4, 5, 6, 7];

    /// Two sockets of two cores with two threads each; a core's threads are `n` and `n + 4`.
    fn two_sockets() -> Topology {
        let system = tempfile::tempdir().unwrap();
        for cpu in CPUS {
            let (folder, core) = (system.path().join(format!("cpu/cpu{cpu}")), cpu % 4);
            fs::create_dir_all(folder.join(format!("node{}", core / 2))).unwrap();
            let caches =
                [(1, "Data", core, 48), (1, "Instruction", 0, 32), (3, "Unified", core / 2, 1024)];
            for (index, (level, kind, group, size)) in caches.into_iter().enumerate() {
                let cache = folder.join(format!("cache/index{index}"));
                fs::create_dir_all(&cache).unwrap();
                fs::write(cache.join("level"), format!("{level}\n")).unwrap();
                fs::write(cache.join("type"), kind).unwrap();
                fs::write(cache.join("shared_cpu_list"), group.to_string()).unwrap();
                fs::write(cache.join("size"), format!("{size}K")).unwrap();
                fs::write(cache.join("coherency_line_size"), "64").unwrap();
            }
        }
        Topology::read(system.path(), &CPUS)
    }

    #[rstest]
    #[case(&CPUS, Partition::Equally(3), &[&[0, 1, 2][..], &[3, 4, 5]])]
    #[case(&CPUS, Partition::ByCounts(vec![1, 3]), &[&[0][..], &[1, 2, 3]])]
    #[case(&CPUS, Partition::ByAffinityDomain(Domain::NUMA), &[&[0, 1, 4, 5][..], &[2, 3, 6, 7]])]
    #[case(&[0, 1, 4, 5], Partition::ByAffinityDomain(Domain::NEXT_PARTITIONABLE), &[&[0, 4][..], &[1, 5]])]
    fn splits(#[case] cpus: &[u32], #[case] how: Partition, #[case] parts: &[&[u32]]) {
        assert_eq!(two_sockets().split(cpus, &how).unwrap(), parts);
    }

    #[rstest]
    #[case(Partition::Equally(9), ur_result_t::ERROR_DEVICE_PARTITION_FAILED)]
    #[case(Partition::ByCounts(vec![8, 1]), ur_result_t::ERROR_INVALID_DEVICE_PARTITION_COUNT)]
    #[case(
        Partition::ByAffinityDomain(Domain::L2_CACHE),
        ur_result_t::ERROR_DEVICE_PARTITION_FAILED
    )]
    fn refuses(#[case] how: Partition, #[case] code: ur_result_t) {
        assert_eq!(two_sockets().split(&CPUS, &how).unwrap_err().code, code);
    }

    #[test]
    fn advertises_only_domains_that_split() {
        let topology = two_sockets();
        assert_eq!(topology.domains(&[0, 1, 4, 5]), Domain::L1_CACHE | Domain::NEXT_PARTITIONABLE);
        assert_eq!(topology.domains(&[0, 4]), Domain(0));
        assert_eq!(topology.cache, Some((1024 * 1024, 64)));
    }
}
