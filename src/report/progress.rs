//! A progress bar on standard error, if that is a terminal.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::Row;

pub struct Progress {
    bar: ProgressBar,
    failing: usize,
}

impl Progress {
    pub fn new(total: usize) -> Self {
        let style = ProgressStyle::with_template("{bar:32} {pos}/{len} {elapsed} {wide_msg}");
        let bar = ProgressBar::new(total as u64).with_style(style.expect("the template is valid"));
        Self { bar: bar.with_finish(ProgressFinish::AndClear), failing: 0 }
    }

    pub fn show(&mut self, row: &Row<'_>) {
        self.failing += usize::from(row.judgement.fails());
        self.bar.set_message(format!("{} failing  {}", self.failing, row.finished.case.id));
        self.bar.inc(1);
    }
}
