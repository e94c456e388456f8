//! Fuzz targets, one to a file in `src/bin`. Each panics where a reader breaks a promise.
//!
//! Built without `cargo fuzz`, a target runs once on each file that it is given.

/// Makes `$check`, a `fn(&[u8])`, the program. Its file starts with `#![cfg_attr(fuzzing, no_main)]`.
#[macro_export]
macro_rules! target {
    ($check:path) => {
        #[cfg(fuzzing)]
        libfuzzer_sys::fuzz_target!(|bytes: &[u8]| $check(bytes));

        #[cfg(not(fuzzing))]
        fn main() -> std::io::Result<()> {
            let mut files = std::env::args_os().skip(1);
            files.try_for_each(|file| std::fs::read(file).map(|bytes| $check(&bytes)))
        }
    };
}
