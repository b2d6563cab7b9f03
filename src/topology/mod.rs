//! Connectivity: which corners are one vertex, and which faces meet there.

mod cracks;
mod rings;
mod scatter;
mod surface;
mod weld;

pub(crate) use rings::Rings;
pub(crate) use scatter::scatter;
pub use surface::Surface;
pub use weld::{Weld, weld};
