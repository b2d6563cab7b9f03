//! glTF materials, textures and samplers.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Affine2, DVec2, DVec4, Vec2};
use serde_json::Value;

use super::json::Json;
use super::package::Package;
use super::uri::{Target, resolve};
use crate::formats::SideFiles;
use crate::mesh::{Image, Material, Texture, Wrap};

pub const TEXTURE_TRANSFORM: &str = "KHR_texture_transform";
pub const WRAPS: [(u64, Wrap); 3] = [(10497, Wrap::Repeat), (33071, Wrap::Clamp), (33648, Wrap::Mirror)];
pub const NEAREST: u64 = 9728;

/// glTF's v points down the image, and the mesh's points up. This turns either into the other.
pub const FLIP_V: Affine2 = Affine2::from_cols(Vec2::X, Vec2::NEG_Y, Vec2::Y);

/// A material's colour factor and colour texture.
fn base_color(material: &Value) -> (&Value, &Value) {
    // Signs and screens are black with a picture that glows.
    let is_black = material["pbrMetallicRoughness"]["baseColorFactor"]
        .numbers()
        .is_some_and(|[red, green, blue, _]| red + green + blue == 0.0);
    if is_black && material["emissiveTexture"].is_object() {
        return (&Value::Null, &material["emissiveTexture"]);
    }
    match &material["extensions"]["KHR_materials_pbrSpecularGlossiness"] {
        Value::Null => (
            &material["pbrMetallicRoughness"]["baseColorFactor"],
            &material["pbrMetallicRoughness"]["baseColorTexture"],
        ),
        older => (&older["diffuseFactor"], &older["diffuseTexture"]),
    }
}

/// The UV sets that a primitive's colour texture and normal map use.
pub fn uv_sets(root: &Value, primitive: &Value) -> [u64; 2] {
    let material = root.lookup("materials", &primitive["material"]).map_or(&Value::Null, |(_, material)| material);
    let set = |info: &Value| {
        info.is_object().then(|| {
            info["extensions"][TEXTURE_TRANSFORM]["texCoord"].whole().or(info["texCoord"].whole()).unwrap_or(0)
        })
    };
    let (color, map) = (set(base_color(material).1), set(&material["normalTexture"]));
    [color.or(map).unwrap_or(0), map.or(color).unwrap_or(0)]
}

pub fn read(package: &Package, side_files: &mut SideFiles) -> Vec<Material> {
    let mut reader = Reader { package, side_files, images: HashMap::new() };
    package.json["materials"].items().iter().map(|material| reader.material(material)).collect()
}

struct Reader<'a> {
    package: &'a Package,
    side_files: &'a mut SideFiles,
    images: HashMap<usize, Option<Arc<Image>>>,
}

impl Reader<'_> {
    fn material(&mut self, json: &Value) -> Material {
        let (factor, texture) = base_color(json);
        let factor = factor.numbers().map_or(DVec4::ONE, DVec4::from);
        Material {
            name: json["name"].as_str().unwrap_or_default().to_owned(),
            base_color: factor.truncate().as_vec3(),
            texture: self.texture(texture),
            normal_map: self.texture(&json["normalTexture"]),
            normal_strength: json["normalTexture"]["scale"].as_f64().unwrap_or(1.0) as f32,
            double_sided: json["doubleSided"] == true,
            alpha_cutoff: match json["alphaMode"].as_str() {
                // The factor scales the texture's alpha. What it would hide altogether stays in view.
                Some("MASK") => (json["alphaCutoff"].as_f64().unwrap_or(0.5) / factor.w).min(1.0) as f32,
                // Glass must stay in view to be checked, so only what is all but clear is cut out.
                Some("BLEND") if json["doubleSided"] == true => 0.1,
                _ => 0.0,
            },
        }
    }

    fn texture(&mut self, info: &Value) -> Option<Texture> {
        let root = &self.package.json;
        let (number, texture) =
            root.lookup("textures", info.get("index")?).map_err(|fault| self.side_files.warn(fault.cause)).ok()?;
        let sources = [&texture["source"], &texture["extensions"]["EXT_texture_webp"]["source"]];
        let Some((index, image)) = sources.into_iter().find_map(|source| root.lookup("images", source).ok()) else {
            self.side_files.warn(format!("textures[{number}] has no PNG, JPEG or WebP image, and is not shown"));
            return None;
        };
        if !self.images.contains_key(&index) {
            let loaded = self.image(index, image);
            self.images.insert(index, loaded);
        }
        let sampler = root.lookup("samplers", &texture["sampler"]).map_or(&Value::Null, |(_, sampler)| sampler);
        let wrap = |axis: &str| {
            WRAPS
                .into_iter()
                .find(|(code, _)| sampler[axis].whole() == Some(*code))
                .map_or(Wrap::Repeat, |(_, wrap)| wrap)
        };
        let moved = &info["extensions"][TEXTURE_TRANSFORM];
        let pair = |name: &str, default: DVec2| moved[name].numbers().map_or(default, DVec2::from).as_vec2();
        let turn = -moved["rotation"].as_f64().unwrap_or(0.0) as f32;
        Some(Texture {
            image: self.images[&index].clone()?,
            transform: FLIP_V
                * Affine2::from_scale_angle_translation(pair("scale", DVec2::ONE), turn, pair("offset", DVec2::ZERO))
                * FLIP_V,
            wrap: [wrap("wrapS"), wrap("wrapT")],
            nearest: sampler["magFilter"].whole() == Some(NEAREST),
        })
    }

    fn image(&mut self, index: usize, json: &Value) -> Option<Arc<Image>> {
        let uri = json["uri"].as_str();
        let bytes = match uri.map(|uri| resolve(uri, self.side_files)) {
            None => self.package.view_bytes(&json["bufferView"]).map(|bytes| bytes.into_owned()),
            Some(Ok(Target::Data(bytes))) => Ok(bytes),
            Some(Ok(Target::File(path))) => return self.side_files.image_at(uri.unwrap_or_default(), path),
            Some(Err(fault)) => Err(fault),
        };
        self.side_files.checked_image(&format!("images[{index}]"), bytes)
    }
}
