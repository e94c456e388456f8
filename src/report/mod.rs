//! What is made of the runner's events: results, and from those a summary and the reports.

pub mod comparison;
pub mod coverage;
pub mod describe;
pub mod files;
pub mod html;
pub mod junit;
pub mod progress;
pub mod record;
pub mod rows;
pub mod summary;

pub use urcts_results::text;
