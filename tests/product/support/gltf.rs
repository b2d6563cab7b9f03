//! A small glTF writer that shares no code with the product's.

use base64::Engine;
use serde_json::{Value, json};

use super::shapes::Shape;

#[derive(Clone)]
pub struct Gltf {
    pub json: Value,
    pub binary: Vec<u8>,
}

pub fn floats(vectors: impl IntoIterator<Item = normalscope::glam::DVec3>) -> Vec<u8> {
    vectors.into_iter().flat_map(|vector| vector.as_vec3().to_array()).flat_map(f32::to_le_bytes).collect()
}

pub fn shorts(values: impl IntoIterator<Item = u32>) -> Vec<u8> {
    values.into_iter().flat_map(|value| (value as u16).to_le_bytes()).collect()
}

impl Gltf {
    /// One node with one mesh. Accessor 0 holds the positions, and 1 the indices.
    pub fn of(shape: &Shape) -> Self {
        let json = json!({
            "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }], "nodes": [{ "mesh": 0 }], "accessors": [], "bufferViews": [],
            "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "indices": 1 }] }], "extras": { "kept": 1.25 },
        });
        let mut gltf = Self { json, binary: Vec::new() };
        gltf.accessor(
            &floats(shape.points.clone()),
            json!({ "componentType": 5126, "type": "VEC3", "count": shape.points.len() }),
        );
        gltf.indices(&shape.faces.concat());
        gltf
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let views = self.json["bufferViews"].as_array_mut().unwrap();
        views.push(json!({ "buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len() }));
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        views.len() - 1
    }

    pub fn accessor(&mut self, bytes: &[u8], mut accessor: Value) -> usize {
        accessor["bufferView"] = self.view(bytes).into();
        let accessors = self.json["accessors"].as_array_mut().unwrap();
        accessors.push(accessor);
        accessors.len() - 1
    }

    pub fn indices(&mut self, indices: &[u32]) -> usize {
        self.accessor(
            &shorts(indices.to_vec()),
            json!({ "componentType": 5123, "type": "SCALAR", "count": indices.len() }),
        )
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub fn with_nodes(mut self, nodes: Value) -> Self {
        self.json["scenes"][0]["nodes"] = (0..nodes.as_array().unwrap().len()).collect();
        self.json["nodes"] = nodes;
        self
    }

    fn with_buffer(&self, uri: Option<String>) -> Value {
        let mut json = self.json.clone();
        let others = json["buffers"].as_array().cloned().unwrap_or_default();
        json["buffers"] = [json!({ "byteLength": self.binary.len() })].into_iter().chain(others).collect();
        uri.inspect(|uri| json["buffers"][0]["uri"] = uri.as_str().into());
        json
    }

    pub fn text(&self, uri: &str) -> String {
        serde_json::to_string_pretty(&self.with_buffer(Some(uri.into()))).unwrap()
    }

    pub fn embedded(&self) -> String {
        self.text(&format!(
            "data:application/gltf-buffer;base64,{}",
            base64::engine::general_purpose::STANDARD.encode(&self.binary)
        ))
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut text = self.with_buffer(None).to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |value: usize| (value as u32).to_le_bytes();
        let total = word(28 + text.len() + self.binary.len());
        [
            b"glTF",
            &word(2),
            &total,
            &word(text.len()),
            b"JSON",
            &text[..],
            &word(self.binary.len()),
            b"BIN\0",
            &self.binary,
        ]
        .concat()
    }
}
