//! The mapping of the Khronos plan, and the table that the docs make of it.

use std::{collections::BTreeSet, env, fs, path::Path};

use urcts_formats::plan::{
    Counterpart,
    mapping::{self, Entry},
};

use crate::Desk;

#[test]
fn every_row_is_complete_and_every_filter_finds_a_case() {
    let listed = Desk::new().urcts("list", 0).out;
    let commands: BTreeSet<_> = mapping::entries().iter().map(|entry| &entry.command).collect();
    assert_eq!((commands.len(), mapping::entries().len()), (65, 65));
    for Entry { name, counterpart, comparison, .. } in mapping::entries() {
        let Counterpart::Cases { cases, evidence, depth, full_depth } = counterpart else {
            assert!(comparison.is_none(), "{name} has no cases to compare");
            continue;
        };
        assert!(!cases.is_empty() && depth.is_some() && comparison.is_some(), "{name}");
        assert_ne!(depth, full_depth, "{name}");
        for filter in cases {
            assert!(listed.lines().any(|id| filter.matches(id)), "{name}: {}", filter.text());
        }
        for filter in evidence {
            let shown: Vec<_> = listed.lines().filter(|id| filter.matches(id)).collect();
            let is_telling = |id: &&str| {
                cases.iter().any(|it| it.matches(id))
                    && ["/rule.", "/prose.", "/info."].iter().all(|kind| !id.contains(kind))
            };
            assert!(!shown.is_empty() && shown.iter().all(is_telling), "{name}: {}", filter.text());
        }
    }
}

fn table() -> String {
    let (mut rows, mut counts) = (String::new(), [0; 3]);
    for Entry { name, counterpart, comparison, .. } in mapping::entries() {
        let (kind, cases, depth, remark) = match counterpart {
            Counterpart::Cases { cases, evidence, depth, full_depth } => {
                let mut cases: Vec<_> = cases.iter().map(|it| format!("`{}`", it.text())).collect();
                cases.extend(evidence.iter().map(|it| format!("Evidence: `{}`", it.text())));
                let full = full_depth.map(|it| format!("; {it:?} at `--depth full`"));
                let depth =
                    format!("{:?}{}", depth.unwrap(), full.unwrap_or_default()).to_lowercase();
                (0, cases.join("<br>"), depth, comparison.clone().unwrap())
            }
            Counterpart::NoCases { no_cases: why } => {
                (1, String::new(), "**no cases**".to_owned(), format!("{why}."))
            }
            Counterpart::NotApplicable { not_applicable: why } => {
                (2, String::new(), "not applicable".to_owned(), format!("{why}."))
            }
        };
        counts[kind] += 1;
        rows += &format!("| {name} | {cases} | {depth} | {remark} |\n");
    }
    let [with, without, inapplicable] = counts;
    format!(
        "\n{with} rows have cases, {without} have none although UR can express them, and \
         {inapplicable} do not apply.\n\n| row | cases | depth | beside the Khronos test |\n\
         | --- | --- | --- | --- |\n{rows}"
    )
}

#[test]
fn the_docs_show_the_mapping() {
    const MARK: &str = "<!-- The rest is generated from the mapping. -->\n";
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/plans.md");
    let page = fs::read_to_string(&path).unwrap();
    let (prose, shown) = page.split_once(MARK).unwrap();
    if env::var_os("URCTS_UPDATE_DOCS").is_some() {
        return fs::write(path, format!("{prose}{MARK}{}", table())).unwrap();
    }
    assert!(shown == table(), "docs/plans.md is out of date; run this with URCTS_UPDATE_DOCS=1");
}
