//! Writes the macro that makes every case an rstest case.

use std::{collections::BTreeSet, env, error::Error, fs, path::PathBuf};

use proc_macro2::TokenStream;
use quote::quote;
use urcts_spec::{bundled, cases, generate::ident};

/// A test keeps this up to date. Each line is a parent and the last parts of its IDs.
const RECORDED: &str = include_str!("src/case_ids.txt");

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    let (api, mut ids) = (bundled::for_build(), BTreeSet::new());
    for function in api.functions.values() {
        let generated = cases::generated(&api, &api, function).into_iter();
        ids.extend(generated.map(|case| cases::id(function, &case.name)));
    }
    for (parent, names) in RECORDED.lines().filter_map(|line| line.split_once(' ')) {
        // The generated ones, which have a dot, follow the spec that is built.
        let written = names.split(' ').filter(|name| !name.contains('.'));
        ids.extend(written.map(|name| format!("{parent}/{name}")));
    }
    let file = PathBuf::from(env::var("OUT_DIR")?).join("rstest_suite.rs");
    Ok(fs::write(file, suite(&Vec::from_iter(ids)).to_string())?)
}

fn suite(sorted_ids: &[String]) -> TokenStream {
    let paths: Vec<Vec<_>> = sorted_ids.iter().map(|id| id.split('/').collect()).collect();
    let api = paths.partition_point(|path| path[0] == "api");
    let [api, compute] = [&paths[..api], &paths[api..]].map(|paths| {
        // The tests are all alike, and linting thousands of them takes many seconds.
        let (all, first) = (level(paths, 0), level(&paths[..1], 0));
        quote!(#[cfg(not(clippy))] #all #[cfg(clippy)] #first)
    });
    quote! {
        /// Declares one test per case, each run by the given [`Harness`](crate::Harness).
        ///
        /// Attributes before the harness, such as `#[ignore]`, go on every test. The calling crate
        /// needs `rstest` among its dependencies. `rstest_suite!(api: HARNESS)` and
        /// `rstest_suite!(compute: HARNESS)` each declare only that part.
        #[macro_export]
        macro_rules! rstest_suite {
            (api: $(#[$attribute:meta])* $harness:path) => { #api };
            (compute: $(#[$attribute:meta])* $harness:path) => { #compute };
            ($(#[$attribute:meta])* $harness:path) => {
                $crate::rstest_suite!(api: $(#[$attribute])* $harness);
                $crate::rstest_suite!(compute: $(#[$attribute])* $harness);
            };
        }
    }
}

/// A module for each segment of an ID but the last two, which become a function and its cases.
fn level(paths: &[Vec<&str>], depth: usize) -> TokenStream {
    let items = paths.chunk_by(|a, b| a[depth] == b[depth]).map(|paths| {
        let name = ident(paths[0][depth]);
        if paths[0].len() > depth + 2 {
            let inner = level(paths, depth + 1);
            return quote!(mod #name { use super::*; #inner });
        }
        let ids = paths.iter().map(|path| path.join("/"));
        let cases = paths
            .iter()
            .map(|path| ident(&path[depth + 1].replace(|c: char| !c.is_ascii_alphanumeric(), "_")));
        quote! {
            #[allow(non_snake_case)]
            #[::rstest::rstest]
            #(#[case::#cases(#ids)])*
            $(#[$attribute])*
            fn #name(#[case] id: &str) {
                $harness.check(id);
            }
        }
    });
    quote!(#(#items)*)
}
