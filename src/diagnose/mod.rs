//! What is wrong with a mesh, and the edit that repairs it.

mod maps;
mod places;
mod stored_normals;

use glam::Vec2;

pub use crate::finding::{Finding, Kind, Severity};
use crate::mesh::{Edit, Mesh};
use crate::orient::{OrientOptions, Orientation, Orienter};
use crate::parallel;
use crate::topology::{Connectivity, Role, Surface};
pub use places::{Spot, spots};
pub(crate) use stored_normals::{Scope, StoredNormals};

/// The findings on a mesh, worst first, and the edit that mends the errors among them.
#[derive(Debug, Clone, Default)]
pub struct Diagnosis {
    /// At most one of each kind.
    pub findings: Vec<Finding>,
    /// Empty for a sound mesh.
    pub repair: Edit,
}

impl Diagnosis {
    /// The finding of this kind, if there is one.
    pub fn finding(&self, kind: Kind) -> Option<&Finding> {
        self.findings.iter().find(|finding| finding.kind == kind)
    }

    /// Whether any finding is an error.
    pub fn has_errors(&self) -> bool {
        self.findings.iter().any(|finding| finding.kind.severity() == Severity::Error)
    }
}

/// Examines `mesh`, whose welded form is `surface`.
pub fn diagnose(mesh: &Mesh, surface: &Surface, options: OrientOptions) -> Diagnosis {
    let connectivity = Connectivity::new(surface);
    // The second part keeps the other threads busy during the serial steps of the first.
    let ((orientation, stored), (degenerate, invalid, [two_sided, copies])) = rayon::join(
        || settle(mesh, surface, &connectivity, options),
        || {
            (
                degenerate_faces(surface),
                invalid_positions(mesh),
                [Role::TwoSided, Role::Copy].map(|role| connectivity.faces_with(role)),
            )
        },
    );
    let reversed = &orientation.reversed;
    let mut uncertain = orientation.uncertain;
    uncertain.retain(|&face| !reversed[face as usize]);

    let on_faces = |kind, faces| Finding::on_faces(kind, mesh, faces);
    let on_edges = |kind, half_edges: &[u32]| Finding::on_edges(kind, mesh, &connectivity.edges, half_edges);
    let counted = |kind, (faces, count)| Finding { count, ..on_faces(kind, faces) };
    let mut findings = vec![
        on_faces(Kind::InvertedFaces, stored.edit.reversed.clone()),
        counted(Kind::OpposedNormals, stored.opposed),
        counted(Kind::InvalidNormals, stored.invalid),
        counted(Kind::InvalidPositions, invalid),
        on_faces(Kind::NonOrientable, orientation.non_orientable),
        on_edges(Kind::NonManifoldEdges, &connectivity.edges.non_manifold),
        on_faces(Kind::DegenerateFaces, degenerate),
        on_faces(Kind::DuplicateFaces, copies),
        on_faces(Kind::UncertainOrientation, uncertain),
        on_edges(Kind::OpenEdges, &connectivity.edges.open),
        on_faces(Kind::TwoSidedFaces, two_sided),
        counted(Kind::NestedShells, orientation.nested),
        on_faces(Kind::MirroredUvs, mirrored_uvs(mesh, reversed)),
    ];
    findings.extend(maps::findings(mesh));
    findings.retain(|finding| finding.count > 0);
    findings.sort_by_key(|finding| finding.kind.severity());
    Diagnosis { findings, repair: stored.edit }
}

/// Orients the mesh, and then the result, until that leads back to a state already seen.
///
/// A repaired file earns more trust than the faulty one did, which can change a close verdict.
/// Going on until the verdicts stand means that a second repair finds nothing to do.
fn settle(
    mesh: &Mesh,
    surface: &Surface,
    connectivity: &Connectivity,
    options: OrientOptions,
) -> (Orientation, StoredNormals) {
    const MOST_PASSES: usize = 12;
    let (mut orienter, mut seen) = (Orienter::default(), vec![vec![false; mesh.polygons.len()]]);
    let mut orientation = orienter.orient(mesh, surface, connectivity, options);
    loop {
        let stored = StoredNormals::check(
            mesh,
            surface,
            &orientation.reversed,
            Scope::All { sideless: &orientation.non_orientable },
        );
        if orientation.exact || seen.contains(&orientation.reversed) || seen.len() == MOST_PASSES {
            return (orientation, stored);
        }
        let repaired = surface.edited(&stored.edit);
        let mut next = orienter.orient(&stored.edit.apply(mesh), &repaired, &Connectivity::new(&repaired), options);
        next.reversed.iter_mut().zip(&orientation.reversed).for_each(|(now, before)| *now ^= before);
        next.exact = false;
        if next.reversed == orientation.reversed {
            return (next, stored);
        }
        seen.push(std::mem::replace(&mut orientation, next).reversed);
    }
}

fn has_invalid_position(positions: &[glam::Vec3], vertices: &[u32]) -> bool {
    vertices.iter().any(|&vertex| !positions[vertex as usize].is_finite())
}

fn invalid_positions(mesh: &Mesh) -> (Vec<u32>, usize) {
    let count = parallel::select(mesh.positions.len(), |vertex| !mesh.positions[vertex].is_finite()).len();
    let faces = if count > 0 { mesh.polygons.len() } else { 0 };
    (parallel::select(faces, |face| has_invalid_position(&mesh.positions, mesh.polygons.vertices(face))), count)
}

fn degenerate_faces(surface: &Surface) -> Vec<u32> {
    parallel::select(surface.polygons.len(), |face| {
        surface.face_normal(face).is_none()
            && !has_invalid_position(&surface.positions, surface.polygons.vertices(face))
    })
}

/// Faces that run clockwise in UV space once they are wound rightly.
fn mirrored_uvs(mesh: &Mesh, reversed: &[bool]) -> Vec<u32> {
    let Some(uvs) = &mesh.uvs else { return Vec::new() };
    parallel::select(mesh.polygons.len(), |face| {
        let mut corners = mesh.polygons.corners_of(face).map(|corner| uvs.get(corner).unwrap_or(Vec2::NAN));
        let Some(first) = corners.next() else { return false };
        let (mut area, mut reach, mut previous) = (0.0, 0.0f32, Vec2::ZERO);
        for spoke in corners.map(|uv| uv - first) {
            (area, reach, previous) = (area + previous.perp_dot(spoke), reach.max(spoke.length_squared()), spoke);
        }
        (if reversed[face] { area } else { -area }) > 1e-4 * reach
    })
}
