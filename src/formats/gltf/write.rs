//! Mesh to GLB.

use std::collections::{BTreeMap, HashMap};
use std::io::Write;
use std::sync::Arc;

use glam::{Affine2, Vec2, Vec3};
use serde_json::{Value, json};

use super::accessor::{Component, index_accessor};
use super::glb::write_glb;
use super::json::push;
use super::materials::{FLIP_V, NEAREST, TEXTURE_TRANSFORM, WRAPS};
use super::primitives::{LINES, POINTS, TRIANGLES};
use crate::error::Outcome;
use crate::formats::export::Export;
use crate::mesh::{Bounds, Image, Material, NONE, Texture, color};

pub fn write(out: &mut dyn Write, export: &Export) -> Outcome<()> {
    let (mesh, split) = (export.mesh, export.split(Export::color));
    let root = json!({ "asset": { "version": "2.0", "generator": "normalscope" }, "scene": 0, "scenes": [{ "nodes": [0] }], "nodes": [{ "mesh": 0 }] });
    let mut builder = Builder {
        root,
        binary: Vec::new(),
        images: HashMap::new(),
        has_uvs: mesh.uvs.is_some(),
        map_set: mesh.normal_map_uvs.is_some().into(),
    };
    if export.needs_doubles() {
        builder.root["nodes"][0]["translation"] = json!(mesh.origin.to_array());
    }

    let positions = split.values(|corner| export.positions[corner.vertex as usize].to_array());
    let (bounds, position) =
        (Bounds::of(positions.iter().map(|&position| position.into())), builder.vertices(&positions));
    let accessor = &mut builder.root["accessors"][position];
    (accessor["min"], accessor["max"]) = (json!(bounds.min.to_array()), json!(bounds.max.to_array()));
    let mut attributes = json!({ "POSITION": position });
    let flipped =
        |uv: Option<Vec2>| FLIP_V.transform_point2(uv.filter(|uv| uv.is_finite()).unwrap_or_default()).to_array();
    if export.has_normals() {
        attributes["NORMAL"] = builder.vertices(&split.values(|corner| export.normal(corner).to_array())).into();
    }
    if mesh.uvs.is_some() {
        attributes["TEXCOORD_0"] = builder.vertices(&split.values(|corner| flipped(export.uv(corner)))).into();
        if let Some(uvs) = &mesh.normal_map_uvs {
            attributes["TEXCOORD_1"] =
                builder.vertices(&split.values(|corner| flipped(uvs.get(corner).or(export.uv(corner))))).into();
        }
    }
    if mesh.colors.is_some() {
        attributes["COLOR_0"] = builder
            .vertices(&split.values(|corner| export.color(corner).map_or(Vec3::ONE, color::to_linear).to_array()))
            .into();
    }

    let mut lists: BTreeMap<(u64, u32), Vec<u32>> = BTreeMap::new();
    let material_of = |triangle: &[u32; 3]| mesh.face_materials.get(export.polygons.face_of(triangle[0] as usize));
    for run in export.triangles().chunk_by(|a, b| material_of(a) == material_of(b)) {
        lists
            .entry((TRIANGLES, material_of(&run[0])))
            .or_default()
            .extend(run.as_flattened().iter().map(|&corner| split.of_corner[corner as usize]));
    }
    lists.extend([((LINES, NONE), mesh.lines.as_flattened().to_vec()), ((POINTS, NONE), mesh.points.to_vec())]);
    let mut primitives = Vec::new();
    for ((mode, material), indices) in lists.into_iter().filter(|(_, indices)| !indices.is_empty()) {
        let view = builder.view(indices.iter().flat_map(|index| index.to_le_bytes()), json!({ "target": 34963 }));
        let accessor = index_accessor(view, indices.len());
        let mut primitive = json!({ "attributes": attributes, "indices": push(&mut builder.root, "accessors", accessor), "mode": mode });
        if let Some(material) = mesh.materials.get(material as usize) {
            primitive["material"] = builder.material(material)?.into();
        }
        primitives.push(primitive);
    }
    builder.root["meshes"] = json!([{ "primitives": primitives }]);
    builder.root["buffers"] = json!([{ "byteLength": builder.binary.len() }]);
    write_glb(out, builder.root.to_string().into_bytes(), builder.binary, &[])
}

struct Builder {
    root: Value,
    binary: Vec<u8>,
    images: HashMap<*const Image, usize>,
    has_uvs: bool,
    /// The UV set of the normal maps.
    map_set: u8,
}

impl Builder {
    fn view(&mut self, bytes: impl IntoIterator<Item = u8>, mut view: Value) -> usize {
        let start = self.binary.len().next_multiple_of(4);
        self.binary.resize(start, 0);
        self.binary.extend(bytes);
        (view["buffer"], view["byteOffset"], view["byteLength"]) =
            (0.into(), start.into(), (self.binary.len() - start).into());
        push(&mut self.root, "bufferViews", view)
    }

    fn vertices<const N: usize>(&mut self, values: &[[f32; N]]) -> usize {
        let view =
            self.view(values.as_flattened().iter().flat_map(|value| value.to_le_bytes()), json!({ "target": 34962 }));
        let accessor = json!({ "bufferView": view, "componentType": Component::F32 as u32, "count": values.len(), "type": format!("VEC{N}") });
        push(&mut self.root, "accessors", accessor)
    }

    fn material(&mut self, material: &Material) -> Outcome<usize> {
        let factor = material.base_color.clamp(Vec3::ZERO, Vec3::ONE).extend(1.0).to_array();
        let surface = json!({ "baseColorFactor": factor, "metallicFactor": 0 });
        let mut json =
            json!({ "name": material.name, "pbrMetallicRoughness": surface, "doubleSided": material.double_sided });
        if let Some(texture) = material.texture.as_ref().filter(|_| self.has_uvs) {
            json["pbrMetallicRoughness"]["baseColorTexture"] = self.texture(texture, 0)?;
        }
        if let Some(texture) = material.normal_map.as_ref().filter(|_| self.has_uvs) {
            json["normalTexture"] = self.texture(texture, self.map_set)?;
            json["normalTexture"]["scale"] = material.normal_strength.into();
        }
        if material.alpha_cutoff > 0.0 {
            (json["alphaMode"], json["alphaCutoff"]) = ("MASK".into(), material.alpha_cutoff.into());
        }
        Ok(push(&mut self.root, "materials", json))
    }

    fn texture(&mut self, texture: &Texture, set: u8) -> Outcome<Value> {
        let key = Arc::as_ptr(&texture.image);
        if !self.images.contains_key(&key) {
            let (bytes, extension) = texture.image.portable()?;
            let view = self.view(bytes.iter().copied(), json!({}));
            self.images.insert(
                key,
                push(&mut self.root, "images", json!({ "bufferView": view, "mimeType": format!("image/{extension}") })),
            );
        }
        let [s, t] = texture.wrap.map(|wrap| WRAPS.into_iter().find(|entry| entry.1 == wrap).map(|entry| entry.0));
        let sampler = push(
            &mut self.root,
            "samplers",
            json!({ "wrapS": s, "wrapT": t, "magFilter": NEAREST + u64::from(!texture.nearest) }),
        );
        let index = push(&mut self.root, "textures", json!({ "source": self.images[&key], "sampler": sampler }));
        let mut info = json!({ "index": index, "texCoord": set });
        if texture.transform != Affine2::IDENTITY && texture.transform.is_finite() {
            let (scale, angle, offset) = (FLIP_V * texture.transform * FLIP_V).to_scale_angle_translation();
            let turn = if angle.is_finite() { -angle } else { 0.0 };
            info["extensions"][TEXTURE_TRANSFORM] =
                json!({ "offset": offset.to_array(), "rotation": turn, "scale": scale.to_array() });
            self.root["extensionsUsed"] = json!([TEXTURE_TRANSFORM]);
        }
        Ok(info)
    }
}
