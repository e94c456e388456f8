//! `api/platform`.

pub mod backend_option;
pub mod get;
pub mod info;
pub mod native;
