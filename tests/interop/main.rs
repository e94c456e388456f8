//! The program against third-party loaders, adapters and drivers, judged by its result file.

mod intel;
mod intel_loader;
mod ours;
mod repro;
mod run;
