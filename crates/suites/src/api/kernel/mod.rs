//! `api/kernel`.

mod create;
mod exec_info;
mod groups;
mod native;
mod references;
mod suggestions;
