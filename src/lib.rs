//! A conformance suite for oneAPI Unified Runtime adapters.
//!
//! The `urcts` program is [`cli::main`]. A test crate gets the same cases as rstest cases from a
//! [`Harness`] and [`rstest_suite!`].

#[macro_use(case)]
extern crate urcts_macros;

pub mod cli;
mod destination;
mod embedded;
mod expectations;
mod harness;
mod outcome;
mod report;
mod repro;
mod rerun;
mod runner;
mod suites;
mod target;
mod trace;

pub use harness::Harness;

include!(concat!(env!("OUT_DIR"), "/rstest_suite.rs"));
