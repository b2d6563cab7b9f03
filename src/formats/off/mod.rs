//! Geomview's OFF, with its colour, normal and texture variants.

mod layout;
mod new_normals;
mod patch;
mod read;
mod write;

pub use layout::split_keyword;
pub use new_normals::patch as patch_normals;
pub use patch::patch;
pub use read::read;
pub use write::{keeps_polygons, write};
