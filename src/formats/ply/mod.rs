//! PLY, as text and in both byte orders.

mod body;
mod cursor;
mod header;
mod new_normals;
mod patch;
mod read;
mod spans;
mod write;

pub use new_normals::patch as patch_normals;
pub use patch::patch;
pub use read::read;
pub use write::write;
