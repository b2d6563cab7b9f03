//! Images that the user puts in place of the file's own.

use std::path::PathBuf;
use std::sync::Arc;

use crate::{Document, Result, formats};

#[derive(Debug, Clone, Default, PartialEq, clap::Args)]
#[command(next_help_heading = "Shading")]
pub struct ImageOptions {
    /// A normal map to use in place of the file's own
    #[arg(long, value_name = "IMAGE")]
    pub normal_map: Option<PathBuf>,
    /// A colour texture to use in place of the file's own
    #[arg(long, value_name = "IMAGE")]
    pub texture: Option<PathBuf>,
    /// Project UVs from the sides of a box, for a model that has none
    #[arg(long)]
    pub box_uvs: bool,
}

impl ImageOptions {
    pub fn apply(&self, mut document: Document) -> Result<Document> {
        if let Some(path) = &self.normal_map {
            document = document.with_normal_map(&Arc::new(formats::read_image(path)?));
        }
        if let Some(path) = &self.texture {
            document = document.with_texture(&Arc::new(formats::read_image(path)?));
        }
        Ok(if self.box_uvs { document.with_box_uvs() } else { document })
    }
}
