//! PLY, as text and in both byte orders.

mod body;
mod cursor;
mod header;
mod patch;
mod read;
mod write;

pub use patch::patch;
pub use read::read;
pub use write::write;
