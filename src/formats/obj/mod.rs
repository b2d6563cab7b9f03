//! Wavefront OBJ, with its MTL material libraries.

mod mtl;
mod new_normals;
mod patch;
mod read;
mod statements;
mod write;

pub use new_normals::patch as patch_normals;
pub use patch::patch;
pub use read::read;
pub use write::write;
