//! Reading, writing and patching mesh files.

mod assembly;
mod companions;
mod detect;
mod digits;
mod export;
mod fbx;
#[cfg(feature = "app")]
mod folders;
mod gltf;
mod images;
mod losses;
mod mesh_file;
mod obj;
mod off;
mod origin;
mod output;
mod piece;
mod ply;
mod records;
mod scanner;
mod side_files;
mod source;
mod splices;
mod stl;
mod three_mf;
mod vertex_normals;
mod whole;
mod words;
pub(crate) mod xml;

pub use detect::Format;
pub use export::write;
#[cfg(feature = "app")]
pub(crate) use folders::meshes_under;
pub use images::{IMAGE_EXTENSIONS, image_format, is_image, read_image, read_pixels, write_pixels};
pub use mesh_file::{Loaded, MeshFile, read};
pub(crate) use output::write_atomically;
pub(crate) use side_files::SideFiles;
use source::Source;
pub(crate) use source::{Stamp, open_regular};
pub(crate) use whole::{read_bytes, read_text};
