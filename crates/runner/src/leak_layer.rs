//! What the leak-checking layer of upstream's loader prints.
//!
//! It counts references at the API, so it sees a handle that the adapter gives out twice or that urcts does
//! not release, and never what the adapter loses inside. Its lines are therefore notes, and no results.

use crate::Session;

const PREFIX: &str = "<VALIDATION>[ERROR]: ";
/// The starts of its findings. Its other lines are their stacks.
const FINDINGS: [&str; 3] = ["Retained ", "Attempting to ", "Handle {} already exists"];

impl Session {
    /// Notes the findings in `printed`, unless a case `has_misused` the target.
    pub(crate) fn note_leak_layer(&self, printed: &[u8], has_misused: bool) {
        if !printed.is_empty() && !has_misused && self.selection.library.checks_leaks() {
            findings(printed)
                .into_iter()
                .for_each(|it| self.note(format!("the leak-checking layer says: {it}")));
        }
    }
}

/// With `{}` for each address, so that lines which say the same are equal.
fn findings(printed: &[u8]) -> Vec<String> {
    let text = String::from_utf8_lossy(printed);
    let lines = text.lines().filter_map(|line| Some(line.split_once(PREFIX)?.1));
    let plain = lines.map(|line| {
        let words = line.split(' ').map(|word| if word.starts_with("0x") { "{}" } else { word });
        words.collect::<Vec<_>>().join(" ")
    });
    plain.filter(|line| FINDINGS.iter().any(|start| line.starts_with(start))).collect()
}
