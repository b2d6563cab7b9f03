//! Shading normals, computed on the CPU. `docs/normals.md` gives each formula.

mod creases;
mod deviation;
mod from_tangents;
mod gradient;
mod hard_edges;
mod method;
mod ring;
mod smooth;
mod stored;
mod tangents;
mod weights;

use std::sync::Arc;

use glam::Vec3;

use crate::mesh::{Attribute, Mapping, Mesh};
use crate::parallel;
use crate::topology::Surface;
use creases::Creases;
pub use deviation::Deviation;
pub use hard_edges::hard_edges;
pub use method::{AUTO_CREASE, AutoChoice, Method, NormalOptions};
pub(crate) use smooth::unit;
pub use tangents::{TangentSource, tangents};

pub use crate::mesh::frames::face_tangent;
pub(crate) use weights::Weight;

/// A finite unit normal for every corner of a mesh.
pub type Normals = Attribute<Vec3>;

/// Stands in where geometry gives no direction at all.
const FALLBACK: Vec3 = Vec3::Z;

/// Computes normals for `mesh`, whose welded form is `surface`.
///
/// A method whose data the mesh lacks, such as `file` with no stored normals, computes them as `auto` would.
pub fn normals(mesh: &Mesh, surface: &Surface, options: NormalOptions) -> Normals {
    let groups = Some(&mesh.smoothing_groups).filter(|groups| !groups.is_empty());
    let creases = Creases { angle: options.crease, groups: groups.filter(|_| options.smoothing_groups) };
    // Once the surface is cut open along its hard edges, a method for smooth surfaces applies as it is.
    let on_cut_surface = |method: &dyn Fn(&Surface) -> Vec<Vec3>| {
        let cut = creases::cut(surface, creases);
        Attribute { values: Arc::new(method(&cut)), mapping: Mapping::Indexed(cut.polygons.corners().clone()) }
    };
    let automatic = || match AutoChoice::without_stored(mesh) {
        AutoChoice::Faceted if options.crease.is_none() => faceted(surface),
        _ => creases::normals(
            surface,
            Weight::Angle,
            Creases { angle: options.crease.or(groups.is_none().then_some(AUTO_CREASE)), groups },
        ),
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
        (Method::Analytic, _) => {
            mesh.true_normals.as_ref().map_or_else(automatic, |exact| stored::normals(mesh, exact, automatic))
        }
        (Method::Faceted, _) => faceted(surface),
        (Method::Uniform | Method::Area | Method::Angle | Method::Max | Method::AreaAngle, _) => {
            creases::normals(surface, options.method.weight().unwrap_or(Weight::Angle), creases)
        }
        (Method::Ring, _) => on_cut_surface(&|cut| ring::vertex_normals(cut, options.rings)),
        (Method::TangentEdge, _) => {
            on_cut_surface(&|cut| from_tangents::vertex_normals(mesh, cut, from_tangents::Term::Edge))
        }
        (Method::TangentArea, _) => {
            on_cut_surface(&|cut| from_tangents::vertex_normals(mesh, cut, from_tangents::Term::Area))
        }
        (Method::Gradient, _) => on_cut_surface(&|cut| gradient::vertex_normals(cut, mesh.up)),
        (Method::Up, _) => Attribute::per_vertex(vec![mesh.up.vector(); mesh.positions.len()]),
    }
}

fn faceted(surface: &Surface) -> Normals {
    let normal = |face| surface.face_normal(face).map_or(FALLBACK, Vec3::from);
    Attribute::per_face(parallel::tabulate(surface.polygons.len(), normal))
}
