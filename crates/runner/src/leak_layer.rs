//! What the leak-checking layer of upstream's loader prints.
//!
//! It counts references at the API, so it sees a handle that the adapter gives out twice or that urcts does
//! not release, and never what the adapter loses inside. Its lines are therefore notes, and no results.

use urcts_suites::Case;

use crate::{Session, session::lock};

const PREFIX: &str = "<VALIDATION>[ERROR]: ";
/// The starts of its findings. Its other lines are their stacks.
const FINDINGS: [&str; 3] = ["Retained ", "Attempting to ", "Handle H already exists"];

impl Session {
    /// Notes each finding in `printed` that is new. It was printed in `case`, or else between cases.
    pub(crate) fn note_leak_layer(&self, printed: &[u8], case: Option<&Case>) {
        if !self.selection.library.checks_leaks() {
            return;
        }
        let when =
            case.map_or("as a worker started or ended".to_owned(), |it| format!("in {}", it.id));
        for finding in findings(printed) {
            if lock(&self.leak_findings).insert(finding.clone()) {
                self.note(format!("the leak-checking layer says \"{finding}\", first {when}"));
            }
        }
    }
}

/// With `H` for each handle and `N` for each count, so that lines which say the same are equal.
fn findings(printed: &[u8]) -> Vec<String> {
    fn general(word: &str) -> &str {
        match word.parse::<i64>() {
            Ok(0..) => "N",
            Ok(_) => "-N",
            Err(_) if word.starts_with("0x") => "H",
            Err(_) => word,
        }
    }
    let text = String::from_utf8_lossy(printed);
    let lines = text.lines().filter_map(|line| Some(line.split_once(PREFIX)?.1));
    let plain = lines.map(|line| line.split(' ').map(general).collect::<Vec<_>>().join(" "));
    plain.filter(|line| FINDINGS.iter().any(|start| line.starts_with(start))).collect()
}
