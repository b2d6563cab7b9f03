//! Wavefront OBJ, with its MTL material libraries.

mod mtl;
mod read;
mod statements;

pub use read::read;
