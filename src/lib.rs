//! A conformance suite for oneAPI Unified Runtime adapters.
//!
//! A test crate gets every case as an rstest case from a [`Harness`] and [`rstest_suite!`]. It needs
//! none of the default features, which add the `urcts` program and our own adapters.

mod built_in;
#[cfg(feature = "cli")]
pub mod cli;
mod expectations;
mod harness;
#[cfg(feature = "cli")]
mod report;
#[cfg(feature = "cli")]
mod repro;

pub use self::harness::Harness;

include!(concat!(env!("OUT_DIR"), "/rstest_suite.rs"));
