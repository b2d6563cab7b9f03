//! Mesh to OBJ, with a material library and its images beside it.

use std::collections::HashMap;
use std::fmt::Write as _;
use std::io::Write;
use std::sync::Arc;

use glam::Vec2;

use crate::error::Outcome;
use crate::formats::companions::{Companions, plain_name};
use crate::formats::export::Export;
use crate::formats::output::write_blocks;
use crate::formats::words::Words;
use crate::mesh::{Corner, Material, Mesh, SplitVertices, Texture, Wrap, vector_key};
use crate::parallel::Classes;

const NO_MATERIAL: &str = "none";

pub fn write(out: &mut dyn Write, export: &Export, companions: &mut Companions) -> Outcome<()> {
    let (mesh, polygons) = (export.mesh, export.polygons);
    let names = material_names(mesh);
    if !names.is_empty() {
        let library = library(mesh, &names, companions)?;
        writeln!(out, "mtllib {}", companions.add(&format!("{}.mtl", companions.stem()), library.as_bytes())?)?;
    }
    // Colours belong to vertices here, so a vertex with two becomes two.
    let split = SplitVertices::new(export.positions.len(), polygons, |corner| export.color(corner));
    write_blocks(out, split.len(), |vertices, text| {
        for corner in vertices.map(|vertex| split.corner(vertex)) {
            text.word("v");
            export.spell_position(corner.vertex, |_, word| text.word(word));
            text.reals(
                export.color(corner).iter().flat_map(|color| &color[..3]).map(|&channel| f32::from(channel) / 255.0),
            );
            text.push(b'\n');
            if polygons.is_empty() && export.has_normals() {
                line(text, "vn", export.normal(corner).to_array());
            }
        }
    })?;
    let corner_count = polygons.corners().len();
    let uv = |corner: Corner| export.uv(corner).unwrap_or(Vec2::ZERO).to_array();
    let uvs = mesh
        .uvs
        .as_ref()
        .map(|_| Classes::by_key(corner_count, |corner| uv(polygons.corner(corner)).map(f32::to_bits)));
    let normals = Classes::by_key(corner_count, |corner| vector_key(export.normal(polygons.corner(corner))));
    if let Some(uvs) = &uvs {
        table(out, export, uvs, |text, corner| line(text, "vt", uv(corner)))?;
    }
    table(out, export, &normals, |text, corner| line(text, "vn", export.normal(corner).to_array()))?;

    write_blocks(out, polygons.len(), |faces, text| {
        for (run, material) in mesh.face_materials.within(faces) {
            if !names.is_empty() && (run.start == 0 || mesh.face_materials.get(run.start - 1) != material) {
                text.extend(
                    format!("usemtl {}\n", names.get(material as usize).map_or(NO_MATERIAL, String::as_str)).bytes(),
                );
            }
            for corners in run.map(|face| polygons.range(face)).filter(|corners| corners.len() >= 3) {
                text.word("f");
                for corner in corners {
                    text.integers([split.of_corner[corner] + 1]);
                    for classes in [uvs.as_ref(), Some(&normals)] {
                        text.push(b'/');
                        classes.inspect(|classes| {
                            text.extend(itoa::Buffer::new().format(classes.of_item[corner] + 1).bytes())
                        });
                    }
                }
                text.push(b'\n');
            }
        }
    })?;
    mesh.lines.iter().try_for_each(|[from, to]| writeln!(out, "l {} {}", from + 1, to + 1))?;
    let is_plain_cloud = polygons.is_empty() && mesh.lines.is_empty();
    Ok(mesh.points.iter().filter(|_| !is_plain_cloud).try_for_each(|point| writeln!(out, "p {}", point + 1))?)
}

fn line<const N: usize>(text: &mut Vec<u8>, keyword: &str, values: [f32; N]) {
    text.word(keyword);
    text.reals(values);
    text.push(b'\n');
}

fn table(
    out: &mut dyn Write,
    export: &Export,
    classes: &Classes,
    row: impl Fn(&mut Vec<u8>, Corner) + Sync,
) -> Outcome<()> {
    write_blocks(out, classes.first_item.len(), |range, text| {
        classes.first_item[range].iter().for_each(|&corner| row(text, export.polygons.corner(corner as usize)));
    })
}

/// Names that are distinct, and cannot break out of their line.
fn material_names(mesh: &Mesh) -> Vec<String> {
    let mut taken = std::collections::HashSet::from([NO_MATERIAL.to_owned(), String::new()]);
    let name = |(number, material): (usize, &Material)| {
        let mut name = plain_name(&material.name);
        while !taken.insert(name.clone()) {
            name += &format!("_{number}");
        }
        name
    };
    mesh.materials.iter().enumerate().map(name).collect()
}

fn library(mesh: &Mesh, names: &[String], companions: &mut Companions) -> Outcome<String> {
    let (mut text, mut files) = (String::new(), HashMap::new());
    let mut map = |texture: &Texture| -> Outcome<String> {
        let key = Arc::as_ptr(&texture.image);
        if !files.contains_key(&key) {
            let (bytes, extension) = texture.image.portable()?;
            files.insert(key, companions.add(&format!("{}-{}.{extension}", companions.stem(), files.len()), &bytes)?);
        }
        let (matrix, offset, mut options) = (texture.transform.matrix2, texture.transform.translation, String::new());
        if texture.transform != glam::Affine2::IDENTITY {
            options += &format!("-s {} {} 1 -o {} {} 0 ", matrix.x_axis.x, matrix.y_axis.y, offset.x, offset.y);
        }
        Ok(options + if texture.wrap == [Wrap::Clamp; 2] { "-clamp on " } else { "" } + &files[&key])
    };
    let plain = Material::default();
    let unassigned =
        mesh.face_materials.within(0..mesh.polygons.len()).any(|(_, material)| material as usize >= names.len());
    for (name, material) in
        names.iter().map(String::as_str).zip(mesh.materials.iter()).chain(unassigned.then_some((NO_MATERIAL, &plain)))
    {
        let [red, green, blue] = material.base_color.to_array();
        let _ = writeln!(text, "newmtl {name}\nKd {red} {green} {blue}");
        if let Some(texture) = &material.texture {
            let _ = writeln!(text, "map_Kd {}", map(texture)?);
        }
        if let Some(texture) = &material.normal_map {
            let _ = writeln!(text, "map_Bump -bm {} {}", material.normal_strength, map(texture)?);
        }
    }
    Ok(text)
}
