//! Cuts a failing script down to a short one.

use super::{Script, Wait};
use crate::outcome::Stop;

/// The most scripts that are tried, so that a failure stays quick.
const TRIALS: usize = 300;

impl Script {
    /// A script that has been seen to fail, with its failure, and as simple as could be found.
    pub fn shrink(self, failure: Stop, fails: impl Fn(&Self) -> Option<Stop>) -> (Self, Stop) {
        let (mut best, mut trials) = ((self, failure), 0..TRIALS);
        let mut adopt = |best: &mut (Self, Stop), change: &dyn Fn(&mut Self)| {
            let mut candidate = best.0.clone();
            change(&mut candidate);
            let failure = trials.next().and_then(|_| fails(&candidate));
            failure.map(|failure| *best = (candidate, failure)).is_some()
        };
        let mut run = best.0.actions.len();
        while run > 0 {
            let (before, mut at) = (best.0.actions.len(), 0);
            while at + run <= best.0.actions.len() {
                if !adopt(&mut best, &|script| drop(script.actions.drain(at..at + run))) {
                    at += run;
                }
            }
            // One removal can make another possible.
            if run > 1 || best.0.actions.len() == before {
                run /= 2;
            }
        }
        for at in 0..best.0.actions.len() {
            adopt(&mut best, &|script| script.actions[at].queue = 0);
            adopt(&mut best, &|script| script.actions[at].is_delayed = false);
            adopt(&mut best, &|script| script.actions[at].wait = Wait::Later);
        }
        best
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        outcome::fail,
        suites::script::{At, Command, Place},
    };

    #[test]
    fn only_what_the_failure_needs_is_left() {
        let fill = Command::Fill { to: At(0, 0), unit: 1, size: 1 };
        let mut script = Script::new(&[Place::buffer(1)], &[fill; 40], Wait::Event);
        script.actions.iter_mut().for_each(|action| action.queue = 1);
        let fails = |script: &Script| {
            let find = |salt| script.actions.iter().find(|action| action.salt == salt);
            (find(103).is_some() && find(131)?.queue == 1).then(|| fail("planted"))
        };
        let (short, failure) = script.shrink(fail("first"), fails);
        let left: Vec<_> = short.actions.iter().map(|a| (a.salt, a.queue, a.wait)).collect();
        assert_eq!(left, [(103, 0, Wait::Later), (131, 1, Wait::Later)]);
        assert_eq!(failure.message, "planted");
    }
}
