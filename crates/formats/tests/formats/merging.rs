//! Splitting a run and putting it together.

use proptest::prelude::*;
use rstest::rstest;
use urcts_formats::{
    Results, Status,
    shard::{Part, Shard, digest_of_cases, merge},
};

use crate::samples::{CATALOGUE, case, run, seeded};

type Files = Vec<(String, Results)>;

fn whole(seed: u64) -> Results {
    Results { seed, planned: Some(12), ..run(CATALOGUE.map(|id| case(id, Status::Pass, ""))) }
}

fn split(whole: &Results, count: usize) -> Files {
    let shard = |index| {
        let number: Shard = format!("{index}/{count}").parse().unwrap();
        let own = number.choose(whole.seed, CATALOGUE.into_iter());
        let part =
            Part { number, cases: digest_of_cases(CATALOGUE.into_iter()), library: "l".into() };
        let mut results = Results { shard: Some(part), planned: Some(own.len()), ..whole.clone() };
        results.cases.retain(|case| own.contains(case.id.as_str()));
        (format!("{index}.json"), Results::read(results.to_json().as_bytes()).unwrap())
    };
    (1..=count).map(shard).collect()
}

#[rstest]
#[case(|files: &mut Files| drop(files.drain(..2)), "2 shards missing: 1/3, 2/3")]
#[case(|files: &mut Files| files.push(files[1].clone()), "shard 2/3 is given twice")]
#[case(|files: &mut Files| files[1].1.complete = false, "2.json is incomplete")]
#[case(|files: &mut Files| files[2].1.targets[0].driver = "9".into(), "target 0's driver")]
#[case(|files: &mut Files| files[2].1.urcts = "9".into(), "the version of urcts")]
#[case(|files: &mut Files| drop(files[0].1.cases.pop()), "has been altered")]
#[case(|files: &mut Files| { let stray = files[0].1.cases[0].clone(); files[1].1.cases.push(stray) }, "2.json does not hold")]
fn refuses(#[case] spoil: fn(&mut Files), #[case] cause: &str) {
    let mut files = split(&whole(0), 3);
    spoil(&mut files);
    let error = merge(files).unwrap_err().to_string();
    assert!(error.contains(cause), "{error}");
}

#[test]
fn the_seed_shuffles() {
    let shard: Shard = "1/2".parse().unwrap();
    assert_ne!(shard.choose(0, CATALOGUE.into_iter()), shard.choose(1, CATALOGUE.into_iter()));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn even_shards_merge_to_the_whole_in_any_order(seed: u64, count in 1..=12usize, turn in 0..12usize) {
        let mut files = split(&whole(seed), count);
        prop_assert!(files.iter().all(|(_, it)| it.cases.len().abs_diff(12 / count) <= 1));
        files.rotate_left(turn % count);
        prop_assert_eq!(merge(files).unwrap(), whole(seed));
    }
}
