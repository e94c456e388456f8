//! Rewrites an expectations file so that a run is as expected, and changes no more than that needs.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    Entry, Expectations, Policy, Selector,
    cover::cover,
    document::{DEVICES, Document, EXPECT, PASSES},
    names,
    signature::Signature,
};
use crate::{Case, Error, Gap, Results, Status, Strictness, Target, Verdict, filter::Filter, text};

const NEW_FILE: &str = "\
# Written by `urcts run --update-expect`, which keeps your comments and reasons.
format = 1
";

/// A run, and what else decides how it is written down.
pub struct Update<'a> {
    /// It may be filtered, a shard or incomplete: only the cases in it are touched.
    pub results: &'a Results,
    /// Every case there is, so that a glob is written only where it is exact.
    pub catalogue: &'a [&'a str],
    /// The library's devices, whether or not they were chosen.
    pub devices: &'a [Target],
    /// The other files in use, which stay as they are.
    pub others: &'a Expectations,
}

impl Update<'_> {
    /// The new text of the file whose text is `old`, which is empty if there is no file yet.
    pub fn apply(&self, old: &[u8]) -> Result<String, Error> {
        let original = text::decode(old)?;
        let text = if original.trim().is_empty() { NEW_FILE } else { original };
        let before = Expectations::read(text.as_bytes())?;
        let mut document = Document::new(&text.replace("\r\n", "\n"))?;
        let unchanged = document.text();

        let ran = self.results.cases.iter().map(|case| case.id.as_str());
        let all =
            Vec::from_iter(ran.chain(self.catalogue.iter().copied()).collect::<BTreeSet<_>>());
        let texts: Vec<_> =
            self.results.targets.iter().map(|it| self.selector(it, &before)).collect();
        let selectors: Vec<_> =
            texts.iter().map(|texts| Selector(texts.each_ref().map(String::as_str))).collect();
        self.withdraw(&mut document, &before, &all);
        self.list(&mut document, &before, &selectors, &all)?;
        self.record_extents(&mut document, &selectors)?;
        self.record_passes(&mut document, &selectors, &all)?;
        self.accept_fewer_devices(&mut document, &before);

        let mut new = document.text();
        if new == unchanged {
            new = text.to_owned();
        } else if original.contains("\r\n") {
            new = new.replace('\n', "\r\n");
        }
        let mark = if original.len() < old.len() { "\u{feff}" } else { "" };
        Ok(format!("{mark}{new}"))
    }

    /// Names the back end and the platform, so that other machines of a kind can share the entries.
    /// The device and the driver are named where the library or the file tells several apart. Names
    /// are whole, because one platform's can be the start of another's.
    fn selector(&self, target: &Target, file: &Expectations) -> [String; 4] {
        const DEVICE: usize = 2;
        let own = names(target);
        let devices = self.devices.iter().chain(&self.results.targets).map(names);
        let siblings: Vec<_> = devices.filter(|its| its[..DEVICE] == own[..DEVICE]).collect();
        let passes = file.passes.iter().map(|passes| passes.selector());
        let written = file.entries.iter().map(Entry::selector).chain(passes).map(|it| it.0);
        let written: Vec<_> =
            written.filter(|its| Selector([its[0], its[1], "", ""]).matches(target)).collect();
        std::array::from_fn(|key| {
            let differs_first_here =
                |its: &[&str; 4]| its[..key] == own[..key] && its[key] != own[key];
            let is_named = key < DEVICE
                || siblings.iter().any(differs_first_here)
                || written.iter().any(|its| !its[key].is_empty());
            if is_named { format!("={}", own[key]) } else { String::new() }
        })
    }

    /// The results of which `file` and the others do not account for every attempt.
    fn unsettled(&self, file: &Expectations) -> Vec<&Case> {
        let mut all = self.others.clone();
        all.extend(file.clone());
        let policy = Policy {
            strictness: Strictness::ALL,
            seed: self.results.seed,
            skips_must_be_listed: true,
        };
        let is_unsettled = |case: &&Case| {
            case.attempts().any(|attempt| {
                let (verdict, _) = all.verdict(&case.id, &attempt, self.target(case), policy);
                verdict.is_some_and(|verdict| verdict != Verdict::Known)
            })
        };
        self.tried().filter(is_unsettled).collect()
    }

    /// The results that say something of their targets.
    fn tried(&self) -> impl Iterator<Item = &Case> {
        self.results
            .cases
            .iter()
            .filter(|case| !self.results.excuses(case) && case.cause.gap != Some(Gap::Internal))
    }

    fn target(&self, case: &Case) -> &Target {
        &self.results.targets[case.target]
    }

    /// Takes cases out of the entries that predict them wrongly. No run disproves one that tolerates.
    fn withdraw(&self, document: &mut Document, file: &Expectations, all: &[&str]) {
        let unsettled = self.unsettled(file);
        for (index, entry) in file.entries.iter().enumerate().rev().filter(|it| it.1.predicts()) {
            let wrong = unsettled.iter().filter(|case| entry.covers(&case.id, self.target(case)));
            let wrong: BTreeSet<_> = wrong.map(|case| case.id.as_str()).collect();
            let old = positions(&entry.cases, |filter| wrong.iter().any(|id| filter.matches(id)));
            if !old.is_empty() {
                let rest = &matched(old.iter().map(|&at| &entry.cases[at]), all) - &wrong;
                wrong.iter().for_each(|id| document.set_extent(index, id, None));
                document.replace(EXPECT, index, &old, cover(&rest, all));
            }
        }
    }

    /// Lists what is left unsettled, in one entry per cause.
    fn list(
        &self,
        document: &mut Document,
        before: &Expectations,
        selectors: &[Selector<'_>],
        all: &[&str],
    ) -> Result<(), Error> {
        let file = document.read()?;
        let mut by_id = BTreeMap::<_, Vec<_>>::new();
        self.tried().for_each(|case| by_id.entry(&case.id).or_default().push(case));
        let mut groups = BTreeMap::<_, BTreeSet<_>>::new();
        for case in self.unsettled(&file) {
            // Devices that no name tells apart share an entry, which must then suit them all.
            let selector = selectors[case.target];
            let twins = by_id[&case.id].iter().filter(|twin| selector.matches(self.target(twin)));
            let cause = Signature::of(twins.flat_map(|twin| twin.attempts()));
            if cause.status.iter().all(|&status| status == Status::Pass) {
                continue;
            }
            // A case that has lost its entry to a flake or to another device keeps its reason.
            let explains = |entry: &&Entry| {
                entry.covers(&case.id, self.target(case))
                    && case.attempts().any(|it| it.status != Status::Pass && entry.accepts(&it))
            };
            let reason = before.entries.iter().find(explains).map(|entry| entry.reason.as_str());
            groups.entry((selector, cause, reason)).or_default().insert(case.id.as_str());
        }
        // The gravest come first.
        let mut groups = Vec::from_iter(groups);
        groups.sort_by_key(|((it, cause, _), _)| {
            (*it, std::cmp::Reverse(cause.status.last().copied()))
        });
        for ((selector, cause, reason), ids) in groups {
            let is_same = |entry: &Entry| {
                entry.selector() == selector
                    && cause.is_that_of(entry)
                    && reason.is_none_or(|reason| reason == entry.reason)
            };
            if let Some(index) = file.entries.iter().position(is_same) {
                let filters = document.read()?.entries.swap_remove(index).cases;
                extend(document, (EXPECT, index), &filters, &ids, all);
            } else {
                let reason = reason.map_or_else(|| cause.reason(), str::to_owned);
                let keys = [cause.keys(), selector.keys(), vec![("reason", text::json(&reason))]];
                document.add(EXPECT, cover(&ids, all), keys.concat());
            }
        }
        Ok(())
    }

    /// Notes how much is wrong in each known failure whose attempts agree on that, so that it cannot
    /// spread unnoticed. An entry that also serves other targets, or another seed, is left alone.
    fn record_extents(
        &self,
        document: &mut Document,
        selectors: &[Selector<'_>],
    ) -> Result<(), Error> {
        let (file, seed) = (document.read()?, self.results.seed);
        let mut extents = BTreeMap::<_, Vec<_>>::new();
        for case in self.tried().filter(|case| case.status == Status::Fail) {
            let is_own = |entry: &Entry| {
                entry.selector() == selectors[case.target]
                    && entry.covers(&case.id, self.target(case))
                    && entry.accepts(&case.attempt())
                    && (entry.extent.is_empty() || entry.seed == seed)
            };
            if let Some(index) = file.entries.iter().position(is_own) {
                let extent = case.steady_extent().filter(|_| file.entries[index].predicts());
                extents.entry((index, case.id.as_str())).or_default().push(extent);
            }
        }
        for ((index, id), twins) in extents {
            let extent = twins.iter().try_fold(0, |most, extent| Some(most.max((*extent)?)));
            if extent != file.entries[index].extent.get(id).copied() {
                document.set_extent(index, id, extent.map(|extent| (extent, seed)));
            }
        }
        Ok(())
    }

    /// Notes which cases have run, so that one which stops passing is missed.
    fn record_passes(
        &self,
        document: &mut Document,
        selectors: &[Selector<'_>],
        all: &[&str],
    ) -> Result<(), Error> {
        for (number, &selector) in selectors.iter().enumerate() {
            let file = document.read()?;
            let is_new = |case: &&Case| {
                let mut recorded = file.passes.iter().chain(&self.others.passes);
                case.target == number && !recorded.any(|it| it.covers(&case.id, self.target(case)))
            };
            let ids: BTreeSet<_> =
                self.tried().filter(is_new).map(|case| case.id.as_str()).collect();
            match file.passes.iter().position(|passes| passes.selector() == selector) {
                _ if ids.is_empty() => {}
                Some(at) => extend(document, (PASSES, at), &file.passes[at].cases, &ids, all),
                None => {
                    let several = self.listed().filter(|&count| count > 1);
                    let mut keys = selector.keys();
                    keys.extend(several.map(|count| (DEVICES, count.to_string())));
                    document.add(PASSES, cover(&ids, all), keys);
                }
            }
        }
        Ok(())
    }

    /// How many devices the library lists, if the run has them all.
    fn listed(&self) -> Option<usize> {
        self.results.device.is_none().then_some(self.results.targets.len())
    }

    /// The count is never raised, since a machine with fewer devices may share the file.
    fn accept_fewer_devices(&self, document: &mut Document, file: &Expectations) {
        let Some(listed) = self.listed() else { return };
        for (index, passes) in file.passes.iter().enumerate() {
            if passes.devices > listed && passes.is_for_any(&self.results.targets) {
                document.set_devices(index, listed);
            }
        }
    }
}

/// Adds `ids` to a table that has `filters`, and drops those of them that become redundant.
fn extend(
    document: &mut Document,
    (list, index): (&str, usize),
    filters: &[Filter],
    ids: &BTreeSet<&str>,
    all: &[&str],
) {
    let both = cover(&(&matched(filters.iter(), all) | ids), all);
    let both = both.iter().filter_map(|text| text.parse().ok());
    let new: Vec<_> = both.filter(|it: &Filter| ids.iter().any(|id| it.matches(id))).collect();
    let covered = matched(new.iter(), all);
    let old = positions(filters, |filter| {
        let own = matched([filter].into_iter(), all);
        !own.is_empty() && own.is_subset(&covered)
    });
    document.replace(list, index, &old, new.iter().map(|it| it.text().to_owned()).collect());
}

fn positions(filters: &[Filter], such: impl Fn(&Filter) -> bool) -> Vec<usize> {
    (0..filters.len()).filter(|&at| such(&filters[at])).collect()
}

fn matched<'f, 'a>(
    filters: impl Iterator<Item = &'f Filter> + Clone,
    all: &[&'a str],
) -> BTreeSet<&'a str> {
    all.iter().copied().filter(|id| filters.clone().any(|filter| filter.matches(id))).collect()
}

impl Selector<'_> {
    fn keys(self) -> Vec<(&'static str, String)> {
        let named = Self::KEYS.into_iter().zip(self.0).filter(|(_, part)| !part.is_empty());
        named.map(|(key, part)| (key, text::json(&part))).collect()
    }
}
