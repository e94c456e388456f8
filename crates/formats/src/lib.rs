//! The files that urcts keeps: [`Results`] and [`Expectations`], and what is done with them.
//!
//! Nothing here runs a case or touches a file, so all of it works alike on a live run and on one that
//! was read back.

mod case;
mod cause;
pub mod command;
pub mod compare;
pub mod describe;
pub mod expectations;
pub mod failed;
mod file;
pub mod filter;
pub mod finding;
pub mod plan;
mod repeat;
pub mod shard;
mod status;
pub mod text;

pub use case::{Attempt, Case};
pub use cause::{Cause, Gap, Ground, Harm, Skip, Symptom};
pub use expectations::Expectations;
pub use file::{Conclusion, Inputs, Results, Target, Via};
pub use finding::Finding;
pub use status::{Reaction, Status, Strictness, Verdict};

/// The `format` of both files.
pub const FORMAT: u32 = 1;

/// Why a file's text could not be read.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// It is from a later release.
    #[error("it has format {0}, and this urcts reads format {FORMAT}")]
    Format(u32),
    /// The message gives the place and the cause.
    #[error("{0}")]
    Invalid(String),
}

impl Error {
    /// A message may quote the file, and must stay short whatever that holds.
    fn invalid(message: impl ToString) -> Self {
        Self::Invalid(urcts_text::abridged(&message.to_string()))
    }
}

impl From<urcts_text::Undecodable> for Error {
    fn from(error: urcts_text::Undecodable) -> Self {
        Self::invalid(error)
    }
}
