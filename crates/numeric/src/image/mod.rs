//! What an image holds, and what a kernel must read from it and write to it.
//!
//! The rules are those of "Image Addressing and Filtering" in the OpenCL SPIR-V environment.

mod conversion;
mod mipmap;
mod picture;
mod pixel;
mod sampling;

pub use conversion::{Accepted, Texels};
pub use mipmap::Mipmap;
pub use picture::{Content, Coordinates, Picture};
pub use pixel::{Channel, Order, PixelFormat};
pub use sampling::Point;

#[cfg(test)]
mod tests;
