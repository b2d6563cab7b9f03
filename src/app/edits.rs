//! The jobs that make a new snapshot from the present one.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, anyhow};

use crate::diagnose::Diagnosis;
use crate::mesh::Image;
use crate::normal_map::{self, BakeOptions, Conversion, HeightOptions, Layout};
use crate::normals::NormalOptions;
use crate::view::ImageOptions;
use crate::wording::counted;
use crate::{Document, Monitor, formats};

pub struct Edited {
    pub document: Document,
    pub notice: String,
    /// An image that exists nowhere else until it is saved.
    pub new_map: Option<Arc<Image>>,
    /// What a reload must put on the model again.
    pub tried: ImageOptions,
}

impl Edited {
    fn new(document: Document, notice: String) -> Result<Self> {
        Ok(Self { document, notice, new_map: None, tried: ImageOptions::default() })
    }

    fn with_map(document: Document, map: Arc<Image>, deed: &str) -> Result<Self> {
        Ok(Self {
            document,
            notice: format!("{deed}. Save map writes it to a file."),
            new_map: Some(map),
            tried: ImageOptions::default(),
        })
    }
}

pub fn repair(document: &Document, diagnosis: &Diagnosis) -> Result<Edited> {
    let repaired = document.repaired(diagnosis);
    let notice = format!("Fix {}", repaired.changes());
    Edited::new(repaired, notice)
}

pub fn keep_normals(document: &Document, normals: NormalOptions) -> Result<Edited> {
    Edited::new(document.with_normals(normals), "These normals are now the file's own".into())
}

pub fn box_uvs(document: &Document) -> Result<Edited> {
    let notice = "UVs are projected from a box, for the preview only".into();
    Ok(Edited {
        document: document.with_box_uvs(),
        notice,
        new_map: None,
        tried: ImageOptions { box_uvs: true, ..Default::default() },
    })
}

pub fn reverse(document: &Document, faces: &[u32]) -> Result<Edited> {
    let count = document.mesh().file_faces(faces).len();
    Edited::new(document.reversed(faces), format!("Reversed {}", counted(count, "face", "faces")))
}

/// A normal map becomes the model's normal map, and any other image its texture.
pub fn try_image(document: &Document, path: &Path) -> Result<Edited> {
    let image = Arc::new(formats::read_image(path)?);
    let mut tried = ImageOptions::default();
    let (document, role, slot) = match normal_map::check(pixels(&image)?).layout {
        Layout::Grey | Layout::Picture => (document.with_texture(&image), "texture", &mut tried.texture),
        _ => (document.with_normal_map(&image), "normal map", &mut tried.normal_map),
    };
    *slot = Some(path.to_owned());
    Ok(Edited { document, notice: format!("The image is shown as the {role}"), new_map: None, tried })
}

pub fn convert_map(document: &Document, old: &Arc<Image>, conversion: Conversion) -> Result<Edited> {
    let new = Arc::new(Image::from_pixels(old.name.clone(), normal_map::convert(pixels(old)?, conversion)));
    Edited::with_map(document.with_map_replaced(old, &new), new, "The map is changed")
}

pub fn map_from_height(document: &Document, path: &Path, options: HeightOptions) -> Result<Edited> {
    let map =
        Arc::new(Image::from_pixels("from-height.png", normal_map::from_height(&formats::read_pixels(path)?, options)));
    Edited::with_map(document.with_normal_map(&map), map, "A map was made from the heights")
}

pub fn bake(
    document: &Document,
    detailed: &Path,
    normals: NormalOptions,
    options: BakeOptions,
    monitor: Arc<Monitor>,
) -> Result<Edited> {
    let baked = document.bake_from(
        &Document::open_with(detailed, Default::default(), monitor.clone())?,
        normals,
        options,
        &monitor,
    )?;
    let (summary, map) = (baked.summary(), Arc::new(Image::from_pixels("baked.png", baked.image)));
    Edited::with_map(document.with_normal_map(&map), map, &format!("The map is done: {summary}"))
}

pub fn pixels(image: &Image) -> Result<&image::DynamicImage> {
    image.pixels().map_err(|cause| anyhow!("{}: {cause}", crate::error::printable(&image.name)))
}
