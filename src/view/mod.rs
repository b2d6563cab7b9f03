//! The camera and the picture's settings, as plain data.

mod camera;
pub mod palette;
mod settings;

pub use camera::{Camera, CameraOptions, Side};
pub use settings::{Cull, Settings, Shading, Vectors};
