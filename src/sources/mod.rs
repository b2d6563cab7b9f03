//! Meshes that are made, not read.

pub(crate) mod shapes;

pub use shapes::ShapeOptions;
