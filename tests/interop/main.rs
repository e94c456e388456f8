//! The program against third-party loaders, adapters and drivers, judged by its result file.

mod browser;
mod compute;
mod ctest;
mod intel;
mod intel_loader;
mod ours;
mod page;
mod reports;
mod repro;
mod run;
mod upstream_adapters;
