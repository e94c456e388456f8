//! Rewrites an expectations file so that a run is as expected, and changes no more than that needs.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    Entry, Expectations, Policy, Selector,
    cover::cover,
    document::{DEVICES, Document, EXPECT, PASSES},
    names,
};
use crate::{
    Attempt, Case, Cause, Error, Gap, Results, Status, Strictness, Target, Verdict,
    filter::{Filter, Index},
    text,
};

const NEW_FILE: &str = "\
# Written by `urcts run --update-expect`, which keeps your comments and reasons.
format = 1
";

/// Case IDs, by the index of a table.
pub(super) type Cases<'a> = BTreeMap<usize, BTreeSet<&'a str>>;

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
    /// What the file that holds `old` says, if it can be updated. `old` is empty if there is no file yet.
    pub fn check(old: &[u8]) -> Result<Expectations, Error> {
        Ok(open(&urcts_text::decode(old)?, &[])?.0)
    }

    /// The new text of that file, unless it needs no change.
    pub fn apply(&self, old: &[u8]) -> Result<Option<String>, Error> {
        let original = urcts_text::decode(old)?;
        let (before, mut document) = open(&original, &self.results.targets)?;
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
        if new == unchanged && !original.trim().is_empty() {
            return Ok(None);
        }
        if original.contains("\r\n") {
            new = new.replace('\n', "\r\n");
        }
        Ok(Some(urcts_text::marked_like(old, new)))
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
    pub(super) fn unsettled(&self, file: &Expectations) -> Vec<&Case> {
        let mut all = self.others.clone();
        all.extend(file.clone());
        let policy = Policy {
            strictness: Strictness::ALL,
            inputs: self.results.inputs(),
            skips_must_be_listed: true,
        };
        let is_unsettled = |case: &&Case| {
            attempts(case).any(|attempt| {
                let (verdict, _) = all.verdict(case, &attempt, self.target(case), policy);
                verdict.is_some_and(|verdict| verdict != Verdict::Known)
            })
        };
        self.tried().filter(is_unsettled).collect()
    }

    /// The results that say something of their targets.
    pub(super) fn tried(&self) -> impl Iterator<Item = &Case> {
        self.results
            .cases
            .iter()
            .filter(|case| !self.results.excuses(case) && case.cause.gap != Some(Gap::Internal))
    }

    /// The results of each case, on all targets.
    pub(super) fn by_id(&self) -> BTreeMap<&str, Vec<&Case>> {
        let mut by_id = BTreeMap::<_, Vec<_>>::new();
        self.tried().for_each(|case| by_id.entry(case.id.as_str()).or_default().push(case));
        by_id
    }

    pub(super) fn target(&self, case: &Case) -> &Target {
        &self.results.targets[case.target]
    }

    /// Takes cases out of the entries that predict them wrongly. No run disproves one that tolerates.
    fn withdraw(&self, document: &mut Document, file: &Expectations, all: &[&str]) {
        let mut wrong = Cases::new();
        for case in self.unsettled(file) {
            let entries = file.entries_for(&case.id, self.target(case));
            for (index, _) in entries.filter(|(_, entry)| entry.predicts()) {
                wrong.entry(index).or_default().insert(&case.id);
            }
        }
        let matched = matches(wrong.keys().map(|&at| (at, &file.entries[at].cases[..])), all);
        for (&index, wrong) in &wrong {
            let old: Vec<_> =
                matched[&index].iter().filter(|it| !it.1.is_disjoint(wrong)).collect();
            let rest = old.iter().flat_map(|(_, ids)| ids.difference(wrong)).copied().collect();
            let old: Vec<_> = old.iter().map(|(at, _)| *at).collect();
            document.set_extents(
                index,
                &wrong.iter().map(|&id| (id, None)).collect(),
                self.results.inputs(),
            );
            document.replace(EXPECT, index, &old, cover(&rest, all));
        }
        document.remove_empty_entries();
    }

    /// Notes how much is wrong in each known failure whose attempts agree on that, so that it cannot
    /// spread unnoticed. An entry that also serves other targets, or other inputs, is left alone.
    fn record_extents(
        &self,
        document: &mut Document,
        selectors: &[Selector<'_>],
    ) -> Result<(), Error> {
        let (file, inputs) = (document.read()?, self.results.inputs());
        let by_id = self.by_id();
        let mut changes = BTreeMap::<_, BTreeMap<_, _>>::new();
        for case in self.tried().filter(|case| case.status == Status::Fail) {
            let is_own = |(_, entry): &(_, &Entry)| {
                entry.selector() == selectors[case.target]
                    && entry.accepts(case, &case.attempt())
                    && (entry.extent.is_empty() || entry.inputs() == inputs)
            };
            let id = case.id.as_str();
            let Some((index, entry)) = file.entries_for(id, self.target(case)).find(is_own) else {
                continue;
            };
            // The extent will bound every result that the entry accepts, whatever its status.
            let twins = by_id[id].iter().filter(|twin| {
                entry.selector().matches(self.target(twin))
                    && attempts(twin).any(|it| entry.accepts(twin, &it))
            });
            let recorded = entry.extent.get(id).copied();
            let extent =
                twins.clone().try_fold(0, |most, twin| Some(most.max(twin.steady_extent()?)));
            let growth = twins.filter_map(|twin| twin.cause.growth).max();
            let extent = extent.or(growth.map(|growth| leak_bound(growth, recorded)));
            let extent = extent.filter(|_| entry.predicts());
            if extent != recorded {
                changes.entry(index).or_default().insert(id, extent);
            }
        }
        changes.iter().for_each(|(&index, extents)| document.set_extents(index, extents, inputs));
        Ok(())
    }

    /// Notes which cases have run, so that one which stops passing is missed.
    fn record_passes(
        &self,
        document: &mut Document,
        selectors: &[Selector<'_>],
        all: &[&str],
    ) -> Result<(), Error> {
        let file = document.read()?;
        let mut new = BTreeMap::<_, BTreeSet<_>>::new();
        for case in self.tried() {
            if ![&file, self.others].iter().any(|it| it.records(&case.id, self.target(case))) {
                new.entry(selectors[case.target]).or_default().insert(case.id.as_str());
            }
        }
        let mut joining = Cases::new();
        for &selector in selectors {
            let Some(ids) = new.remove(&selector) else { continue };
            if let Some(at) = file.passes.iter().position(|passes| passes.selector() == selector) {
                joining.insert(at, ids);
            } else {
                let several = self.listed().filter(|&count| count > 1);
                let mut keys = selector.keys(&file);
                keys.extend(several.map(|count| (DEVICES, count.to_string())));
                document.add(PASSES, cover(&ids, all), keys);
            }
        }
        extend(document, PASSES, |at| &file.passes[at].cases, &joining, all);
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

/// What the file with this text says, and the means to edit it. A new file names the back end and the
/// platform of its `targets` once, if they have the same.
fn open(text: &str, targets: &[Target]) -> Result<(Expectations, Document), Error> {
    let mut text = text.to_owned();
    if text.trim().is_empty() {
        NEW_FILE.clone_into(&mut text);
        let subjects: BTreeSet<_> = targets.iter().map(|it| [&it.backend, &it.platform]).collect();
        for (key, name) in subjects
            .iter()
            .filter(|_| subjects.len() == 1)
            .flat_map(|names| Selector::KEYS.into_iter().zip(names))
        {
            text += &format!("{key} = {}\n", text::json(&format!("={name}")));
        }
    }
    Ok((Expectations::parse(&text)?, Document::new(&text.replace("\r\n", "\n"))?))
}

/// Those that say something of the target: no entry can accept a failure of urcts itself.
pub(super) fn attempts(case: &Case) -> impl Iterator<Item = Attempt> {
    case.attempts().filter(|attempt| attempt.cause.gap != Some(Gap::Internal))
}

/// Adds cases to tables of `list`, and drops those of each table's `filters` that become redundant.
pub(super) fn extend<'f>(
    document: &mut Document,
    list: &str,
    filters: impl Fn(usize) -> &'f [Filter],
    joining: &Cases<'_>,
    all: &[&str],
) {
    let had = matches(joining.keys().map(|&index| (index, filters(index))), all);
    let offer = |(&index, ids): (&usize, &BTreeSet<&str>)| {
        let both = had[&index].iter().flat_map(|(_, ids)| ids).chain(ids).copied().collect();
        (index, cover(&both, all).iter().filter_map(|text| text.parse().ok()).collect())
    };
    let offered: BTreeMap<_, Vec<Filter>> = joining.iter().map(offer).collect();
    let offers = matches(offered.iter().map(|(&index, filters)| (index, &filters[..])), all);
    for (index, ids) in joining {
        let new: Vec<_> = offers[index].iter().filter(|(_, own)| !own.is_disjoint(ids)).collect();
        let covered = new.iter().flat_map(|(_, own)| own).copied().collect();
        let old = had[index].iter().filter(|(_, own)| own.is_subset(&covered));
        let new = new.iter().map(|(at, _)| offered[index][*at].text().to_owned()).collect();
        document.replace(list, *index, &Vec::from_iter(old.map(|(at, _)| *at)), new);
    }
}

/// For each of `tables`, the position and the cases of each filter that matches any of `all`.
fn matches<'f, 'a>(
    tables: impl Iterator<Item = (usize, &'f [Filter])>,
    all: &[&'a str],
) -> BTreeMap<usize, Vec<(usize, BTreeSet<&'a str>)>> {
    let (mut keyed, mut matches) = (Vec::new(), BTreeMap::new());
    for (index, filters) in tables {
        keyed.extend(filters.iter().enumerate().map(|(at, filter)| (filter, (index, at))));
        matches.insert(index, Vec::new());
    }
    for ((index, at), ids) in Index::new(keyed).matches(all) {
        matches.entry(index).or_default().push((at, ids));
    }
    matches
}

impl Selector<'_> {
    /// Those that a table of `file` needs, with their values as TOML.
    pub(super) fn keys(self, file: &Expectations) -> Vec<(&'static str, String)> {
        let [backend, platform] = &file.subject;
        let keys = Self::KEYS.into_iter().zip(self.0).zip([backend, platform, "", ""]);
        let named = keys.filter(|((_, part), implied)| part != implied);
        named.map(|((key, part), _)| (key, text::json(&part))).collect()
    }
}

/// The most that a leak may lose. A bound that still fits is kept, so that noise does not change the file.
fn leak_bound(growth: u64, recorded: Option<u64>) -> u64 {
    let bound = growth.saturating_mul(Cause::LEAK_MARGIN);
    recorded.filter(|it| (growth..=bound.saturating_mul(2)).contains(it)).unwrap_or(bound)
}
