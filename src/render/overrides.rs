//! Images that the user puts in place of the file's own.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::error::{Fault, Result};
use crate::formats::SideFiles;
use crate::mesh::{Image, Material, Texture};

#[derive(Debug, Clone, Default, clap::Args)]
#[command(next_help_heading = "Picture")]
pub struct ImageOptions {
    /// A tangent-space normal map to use in place of the file's own
    #[arg(long, value_name = "IMAGE")]
    pub normal_map: Option<PathBuf>,
    /// A colour texture to use in place of the file's own
    #[arg(long, value_name = "IMAGE")]
    pub texture: Option<PathBuf>,
}

#[derive(Debug, Clone, Default)]
pub struct Overrides {
    pub normal_map: Option<Arc<Image>>,
    pub texture: Option<Arc<Image>>,
}

impl Overrides {
    pub fn load(options: &ImageOptions) -> Result<Self> {
        let load = |path: &Option<PathBuf>| path.as_deref().map(load_image).transpose();
        Ok(Self { normal_map: load(&options.normal_map)?, texture: load(&options.texture)? })
    }

    pub(super) fn apply(&self, mut material: Material) -> Material {
        if let Some(image) = &self.texture {
            (material.texture, material.base_color) = (Some(Texture::new(image.clone())), glam::Vec3::ONE);
        }
        if let Some(image) = &self.normal_map {
            (material.normal_map, material.normal_strength) = (Some(Texture::new(image.clone())), 1.0);
        }
        material
    }
}

fn load_image(path: &Path) -> Result<Arc<Image>> {
    let image = Image::new(path.to_string_lossy(), SideFiles::read(path).map_err(|fault| fault.in_file(path))?);
    image.pixels().map_err(|cause| Fault::new(cause).in_file(path))?;
    Ok(Arc::new(image))
}
