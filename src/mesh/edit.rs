//! A repair, as data. The same edit drives the preview, undo and saving.

use std::ops::Range;
use std::sync::Arc;

use glam::Vec3;

use super::frames::frames_to_mirror;
use super::{Attribute, Corner, Mapping, Mesh, Polygons};

/// Changes to a mesh as it was read. Each list is in order of its first field, without repeats.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Edit {
    /// Faces whose winding is reversed. The first corner stays first, so that a fan cuts a polygon as before.
    pub reversed: Vec<u32>,
    /// New values for entries in the table of stored normals.
    pub normals: Vec<(u32, Vec3)>,
    /// Corners, numbered before any reversal, that need another normal than the entry they share.
    pub corner_normals: Vec<(u32, Vec3)>,
    /// Normals that take the place of all the stored ones, for the corners as they are after the reversals.
    pub all_normals: Option<Attribute<Vec3>>,
}

impl Edit {
    /// Whether it changes nothing.
    pub fn is_empty(&self) -> bool {
        self.reversed.is_empty() && self.keeps_normals()
    }

    fn keeps_normals(&self) -> bool {
        self.normals.is_empty() && self.corner_normals.is_empty() && self.all_normals.is_none()
    }

    /// The mesh after the edit. What does not change is shared.
    ///
    /// Where a normal turns over, a stored tangent changes its sign if its bitangent would leave the UVs.
    pub fn apply(&self, mesh: &Mesh) -> Mesh {
        let mut edited = self.apply_to_faces_and_normals(mesh);
        let mirrored = if self.may_mirror_frames(mesh) { frames_to_mirror(mesh, &edited) } else { Vec::new() };
        if let Some((old, new)) = mesh.tangents.as_ref().zip(edited.tangents.as_mut()) {
            for corner in mirrored {
                Arc::make_mut(&mut new.values)[old.index(corner) as usize].w *= -1.0;
            }
        }
        edited
    }

    /// A corner of `mesh` for each stored tangent that changes its sign.
    pub(crate) fn mirrored_frames(&self, mesh: &Mesh) -> Vec<Corner> {
        if !self.may_mirror_frames(mesh) {
            return Vec::new();
        }
        frames_to_mirror(mesh, &self.apply_to_faces_and_normals(mesh))
    }

    fn may_mirror_frames(&self, mesh: &Mesh) -> bool {
        !self.keeps_normals() && mesh.tangents.is_some()
    }

    fn apply_to_faces_and_normals(&self, mesh: &Mesh) -> Mesh {
        let mut normals = mesh.normals.clone();
        if let Some(normals) = &mut normals {
            self.replace_normals(normals);
        }
        Mesh {
            polygons: self.apply_to_polygons(&mesh.polygons),
            normals: self.all_normals.clone().or_else(|| self.apply_to_attribute(&mesh.polygons, normals)),
            true_normals: self.apply_to_attribute(&mesh.polygons, mesh.true_normals.clone()),
            uvs: self.apply_to_attribute(&mesh.polygons, mesh.uvs.clone()),
            normal_map_uvs: self.apply_to_attribute(&mesh.polygons, mesh.normal_map_uvs.clone()),
            tangents: self.apply_to_attribute(&mesh.polygons, mesh.tangents.clone()),
            colors: self.apply_to_attribute(&mesh.polygons, mesh.colors.clone()),
            ..mesh.clone()
        }
    }

    pub(crate) fn apply_to_polygons(&self, polygons: &Polygons) -> Polygons {
        if self.reversed.is_empty() {
            return polygons.clone();
        }
        let mut corners = polygons.corners().to_vec();
        self.reverse_in(polygons, &mut corners);
        polygons.with_corners(corners)
    }

    fn apply_to_attribute<T>(&self, polygons: &Polygons, mut attribute: Option<Attribute<T>>) -> Option<Attribute<T>> {
        if let Some(Attribute { mapping: Mapping::Indexed(indices), .. }) = &mut attribute
            && !self.reversed.is_empty()
        {
            self.reverse_in(polygons, Arc::make_mut(indices).as_mut_slice());
        }
        attribute
    }

    fn reverse_in(&self, polygons: &Polygons, by_corner: &mut [u32]) {
        for &face in &self.reversed {
            if let Some((_, rest)) = by_corner[polygons.range(face as usize)].split_first_mut() {
                rest.reverse();
            }
        }
    }

    fn replace_normals(&self, normals: &mut Attribute<Vec3>) {
        for &(index, normal) in &self.normals {
            Arc::make_mut(&mut normals.values)[index as usize] = normal;
        }
        if let Mapping::Indexed(indices) = &mut normals.mapping {
            for &(corner, normal) in &self.corner_normals {
                Arc::make_mut(indices)[corner as usize] = normals.values.len() as u32;
                Arc::make_mut(&mut normals.values).push(normal);
            }
        }
    }

    /// The reversed faces among these.
    pub(crate) fn reversed_in(&self, faces: Range<usize>) -> &[u32] {
        let place = |face: usize| self.reversed.partition_point(|&other| (other as usize) < face);
        &self.reversed[place(faces.start)..place(faces.end)]
    }

    /// The replaced normals among these.
    pub(crate) fn normals_in(&self, indices: Range<usize>) -> &[(u32, Vec3)] {
        let place = |index: usize| self.normals.partition_point(|entry| (entry.0 as usize) < index);
        &self.normals[place(indices.start)..place(indices.end)]
    }

    /// Whether a face is reversed.
    pub(crate) fn reverses(&self, face: usize) -> bool {
        self.reversed.binary_search(&(face as u32)).is_ok()
    }

    /// The new value of a stored normal, if it has one.
    pub(crate) fn normal(&self, index: usize) -> Option<Vec3> {
        self.normals.binary_search_by_key(&(index as u32), |entry| entry.0).ok().map(|place| self.normals[place].1)
    }
}
