//! All that is known of one face or vertex.

use std::sync::Arc;

use glam::{DVec3, Vec2, Vec3};

use super::Pick;
use crate::diagnose::Spot;
use crate::mesh::{Bounds, Corner, Mesh, Polygons, newell};
use crate::normals::{self, NormalOptions, Normals};
use crate::topology::Surface;
use crate::{Document, parallel};

/// The most corners of a face, and faces round a vertex, that are listed.
const MOST_LISTED: usize = 64;

pub struct Report {
    pub pick: Pick,
    pub file_face: u32,
    pub part: Arc<str>,
    pub material: Option<String>,
    /// The vertex, or the mean of the face's corners, in the file's coordinates.
    pub position: DVec3,
    pub area: f64,
    /// What the winding gives; `None` if the face is degenerate.
    pub normal: Option<Vec3>,
    pub spot: Spot,
    /// All the face's, or the one at the vertex.
    pub corners: Vec<CornerReport>,
    /// The faces round the vertex, in order.
    pub ring: Vec<Neighbour>,
    /// How many corners, or faces round the vertex, are not listed.
    pub unlisted: usize,
}

pub struct CornerReport {
    /// Counted from 0 in its part. `None` where the file has no vertex table.
    pub vertex: Option<u32>,
    pub uv: Option<Vec2>,
    pub stored: Option<Vec3>,
    pub computed: Vec3,
}

pub struct Neighbour {
    pub face: u32,
    pub file_face: u32,
    pub outline: Vec<Vec3>,
    /// Its share of the picked corner's normal: zero beyond a hard edge, and `None` if the method has no weights.
    pub weight: Option<f32>,
}

impl CornerReport {
    /// Between the stored and the computed normal.
    pub fn degrees_apart(&self) -> Option<f64> {
        let (stored, computed) = (self.stored?.as_dvec3().try_normalize()?, self.computed.as_dvec3());
        Some(stored.cross(computed).length().atan2(stored.dot(computed)).to_degrees())
    }
}

impl Report {
    /// `shown` are the normals that `options` gave. `None` if the mesh has no such face or vertex.
    pub fn new(document: &Document, pick: Pick, options: NormalOptions, shown: &Normals) -> Option<Self> {
        let (mesh, surface, face) = (document.mesh(), document.surface(), pick.face as usize);
        let vertices = (face < mesh.polygons.len()).then(|| mesh.polygons.vertices(face))?;
        let own =
            mesh.polygons.corners_of(face).filter(|corner| pick.vertex.is_none_or(|vertex| vertex == corner.vertex));
        let own: Vec<Corner> = own.take(if pick.vertex.is_some() { 1 } else { MOST_LISTED }).collect();
        let around = Neighbourhood::of(mesh, surface, own.first().map(|_| own.as_slice())?, options);
        let computed = |corner: Corner| if options.uses_stored() { around.normal(corner) } else { shown.get(corner) };
        let first_vertex = mesh.instance_of(pick.face).map_or(0, |instance| instance.vertices.start);
        let describe = |&corner: &Corner| CornerReport {
            vertex: (!mesh.is_soup).then(|| corner.vertex - first_vertex),
            uv: mesh.uvs.as_ref().and_then(|uvs| uvs.get(corner)),
            stored: mesh.normals.as_ref().and_then(|normals| normals.get(corner)),
            computed: computed(corner).unwrap_or_default(),
        };
        let points = || vertices.iter().map(|&vertex| mesh.positions[vertex as usize]);
        let normal = surface.face_normal(face).map(Vec3::from);
        let (position, ring, total) = match pick.vertex {
            Some(vertex) => (mesh.positions[vertex as usize], around.ring(own[0], options), around.faces.len()),
            None => (points().sum::<Vec3>() / vertices.len() as f32, Vec::new(), vertices.len()),
        };
        Some(Self {
            pick,
            file_face: mesh.file_face(pick.face),
            part: mesh.parts.name_at(face),
            material: mesh.material(face).map(|material| material.name.clone()),
            position: mesh.decimal_position(position),
            area: newell(&mesh.positions, vertices).length() / 2.0,
            normal,
            spot: Spot { bounds: Bounds::of(points()), facing: normal.unwrap_or_default(), face: pick.face },
            corners: own.iter().map(describe).collect(),
            ring,
            unlisted: total.saturating_sub(MOST_LISTED),
        })
    }
}

/// The faces round some corners, as a small mesh of their own on which normals are quick to compute.
struct Neighbourhood<'a> {
    mesh: &'a Mesh,
    whole: &'a Surface,
    faces: Vec<u32>,
    surface: Surface,
    normals: Normals,
}

impl<'a> Neighbourhood<'a> {
    fn of(mesh: &'a Mesh, whole: &'a Surface, corners: &[Corner], options: NormalOptions) -> Self {
        let mut wanted = vec![false; whole.positions.len()];
        corners.iter().for_each(|corner| wanted[whole.polygons.corners()[corner.index as usize] as usize] = true);
        let outline = |face: &u32| whole.polygons.vertices(*face as usize);
        let faces = parallel::select(whole.polygons.len(), |face| {
            outline(&(face as u32)).iter().any(|&vertex| wanted[vertex as usize])
        });
        let all: Vec<u32> = faces.iter().flat_map(outline).copied().collect();
        let vertices = parallel::Classes::by_key(all.len(), |corner| all[corner]);
        let mut local = Mesh::new(
            vertices.first_item.iter().map(|&corner| whole.positions[all[corner as usize] as usize]).collect(),
            Polygons::with_sizes(vertices.of_item, faces.iter().map(|face| outline(face).len() as u32)),
        );
        for (place, &face) in faces.iter().enumerate() {
            local.smoothing_groups.set_from(place, mesh.smoothing_groups.get(face as usize));
        }
        let surface = Surface::new(local.positions.clone(), local.polygons.clone(), whole.bounds);
        Self { mesh, whole, faces, normals: normals::normals(&local, &surface, options), surface }
    }

    fn local(&self, corner: Corner) -> Option<Corner> {
        let (face, polygons) = (self.faces.binary_search(&corner.face).ok()?, &self.surface.polygons);
        Some(
            polygons
                .corner(polygons.start(face) + corner.index as usize - self.whole.polygons.start(corner.face as usize)),
        )
    }

    fn normal(&self, corner: Corner) -> Option<Vec3> {
        self.normals.get(self.local(corner)?)
    }

    fn ring(&self, picked: Corner, options: NormalOptions) -> Vec<Neighbour> {
        let (polygons, Some(picked)) = (&self.surface.polygons, self.local(picked)) else { return Vec::new() };
        let size = |face: usize| {
            let in_fan = |corner: Corner| {
                corner.vertex == picked.vertex && self.normals.index(corner) == self.normals.index(picked)
            };
            let term = polygons.corners_of(face).position(in_fan).zip(self.surface.face_normal(face));
            let weight = options.method.weight()?;
            Some(
                term.map_or(0.0, |(k, normal)| weight.term(&self.surface, polygons.vertices(face), k, normal).length()),
            )
        };
        let total: f32 = (0..self.faces.len()).filter_map(size).sum();
        let neighbour = |(place, &face): (usize, &u32)| Neighbour {
            face,
            file_face: self.mesh.file_face(face),
            outline: polygons
                .vertices(place)
                .iter()
                .take(MOST_LISTED)
                .map(|&vertex| self.surface.positions[vertex as usize])
                .collect(),
            weight: size(place).map(|size| if total > 0.0 { size / total } else { 0.0 }),
        };
        self.faces.iter().enumerate().take(MOST_LISTED).map(neighbour).collect()
    }
}
