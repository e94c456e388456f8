//! Records of the IDs that users may have stored.

use std::{collections::BTreeSet, env, fs};

/// Sees that `current` has every ID of the file `record`. In both, a line is a parent and its IDs.
///
/// New IDs are fine. With `URCTS_RECORD_IDS` set, they are recorded once nothing has vanished.
pub fn assert_kept(record: &str, current: &str) {
    let path = crate::workspace().join(record);
    let recorded = fs::read_to_string(&path).expect("the record is committed");
    let (before, now) = (ids(&recorded), ids(current));
    let vanished: Vec<_> = before.difference(&now).collect();
    assert!(vanished.is_empty(), "these IDs of {record} have vanished: {vanished:#?}");
    if env::var_os("URCTS_RECORD_IDS").is_some() {
        let lines: String = current.lines().map(|line| format!("{}\n", line.trim_end())).collect();
        fs::write(path, lines).expect("the checkout is writable");
    } else {
        assert!(!before.is_empty(), "{record} is empty");
    }
}

fn ids(text: &str) -> BTreeSet<(&str, &str)> {
    let lines = text.lines().filter_map(|line| line.split_once(' '));
    lines.flat_map(|(parent, ids)| ids.split_whitespace().map(move |id| (parent, id))).collect()
}
