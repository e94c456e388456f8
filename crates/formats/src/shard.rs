//! Splits a run into shards, and puts their results together again.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    fmt,
    str::FromStr,
};

use serde::{Deserialize, Serialize};
use urcts_text::abridged;
use xxhash_rust::xxh64::xxh64;

use crate::{Results, plan::Plan, text::counted};

/// `I/N`: one of N shards, counted from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    index: usize,
    count: usize,
}

/// What a shard's result file says of the whole run, so that only its siblings merge with it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Part {
    /// Which shard it is.
    pub number: Shard,
    /// The [`digest_of_cases`] of all the shards together.
    pub cases: String,
    /// The [`digest`] of the library's file, or a built-in adapter's name.
    pub library: String,
}

impl Shard {
    /// How many shards the run has.
    pub fn count(self) -> usize {
        self.count
    }

    /// Its share of `ids`. They are shuffled by `seed` and dealt out in turn, so slow neighbours are
    /// parted and the shards differ by one case at most.
    pub fn choose<'a>(self, seed: u64, ids: impl Iterator<Item = &'a str>) -> BTreeSet<&'a str> {
        deal(seed, self.count, ids)
            .filter(|&(_, index)| index == self.index)
            .map(|it| it.0)
            .collect()
    }
}

/// Each of `ids` once, with the index of the shard that gets it.
fn deal<'a>(
    seed: u64,
    count: usize,
    ids: impl Iterator<Item = &'a str>,
) -> impl Iterator<Item = (&'a str, usize)> {
    let shuffled: BTreeSet<_> = ids.map(|id| (xxh64(id.as_bytes(), seed), id)).collect();
    shuffled.into_iter().map(|(_, id)| id).zip((1..=count).cycle())
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = || text.split_once('/').and_then(|(i, n)| i.parse().ok().zip(n.parse().ok()));
        match numbers() {
            Some((index, count)) if (1..=count).contains(&index) => Ok(Self { index, count }),
            _ => Err("a shard is I/N, with I from 1 to N"),
        }
    }
}

impl TryFrom<String> for Shard {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

/// Tells contents apart that differ by accident. It is no proof against forgery.
pub fn digest(bytes: &[u8]) -> String {
    format!("{:016x}", xxh64(bytes, 0))
}

/// The [`digest`] of a set of case IDs.
pub fn digest_of_cases<'a>(ids: impl Iterator<Item = &'a str>) -> String {
    digest(Vec::from_iter(ids.collect::<BTreeSet<_>>()).join("\n").as_bytes())
}

/// Why some files are not one whole run.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Error {
    #[error("{} is incomplete: its run was cut short{}", .0, .1.iter().map(|why| format!(": {}", abridged(why))).collect::<String>())]
    Incomplete(String, Option<String>),
    #[error("{0} is a whole run, not a shard; `urcts compare` sets two runs side by side")]
    NoShard(String),
    #[error("{} and {} are not of one run: {what} is `{}` in the one and `{}` in the other",
        files[0], files[1], abridged(&values[0]), abridged(&values[1]))]
    Mismatched { files: [String; 2], what: String, values: [String; 2] },
    #[error("shard {0} is given twice: {1} and {2}")]
    Repeated(Shard, String, String),
    #[error("{} missing: {}", counted(*.0, "shard"), .1)]
    Missing(usize, String),
    #[error("{0} does not hold the cases of shard {1}")]
    Altered(String, Shard),
    #[error("the shards do not hold the cases that their run chose; a file has been altered")]
    OtherCases,
    #[error("there is no file to merge")]
    Nothing,
}

/// What all the shards of a run have in common, by name.
fn settings(results: &Results, part: &Part) -> Vec<(String, String)> {
    let run = [
        ("the version of urcts", results.urcts.clone()),
        ("the number of shards", part.number.count.to_string()),
        ("--seed", results.seed.to_string()),
        ("--depth", results.depth.clone().unwrap_or_default()),
        ("--width", results.width.map_or("all".to_owned(), |width| width.to_string())),
        ("--repeat", results.repeat.unwrap_or(1).to_string()),
        ("the digest of --plan", results.plan.as_ref().map_or("none".to_owned(), Plan::digest)),
        ("the number of devices", results.targets.len().to_string()),
    ];
    let targets = results.targets.iter().enumerate().flat_map(|(index, target)| {
        target.traits().map(|(name, value)| (format!("target {index}'s {name}"), value))
    });
    // These follow from the above, which name the cause better.
    let rest = [
        ("--strict", results.strict.to_string()),
        ("--strict for inferences", results.strict_inferences.to_string()),
        ("the library's digest", part.library.clone()),
        ("the digest of the chosen cases", part.cases.clone()),
    ];
    let named = |(name, value): (&str, String)| (name.to_owned(), value);
    run.map(named).into_iter().chain(targets).chain(rest.map(named)).collect()
}

/// The whole run, from each of its shards once, or from itself. Each file comes with its name.
pub fn merge(mut files: Vec<(String, Results)>) -> Result<Results, Error> {
    if let Some((name, results)) = files.iter().find(|(_, results)| !results.complete) {
        let limit = results.stopped_after.map(|most| format!("it reached --max-fail {most}"));
        return Err(Error::Incomplete(name.clone(), results.error.clone().or(limit)));
    }
    if matches!(&files[..], [(_, only)] if only.shard.is_none()) {
        return Ok(files.remove(0).1);
    }
    let shards = in_order(&files)?;
    let (_, first, part) = shards[0];

    let ids = || files.iter().flat_map(|(_, results)| &results.cases).map(|case| case.id.as_str());
    if digest_of_cases(ids()) != part.cases {
        return Err(Error::OtherCases);
    }
    let owners: HashMap<_, _> = deal(first.seed, part.number.count, ids()).collect();
    let mut shares = vec![0; shards.len()];
    owners.values().for_each(|index| shares[index - 1] += 1);
    for (&(name, results, Part { number, .. }), share) in shards.iter().zip(shares) {
        if results.cases.len() != share * results.targets.len()
            || results.cases.iter().any(|case| owners[case.id.as_str()] != number.index)
        {
            return Err(Error::Altered(name.to_owned(), *number));
        }
    }

    let all = || shards.iter().map(|(_, results, _)| results);
    let mut merged = Results { shard: None, ..first.clone() };
    merged.cases = all().flat_map(|results| results.cases.iter().cloned()).collect();
    merged.planned = Some(merged.cases.len());
    merged.started = all().filter_map(|results| results.started).min();
    merged.unlisted = distinct(all().flat_map(|results| &results.unlisted));
    merged.expectations = distinct(all().flat_map(|results| &results.expectations));
    merged.notes = distinct(all().flat_map(|results| &results.notes));
    merged.obstacles = distinct(all().flat_map(|results| &results.obstacles));
    merged.sort();
    merged.judge_rows();
    Ok(merged)
}

fn distinct<'a>(texts: impl Iterator<Item = &'a String>) -> Vec<String> {
    let mut seen = BTreeSet::new();
    texts.filter(|text| seen.insert(*text)).cloned().collect()
}

/// The shards by number, if they agree and each is there once. Never empty.
fn in_order(files: &[(String, Results)]) -> Result<Vec<(&str, &Results, &Part)>, Error> {
    let mut shards = BTreeMap::<_, (&str, &Results, &Part)>::new();
    for (name, results) in files {
        let part = results.shard.as_ref().ok_or_else(|| Error::NoShard(name.clone()))?;
        if let Some(&(other, theirs, their_part)) = shards.values().next() {
            let mut pairs = settings(theirs, their_part).into_iter().zip(settings(results, part));
            if let Some(((what, a), (_, b))) = pairs.find(|(a, b)| a != b) {
                let files = [other.to_owned(), name.clone()];
                return Err(Error::Mismatched { files, what, values: [a, b] });
            }
        }
        if let Some((other, ..)) = shards.insert(part.number.index, (name, results, part)) {
            return Err(Error::Repeated(part.number, other.to_owned(), name.clone()));
        }
    }
    let count = shards.values().next().ok_or(Error::Nothing)?.2.number.count;
    if shards.len() < count {
        const NAMED: usize = 20;
        let missing = (1..=count).filter(|index| !shards.contains_key(index));
        let mut first: Vec<_> =
            missing.take(NAMED).map(|index| format!("{index}/{count}")).collect();
        let absent = count - shards.len();
        first.extend((absent > NAMED).then(|| "...".to_owned()));
        return Err(Error::Missing(absent, first.join(", ")));
    }
    Ok(shards.into_values().collect())
}
