//! What a target is known to do, and the verdict that follows.

mod cover;
mod document;
mod listing;
mod signature;
mod update;

use std::{collections::BTreeMap, sync::OnceLock};

use serde::{Deserialize, Deserializer, de};
pub use update::Update;
use urcts_text::{MIB, abridged};

use crate::{
    Attempt, Case, Error, FORMAT, Gap, Inputs, Results, Skip, Status, Strictness, Target, Verdict,
    filter::{Filter, Index},
};

/// The entries of one or more expectations files.
#[derive(Debug, Clone, Default)]
pub struct Expectations {
    entries: Vec<Entry>,
    passes: Vec<Passes>,
    /// The back end and the platform at the top of the first file. Its tables have been given them.
    subject: [String; 2],
    /// The filters of each list by their table's index, from the first search on.
    entry_index: OnceLock<Index<usize>>,
    passes_index: OnceLock<Index<usize>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    format: u32,
    /// These two hold for each table that does not name its own.
    #[serde(default)]
    backend: String,
    #[serde(default)]
    platform: String,
    #[serde(default)]
    expect: Vec<Entry>,
    #[serde(default)]
    passes: Vec<Passes>,
}

/// `[[expect]]`: what some cases do other than pass.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    #[serde(deserialize_with = "not_empty")]
    cases: Vec<Filter>,
    /// The accepted statuses. Without `pass` among them, a pass is reported.
    #[serde(deserialize_with = "not_empty")]
    status: Vec<Status>,
    /// Texts of which the outcome's message or actual value must contain one, if there are any.
    #[serde(default, deserialize_with = "not_empty")]
    message: Vec<String>,
    /// Texts of which the actual value must be one, if there are any.
    #[serde(default, deserialize_with = "not_empty")]
    actual: Vec<String>,
    /// The kinds of which a skip must be one, if there are any.
    #[serde(default, deserialize_with = "not_empty")]
    skip: Vec<Skip>,
    /// The entry points of which the fault must show in one, if there are any.
    #[serde(default, deserialize_with = "not_empty")]
    failed_in: Vec<String>,
    /// Whether it accepts every result that wanders, other than a hang. Without a message, it then accepts no other failure.
    #[serde(default)]
    wanders: bool,
    /// By case ID, the most bytes or results that may be wrong.
    #[serde(default)]
    extent: BTreeMap<String, u64>,
    /// The options for which those extents hold.
    #[serde(default)]
    seed: u64,
    #[serde(default)]
    full_depth: bool,
    width: Option<u8>,
    // With `flatten`, serde would neither refuse unknown keys nor know their lines.
    #[serde(default)]
    backend: String,
    #[serde(default)]
    platform: String,
    #[serde(default)]
    device: String,
    #[serde(default)]
    driver: String,
    reason: Option<String>,
}

/// `[[passes]]`: cases that pass, save for those that an entry lists.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct Passes {
    #[serde(deserialize_with = "not_empty")]
    cases: Vec<Filter>,
    #[serde(default)]
    backend: String,
    #[serde(default)]
    platform: String,
    #[serde(default)]
    device: String,
    #[serde(default)]
    driver: String,
    /// How many devices a library that has this one must list, so that one which vanishes is missed.
    #[serde(default)]
    devices: usize,
}

fn not_empty<'de, D: Deserializer<'de>, T: Deserialize<'de>>(list: D) -> Result<Vec<T>, D::Error> {
    let list = Vec::deserialize(list)?;
    if list.is_empty() { Err(de::Error::custom("this list may not be empty")) } else { Ok(list) }
}

/// The texts that a target's names must contain, or after a `=` be, in the order of [`Selector::KEYS`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Selector<'a>([&'a str; 4]);

fn names(target: &Target) -> [&str; 4] {
    [&target.backend, &target.platform, &target.device, &target.driver]
}

impl Selector<'_> {
    const KEYS: [&'static str; 4] = ["backend", "platform", "device", "driver"];

    fn matches(self, target: &Target) -> bool {
        let fits = |(name, part): (&str, &str)| match part.strip_prefix('=') {
            Some(whole) => name == whole,
            None => name.contains(part),
        };
        names(target).into_iter().zip(self.0).all(fits)
    }
}

/// How strictly to judge what no entry lists.
#[derive(Debug, Clone, Copy, Default)]
pub struct Policy {
    /// What fails beyond plain failures.
    pub strictness: Strictness,
    /// The run's, since other inputs give a fault another extent.
    pub inputs: Inputs,
    /// A skip fails, because the caller could only show it as a pass.
    pub skips_must_be_listed: bool,
}

impl Expectations {
    /// The size limit of a file.
    pub const MOST_BYTES: usize = 64 * MIB;

    /// Reads one file.
    pub fn read(bytes: &[u8]) -> Result<Self, Error> {
        Self::parse(&urcts_text::decode(bytes)?)
    }

    fn parse(text: &str) -> Result<Self, Error> {
        #[derive(Deserialize)]
        struct Preamble {
            format: u32,
        }
        match toml_edit::de::from_str(text) {
            Ok(File { format: FORMAT, backend, platform, mut expect, mut passes }) => {
                let subject = [backend, platform];
                let entries = expect.iter_mut().map(|it| [&mut it.backend, &mut it.platform]);
                let tables = passes.iter_mut().map(|it| [&mut it.backend, &mut it.platform]);
                let names = entries.chain(tables).flat_map(|own| own.into_iter().zip(&subject));
                names.filter(|(own, _)| own.is_empty()).for_each(|(own, it)| own.clone_from(it));
                Ok(Self { entries: expect, passes, subject, ..Self::default() })
            }
            Ok(File { format, .. }) => Err(Error::Format(format)),
            // A later format explains any other fault.
            Err(error) => Err(match toml_edit::de::from_str(text).map_err(invalid)? {
                Preamble { format: FORMAT } => invalid(error),
                Preamble { format } => Error::Format(format),
            }),
        }
    }

    /// Adds the entries of a later file.
    pub fn extend(&mut self, other: Self) {
        self.entries.extend(other.entries);
        self.passes.extend(other.passes);
        (self.entry_index, self.passes_index) = Default::default();
    }

    /// The entries that apply to the case `id` on `target`, in order and with their indices.
    fn entries_for(&self, id: &str, target: &Target) -> impl Iterator<Item = (usize, &Entry)> {
        let index = self.entry_index.get_or_init(|| index(self.entries.iter().map(|it| &it.cases)));
        let entries = index.matching(id).into_iter().map(|at| (at, &self.entries[at]));
        entries.filter(move |(_, entry)| entry.selector().matches(target))
    }

    /// Whether a table of passes has the case `id` on `target`.
    fn records(&self, id: &str, target: &Target) -> bool {
        let index = self.passes_index.get_or_init(|| index(self.passes.iter().map(|it| &it.cases)));
        index.matching(id).into_iter().any(|at| self.passes[at].selector().matches(target))
    }

    /// Every filter of every entry.
    pub fn filters(&self) -> impl Iterator<Item = &Filter> {
        let passes = self.passes.iter().flat_map(|passes| &passes.cases);
        self.entries.iter().flat_map(|entry| &entry.cases).chain(passes)
    }

    /// Whether the files record the passes of some targets, and `target` is none of them.
    pub fn are_for_others_than(&self, target: &Target) -> bool {
        !self.passes.is_empty() && !self.passes.iter().any(|it| it.selector().matches(target))
    }

    /// How many devices the files ask of a library that has `targets`.
    pub fn devices_beside(&self, targets: &[Target]) -> usize {
        let own = self.passes.iter().filter(|passes| passes.is_for_any(targets));
        own.map(|passes| passes.devices).max().unwrap_or_default()
    }

    /// Gives `case` its verdict.
    pub fn judge(&self, case: &mut Case, target: &Target, policy: Policy) {
        let attempt = case.attempt();
        let (verdict, entry) = self.verdict(case, &attempt, target, policy);
        let reason = entry.map(|it| match it.exceeded_extent(&case.id, &attempt, policy.inputs) {
            Some(most) => format!("{}, with an extent of at most {most}", it.explanation()),
            None => it.explanation(),
        });
        (case.verdict, case.known, case.listed) = match verdict {
            Some(Verdict::Known) => (verdict, reason, None),
            Some(_) if case.flaky => (Some(Verdict::Flake), None, reason),
            _ => (verdict, None, reason),
        };
    }

    /// Gives `case` its verdict as one of `run`, by that run's options and plan.
    pub fn judge_in(&self, run: &Results, case: &mut Case) {
        self.judge_reported(run, case);
        self.judge_repetitions(run, case);
    }

    /// As [`Self::judge_in`], by the reported attempt alone.
    pub(crate) fn judge_reported(&self, run: &Results, case: &mut Case) {
        if run.excuses(case) {
            (case.verdict, case.known, case.listed) = (None, None, None);
        } else {
            let policy = Policy {
                strictness: run.strictness(),
                inputs: run.inputs(),
                skips_must_be_listed: false,
            };
            self.judge(case, &run.targets[case.target], policy);
        }
    }

    /// Gives every case its verdict anew.
    pub fn judge_all(&self, results: &mut Results) {
        let mut cases = std::mem::take(&mut results.cases);
        cases.iter_mut().for_each(|case| self.judge_in(results, case));
        results.cases = cases;
    }

    /// With the entry that it rests on.
    fn verdict(
        &self,
        case: &Case,
        attempt: &Attempt,
        target: &Target,
        policy: Policy,
    ) -> (Option<Verdict>, Option<&Entry>) {
        let (id, status) = (&case.id, attempt.status);
        if attempt.cause.gap == Some(Gap::Internal) {
            return (policy.skips_must_be_listed.then_some(Verdict::LostPass), None);
        }
        let covering = self.entries_for(id, target).map(|(_, entry)| entry);
        let (predicting, tolerating): (Vec<_>, Vec<_>) = covering.partition(|it| it.predicts());
        let deciding = if predicting.is_empty() { &tolerating } else { &predicting };
        let accepting = deciding.iter().find(|it| {
            it.accepts(case, attempt) && it.exceeded_extent(id, attempt, policy.inputs).is_none()
        });
        let verdict = match (status, accepting, predicting.first()) {
            (Status::Pass, _, None) => return (None, None),
            (Status::Pass, _, Some(_)) => Verdict::UnexpectedPass,
            (_, Some(_), _) => Verdict::Known,
            (_, None, Some(_)) => Verdict::ChangedFailure,
            _ if policy.strictness.fails(status, &attempt.cause) => Verdict::NewFailure,
            _ if self.records(id, target) => Verdict::LostPass,
            (Status::Skip, ..) if policy.skips_must_be_listed => Verdict::LostPass,
            _ => return (None, None),
        };
        (Some(verdict), accepting.or(predicting.first()).copied())
    }
}

fn index<'a>(tables: impl Iterator<Item = &'a Vec<Filter>>) -> Index<usize> {
    Index::new(tables.enumerate().flat_map(|(at, cases)| cases.iter().map(move |it| (it, at))))
}

/// The parser's error has the place, an excerpt and the cause. An excerpt that is too long is left out.
fn invalid(error: toml_edit::de::Error) -> Error {
    let whole = error.to_string().replace("\r\n", "\n");
    let whole = whole.trim_end();
    match whole.split_once('\n') {
        Some((place, _)) if abridged(whole) != whole => {
            Error::invalid(format!("{place}\n{}", error.message()))
        }
        _ => Error::invalid(whole),
    }
}

impl Entry {
    fn selector(&self) -> Selector<'_> {
        Selector([&self.backend, &self.platform, &self.device, &self.driver])
    }

    fn inputs(&self) -> Inputs {
        Inputs { seed: self.seed, full_depth: self.full_depth, width: self.width }
    }

    /// Its reason, or else what it lists.
    fn explanation(&self) -> String {
        self.reason.clone().unwrap_or_else(|| {
            let statuses: Vec<_> = self.status.iter().map(Status::to_string).collect();
            let messages = self.message.iter().map(|it| it.strip_prefix('=').unwrap_or(it));
            let parts = [
                (" in ", self.failed_in.join(" or ")),
                (" with ", self.actual.join(" or ")),
                (": ", Vec::from_iter(messages).join("; ")),
            ];
            let given = parts.into_iter().filter(|(_, part)| !part.is_empty());
            given.fold(statuses.join(" or "), |text, (link, part)| text + link + &part)
        })
    }

    /// An entry that allows a pass only tolerates.
    fn predicts(&self) -> bool {
        !self.status.contains(&Status::Pass)
    }

    /// `attempt` is one of `case`.
    fn accepts(&self, case: &Case, attempt: &Attempt) -> bool {
        // An entry for any failure or any blocked case is not one for a hang.
        let is_about_hangs = self.status.contains(&Status::Timeout) || !self.message.is_empty();
        self.accepts_as_it_is(case, attempt)
            || attempt
                .other_form_of_a_hang()
                .is_some_and(|it| is_about_hangs && self.accepts_as_it_is(case, &it))
    }

    /// A blocked skip may be listed as itself, or as the failure that blocks it.
    fn accepts_as_it_is(&self, case: &Case, attempt: &Attempt) -> bool {
        // An entry that lists skips of any kind must not hide a failure.
        let may_block = !self.skip.is_empty() || attempt.cause.skip != Some(Skip::Blocked);
        let failure = attempt.clone().unblocked();
        self.describes(&failure)
            || (may_block && self.describes(attempt))
            || (failure.status != attempt.status && self.lists_the_code_of(case, &failure))
    }

    /// Whichever of a case's calls gets that code from that function, the finding is the same. An entry that
    /// names no function is about the case's own.
    fn lists_the_code_of(&self, case: &Case, failure: &Attempt) -> bool {
        let own = std::slice::from_ref(&case.function);
        let functions = if self.failed_in.is_empty() { own } else { &self.failed_in };
        self.status.contains(&failure.status)
            && failure.code().is_some_and(|code| self.actual.iter().any(|own| own == code))
            && failure.cause.failed_in.as_ref().is_some_and(|it| functions.contains(it))
    }

    /// Its extent for the case `id`, if `attempt` has a larger one.
    fn exceeded_extent(&self, id: &str, attempt: &Attempt, inputs: Inputs) -> Option<u64> {
        let most = *self.extent.get(id).filter(|_| self.inputs() == inputs)?;
        (attempt.cause.extent.or(attempt.cause.growth)? > most).then_some(most)
    }

    fn describes(&self, attempt: &Attempt) -> bool {
        let is_only_for_those = self.message.is_empty() && attempt.status > Status::Unchecked;
        if self.wanders && (attempt.wanders_without_hanging() || is_only_for_those) {
            return attempt.wanders_without_hanging();
        }
        let messages = || [&attempt.message].into_iter().chain(&attempt.cause.alias);
        let says = |part: &String| match part.strip_prefix('=') {
            Some(whole) => messages().any(|message| message == whole),
            None => messages().chain(&attempt.actual).any(|it| it.contains(part)),
        };
        let gives = |value: &String| attempt.actual.as_ref() == Some(value);
        self.status.contains(&attempt.status)
            && (attempt.status == Status::Pass
                || ((self.message.is_empty() || self.message.iter().any(says))
                    && (self.actual.is_empty() || self.actual.iter().any(gives))
                    && allows(&self.skip, &attempt.cause.skip)
                    && allows(&self.failed_in, &attempt.cause.failed_in)))
    }
}

/// An empty list allows anything, and any list allows a result that has no such value.
fn allows<T: PartialEq>(list: &[T], value: &Option<T>) -> bool {
    list.is_empty() || value.as_ref().is_none_or(|value| list.contains(value))
}

impl Passes {
    fn is_for_any(&self, targets: &[Target]) -> bool {
        targets.iter().any(|target| self.selector().matches(target))
    }

    fn selector(&self) -> Selector<'_> {
        Selector([&self.backend, &self.platform, &self.device, &self.driver])
    }
}
