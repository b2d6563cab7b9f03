//! All the wgpu code. One path draws to a texture, for the window and for PNG files alike.

mod batch;
mod gpu;
mod highlight;
mod materials;
mod overrides;
mod pipelines;
mod renderer;
mod scene;
mod screen;
mod target;

pub use gpu::Gpu;
pub use highlight::Highlight;
pub use materials::Materials;
pub use overrides::{ImageOptions, Overrides};
pub use renderer::{Drawn, Renderer, Shot};
pub use scene::{Prepared, Scene};
pub use screen::Screen;
