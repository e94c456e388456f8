//! `--slowest`: the cases that took longest.

use urcts_formats::{Results, describe, text::counted};

/// At most `count` cases, each with its time, its share of all the cases' time, and its status.
pub fn render(results: &Results, count: usize) -> String {
    let mut cases = Vec::from_iter(&results.cases);
    cases.sort_by(|a, b| b.seconds.total_cmp(&a.seconds));
    cases.truncate(count);
    let total: f64 = results.cases.iter().map(|case| case.seconds).sum();
    let all = counted(results.cases.len(), "case");
    let mut text =
        format!("the slowest {} of {all}, whose times add up to {total:.3} s:\n", cases.len());
    for case in cases {
        let share = if total > 0.0 { 100.0 * case.seconds / total } else { 0.0 };
        let name = describe::name(results, case);
        text += &format!("{:>10.3} s {share:>3.0}%  {:<10}{name}\n", case.seconds, case.status);
    }
    text + "\n"
}
