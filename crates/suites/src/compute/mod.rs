//! What kernels compute.
//!
//! Every family builds on [`bench`] and [`features`]. A case is a function with
//! `#[case(Compute(FAMILY, FUNCTION), GROUND)]`, or a row of its family's `#[cases]`.

mod bench;
mod compiler;
mod each_type;
mod execution;
mod features;
mod images;
mod language;
mod numeric;
mod opencl_c;
