//! Meshes that are made, not read: from volumes, images, map data and formulas.

mod contours;
mod footprints;
mod height_field;
mod histogram;
pub(crate) mod shapes;
mod squares;
mod volume;

use std::path::Path;

use crate::diagnose::{Scope, StoredNormals};
use crate::error::{Fault, Outcome};
use crate::formats::{self, SideFiles};
use crate::mesh::Mesh;
use crate::topology::{Weld, weld};
pub use contours::Segment;
pub use footprints::{Building, Footprints, Tally};
pub use height_field::HeightField;
pub use histogram::Histogram;
pub use shapes::ShapeOptions;
pub use volume::Volume;

/// The extensions of the volumes and map data that can be read.
pub const SOURCE_EXTENSIONS: [&str; 5] = ["nrrd", "nhdr", "geojson", "json", "osm"];

/// How a volume, an image or map data becomes a mesh.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[cfg_attr(feature = "app", derive(clap::Args), command(next_help_heading = "Volumes, images and maps"))]
pub struct SourceOptions {
    /// A volume's surface lies at this value, with higher values inside [default: Otsu's threshold]
    #[cfg_attr(feature = "app", arg(long, value_name = "VALUE", allow_negative_numbers = true, value_parser = crate::options::number_in(f32::MIN, f32::MAX)))]
    pub iso: Option<f32>,
    /// The height of an image's white, in pixels [default: 1/32 of its width]
    #[cfg_attr(feature = "app", arg(long, value_name = "PIXELS", value_parser = crate::options::number_in(1e-6, 1e9)))]
    pub height: Option<f32>,
    /// Extrude an image's outlines at this value; below 1 it is a share of white
    #[cfg_attr(feature = "app", arg(long, value_name = "LEVEL", value_parser = crate::options::number_in(0.0, 65535.0)))]
    pub contour: Option<f32>,
    /// Leave the rings of footprints wound as they are, so that some walls face inward
    #[cfg_attr(feature = "app", arg(long))]
    pub keep_winding: bool,
}

/// Data from which meshes are made.
pub enum Source {
    Volume(Volume),
    Image(HeightField),
    Footprints(Footprints),
}

/// What was learnt while a mesh was made.
#[derive(Debug, Default)]
pub struct Details {
    /// An image's outlines, if they were asked for.
    pub contours: Vec<Segment>,
    /// What became of the footprints.
    pub tally: Tally,
}

impl Source {
    /// `None` for a file that is not named as a volume, an image or map data.
    pub(crate) fn read(path: &Path, side_files: &SideFiles) -> Option<Outcome<Self>> {
        Some(match path.extension()?.to_ascii_lowercase().to_str()? {
            "nrrd" | "nhdr" => volume::read_nrrd(path, side_files).map(Self::Volume),
            "geojson" | "json" => text(path).and_then(|text| footprints::read_geojson(&text)).map(Self::Footprints),
            "osm" => text(path).and_then(|text| footprints::read_osm(&text)).map(Self::Footprints),
            _ if formats::is_image(path) => HeightField::read(path).map(Self::Image),
            _ => return None,
        })
    }

    /// The mesh, or why there is none.
    pub fn mesh(&self, options: SourceOptions) -> Result<(Mesh, Details), String> {
        let plain = |mesh| (mesh, Details::default());
        match (self, options.contour) {
            (Self::Volume(volume), _) => volume
                .surface(options.iso.unwrap_or_else(|| volume.histogram().otsu()))
                .map(without_opposed_normals)
                .map(plain),
            (Self::Image(field), None) => field.mesh(field.height(options.height)).map(plain),
            (Self::Image(field), Some(level)) => {
                contours::extrude(field, field.share(level), field.height(options.height))
                    .map(|(mesh, contours)| (without_opposed_normals(mesh), Details { contours, ..Details::default() }))
            }
            (Self::Footprints(footprints), _) => footprints
                .extrude(options.keep_winding)
                .map(|(mesh, tally)| (mesh, Details { tally, ..Details::default() })),
        }
    }
}

/// On a speck smaller than a sample, central differences can point against the faces. Those take the faces' normal.
fn without_opposed_normals(mesh: Mesh) -> Mesh {
    let edit = StoredNormals::check(
        &mesh,
        &weld(&mesh, Weld::Off),
        &vec![false; mesh.polygons.len()],
        Scope::All { sideless: &[] },
    )
    .edit;
    edit.apply(&mesh)
}

fn text(path: &Path) -> Outcome<String> {
    Some(formats::read_text(path)?).filter(|text| !text.is_empty()).ok_or_else(|| Fault::new("the file is empty"))
}
