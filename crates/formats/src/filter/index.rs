//! Finds which of many filters match a case, without trying each of them.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use super::{Filter, SPECIAL};

/// Texts of which an ID must contain one, if a filter is to match it.
type Clue = Vec<String>;

/// Filters, each with a key of the caller's. A search of the ID for their clues leaves few to try.
#[derive(Debug, Clone)]
pub struct Index<K> {
    /// Each distinct filter, with all its keys.
    filters: Vec<(Filter, Vec<K>)>,
    texts: AhoCorasick,
    /// For each of the `texts`, the filters that have it in their clue.
    holders: Vec<Vec<usize>>,
    /// The filters that any ID may match, such as `*`.
    clueless: Vec<usize>,
}

impl<K: Copy + Ord> Index<K> {
    /// Several filters may share a key.
    pub fn new<'a>(keyed: impl IntoIterator<Item = (&'a Filter, K)>) -> Self {
        let mut distinct = BTreeMap::new();
        for (filter, key) in keyed {
            distinct.entry(filter.text()).or_insert((filter.clone(), Vec::new())).1.push(key);
        }
        let clues: Vec<_> = distinct.keys().map(|text| clues(text)).collect();
        let mut uses = HashMap::<_, usize>::new();
        clues.iter().flatten().flatten().for_each(|text| *uses.entry(text).or_default() += 1);

        let (mut holders, mut clueless) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
        for (at, own) in clues.iter().enumerate() {
            match own.iter().min_by_key(|clue| clue.iter().map(|text| uses[text]).max()) {
                Some(rarest) => {
                    rarest.iter().for_each(|it| holders.entry(it).or_default().push(at))
                }
                None => clueless.push(at),
            }
        }
        let texts = AhoCorasick::builder()
            .kind(Some(AhoCorasickKind::NoncontiguousNFA))
            .build(holders.keys())
            .expect("the automaton has room for 2^31 states");
        let (filters, holders) =
            (distinct.into_values().collect(), holders.into_values().collect());
        Self { filters, texts, holders, clueless }
    }

    /// The keys of the filters that match `id`, each once and in ascending order.
    pub fn matching(&self, id: &str) -> Vec<K> {
        let found = self.texts.find_overlapping_iter(id).flat_map(|it| &self.holders[it.pattern()]);
        let candidates = found.chain(&self.clueless).map(|&at| &self.filters[at]);
        let matching = candidates.filter(|(filter, _)| filter.matches(id));
        let mut keys: Vec<_> = matching.flat_map(|(_, keys)| keys).copied().collect();
        keys.sort();
        keys.dedup();
        keys
    }

    /// For each key, those of `ids` that its filters match. A key that has none is absent.
    pub fn matches<'a>(&self, ids: &[&'a str]) -> BTreeMap<K, BTreeSet<&'a str>> {
        let mut matches = BTreeMap::<_, BTreeSet<_>>::new();
        for &id in ids {
            for key in self.matching(id) {
                matches.entry(key).or_default().insert(id);
            }
        }
        matches
    }
}

/// Those of `filters` that match none of `ids`, each once.
pub fn idle<'a>(filters: impl Iterator<Item = &'a Filter>, ids: &[&str]) -> Vec<&'a Filter> {
    let mut seen = BTreeSet::new();
    let filters: Vec<_> = filters.filter(|filter| seen.insert(filter.text())).collect();
    let index = Index::new(filters.iter().copied().zip(0..));
    let mut idle: BTreeMap<usize, _> = filters.into_iter().enumerate().collect();
    let mut matched = ids.iter().flat_map(|id| index.matching(id));
    while !idle.is_empty()
        && let Some(at) = matched.next()
    {
        idle.remove(&at);
    }
    idle.into_values().collect()
}

/// The plain stretches of a filter: `a/{b,c}/*.d` has the clues `a/b` or `a/c`, and `.d`. The rest of a
/// filter is passed over from where it gets harder than that, which only leaves more IDs to try.
fn clues(filter: &str) -> Vec<Clue> {
    const LONGEST: usize = 256;
    const MOST_ALTERNATIVES: usize = 64;
    let mut rest = &filter[..filter.floor_char_boundary(LONGEST)];
    let (mut clues, mut clue) = (Vec::new(), vec![String::new()]);
    loop {
        let (plain, special) = rest.split_at(rest.find(SPECIAL).unwrap_or(rest.len()));
        clue.iter_mut().for_each(|text| text.push_str(plain));
        if let Some(after) = special.strip_prefix(['*', '?']) {
            clues.push(std::mem::replace(&mut clue, vec![String::new()]));
            rest = after;
        } else if let Some((list, after)) =
            special.strip_prefix('{').and_then(|it| it.split_once('}'))
            && !list.contains(SPECIAL)
            && clue.len() * list.split(',').count() <= MOST_ALTERNATIVES
        {
            let longer = |name| clue.iter().map(move |start| format!("{start}{name}"));
            (clue, rest) = (list.split(',').flat_map(longer).collect(), after);
        } else {
            clues.push(clue);
            break;
        }
    }
    // `**/a` matches `a`, which has no slash.
    clues.iter_mut().flatten().for_each(|text| *text = text.trim_matches('/').to_owned());
    clues.retain(|clue| !clue.iter().any(String::is_empty));
    clues
}
