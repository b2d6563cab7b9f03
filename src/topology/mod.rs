//! Connectivity: which corners are one vertex, and which faces meet there.

mod connectivity;
mod cracks;
mod edges;
mod patches;
mod rings;
mod scatter;
mod surface;
mod weld;

pub(crate) use connectivity::{Connectivity, Role};
pub(crate) use edges::{Edges, edge_hash};
pub(crate) use patches::Patches;
pub(crate) use rings::Rings;
pub(crate) use scatter::scatter;
pub use surface::Surface;
pub use weld::{Weld, weld};
