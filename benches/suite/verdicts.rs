//! Whether the quick way to run cases gives the same verdicts as the slow one, and the same each time.

use std::collections::BTreeMap;

use crate::ours;

const LEAK_RUNS: usize = 20;

/// Prints each case of `api` whose status differs under `--isolate`.
pub fn agreement(options: &[&str]) {
    let run =
        |more: &[&str]| ours::run(&["api".to_owned()], &[options, more].concat(), &Vec::new());
    let [(quick, shared), (slow, alone)] = [run(&[]), run(&["--isolate"])];
    assert_eq!(shared.len(), alone.len());
    let different: Vec<_> =
        shared.iter().zip(&alone).filter(|(a, b)| a["status"] != b["status"]).collect();
    for (shared, alone) in &different {
        println!("{}", shared["id"]);
        println!("  by default  {}: {}", shared["status"], shared["message"]);
        println!("  isolated    {}: {}", alone["status"], alone["message"]);
    }
    let (count, all) = (different.len(), shared.len());
    println!(
        "{count} of {all} statuses differ; {:.1} s, and {:.1} s isolated",
        quick.seconds, slow.seconds
    );
}

/// Prints how often each leak case fails.
pub fn leaks(options: &[&str]) {
    let (mut failures, mut passes) = (BTreeMap::<_, usize>::new(), 0);
    for _ in 0..LEAK_RUNS {
        for case in ours::run(&["*/does_not_leak".to_owned()], options, &Vec::new()).1 {
            match case["status"].as_str() {
                Some("pass") => passes += 1,
                Some("skip") => {}
                _ => {
                    *failures.entry(format!("{}: {}", case["id"], case["message"])).or_default() +=
                        1
                }
            }
        }
    }
    failures.iter().for_each(|(what, count)| println!("{count:2} times {what}"));
    println!(
        "{passes} passes and {} failures in {LEAK_RUNS} runs",
        failures.values().sum::<usize>()
    );
}
