//! Meshes that are made, not read.

mod bumpy_box;
mod samples;
mod shapes;

pub use samples::Sample;
