//! `api/platform`.

mod backend_option;
mod get;
mod info;
mod native;
