//! What kernels compute.
//!
//! Every family builds on [`bench`] and [`features`]. A case is a function with
//! `#[case(Compute(FAMILY, FUNCTION), GROUND)]`, or a row of its family's `#[cases]`.

mod bench;
mod compiler;
mod execution;
mod features;
mod images;
mod numeric;
mod opencl_c;
