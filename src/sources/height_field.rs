//! An image read as heights: x to the right, y up the image, one unit a pixel.

use std::path::Path;

use glam::{Vec2, Vec3};
use image::DynamicImage;

use crate::error::{Fault, Outcome};
use crate::formats::read_bytes;
use crate::mesh::{Attribute, Image, Mesh, Polygons, Up};
use crate::normal_map::{RELIEF, Texels, difference};
use crate::parallel;

const MOST_PIXELS: usize = 1 << 26;

/// A grey level from 0 to 1 for each pixel.
pub struct HeightField {
    /// Columns and rows.
    pub size: [usize; 2],
    /// The value of white in the file.
    pub full_scale: f32,
    /// The lowest and the highest level.
    pub range: (f32, f32),
    /// From the bottom row up.
    levels: Vec<f32>,
}

impl HeightField {
    /// The grey levels of an image.
    pub fn of(image: &DynamicImage) -> Self {
        let texels = Texels::of(image);
        let (width, height) = (texels.width, texels.height);
        let levels = parallel::tabulate(width * height, |k| texels.level(k % width, height - 1 - k / width));
        let range = levels.iter().fold((1.0f32, 0.0f32), |(low, high), &level| (low.min(level), high.max(level)));
        Self { size: [width, height], range, full_scale: if texels.is_deep() { 65535.0 } else { 255.0 }, levels }
    }

    pub(super) fn read(path: &Path) -> Outcome<Self> {
        let image = Image::new(path.to_string_lossy(), read_bytes(path)?);
        match image.size().map_err(Fault::new)? {
            (width, height) if width as usize * height as usize > MOST_PIXELS => {
                Err(Fault::new("it has more pixels than the limit of 8192 × 8192 for a height field"))
            }
            _ => image.pixels().map(Self::of).map_err(Fault::new),
        }
    }

    /// The height of white: the one asked for, or the usual.
    pub fn height(&self, asked: Option<f32>) -> f32 {
        asked.unwrap_or(RELIEF * self.size[0] as f32)
    }

    /// A contour level as a share of white.
    pub fn share(&self, level: f32) -> f32 {
        if level < 1.0 { level } else { level / self.full_scale }
    }

    /// The grey level of a pixel.
    #[inline]
    pub fn level(&self, x: usize, y: usize) -> f32 {
        self.levels[y * self.size[0] + x]
    }

    #[inline]
    pub(super) fn gradient(&self, x: usize, y: usize) -> Vec2 {
        Vec2::new(difference(x, self.size[0], |x| self.level(x, y)), difference(y, self.size[1], |y| self.level(x, y)))
    }

    /// Quads between the pixels, with normals from central differences.
    pub fn mesh(&self, height: f32) -> Result<Mesh, String> {
        let [width, rows] = self.size;
        if width < 2 || rows < 2 {
            return Err("a height field needs at least 2 × 2 pixels".into());
        }
        let (count, cells) = (self.levels.len(), (width - 1) * (rows - 1));
        let place = |k: usize| Vec2::new((k % width) as f32, (k / width) as f32);
        let normal = |k: usize| (-height * self.gradient(k % width, k / width)).extend(1.0).normalize_or(Vec3::Z);
        let quads = parallel::tabulate(cells, |cell| {
            [0, 1, width + 1, width].map(|step| (cell + cell / (width - 1) + step) as u32)
        });
        Ok(Mesh {
            normals: Some(Attribute::per_vertex(parallel::tabulate(count, normal))),
            uvs: Some(Attribute::per_vertex(parallel::tabulate(count, |k| {
                (place(k) + 0.5) / (place(count - 1) + 1.0)
            }))),
            up: Up::Z,
            ..Mesh::new(
                parallel::tabulate(count, |k| place(k).extend(height * self.levels[k])),
                Polygons::with_sizes(quads.into_flattened(), std::iter::repeat_n(4, cells)),
            )
        })
    }
}
