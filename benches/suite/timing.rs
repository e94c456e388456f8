//! Times runs in turn, and prints their medians.

use std::time::Instant;

use nix::sys::resource::{UsageWho, getrusage};

const MOST_MEGABYTES: f64 = 100.0;

/// One run of a suite.
#[derive(Default)]
pub struct Sample {
    pub seconds: f64,
    /// Of all its processes.
    pub cpu_seconds: f64,
    pub results: usize,
    pub skips: usize,
    /// The peak resident size of the runner's own process.
    pub megabytes: Option<f64>,
}

pub type Contender<'a> = (&'a str, Box<dyn Fn() -> Sample + 'a>);

pub fn timed(run: impl FnOnce() -> Sample) -> Sample {
    let cpu = || {
        let usage = getrusage(UsageWho::RUSAGE_CHILDREN).expect("the children's usage");
        let both = [usage.user_time(), usage.system_time()];
        both.iter().map(|time| time.tv_sec() as f64 + time.tv_usec() as f64 / 1e6).sum::<f64>()
    };
    let (before, started) = (cpu(), Instant::now());
    let sample = run();
    Sample { seconds: started.elapsed().as_secs_f64(), cpu_seconds: cpu() - before, ..sample }
}

/// Runs the contenders in turn, after a round to warm the caches. Gives the medians of each.
pub fn compare(title: &str, rounds: usize, contenders: &[Contender<'_>]) -> Vec<Sample> {
    println!("\n{title}: medians of {rounds} rounds");
    let round = |_| contenders.iter().map(|(_, run)| run()).collect::<Vec<_>>();
    let rounds: Vec<_> = (0..=rounds).map(round).collect();
    let summary = |(index, (name, _)): (usize, &Contender<'_>)| {
        let samples = || rounds[1..].iter().map(|round| &round[index]);
        let spread = |of: fn(&Sample) -> f64| {
            let mut values: Vec<_> = samples().map(of).collect();
            values.sort_by(f64::total_cmp);
            [0, values.len() / 2, values.len() - 1].map(|place| values[place])
        };
        let ([least, seconds, most], [_, cpu_seconds, _]) =
            (spread(|it| it.seconds), spread(|it| it.cpu_seconds));
        let megabytes = samples().filter_map(|it| it.megabytes).reduce(f64::max);
        let Sample { results, skips, .. } = rounds[0][index];
        let memory =
            megabytes.map(|peak| format!(", runner's peak {peak:.1} MB")).unwrap_or_default();
        println!(
            "  {name:40} {seconds:5.2} s ({least:.2} to {most:.2}), CPU {cpu_seconds:5.2} s, \
             {results} results, {skips} skips{memory}"
        );
        assert!(megabytes.is_none_or(|peak| peak < MOST_MEGABYTES), "the runner is too large");
        Sample { seconds, cpu_seconds, results, skips, megabytes }
    };
    contenders.iter().enumerate().map(summary).collect()
}

/// Prints how one median compares with another, and with the most that it should be.
pub fn ratio(what: &str, own: &Sample, other: &Sample, target: f64) {
    let ratio = own.seconds / other.seconds;
    let verdict = if ratio <= target { "met" } else { "MISSED" };
    println!("  {what}: {ratio:.2} times; the target of {target} is {verdict}");
}
