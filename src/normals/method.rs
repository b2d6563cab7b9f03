//! The choice of normals.

use super::Weight;
use crate::mesh::{Mapping, Mesh};

/// The crease angle of [`Method::Auto`], in degrees.
pub const AUTO_CREASE: f32 = 30.0;
const USUAL_RINGS: u8 = 2;

/// Where the normals come from. In the formulas, a and b are a corner's two edges.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, serde::Serialize)]
#[cfg_attr(feature = "app", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Method {
    /// The source's own normals, else its smoothing groups, else `angle` with a 30° crease
    #[default]
    Auto,
    /// The normals that the file stores, an STL's facet normals included
    File,
    /// Each polygon's own normal, by Newell's method. Shows the mesh as it really is
    Faceted,
    /// Σ unit(a × b). Every face counts the same; for even meshes
    Uniform,
    /// Σ a × b. Large faces count most; quick, and keeps flat areas flat
    Area,
    /// Σ unit(a × b) · angle. Indifferent to how faces are divided; a safe choice
    Angle,
    /// Σ (a × b) / (|a|² |b|²). Exact on a sphere; for smooth, curved surfaces
    Max,
    /// Σ (a × b) · angle. The "weighted normals" of hard-surface models with bevels
    AreaAngle,
    /// Σ a × b over every face within K rings. Hides the noise of a scan, and blurs detail
    Ring,
    /// Σ (a × t) / (|a|² |t|²), for a tangent t. Experimental; good where t is exact
    TangentEdge,
    /// Σ area · (a + b) / |a + b|² × t, for a tangent t. Experimental; for comparison
    TangentArea,
    /// (-∂h/∂x, -∂h/∂y, 1) from the ring's extreme vertices. For height fields only
    Gradient,
    /// The true normal of a built-in shape: the reference for errors
    Analytic,
    /// Always straight up: the unlit-looking baseline, and a trick for grass
    Up,
}

impl Method {
    /// Every method that can be compared with another, which is all but [`Self::Auto`].
    pub const COMPARED: [Self; 13] = [
        Self::File,
        Self::Faceted,
        Self::Uniform,
        Self::Area,
        Self::Angle,
        Self::Max,
        Self::AreaAngle,
        Self::Ring,
        Self::TangentEdge,
        Self::TangentArea,
        Self::Gradient,
        Self::Analytic,
        Self::Up,
    ];

    /// Whether the mesh has the data that the method takes its normals from.
    pub fn suits(self, mesh: &Mesh) -> bool {
        match self {
            Self::File => mesh.normals.is_some(),
            Self::Analytic => mesh.true_normals.is_some(),
            _ => true,
        }
    }

    /// How it weighs the faces round a vertex, if that is all it does. Stored normals are compared with angle weights.
    pub(crate) fn weight(self) -> Option<Weight> {
        match self {
            Self::Uniform => Some(Weight::Uniform),
            Self::Area => Some(Weight::Area),
            Self::Auto | Self::File | Self::Angle => Some(Weight::Angle),
            Self::Max => Some(Weight::Max),
            Self::AreaAngle => Some(Weight::AreaAngle),
            _ => None,
        }
    }

    /// The best that a mesh offers to measure others against: its true normals, else its stored ones, else its faces'.
    pub fn reference_for(mesh: &Mesh) -> Self {
        match AutoChoice::of(mesh) {
            _ if mesh.true_normals.is_some() => Self::Analytic,
            AutoChoice::Stored => Self::File,
            _ => Self::Faceted,
        }
    }
}

/// The choice of normals.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "app", derive(clap::Args), command(next_help_heading = "Normals"))]
pub struct NormalOptions {
    /// Where the normals come from; a and b are a corner's two edges
    #[cfg_attr(feature = "app", arg(long = "normals", value_enum, default_value_t))]
    pub method: Method,
    /// Keep edges sharper than this many degrees hard [default: 30 for `auto`, else none]
    #[cfg_attr(feature = "app", arg(long, value_name = "DEG", value_parser = crate::options::number_in(0.0, 180.0)))]
    pub crease: Option<f32>,
    /// The reach of `ring`
    #[cfg_attr(feature = "app", arg(long, value_name = "K", default_value_t = USUAL_RINGS, value_parser = clap::value_parser!(u8).range(1..=32)))]
    pub rings: u8,
    /// Keep the edges between the file's smoothing groups hard, as `auto` always does
    #[cfg_attr(feature = "app", arg(long, value_name = "on|off", default_value = "off", action = clap::ArgAction::Set, value_parser = crate::options::on_or_off))]
    pub smoothing_groups: bool,
}

impl Default for NormalOptions {
    fn default() -> Self {
        Method::Auto.into()
    }
}

impl From<Method> for NormalOptions {
    fn from(method: Method) -> Self {
        Self { method, crease: None, rings: USUAL_RINGS, smoothing_groups: false }
    }
}

impl NormalOptions {
    /// Whether the file's own normals are used where it has any.
    pub fn uses_stored(self) -> bool {
        matches!(self.method, Method::Auto | Method::File)
    }
}

/// What [`Method::Auto`] comes to on a mesh.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AutoChoice {
    /// The file's vertex normals, or a grid's central differences.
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

    pub(super) fn without_stored(mesh: &Mesh) -> Self {
        match mesh.smoothing_groups.is_empty() {
            _ if mesh.follows_gltf => Self::Faceted,
            true => Self::Creased,
            false => Self::SmoothingGroups,
        }
    }
}
