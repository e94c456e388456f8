//! Names a set of cases in few filters, which match no other case.

use std::collections::{BTreeMap, BTreeSet};

/// How long a filter may grow by taking in more alternatives, so that it fits a line.
const WIDTH: usize = 112;
/// How many cases `BINDLESS_*` must stand for.
const FEWEST_FOR_A_STEM: usize = 3;

/// Filters for exactly `chosen`, of the cases in `all`, which is sorted.
pub fn cover(chosen: &BTreeSet<&str>, all: &[&str]) -> Vec<String> {
    below("", &Vec::from_iter(chosen.iter().copied()), all)
}

/// `chosen`, with the rest of each folder that is mostly chosen and otherwise `harmless` to match.
pub fn rounded_up<'a>(
    chosen: &BTreeSet<&'a str>,
    harmless: &BTreeSet<&str>,
    all: &'a [&'a str],
) -> BTreeSet<&'a str> {
    let folders =
        |id: &&'a str| id.match_indices('/').map(|(at, _)| &id[..=at]).collect::<Vec<_>>();
    let folders: BTreeSet<_> = chosen.iter().flat_map(folders).collect();
    let whole = folders.into_iter().map(|folder| starting(all, folder)).filter(|ids| {
        let others = || ids.iter().filter(|id| !chosen.contains(*id));
        others().all(|id| harmless.contains(id)) && 2 * others().count() < ids.len()
    });
    whole.flatten().chain(chosen).copied().collect()
}

/// Covers `chosen`, which all start with `folder`, in filters that leave `folder` out.
fn below(folder: &str, chosen: &[&str], all: &[&str]) -> Vec<String> {
    let has_all = |start: &str| starting(chosen, start).len() == starting(all, start).len();
    let mut filters = Vec::new();
    // What stands before and after each list of alternatives.
    let mut lists = BTreeMap::<(String, String), Vec<String>>::new();
    for kin in chosen.chunk_by(|a, b| family(a, folder) == family(b, folder)) {
        let start = family(kin[0], folder).map(|family| format!("{family}.")).unwrap_or_default();
        if !start.is_empty() && kin.len() > 1 && has_all(&format!("{folder}{start}")) {
            filters.push(escape(&start) + "*");
            continue;
        }
        // The first words of a name, if they begin several cases and all of those are chosen.
        let stem = |name: &str| {
            let ends =
                name.match_indices('_').map(|(at, _)| at + 1).filter(|&end| end > start.len());
            ends.map(|end| format!("{folder}{}", &name[..end])).find(|stem| {
                let ids = starting(chosen, stem);
                ids.len() >= FEWEST_FOR_A_STEM
                    && has_all(stem)
                    && ids.iter().all(|id| !id[folder.len()..].contains('/'))
            })
        };
        for ids in kin.chunk_by(|a, b| name(a, folder) == name(b, folder)) {
            let name = name(ids[0], folder);
            if let Some(stem) = stem(name) {
                let glob = escape(&stem[folder.len() + start.len()..]) + "*";
                let names = lists.entry((escape(&start), String::new())).or_default();
                names.extend((names.last() != Some(&glob)).then_some(glob));
                continue;
            }
            let (path, inner) = (format!("{folder}{name}"), format!("{folder}{name}/"));
            let has_path = |ids: &[&str]| ids.binary_search(&path.as_str()).is_ok();
            let ends = if has_all(&inner) && has_path(chosen) == has_path(all) {
                vec![String::new()]
            } else {
                below(&inner, starting(ids, &inner), all)
                    .iter()
                    .map(|end| format!("/{end}"))
                    .collect()
            };
            for end in ends {
                lists.entry((escape(&start), end)).or_default().push(escape(&name[start.len()..]));
            }
        }
    }
    for ((start, end), names) in lists {
        // The suites at the top read better apart.
        let taken = if folder.is_empty() { WIDTH } else { folder.len() + start.len() + end.len() };
        let lists = alternatives(names, WIDTH.saturating_sub(taken));
        filters.extend(lists.map(|list| format!("{start}{list}{end}")));
    }
    filters.sort_by_cached_key(|filter| filter.replace('{', ""));
    filters
}

/// Those of `ids`, which are sorted, that begin with `start`.
fn starting<'a>(ids: &'a [&'a str], start: &str) -> &'a [&'a str] {
    let ids = &ids[ids.partition_point(|id| *id < start)..];
    &ids[..ids.partition_point(|id| id.starts_with(start))]
}

/// `{a,b}` and the like, each no longer than `room` unless it is a single name.
fn alternatives(names: Vec<String>, room: usize) -> impl Iterator<Item = String> {
    let mut lists: Vec<Vec<String>> = Vec::new();
    for name in names {
        let length = |list: &[String]| list.iter().map(|name| name.len() + 1).sum::<usize>();
        match lists.last_mut() {
            Some(list) if length(list) + name.len() + 2 <= room => list.push(name),
            _ => lists.push(vec![name]),
        }
    }
    lists.into_iter().map(|list| match &list[..] {
        [only] => only.clone(),
        _ => format!("{{{}}}", list.join(",")),
    })
}

/// The part of `id` that follows `folder`.
fn name<'a>(id: &'a str, folder: &str) -> &'a str {
    id[folder.len()..].split('/').next().unwrap_or_default()
}

/// `rule` of `rule.hQueue-null`.
fn family<'a>(id: &'a str, folder: &str) -> Option<&'a str> {
    name(id, folder).split_once('.').filter(|(_, rest)| !rest.is_empty()).map(|(family, _)| family)
}

fn escape(text: &str) -> String {
    let escaped = |c| "*?[]{},\\".contains(c).then_some('\\').into_iter().chain([c]);
    text.chars().flat_map(escaped).collect()
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::cover;

    const ALL: &str = "a/f/info.X a/f/info.Y a/f/info.Z a/f/rule.p a/f/rule.q \
                       b/cos/f32 b/cos/f64 b/sin/f32 b/sin/f64 b/tan/[x] b/tan/y";

    #[rstest]
    #[case(&[0, 1, 2, 5], &["f/info.{A_B_*,E}"])]
    #[case(&[0, 1, 2, 3], &["f/info.A_*"])]
    #[case(&[0, 1, 3], &["f/info.{A_B_1,A_B_2,A_C}"])]
    fn first_words_stand_for_all_their_cases(#[case] chosen: &[usize], #[case] filters: &[&str]) {
        let all = ["A_B_1", "A_B_2", "A_B_3", "A_C", "D", "E"].map(|it| format!("f/info.{it}"));
        let all = all.each_ref().map(String::as_str);
        assert_eq!(cover(&chosen.iter().map(|&at| all[at]).collect(), &all), filters);
    }

    #[rstest]
    #[case(&[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10], &["a", "b"])]
    #[case(&[0, 1, 2, 3], &["a/f/info.*", "a/f/rule.p"])]
    #[case(&[0, 2], &["a/f/info.{X,Z}"])]
    #[case(&[5, 6, 7, 8], &["b/{cos,sin}"])]
    #[case(&[6, 8], &["b/{cos,sin}/f64"])]
    #[case(&[9], &[r"b/tan/\[x\]"])]
    #[case(&[], &[])]
    fn is_short(#[case] chosen: &[usize], #[case] filters: &[&str]) {
        let all: Vec<_> = ALL.split(' ').collect();
        assert_eq!(cover(&chosen.iter().map(|&at| all[at]).collect(), &all), filters);
    }
}
