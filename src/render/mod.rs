//! All the wgpu code. One path draws to a texture, for the window and for PNG files alike.

mod batch;
mod gpu;
mod highlight;
mod materials;
mod painter;
mod pipelines;
mod prepared;
mod renderer;
mod scene;
mod screen;
mod target;
mod textures;
mod view;

pub use gpu::Gpu;
pub use highlight::Highlight;
pub use materials::{Materials, NormalMap};
pub use prepared::{Prepared, Recipe};
pub use renderer::{Drawn, Pane, Renderer, Shot};
pub use scene::Scene;
pub use screen::Screen;
