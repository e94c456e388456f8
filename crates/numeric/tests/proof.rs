//! The whole proof of the first pass. Run it after any change to `src/screen` or to its functions:
//! `cargo test -p urcts-numeric --test proof -- --ignored --nocapture`.

use urcts_numeric::proof::{SCREENED, prove};

#[test]
#[ignore = "takes about four processor-minutes for each function"]
fn the_first_pass_accepts_nothing_wrong() {
    for function in SCREENED {
        let estimated = prove(function, 1).unwrap();
        println!("{function}: {estimated} of 2^32 inputs have an estimate, and each is sound");
    }
}
