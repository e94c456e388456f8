//! The whole proof of the first pass over all floats. Run it after any change to `src/screen` or to
//! the oracle of a function that it covers:
//! `cargo test --release -p urcts-numeric --test proof -- --ignored --nocapture`.
//! `PROVE=math/sin,common/sign` chooses among the functions.

use std::env;

use urcts_numeric::{
    Function,
    proof::{Coverage, prove, screened},
};

#[test]
#[ignore = "takes one or two processor-minutes for each function"]
fn the_first_pass_accepts_nothing_wrong() {
    let (all, path) = (screened(), |it: &Function| format!("{}/{}", it.family, it.name));
    let every = || Vec::from_iter(all.iter().map(path)).join(",");
    for name in env::var("PROVE").unwrap_or_else(|_| every()).split(',') {
        let function = all.iter().find(|it| path(it) == name);
        let function = function.unwrap_or_else(|| panic!("{name} has no such first pass"));
        let Coverage { tried, estimated } = prove(function, 1).unwrap();
        println!("{name}: {estimated} of {tried} inputs have an estimate, and each is sound");
    }
}
