//! The camera and the picture's settings, as plain data.

mod camera;
mod images;
mod look;
pub mod palette;
mod settings;

pub use camera::{Camera, CameraOptions, Side};
pub use images::ImageOptions;
pub use look::{Look, MapSpace, Shading};
pub use settings::{Cull, Settings, Vectors};
