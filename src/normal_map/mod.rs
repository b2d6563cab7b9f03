//! Normal maps: judging them from their pixels, mending them, and making them.
//!
//! A component n is stored as (n + 1) / 2 of the full scale, with no gamma curve. Green points up
//! the image in the OpenGL convention, which is the one used here, and down in DirectX's.

mod bake;
mod check;
mod convention;
mod convert;
mod from_height;
mod padding;
mod texels;

pub use bake::{BakeOptions, Baked, Model, bake};
pub use check::{Layout, Report, check};
pub use convention::Convention;
pub use convert::{Conversion, convert};
pub use from_height::{HeightOptions, from_height};
pub(crate) use from_height::{RELIEF, difference};
pub(crate) use texels::Texels;
