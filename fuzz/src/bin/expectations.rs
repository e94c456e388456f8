//! An expectations file is refused with a message, or else an update makes a run as expected.

#![cfg_attr(fuzzing, no_main)]

use std::sync::LazyLock;

use urcts_formats::{Expectations, Results, expectations::Update};

urcts_fuzz::target!(read);

static RUN: LazyLock<Results> =
    LazyLock::new(|| Results::read(include_bytes!("../../seeds/results/shard.json")).unwrap());

fn read(bytes: &[u8]) {
    if let Err(error) = Expectations::read(bytes) {
        return assert!(!error.to_string().is_empty());
    }
    let (catalogue, others) = (&["a/f/rule.z", "b/g/x"], &Expectations::default());
    let update = Update { results: &RUN, catalogue, devices: &[], others };
    let file = match update.apply(bytes) {
        Ok(Some(file)) => file.into_bytes(),
        Ok(None) => bytes.to_vec(),
        Err(error) => return assert!(error.to_string().contains("under its own"), "{error}"),
    };
    let mut results = RUN.clone();
    Expectations::read(&file).unwrap().judge_all(&mut results);
    assert!(!results.cases.iter().any(|case| case.fails()), "{}", file.escape_ascii());
    assert_eq!(update.apply(&file).unwrap(), None);
}
