//! Joining the pieces of an OBJ file into a mesh.

use std::collections::HashMap;
use std::sync::Arc;

use glam::DVec3;
use rayon::prelude::*;

use super::mtl;
use super::statements::{NORMAL, State, Statements, TABLES, TableSizes, UV, VERTEX};
use crate::error::{Fault, Outcome};
use crate::formats::piece::{FaceSizes, check_size, join_padded};
use crate::formats::scanner::{Scanner, line_boundary};
use crate::formats::{SideFiles, Source};
use crate::mesh::{Attribute, Material, Mesh, NONE, UNCOLORED};
use crate::parallel::{self, concat};

pub fn read(source: &Source, origin: DVec3, side_files: &mut SideFiles) -> Outcome<Mesh> {
    let ranges = source.pieces(0, line_boundary)?;
    let mut pieces =
        source.map(&ranges, |k, text| Statements::parse(Scanner::new(text, ranges[k].start), origin, None))?;
    let sizes = table_sizes(&pieces)?;
    if let Some(bad) = pieces.par_iter_mut().zip(&sizes).position_first(|(piece, sizes)| !resolve(piece, sizes)) {
        let text = source.read(ranges[bad].clone())?;
        Statements::parse(Scanner::new(&text, ranges[bad].start), origin, Some(sizes[bad]))?;
        return Err(Fault::new("an index is out of range"));
    }

    let corners = concat(&pieces, |piece| &piece.corners[VERTEX].values);
    let polygons = FaceSizes::join(pieces.iter().map(|piece| &piece.sizes), corners);
    let mut mesh = Mesh::new(concat(&pieces, |piece| &piece.positions), polygons);
    let mut indices = |table: usize| {
        let indices = join_padded(&pieces, |p| &p.corners[table].values, |p| p.corners[VERTEX].values.len(), NONE)?;
        if sizes[0].total[table] == 0 {
            side_files.warn(format!("faces refer to a {}, but the file has none", TABLES[table]));
            return None;
        }
        Some(indices)
    };
    mesh.uvs = indices(UV).map(|indices| Attribute::indexed(concat(&pieces, |piece| &piece.uvs), indices));
    let normals = concat(&pieces, |piece| &piece.normals);
    mesh.normals = match indices(NORMAL) {
        Some(indices) => Some(Attribute::indexed(normals, indices)),
        None => {
            (mesh.polygons.is_empty() && normals.len() == mesh.positions.len()).then(|| Attribute::per_vertex(normals))
        }
    };
    mesh.colors = join_padded(&pieces, |p| &p.colors, |p| p.positions.len(), UNCOLORED).map(Attribute::per_vertex);
    mesh.lines = Arc::new(concat(&pieces, |piece| piece.line_ends.values.as_chunks().0));
    mesh.points = Arc::new(concat(&pieces, |piece| &piece.points.values));
    apply_states(&mut mesh, &pieces, side_files);
    Ok(mesh)
}

fn table_sizes(pieces: &[Statements]) -> Outcome<Vec<TableSizes>> {
    let starts =
        [VERTEX, UV, NORMAL].map(|table| parallel::starts(pieces.iter().map(|piece| piece.table_sizes()[table])));
    let before = |piece: usize| [VERTEX, UV, NORMAL].map(|table| starts[table][piece]);
    let total = before(pieces.len());
    total.iter().try_for_each(|&count| check_size(count as u64, "vertices"))?;
    check_size(pieces.iter().map(|piece| piece.corners[VERTEX].values.len() as u64).sum(), "face corners")?;
    Ok((0..pieces.len()).map(|piece| TableSizes { before: before(piece), total }).collect())
}

/// Makes a piece's indices count from the file's start, and says whether all are in range.
fn resolve(piece: &mut Statements, TableSizes { before, total }: &TableSizes) -> bool {
    let [vertices, uvs, normals] = &mut piece.corners;
    let lists =
        [(vertices, VERTEX), (&mut piece.line_ends, VERTEX), (&mut piece.points, VERTEX), (uvs, UV), (normals, NORMAL)];
    lists
        .into_iter()
        .all(|(list, table)| list.resolve(before[table], total[table]) || table != VERTEX && total[table] == 0)
}

fn apply_states(mesh: &mut Mesh, pieces: &[Statements], side_files: &mut SideFiles) {
    let mut library = mtl::read_libraries(pieces.iter().flat_map(|piece| &piece.libraries), side_files);
    let library_was_read = !library.is_empty();
    let (mut materials, mut numbers) = (Vec::new(), HashMap::new());
    for (piece, first_face) in pieces.iter().zip(parallel::starts(pieces.iter().map(|piece| piece.sizes.len()))) {
        for (face, state) in &piece.states {
            match state {
                State::SmoothingGroup(group) => mesh.smoothing_groups.set_from(first_face + face, *group),
                State::Part(name) => mesh.parts.begin(first_face + face, name.as_str().into()),
                State::Material(name) => {
                    let number = *numbers.entry(name).or_insert_with(|| {
                        let defined = library.remove(name).map(|entry| entry.into_material(side_files));
                        if defined.is_none() && library_was_read {
                            side_files.warn(format!("material `{name}` is not in the material library"));
                        }
                        materials
                            .push(defined.unwrap_or_else(|| Material { name: name.clone(), ..Material::default() }));
                        materials.len() as u32 - 1
                    });
                    mesh.face_materials.set_from(first_face + face, number);
                }
            }
        }
    }
    mesh.materials = Arc::new(materials);
}
