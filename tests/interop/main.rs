//! The program against third-party loaders, adapters and drivers, judged by its result file.

mod browser;
mod compute;
mod intel;
mod intel_loader;
mod ours;
mod reports;
mod repro;
mod run;
mod upstream_adapters;
