//! A result file is refused with a message, or else it can be saved, merged, compared and accepted.

#![cfg_attr(fuzzing, no_main)]

use urcts_formats::{Expectations, Results, compare::compare, expectations::Update, shard};

urcts_fuzz::target!(read);

fn read(bytes: &[u8]) {
    let mut results = match Results::read(bytes) {
        Ok(results) => results,
        Err(error) => return assert!(!error.to_string().is_empty()),
    };
    let again = Results::read(results.to_json().as_bytes()).unwrap();
    assert_eq!(again.cases.len(), results.cases.len());
    assert!(compare([&results, &results], |_| true).changes.is_empty());
    assert!(
        shard::merge(vec![("a".into(), results.clone()), ("b".into(), again.clone())]).is_err()
    );
    if let Ok(merged) = shard::merge(vec![("a".into(), again)]) {
        assert!(merged.complete && merged.cases.len() == results.cases.len());
    }

    let others = &Expectations::default();
    let file = Update { results: &results, catalogue: &[], devices: &[], others }.apply(b"");
    let file = file.unwrap().expect("there was no file");
    Expectations::read(file.as_bytes()).unwrap().judge_all(&mut results);
    assert!(!results.cases.iter().any(|case| case.fails()), "{file}");
}
