//! What is made of a run's results: a summary and the reports.

pub mod comparison;
pub mod coverage;
pub mod destination;
pub mod files;
mod findings;
pub mod html;
pub mod junit;
pub mod logs;
pub mod progress;
pub mod quotations;
pub mod rows;
pub mod slowest;
pub mod style;
pub mod summary;
mod tolerated;
