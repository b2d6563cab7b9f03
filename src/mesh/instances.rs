//! Parts that a file places one or more times.
//!
//! Every placement is laid out in the mesh's arrays, so that all algorithms see one plain mesh.
//! An [`Instance`] leads back from there to the part as the file has it.

use std::ops::Range;

use glam::{DMat3, Vec3};

use super::{Edit, Mesh};

/// One placement of a part.
#[derive(Debug, Clone, PartialEq)]
pub struct Instance {
    /// Its faces in the mesh.
    pub faces: Range<u32>,
    /// Its vertices in the mesh.
    pub vertices: Range<u32>,
    /// Its entries in the mesh's table of stored normals.
    pub normals: Range<u32>,
    /// Which part it places, by the format's own count.
    pub part: u32,
    /// The file's number for the part's first face.
    pub first_file_face: u32,
    /// Instances in one body are welded to each other, and to no others.
    pub body: u32,
    /// How the part is turned and scaled. If this mirrors it, its faces are already reversed to suit.
    pub linear: DMat3,
}

impl Mesh {
    /// The instance that a face belongs to, in a format that has them.
    pub fn instance_of(&self, face: u32) -> Option<&Instance> {
        self.instances.get(self.instances.partition_point(|instance| instance.faces.end <= face))
    }

    /// The file's own number for a face. The copies of an instanced face share one.
    pub fn file_face(&self, face: u32) -> u32 {
        self.instance_of(face).map_or(face, |instance| instance.first_file_face + face - instance.faces.start)
    }

    /// The first face that has this number in the file.
    pub fn face_numbered(&self, number: u32) -> Option<u32> {
        let in_instance =
            |instance: &Instance| instance.faces.clone().nth(number.checked_sub(instance.first_file_face)? as usize);
        match self.instances.is_empty() {
            true => ((number as usize) < self.polygons.len()).then_some(number),
            false => self.instances.iter().find_map(in_instance),
        }
    }

    /// The file's own numbers for these faces, in order and each once.
    pub fn file_faces(&self, faces: &[u32]) -> Vec<u32> {
        let mut numbers: Vec<u32> = faces.iter().map(|&face| self.file_face(face)).collect();
        if !self.instances.is_empty() {
            numbers.sort_unstable();
            numbers.dedup();
        }
        numbers
    }

    /// The instances, grouped by the part that they place.
    pub(crate) fn instances_by_part(&self) -> Vec<Vec<&Instance>> {
        let mut all: Vec<&Instance> = self.instances.iter().collect();
        // One that is squashed flat, as a hidden node often is, cannot stand for its part.
        all.sort_by_key(|instance| (instance.part, instance.linear.determinant() == 0.0));
        all.chunk_by(|a, b| a.part == b.part).map(<[_]>::to_vec).collect()
    }

    /// Whether an index into one of the mesh's tables lies in a part's first instance, which stands for the part.
    pub(crate) fn in_first_instance(&self, range_of: fn(&Instance) -> &Range<u32>) -> impl Fn(u32) -> bool + Sync {
        let mut repeats: Vec<Range<u32>> = self
            .instances_by_part()
            .iter()
            .flat_map(|copies| &copies[1..])
            .map(|copy| range_of(copy).clone())
            .collect();
        repeats.sort_by_key(|range| (range.start, range.end));
        move |index| {
            repeats.get(repeats.partition_point(|range| range.end <= index)).is_none_or(|range| range.start > index)
        }
    }
}

impl Edit {
    /// Given new normals for each part's first instance, adds the same for its others.
    pub(crate) fn repeat_normals_in_instances(&mut self, mesh: &Mesh) {
        let (mut normals, mut corner_normals) = (Vec::new(), Vec::new());
        for copies in mesh.instances_by_part().into_iter().filter(|copies| copies.len() > 1) {
            let (first, span) =
                (copies[0], mesh.polygons.span(copies[0].faces.start as usize..copies[0].faces.end as usize));
            let own = self.normals_in(first.normals.start as usize..first.normals.end as usize);
            let own_corners =
                &self.corner_normals[self.corner_normals.partition_point(|entry| (entry.0 as usize) < span.start)..];
            for copy in &copies[1..] {
                let carried = |normal| turned(copy.linear.inverse().transpose() * first.linear.transpose(), normal);
                normals.extend(
                    own.iter()
                        .map(|&(index, normal)| (index - first.normals.start + copy.normals.start, carried(normal))),
                );
                for &(corner, normal) in own_corners.iter().take_while(|entry| span.contains(&(entry.0 as usize))) {
                    let corner = mesh.polygons.corner(corner as usize);
                    let mut same_face =
                        mesh.polygons.corners_of((corner.face - first.faces.start + copy.faces.start) as usize);
                    let twin = same_face
                        .find(|other| other.vertex - copy.vertices.start == corner.vertex - first.vertices.start);
                    corner_normals.extend(twin.map(|twin| (twin.index, carried(normal))));
                }
            }
        }
        for (list, more) in [(&mut self.normals, normals), (&mut self.corner_normals, corner_normals)] {
            list.extend(more);
            list.sort_by_key(|entry| entry.0);
            list.dedup_by_key(|entry| entry.0);
        }
    }
}

/// The vector in its new direction, at its old length.
pub(crate) fn turned(matrix: DMat3, vector: Vec3) -> Vec3 {
    (matrix * vector.as_dvec3())
        .try_normalize()
        .map_or(vector, |direction| (direction * vector.as_dvec3().length()).as_vec3())
}
