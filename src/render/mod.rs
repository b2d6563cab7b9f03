//! All the wgpu code. One path draws to a texture, for the window and for PNG files alike.

mod batch;
mod canvas;
mod gpu;
mod highlight;
mod interleave;
mod materials;
mod pace;
mod painter;
mod pipelines;
mod plan;
mod prepared;
mod renderer;
mod scene;
mod screen;
mod sieve;
mod target;
#[cfg(test)]
mod tests;
mod textures;
mod view;

pub use canvas::Layers;
pub use gpu::Gpu;
pub use highlight::{Highlight, Tone};
pub use materials::{Materials, NormalMap};
pub use prepared::{Prepared, Recipe};
pub use renderer::{Drawn, Pane, Renderer, Shot};
pub use scene::Scene;
pub use screen::Screen;
