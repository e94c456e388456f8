//! The OpenCL C compiler behind an OpenCL adapter: its macros, options and logs.

mod extensions;
mod known_extensions;
mod logs;
mod options;
