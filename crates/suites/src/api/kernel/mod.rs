//! `api/kernel`.

mod create;
mod exec_info;
mod fixtures;
mod groups;
mod native;
mod references;
mod suggestions;
