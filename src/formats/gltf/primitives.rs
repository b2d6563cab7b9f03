//! A glTF's primitives, gathered into the parts that nodes place.

use std::ops::Range;

use serde_json::Value;

use super::accessor::{Accessor, Layout};
use super::json::{Json, within};
use super::materials::uv_sets;
use super::package::Package;
use crate::error::{Fault, Outcome};

pub const POINTS: u64 = 0;
pub const LINES: u64 = 1;
pub const LINE_LOOP: u64 = 2;
pub const LINE_STRIP: u64 = 3;
pub const TRIANGLES: u64 = 4;
pub const TRIANGLE_STRIP: u64 = 5;
pub const TRIANGLE_FAN: u64 = 6;

pub struct Primitive {
    /// Its place in its mesh.
    pub number: usize,
    pub json: Value,
    pub mode: u64,
    pub index_count: usize,
}

/// Neighbouring primitives of one mesh that share all their vertex data, as a mesh of several materials often does.
pub struct Group {
    pub mesh: usize,
    pub primitives: Vec<Primitive>,
    pub vertex_count: usize,
    /// The vertices that it takes: all, unless other groups draw on the same accessor.
    pub window: Range<usize>,
    pub first_file_face: u64,
}

/// All the groups, and each mesh's range of them.
pub fn groups(package: &Package) -> Outcome<(Vec<Group>, Vec<Range<usize>>)> {
    let (mut groups, mut of_mesh, mut faces) = (Vec::<Group>::new(), Vec::new(), 0);
    for (mesh, json) in package.json["meshes"].items().iter().enumerate() {
        let first = groups.len();
        // The specification has a primitive without positions skipped.
        for (number, json) in
            json["primitives"].items().iter().enumerate().filter(|(_, json)| !json["attributes"]["POSITION"].is_null())
        {
            let count = |index: &Value| {
                Layout::of(package, index)
                    .map(|layout| layout.count)
                    .map_err(within(format!("meshes[{mesh}].primitives[{number}]")))
            };
            let vertex_count = count(&json["attributes"]["POSITION"])?;
            let index_count = if json["indices"].is_null() { vertex_count } else { count(&json["indices"])? };
            let mode = json["mode"].whole().unwrap_or(TRIANGLES);
            if mode > TRIANGLE_FAN {
                return Err(Fault::new(format!("meshes[{mesh}].primitives[{number}]: the mode {mode} is unknown")));
            }
            let primitive = Primitive { number, json: json.clone(), mode, index_count };
            let shares_vertices = |group: &Group| {
                let other = &group.primitives[0].json;
                other["attributes"] == json["attributes"]
                    && other["targets"] == json["targets"]
                    && uv_sets(&package.json, other) == uv_sets(&package.json, json)
            };
            if !groups[first..].last().is_some_and(shares_vertices) {
                groups.push(Group {
                    mesh,
                    primitives: Vec::new(),
                    vertex_count,
                    window: 0..vertex_count,
                    first_file_face: faces,
                });
            }
            faces += primitive.triangle_count() as u64;
            let last = groups.len() - 1;
            groups[last].primitives.push(primitive);
        }
        of_mesh.push(first..groups.len());
    }
    crate::formats::piece::check_size(faces, "triangles")?;
    narrow_windows(package, &mut groups)?;
    Ok((groups, of_mesh))
}

/// Thousands of meshes may share one pool of vertices, and must not each take all of it.
fn narrow_windows(package: &Package, groups: &mut [Group]) -> Outcome<()> {
    let (pool, mut users) =
        (|group: &Group| group.primitives[0].json["attributes"]["POSITION"].whole(), std::collections::HashMap::new());
    groups.iter().for_each(|group| *users.entry(pool(group)).or_insert(0) += 1);
    for group in groups
        .iter_mut()
        .filter(|group| users[&pool(group)] > 1 && group.primitives.iter().all(|primitive| primitive.mode >= TRIANGLES))
    {
        let (mut low, mut end) = (group.vertex_count, 0);
        for primitive in &group.primitives {
            primitive
                .indices(package, group.vertex_count)?
                .into_iter()
                .for_each(|index| (low, end) = (low.min(index as usize), end.max(index as usize + 1)));
        }
        group.window = low.min(end)..end;
    }
    Ok(())
}

impl Primitive {
    pub fn triangle_count(&self) -> usize {
        match self.mode {
            TRIANGLES => self.index_count / 3,
            TRIANGLE_STRIP | TRIANGLE_FAN => self.index_count.saturating_sub(2),
            _ => 0,
        }
    }

    /// Its vertex numbers in the order of drawing.
    pub fn indices(&self, package: &Package, vertex_count: usize) -> Outcome<Vec<u32>> {
        if self.json["indices"].is_null() {
            return Ok((0..vertex_count as u32).collect());
        }
        let indices = Accessor::read(package, &self.json["indices"], 1)?.indices();
        if indices.iter().fold(true, |all, &index| all & (index < vertex_count as u32)) {
            return Ok(indices);
        }
        let index = indices.iter().max().unwrap_or(&0);
        Err(Fault::new(format!(
            "accessors[{}]: vertex {index} is out of range: there are {vertex_count}",
            self.json["indices"]
        )))
    }

    /// Three vertex numbers for each triangle.
    pub fn triangles(&self, mut indices: Vec<u32>) -> Vec<u32> {
        let corners = |triangle: fn(usize) -> [usize; 3]| {
            (0..self.triangle_count()).flat_map(triangle).map(|k| indices[k]).collect()
        };
        match self.mode {
            TRIANGLE_STRIP => corners(|k| [k, k + 1 + k % 2, k + 2 - k % 2]),
            TRIANGLE_FAN => corners(|k| [k + 1, k + 2, 0]),
            _ => {
                indices.truncate(3 * self.triangle_count());
                indices
            }
        }
    }
}
