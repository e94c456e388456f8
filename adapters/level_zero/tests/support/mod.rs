//! What the test targets share.

pub mod cases;
pub mod ur;
