//! `api/device`.

mod binary;
mod fixtures;
mod get;
mod get_selected;
mod identity;
mod limits;
mod native;
mod partition;
mod plausible;
mod references;
mod timestamps;
