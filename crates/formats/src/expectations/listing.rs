//! The part of an update that lists results: an entry for each finding, and for each reason to skip.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use urcts_text::abridged;

use super::{
    Entry, Expectations, Selector, Update,
    cover::{cover, rounded_up},
    document::{Document, EXPECT},
    signature::Signature,
    update::{Cases, attempts, extend},
};
use crate::{Case, Error, Harm, Status, finding::Key, text};

const UNCHECKED: &str = "the rule is left to the validation layer";

type Messages = BTreeSet<String>;

/// What the cases of one entry have in common.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Heading<'a> {
    selector: Selector<'a>,
    subject: Subject,
    /// Without its messages.
    signature: Signature,
    /// That of the entry which has listed these results until now.
    reason: Option<&'a str>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Subject {
    Finding(Key),
    Unchecked,
    /// With the reason.
    Skip(String),
}

#[derive(Default)]
struct Group<'a> {
    ids: BTreeSet<&'a str>,
    messages: Messages,
    harm: Option<Harm>,
}

impl<'a> Heading<'a> {
    /// Those that decide what its entry accepts, but for the messages.
    fn keys(&self) -> (Selector<'a>, Signature) {
        (self.selector, self.signature.clone())
    }
}

impl Subject {
    /// `worst` is the worst status of any attempt.
    fn of(case: &Case, worst: Status) -> Self {
        match worst {
            Status::Skip => Self::Skip(abridged(case.message.lines().next().unwrap_or_default())),
            Status::Unchecked => Self::Unchecked,
            _ => Self::Finding(Key::of(case)),
        }
    }

    /// A failure's keys say all that is known of it, so its reason is left to the user.
    fn reason(&self) -> Option<&str> {
        match self {
            Self::Finding(_) => None,
            Self::Unchecked => Some(UNCHECKED),
            Self::Skip(reason) => Some(reason.as_str()).filter(|reason| !reason.is_empty()),
        }
    }
}

impl Update<'_> {
    /// Lists what is left unsettled. `before` is the file as the update found it.
    pub(super) fn list(
        &self,
        document: &mut Document,
        before: &Expectations,
        selectors: &[Selector<'_>],
        all: &[&str],
    ) -> Result<(), Error> {
        let file = document.read()?;
        let mut groups = Vec::from_iter(self.groups(&file, before, selectors));
        groups.sort_by_key(|(heading, group)| {
            let is_a_finding = matches!(heading.subject, Subject::Finding(_));
            (heading.selector, !is_a_finding, Reverse(group.harm))
        });
        let mut skips = BTreeMap::<_, BTreeSet<_>>::new();
        for (it, group) in groups.iter().filter(|it| matches!(it.0.subject, Subject::Skip(_))) {
            skips.entry(it.keys()).or_default().extend(&group.ids);
        }
        let (written, mut joining) = (Written::new(self, &file), Cases::new());
        for (heading, group) in groups {
            if let Some(index) = written.entry_for(&heading, &group.messages) {
                joining.entry(index).or_default().extend(group.ids);
                continue;
            }
            // A few skips for other reasons would break a feature's one filter into dozens.
            let ids = skips.get(&heading.keys()).map(|alike| rounded_up(&group.ids, alike, all));
            let Heading { selector, subject, signature, reason } = heading;
            let mut keys = signature.with_messages(group.messages).keys();
            keys.extend(selector.keys(&file));
            keys.extend(reason.or(subject.reason()).map(|it| ("reason", text::json(&it))));
            document.add(EXPECT, cover(&ids.unwrap_or(group.ids), all), keys);
        }
        extend(document, EXPECT, |at| &file.entries[at].cases, &joining, all);
        Ok(())
    }

    fn groups<'a>(
        &'a self,
        file: &Expectations,
        before: &'a Expectations,
        selectors: &[Selector<'a>],
    ) -> BTreeMap<Heading<'a>, Group<'a>> {
        let (by_id, mut groups) = (self.by_id(), BTreeMap::<_, Group<'_>>::new());
        let mut taken = BTreeSet::new();
        for case in self.unsettled(file) {
            // Devices that no name tells apart share an entry, which must then suit them all.
            let (selector, id) = (selectors[case.target], case.id.as_str());
            let twins = || by_id[id].iter().filter(|twin| selector.matches(self.target(twin)));
            let mut signature = Signature::of(twins().flat_map(|twin| attempts(twin)));
            let Some(&worst) = signature.status.last().filter(|&&it| it != Status::Pass) else {
                continue;
            };
            if !taken.insert((selector, id)) {
                continue;
            }
            // A case that has lost its entry to a flake or to another device keeps its reason.
            let explains = |entry: &&Entry| {
                attempts(case).any(|it| it.status != Status::Pass && entry.accepts(case, &it))
            };
            let mut entries = before.entries_for(id, self.target(case)).map(|(_, entry)| entry);
            let reason = entries.find(explains).and_then(|entry| entry.reason.as_deref());
            let example = twins().max_by_key(|twin| twin.attempt().unblocked().status);
            let example = example.copied().unwrap_or(case);
            let (subject, messages) = (Subject::of(example, worst), signature.take_messages());
            let group = groups.entry(Heading { selector, subject, signature, reason }).or_default();
            group.ids.insert(id);
            group.messages.extend(messages);
            group.harm = group.harm.max(example.harm());
        }
        groups
    }
}

/// The entries that a file has, for new cases to join.
struct Written<'a> {
    entries: &'a [Entry],
    /// The index and the messages of each, by its other keys.
    by_keys: BTreeMap<(Selector<'a>, Signature), Vec<(usize, Messages)>>,
    /// For each finding and each reason to skip, those that list such a result of the run.
    by_subject: BTreeMap<Subject, BTreeSet<usize>>,
}

impl<'a> Written<'a> {
    fn new(update: &Update<'_>, file: &'a Expectations) -> Self {
        let (mut by_keys, mut by_subject) =
            (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, BTreeSet<_>>::new());
        for (index, entry) in file.entries.iter().enumerate() {
            let mut signature = Signature::written(entry);
            let messages = signature.take_messages();
            by_keys.entry((entry.selector(), signature)).or_default().push((index, messages));
        }
        for case in update.tried().filter(|case| case.status != Status::Pass) {
            let entries = file.entries_for(&case.id, update.target(case)).map(|(index, _)| index);
            by_subject
                .entry(Subject::of(case, case.attempt().unblocked().status))
                .or_default()
                .extend(entries);
        }
        Self { entries: &file.entries, by_keys, by_subject }
    }

    /// One that says what a new entry would.
    fn entry_for(&self, heading: &Heading<'a>, messages: &Messages) -> Option<usize> {
        let Heading { subject, reason, .. } = heading;
        let has_them =
            |own: &Messages| own.is_superset(messages) && own.is_empty() == messages.is_empty();
        let alike = self.by_keys.get(&heading.keys())?.iter().filter(|(_, own)| has_them(own));
        // Two functions may have faults with the same keys, unless those name the function.
        let is_about_it = |index: &usize| {
            !self.entries[*index].failed_in.is_empty()
                || self.by_subject.get(subject).is_some_and(|it| it.contains(index))
        };
        let mut alike = alike.map(|(index, _)| *index);
        let has_the_reason =
            |index: &usize| self.entries[*index].reason.as_deref() == reason.or(subject.reason());
        alike.clone().find(has_the_reason).or_else(|| match (subject, reason) {
            (_, Some(_)) => None,
            (Subject::Unchecked, _) => alike.next(),
            // The user has reworded the reason, or has given one.
            _ => alike.find(is_about_it),
        })
    }
}
