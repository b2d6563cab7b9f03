//! The camera and the picture's settings, as plain data.

mod camera;
mod command;
mod images;
mod look;
pub mod palette;
mod preferences;
mod section;
mod settings;

pub use camera::{Camera, CameraOptions, Side, Standard};
pub use command::RenderCommand;
pub use images::ImageOptions;
pub use look::{Look, MapSpace, Shading};
pub use preferences::{Preferences, Theme};
pub use section::{Axis, Section};
pub use settings::{Cull, Detail, Settings, Vectors};
