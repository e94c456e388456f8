//! `api/device`.

pub mod binary;
pub mod get;
pub mod get_selected;
pub mod identity;
pub mod limits;
pub mod native;
pub mod partition;
pub mod plausible;
pub mod references;
pub mod timestamps;
