//! Mesh to 3MF: one object, with its colours and textures.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{UNITS, unit_name};
use crate::error::{Fault, Outcome};
use crate::formats::export::Export;
use crate::formats::output::write_blocks;
use crate::mesh::{Color, Corner, Texture, UNCOLORED, Wrap, color};
use crate::parallel::Classes;

const DECLARATION: &str = r#"<?xml version="1.0" encoding="UTF-8"?>"#;
const SCHEMAS: &str = "http://schemas.microsoft.com/3dmanufacturing";
const PACKAGE: &str = "http://schemas.openxmlformats.org/package/2006";

/// Resource ids. Each textured material takes two more, for its image and its coordinates.
const OBJECT: usize = 1;
const MATERIALS: usize = 2;
const COLORS: usize = 3;
const FIRST_TEXTURE: usize = 4;

pub fn write(out: &mut dyn Write, export: &Export) -> Outcome<()> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_level(Some(2));
    let mut add = |name: &str, bytes: &[u8]| {
        zip.start_file(name, options).map_err(Fault::new).and_then(|()| Ok(zip.write_all(bytes)?))
    };
    let kinds = [
        ("rels", "application/vnd.openxmlformats-package.relationships+xml"),
        ("model", "application/vnd.ms-package.3dmanufacturing-3dmodel+xml"),
        ("png", "image/png"),
        ("jpeg", "image/jpeg"),
    ];
    let kinds: String =
        kinds.map(|(extension, kind)| format!(r#"<Default Extension="{extension}" ContentType="{kind}"/>"#)).concat();
    add(
        "[Content_Types].xml",
        format!(r#"{DECLARATION}<Types xmlns="{PACKAGE}/content-types">{kinds}</Types>"#).as_bytes(),
    )?;
    add("_rels/.rels", relationships("3dmodel", &["/3D/3dmodel.model".to_owned()]).as_bytes())?;

    let mut textures = Vec::new();
    for (number, material) in export.mesh.materials.iter().enumerate().filter(|_| export.mesh.uvs.is_some()) {
        if let Some(texture) = &material.texture {
            let (bytes, extension) = texture.image.portable()?;
            let path = format!("/3D/Textures/{number}.{extension}");
            add(&path[1..], &bytes)?;
            textures.push(Textured { material: number, texture, path, extension });
        }
    }
    if !textures.is_empty() {
        add(
            "3D/_rels/3dmodel.model.rels",
            relationships("3dtexture", &textures.iter().map(|t| t.path.clone()).collect::<Vec<_>>()).as_bytes(),
        )?;
    }
    let is_large = export.polygons.corners().len() > 50_000_000;
    zip.start_file("3D/3dmodel.model", options.large_file(is_large)).map_err(Fault::new)?;
    let mut buffered = std::io::BufWriter::new(&mut zip);
    model(&mut buffered, export, &textures)?;
    buffered.flush()?;
    drop(buffered);
    Ok(out.write_all(&zip.finish().map_err(Fault::new)?.into_inner())?)
}

struct Textured<'a> {
    material: usize,
    texture: &'a Texture,
    path: String,
    extension: &'static str,
}

fn relationships(kind: &str, targets: &[String]) -> String {
    let one =
        |(id, target)| format!(r#"<Relationship Id="rel{id}" Target="{target}" Type="{SCHEMAS}/2013/01/{kind}"/>"#);
    format!(
        r#"{DECLARATION}<Relationships xmlns="{PACKAGE}/relationships">{}</Relationships>"#,
        targets.iter().enumerate().map(one).collect::<String>()
    )
}

fn hex([red, green, blue, _]: Color) -> String {
    format!("#{red:02X}{green:02X}{blue:02X}")
}

fn model(out: &mut dyn Write, export: &Export, textures: &[Textured]) -> Outcome<()> {
    let (mesh, polygons) = (export.mesh, export.polygons);
    let unit = mesh.unit.and_then(unit_name).unwrap_or(UNITS[0].0);
    writeln!(
        out,
        r#"{DECLARATION}<model unit="{unit}" xmlns="{SCHEMAS}/core/2015/02" xmlns:m="{SCHEMAS}/material/2015/02"><resources>"#
    )?;
    let is_painted = !mesh.materials.is_empty() || mesh.colors.is_some();
    if is_painted {
        writeln!(out, r#"<basematerials id="{MATERIALS}">"#)?;
        for (name, own) in mesh
            .materials
            .iter()
            .map(|material| (material.name.as_str(), color::from_linear(material.base_color)))
            .chain([("none", UNCOLORED)])
        {
            let name: String = name
                .chars()
                .filter(|&character| !character.is_control() && !matches!(character, '\u{fffe}' | '\u{ffff}'))
                .collect();
            writeln!(out, r#"<base name="{}" displaycolor="{}"/>"#, quick_xml::escape::escape(&name), hex(own))?;
        }
        writeln!(out, "</basematerials>")?;
    }
    let color_at = |corner: usize| export.blended_color(polygons.corner(corner)).unwrap_or(UNCOLORED);
    let colors = mesh.colors.as_ref().map(|_| Classes::by_key(polygons.corners().len(), color_at));
    if let Some(colors) = &colors {
        writeln!(out, r#"<m:colorgroup id="{COLORS}">"#)?;
        colors
            .first_item
            .iter()
            .try_for_each(|&corner| writeln!(out, r#"<m:color color="{}"/>"#, hex(color_at(corner as usize))))?;
        writeln!(out, "</m:colorgroup>")?;
    }
    let uv_entries = texture_groups(out, export, textures)?;

    let default_paint =
        if is_painted { format!(r#" pid="{MATERIALS}" pindex="{}""#, mesh.materials.len()) } else { String::new() };
    // An open mesh should be a `surface`, but slicers drop every type but `model`.
    writeln!(out, r#"<object id="{OBJECT}" type="model"{default_paint}><mesh><vertices>"#)?;
    write_blocks(out, export.positions.len(), |vertices, text| {
        for vertex in vertices {
            let openings = ["<vertex x=\"", "\" y=\"", "\" z=\""];
            export.spell_position(vertex as u32, |axis, word| text.extend(openings[axis].bytes().chain(word.bytes())));
            text.extend(b"\"/>\n");
        }
    })?;
    writeln!(out, "</vertices><triangles>")?;
    let triangles = export.triangles();
    write_blocks(out, triangles.len(), |range, text| {
        for corners in triangles[range].iter().map(|corners| corners.map(|corner| corner as usize)) {
            let [a, b, c] = corners.map(|corner| polygons.corners()[corner]);
            // The format forbids a triangle that repeats a vertex.
            if a == b || b == c || c == a {
                continue;
            }
            let material = mesh.face_materials.get(polygons.face_of(corners[0])) as usize;
            let paint = match (textures.binary_search_by_key(&material, |textured| textured.material), &colors) {
                (Ok(texture), _) => Some((FIRST_TEXTURE + 2 * texture + 1, corners.map(|corner| uv_entries[corner]))),
                (_, Some(colors)) => Some((COLORS, corners.map(|corner| colors.of_item[corner]))),
                _ => (material < mesh.materials.len()).then_some((MATERIALS, [material as u32; 3])),
            };
            let _ = write!(text, r#"<triangle v1="{a}" v2="{b}" v3="{c}""#);
            paint.inspect(|(group, [p1, p2, p3])| _ = write!(text, r#" pid="{group}" p1="{p1}" p2="{p2}" p3="{p3}""#));
            text.extend(b"/>\n");
        }
    })?;
    Ok(writeln!(out, r#"</triangles></mesh></object></resources><build><item objectid="{OBJECT}"/></build></model>"#)?)
}

/// Writes each texture with its coordinates, and returns every textured corner's entry in its group.
fn texture_groups(out: &mut dyn Write, export: &Export, textures: &[Textured]) -> Outcome<Vec<u32>> {
    let (polygons, mut corners) = (export.polygons, vec![Vec::new(); textures.len()]);
    for (faces, material) in export.mesh.face_materials.within(0..polygons.len()) {
        if let Ok(texture) = textures.binary_search_by_key(&(material as usize), |textured| textured.material) {
            corners[texture].extend(polygons.span(faces));
        }
    }
    let mut entries = vec![0; if textures.is_empty() { 0 } else { polygons.corners().len() }];
    for (number, (Textured { texture, path, extension, .. }, corners)) in
        textures.iter().zip(corners).enumerate().filter(|(_, (_, corners))| !corners.is_empty())
    {
        let uv = |corner: Corner| texture.transform.transform_point2(export.uv(corner).unwrap_or_default());
        let [u, v] = texture.wrap.map(|wrap| match wrap {
            Wrap::Repeat => "wrap",
            Wrap::Clamp => "clamp",
            Wrap::Mirror => "mirror",
        });
        let id = FIRST_TEXTURE + 2 * number;
        writeln!(
            out,
            r#"<m:texture2d id="{id}" path="{path}" contenttype="image/{extension}" tilestyleu="{u}" tilestylev="{v}"/>"#
        )?;
        writeln!(out, r#"<m:texture2dgroup id="{}" texid="{id}">"#, id + 1)?;
        let classes = Classes::by_key(corners.len(), |k| uv(polygons.corner(corners[k])).to_array().map(f32::to_bits));
        for point in classes.first_item.iter().map(|&k| uv(polygons.corner(corners[k as usize]))) {
            writeln!(out, r#"<m:tex2coord u="{}" v="{}"/>"#, point.x, point.y)?;
        }
        writeln!(out, "</m:texture2dgroup>")?;
        corners.iter().zip(classes.of_item).for_each(|(&corner, entry)| entries[corner] = entry);
    }
    Ok(entries)
}
