//! The parts of OpenCL C that need many small pieces of source: swizzles, and the layout of types.
//! They belong to the family `opencl_c`, whose other cases are numeric.

mod layout;
mod swizzles;

const WIDTHS: [u8; 6] = [1, 2, 3, 4, 8, 16];
