//! What the page says of the run as a whole.

use serde::Serialize;
use urcts_formats::{
    Results,
    filter::Filter,
    text::{counted, line},
};

use super::{Facts, given};

/// Which cases were chosen, so that a verdict on a few cannot be taken for one on all.
#[derive(Serialize)]
pub struct Choice {
    summary: String,
    /// Filters, after the words that say what they did.
    lists: Vec<(&'static str, Vec<String>)>,
}

pub fn choice(results: &Results) -> Choice {
    if results.targets.is_empty() {
        return Choice { summary: "No case has run".to_owned(), lists: Vec::new() };
    }
    let count = results.planned.unwrap_or(results.cases.len()) / results.targets.len();
    let size = match results.available {
        Some(all) if all <= count => format!("All {} chosen", counted(count, "case")),
        Some(all) => format!("{count} of {} chosen", counted(all, "case")),
        None => {
            format!("{} chosen, of a total that the results do not record", counted(count, "case"))
        }
    };
    let parts = [
        Some(size),
        results.failed.as_ref().map(|file| format!("from the failures in {file}")),
        results.plan.as_ref().map(|plan| format!("for the plan {}", plan.file)),
        results.shard.as_ref().map(|part| format!("as shard {}", part.number)),
        results.device.as_ref().map(|text| format!("on the devices that match `{text}`")),
        results.repeat.map(|times| format!("to run {times} times each")),
    ];
    // With `--failed`, the filters only repeat the IDs.
    let filters = if results.failed.is_some() { &[] } else { &results.filters[..] };
    let lists = [("by", filters), ("without", &results.excluded)];
    let texts = |filters: &[Filter]| filters.iter().map(|filter| line(filter.text())).collect();
    let lists = lists.into_iter().filter(|(_, filters)| !filters.is_empty());
    Choice {
        summary: line(&parts.into_iter().flatten().collect::<Vec<_>>().join(", ")),
        lists: lists.map(|(title, filters)| (title, texts(filters))).collect(),
    }
}

pub fn facts(results: &Results) -> Facts {
    let target = results.targets.first().cloned().unwrap_or_default();
    given([
        ("library", target.library),
        ("ABI", target.abi),
        ("layers", target.layers.join(", ")),
        ("urcts", results.urcts.clone()),
        ("started", results.started.map(|time| time.to_string()).unwrap_or_default()),
        ("seed", results.seed.to_string()),
        ("depth", results.depth.clone().unwrap_or_default()),
        ("width", results.width.map(|width| width.to_string()).unwrap_or_default()),
        ("strict", if results.strict { "yes" } else { "no" }.to_owned()),
        ("expectations", results.expectations.join(", ")),
    ])
}
