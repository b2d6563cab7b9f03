//! Shading normals, computed on the CPU. `docs/normals.md` gives each formula.

mod creases;
mod smooth;
mod stored;
mod tangents;
mod weights;

use glam::Vec3;

use crate::mesh::{Attribute, Mapping, Mesh};
use crate::parallel;
use crate::topology::Surface;
use creases::HardEdges;
pub(crate) use smooth::unit;
pub use tangents::tangents;
pub(crate) use weights::Weight;

/// A finite unit normal for every corner of a mesh.
pub type Normals = Attribute<Vec3>;

/// The crease angle of [`Method::Auto`], in degrees.
pub const AUTO_CREASE: f32 = 30.0;

/// Where the normals come from.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "app", derive(clap::ValueEnum))]
pub enum Method {
    /// The file's vertex normals, else its smoothing groups, else `angle` with a 30° crease
    #[default]
    Auto,
    /// The normals that the file stores, an STL's facet normals included
    File,
    /// Each polygon's own normal, by Newell's method
    Faceted,
    /// Σ unit(a × b). Every face counts the same; for even meshes
    Uniform,
    /// Σ a × b. Large faces count most; keeps flat areas flat
    Area,
    /// Σ unit(a × b) × angle. Indifferent to how faces are divided; a safe choice
    Angle,
    /// Σ (a × b) / (‖a‖² ‖b‖²). Exact on a sphere; for smooth, curved surfaces
    Max,
}

/// The choice of normals.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[cfg_attr(feature = "app", derive(clap::Args), command(next_help_heading = "Normals"))]
pub struct NormalOptions {
    /// Where the normals come from; a and b are a corner's two edges
    #[cfg_attr(feature = "app", arg(long = "normals", value_enum, default_value_t))]
    pub method: Method,
    /// Keep edges sharper than this many degrees hard [default: 30 for `auto`, else none]
    #[cfg_attr(feature = "app", arg(long, value_name = "DEG", value_parser = crate::options::number_in(0.0, 180.0)))]
    pub crease: Option<f32>,
}

impl NormalOptions {
    /// Whether the file's own normals are used where it has any.
    pub fn uses_stored(self) -> bool {
        matches!(self.method, Method::Auto | Method::File)
    }
}

impl From<Method> for NormalOptions {
    fn from(method: Method) -> Self {
        Self { method, ..Self::default() }
    }
}

/// What [`Method::Auto`] comes to on a mesh.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AutoChoice {
    /// The file's vertex normals.
    Stored,
    /// Angle weights within each smoothing group.
    SmoothingGroups,
    /// Faceted, as the format prescribes.
    Faceted,
    /// Angle weights, with creases.
    Creased,
}

impl AutoChoice {
    /// The choice for this mesh.
    pub fn of(mesh: &Mesh) -> Self {
        match &mesh.normals {
            Some(stored) if !matches!(stored.mapping, Mapping::PerFace) => Self::Stored,
            _ => Self::without_stored(mesh),
        }
    }

    fn without_stored(mesh: &Mesh) -> Self {
        if mesh.flat_without_normals {
            Self::Faceted
        } else if mesh.smoothing_groups.is_empty() {
            Self::Creased
        } else {
            Self::SmoothingGroups
        }
    }
}

/// Computes normals for `mesh`, whose welded form is `surface`.
pub fn normals(mesh: &Mesh, surface: &Surface, options: NormalOptions) -> Normals {
    let weighted = |weight| creases::normals(surface, weight, HardEdges { angle: options.crease, groups: None });
    let automatic = || {
        if AutoChoice::without_stored(mesh) == AutoChoice::Faceted && options.crease.is_none() {
            return faceted(surface);
        }
        let groups =
            (AutoChoice::without_stored(mesh) == AutoChoice::SmoothingGroups).then_some(&mesh.smoothing_groups);
        let angle = options.crease.or(groups.is_none().then_some(AUTO_CREASE));
        creases::normals(surface, Weight::Angle, HardEdges { angle, groups })
    };
    match (options.method, &mesh.normals) {
        (Method::Auto, Some(own)) if AutoChoice::of(mesh) == AutoChoice::Stored => {
            stored::normals(mesh, own, automatic)
        }
        (Method::File, Some(own)) if matches!(own.mapping, Mapping::PerFace) => {
            stored::normals(mesh, own, || faceted(surface))
        }
        (Method::File, Some(own)) => stored::normals(mesh, own, automatic),
        (Method::Auto | Method::File, _) => automatic(),
        (Method::Faceted, _) => faceted(surface),
        (Method::Uniform, _) => weighted(Weight::Uniform),
        (Method::Area, _) => weighted(Weight::Area),
        (Method::Angle, _) => weighted(Weight::Angle),
        (Method::Max, _) => weighted(Weight::Max),
    }
}

/// Stands in where geometry gives no direction at all.
const FALLBACK: Vec3 = Vec3::Z;

fn faceted(surface: &Surface) -> Normals {
    let normal = |face| surface.face_normal(face).map_or(FALLBACK, Vec3::from);
    Attribute::per_face(parallel::tabulate(surface.polygons.len(), normal))
}
