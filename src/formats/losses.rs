//! What a format cannot hold of a mesh.

use super::{Format, off, three_mf};
use crate::mesh::{Material, Mesh};
use crate::topology::{Edges, Surface};

/// A sentence for each kind of loss.
pub fn losses(mesh: &Mesh, surface: &Surface, format: Format) -> Vec<String> {
    use Format::{Glb, Obj, Off, Ply, Stl, ThreeMf};
    let any_material = |test: fn(&Material) -> bool| mesh.materials.iter().any(test);
    let repeats = mesh.instances_by_part().iter().any(|copies| copies.len() > 1);
    let holds_unit =
        |metres| format == Glb && metres == 1.0 || format == ThreeMf && three_mf::unit_name(metres).is_some();
    let features: [(&str, bool, &[Format]); 14] = [
        ("vertex normals", true, &[Obj, Ply, Off, Glb]),
        (
            "polygons (they are cut into triangles)",
            !mesh.polygons.all_triangles(),
            if off::keeps_polygons(mesh) { &[Obj, Off] } else { &[Obj] },
        ),
        (
            "UVs",
            mesh.uvs.is_some() && !(format == ThreeMf && any_material(|m| m.texture.is_some())),
            &[Obj, Ply, Off, Glb],
        ),
        ("a second set of UVs", mesh.normal_map_uvs.is_some(), &[Glb]),
        ("colours", mesh.colors.is_some(), &[Obj, Ply, Off, Glb, ThreeMf]),
        ("materials", !mesh.materials.is_empty() && format == Stl, &[]),
        (
            "materials (their colours are given to the vertices)",
            !mesh.materials.is_empty() && format != Stl,
            &[Obj, Glb, ThreeMf],
        ),
        ("textures", any_material(|material| material.texture.is_some()), &[Obj, Glb, ThreeMf]),
        ("normal maps", any_material(|material| material.normal_map.is_some()), &[Obj, Glb]),
        ("double-sided materials", any_material(|material| material.double_sided), &[Glb]),
        ("lines", !mesh.lines.is_empty(), &[Obj, Ply, Glb]),
        ("points", !mesh.points.is_empty() && !mesh.polygons.is_empty(), &[Obj, Glb]),
        ("stored tangents", mesh.tangents.is_some() && any_material(|material| material.normal_map.is_some()), &[]),
        ("the unit of length", mesh.unit.is_some_and(|metres| !holds_unit(metres)), &[]),
    ];
    let lost: Vec<&str> = features
        .iter()
        .filter(|(_, present, held_by)| *present && !held_by.contains(&format))
        .map(|feature| feature.0)
        .collect();
    let notes = [
        (!lost.is_empty()).then(|| format!("{format} is written without {}", lost.join(", "))),
        repeats.then(|| "instanced parts are written once for each place where they stand".to_owned()),
        (format == ThreeMf && !is_closed(surface))
            .then(|| "3MF expects a closed solid, and this has open or non-manifold edges".to_owned()),
    ];
    notes.into_iter().flatten().collect()
}

fn is_closed(surface: &Surface) -> bool {
    let edges = Edges::new(surface, |_| true);
    edges.open.is_empty() && edges.non_manifold.is_empty()
}
