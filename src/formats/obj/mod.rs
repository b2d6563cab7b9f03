//! Wavefront OBJ, with its MTL material libraries.

mod mtl;
mod patch;
mod read;
mod statements;
mod write;

pub use patch::patch;
pub use read::read;
pub use write::write;
