//! A progress bar on standard error, if that is a terminal.

use std::{
    collections::HashMap,
    io::{self, Write},
    sync::mpsc::{self, Sender},
    thread,
    time::{Duration, Instant},
};

use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};
use urcts_formats::Case;
use urcts_runner::CaseProgress;

/// How often a long case gets a line where there is no bar, as in a batch job's log.
const LINE_INTERVAL: Duration = Duration::from_secs(30);

pub struct Progress {
    bar: ProgressBar,
    failing: usize,
    /// By target and ID, since a later result replaces an earlier one.
    latest: HashMap<(usize, String), Shown>,
}

struct Shown {
    repetition: usize,
    fails: bool,
}

impl Progress {
    pub fn new(total: usize) -> Self {
        let style = ProgressStyle::with_template("{bar:32} {pos}/{len} {elapsed} {wide_msg}");
        let bar = ProgressBar::new(total as u64).with_style(style.expect("the template is valid"));
        Self { bar: bar.with_finish(ProgressFinish::AndClear), failing: 0, latest: HashMap::new() }
    }

    /// Keeps the bar out of the way of other output.
    pub fn hide(&self) {
        self.bar.set_draw_target(indicatif::ProgressDrawTarget::hidden());
    }

    /// Where to send word of long cases.
    pub fn listener(&self) -> Sender<CaseProgress> {
        let ((sender, progress_listener), bar) =
            (mpsc::channel::<CaseProgress>(), self.bar.downgrade());
        thread::spawn(move || {
            let mut written = Instant::now();
            for (elapsed, text) in
                progress_listener.iter().filter_map(|it| Some((it.elapsed, estimate(&it)?)))
            {
                let Some(bar) = bar.upgrade() else { return };
                if !bar.is_hidden() {
                    bar.set_message(text);
                } else if elapsed.min(written.elapsed()) > LINE_INTERVAL {
                    let _ = writeln!(io::stderr(), "{text}");
                    written = Instant::now();
                }
            }
        });
        sender
    }

    pub fn show(&mut self, repetition: usize, case: &Case) {
        let shown = Shown { repetition, fails: case.fails() };
        let earlier = self.latest.insert((case.target, case.id.clone()), shown);
        let has_failed = earlier.as_ref().is_some_and(|it| it.fails);
        self.failing = self.failing + usize::from(case.fails()) - usize::from(has_failed);
        self.bar.set_message(format!("{} failing  {}", self.failing, case.id));
        self.bar.inc(earlier.is_none_or(|it| it.repetition < repetition).into());
    }

    /// Makes room for so many reruns.
    pub fn extend(&self, reruns: usize) {
        self.bar.inc_length(reruns as u64);
    }

    pub fn show_rerun(&self, case: &Case) {
        self.bar.set_message(format!("rerunning  {}", case.id));
        self.bar.inc(1);
    }
}

fn estimate(CaseProgress { id, done, elapsed }: &CaseProgress) -> Option<String> {
    let left = Duration::try_from_secs_f64(elapsed.as_secs_f64() * (1.0 - done) / done).ok()?;
    Some(format!("{id} {:.0}%, about {} left", done * 100.0, HumanDuration(left)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_time_left_follows_the_pace_so_far() {
        let after_a_minute = |done| {
            estimate(&CaseProgress { id: "a".into(), done, elapsed: Duration::from_secs(60) })
        };
        assert_eq!(after_a_minute(0.25).unwrap(), "a 25%, about 3 minutes left");
        assert_eq!(after_a_minute(0.0), None);
    }
}
