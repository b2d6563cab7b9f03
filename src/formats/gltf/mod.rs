//! glTF 2.0, as `.gltf` and `.glb`.
//!
//! The JSON is kept as a tree of values, so that a repair leaves alone all that it does not know.

mod accessor;
mod compression;
mod glb;
mod json;
mod materials;
mod new_normals;
mod package;
mod patch;
mod primitives;
mod read;
mod rewrite;
mod save;
mod scene;
mod uri;
mod write;

pub use glb::GLB_MAGIC;
pub use read::read;
pub use save::save;
pub use write::write;
