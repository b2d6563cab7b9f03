//! Decoding meshopt and Draco data, and rewriting the JSON as if they had never been used.

use std::collections::{HashMap, HashSet};

use draco_core::{DecodeLimits, DecoderBuffer, MeshDecoder};
use rayon::prelude::*;
use serde_json::{Value, json};

use super::accessor::{Layout, index_accessor};
use super::json::{Json, push, remove, remove_extension, within};
use super::package::Package;
use crate::error::{Fault, Outcome};

pub const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];
const DRACO: &str = "KHR_draco_mesh_compression";

/// Decoded data may be this many times the size of the buffers, and [`ALWAYS_ALLOWED`] besides.
const MOST_EXPANSION: u64 = 1024;
const ALWAYS_ALLOWED: u64 = 256 << 20;

pub fn decompress(package: &mut Package) -> Outcome<()> {
    let stored =
        package.buffers.iter().flatten().map(|buffer| buffer.range.end - buffer.range.start).max().unwrap_or(0);
    let allowed = (stored * MOST_EXPANSION + ALWAYS_ALLOWED).min(8 << 30);
    for index in 0..package.json["bufferViews"].items().len() {
        let view = &mut package.json["bufferViews"][index];
        if let Some(stream) = MESHOPT.iter().find_map(|name| remove_extension(view, name)) {
            let room = allowed.saturating_sub(package.added.len() as u64);
            let bytes = decode_stream(package, &stream, room).map_err(within(format!("bufferViews[{index}]")))?;
            let place = package.store(&bytes);
            for field in ["buffer", "byteOffset", "byteLength"] {
                package.json["bufferViews"][index][field] = place[field].clone();
            }
            package.was_compressed = true;
        }
    }
    decode_primitives(package, allowed)?;
    for list in ["extensionsUsed", "extensionsRequired"].into_iter().filter(|_| package.was_compressed) {
        if let Some(names) = package.json.get_mut(list).and_then(Value::as_array_mut) {
            names.retain(|name| name != DRACO && !MESHOPT.iter().any(|meshopt| name == meshopt));
            if names.is_empty() {
                remove(&mut package.json, &[list]);
            }
        }
    }
    Ok(())
}

fn decode_stream(package: &Package, stream: &Value, room: u64) -> Outcome<Vec<u8>> {
    let (buffer, range) = package.locate(stream)?;
    let (data, count, stride) = (
        package.bytes(buffer, range)?,
        stream["count"].whole().unwrap_or(0),
        stream["byteStride"].whole().unwrap_or(0),
    );
    if count.saturating_mul(stride) > room {
        return Err(Fault::new(format!("its {count} compressed elements would expand past the limit")));
    }
    let count = count as usize;
    let indices = |values: Vec<u32>| {
        values.into_iter().flat_map(|index| index.to_le_bytes().into_iter().take(stride as usize)).collect()
    };
    // The decoder aborts on sizes that the specification rules out, so only allowed ones reach it.
    let decoded = match (stream["mode"].as_str(), stride) {
        (Some("ATTRIBUTES"), _) => decode_attributes(&data, count, stride as usize),
        (Some("TRIANGLES"), 2 | 4) if count.is_multiple_of(3) => {
            meshopt::decode_index_buffer(&data, count).ok().map(indices)
        }
        (Some("INDICES"), 2 | 4) => meshopt::decode_index_sequence(&data, count).ok().map(indices),
        _ => None,
    };
    let filtered = decoded.and_then(|bytes| apply_filter(bytes, stream["filter"].as_str().unwrap_or("NONE"), stride));
    filtered.ok_or_else(|| Fault::new("its meshopt data is damaged"))
}

/// The crate takes the stride from a type, so each allowed stride needs one.
fn decode_attributes(data: &[u8], count: usize, stride: usize) -> Option<Vec<u8>> {
    #[derive(Clone)]
    struct Element<const WORDS: usize>([[u8; 4]; WORDS]);
    impl<const WORDS: usize> Default for Element<WORDS> {
        fn default() -> Self {
            Self([[0; 4]; WORDS])
        }
    }
    fn decode<const WORDS: usize>(data: &[u8], count: usize) -> Option<Vec<u8>> {
        let elements: Vec<Element<WORDS>> = meshopt::decode_vertex_buffer(data, count).ok()?;
        Some(elements.into_iter().map(|element| element.0).collect::<Vec<_>>().into_flattened().into_flattened())
    }
    macro_rules! by_words {
        ($($words:literal)*) => { match stride { $(_ if stride == 4 * $words => decode::<$words>(data, count),)* _ => None } };
    }
    by_words!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32 33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63 64)
}

fn apply_filter(bytes: Vec<u8>, filter: &str, stride: u64) -> Option<Vec<u8>> {
    fn run<T: bytemuck::Pod>(bytes: &[u8], filter: fn(&mut [T])) -> Vec<u8> {
        let mut elements: Vec<T> = bytemuck::pod_collect_to_vec(bytes);
        filter(&mut elements);
        bytemuck::cast_slice(&elements).to_vec()
    }
    Some(match (filter, stride) {
        ("NONE", _) => bytes,
        ("OCTAHEDRAL", 4) => run(&bytes, meshopt::decode_filter_oct::<i8>),
        ("OCTAHEDRAL", 8) => run(&bytes, meshopt::decode_filter_oct::<i16>),
        ("QUATERNION", 8) => run(&bytes, meshopt::decode_filter_quat),
        ("EXPONENTIAL", _) => run(&bytes, meshopt::decode_filter_exp::<1>),
        ("COLOR", 4) => run(&bytes, meshopt::decode_filter_color::<u8>),
        ("COLOR", 8) => run(&bytes, meshopt::decode_filter_color::<u16>),
        _ => return None,
    })
}

fn decode_primitives(package: &mut Package, allowed: u64) -> Outcome<()> {
    let mut compressed = Vec::new();
    for mesh in 0..package.json["meshes"].items().len() {
        for primitive in 0..package.json["meshes"][mesh]["primitives"].items().len() {
            let extension = remove_extension(&mut package.json["meshes"][mesh]["primitives"][primitive], DRACO);
            compressed.extend(extension.map(|extension| (mesh, primitive, extension)));
        }
    }
    let mut filled = HashSet::new();
    for some in compressed.chunks(4 * rayon::current_num_threads()) {
        let room = allowed.saturating_sub(package.added.len() as u64);
        let decoded: Vec<_> = some
            .par_iter()
            .map(|(.., extension)| decode_draco(&package.view_bytes(&extension["bufferView"])?, room))
            .collect();
        for ((mesh, primitive, extension), decoded) in some.iter().zip(decoded) {
            let stored =
                decoded.and_then(|decoded| store_draco(package, [*mesh, *primitive], extension, &decoded, &mut filled));
            stored.map_err(within(format!("meshes[{mesh}].primitives[{primitive}]")))?;
            package.was_compressed = true;
        }
    }
    Ok(())
}

fn decode_draco(data: &[u8], room: u64) -> Outcome<draco_core::Mesh> {
    let (mut limits, mut mesh) = (DecodeLimits::default(), draco_core::Mesh::new());
    (limits.max_decoded_bytes, limits.max_points, limits.max_faces) = (room, room / 12, room / 12);
    let decoded = MeshDecoder::new().decode(&mut DecoderBuffer::new(data).with_limits(limits), &mut mesh);
    decoded.map(|()| mesh).map_err(|error| Fault::new(format!("its Draco data cannot be decoded: {error}")))
}

/// Gives the primitive's accessors their data. `filled` holds those that another primitive has served.
fn store_draco(
    package: &mut Package,
    [mesh, primitive]: [usize; 2],
    extension: &Value,
    decoded: &draco_core::Mesh,
    filled: &mut HashSet<usize>,
) -> Outcome<()> {
    let mut json = package.json["meshes"][mesh]["primitives"][primitive].clone();
    let ids: HashMap<&String, u64> = extension["attributes"]
        .as_object()
        .into_iter()
        .flatten()
        .filter_map(|(name, id)| Some((name, id.whole()?)))
        .collect();
    for (name, index) in json["attributes"].as_object().into_iter().flatten().filter(|(name, _)| ids.contains_key(name))
    {
        let (number, accessor) = package.json.lookup("accessors", index)?;
        if !filled.insert(number) {
            continue;
        }
        let (layout, mut accessor) = (Layout::bare(accessor)?, accessor.clone());
        let attribute = decoded
            .attribute_by_unique_id(ids[name] as u32)
            .ok_or_else(|| Fault::new(format!("its Draco data has no {name}")))?;
        let (values, stride) =
            (attribute.read_f32s(decoded.num_points(), layout.width), layout.element_size().next_multiple_of(4));
        let mut bytes = Vec::with_capacity(stride * decoded.num_points());
        for element in values.chunks(layout.width) {
            element.iter().for_each(|&value| layout.component.encode(value.into(), &mut bytes));
            bytes.resize(bytes.len().next_multiple_of(4), 0);
        }
        // The stated bounds were those before quantising.
        for (bound, pick) in [("min", f32::min as fn(f32, f32) -> f32), ("max", f32::max)] {
            if accessor[bound].is_array() {
                accessor[bound] = (0..layout.width)
                    .map(|k| json!(values.iter().skip(k).step_by(layout.width).copied().reduce(pick)))
                    .collect();
            }
        }
        (accessor["bufferView"], accessor["count"]) =
            (package.add_view(&bytes, Some(stride)).into(), decoded.num_points().into());
        remove(&mut accessor, &["byteOffset"]);
        package.json["accessors"][number] = accessor;
    }
    let indices: Vec<u8> = decoded.faces().as_flattened().iter().flat_map(|point| point.0.to_le_bytes()).collect();
    let old = package
        .json
        .lookup("accessors", &json["indices"])
        .ok()
        .map(|(number, _)| number)
        .filter(|&number| filled.insert(number));
    let accessor = index_accessor(package.add_view(&indices, None), indices.len() / 4);
    match old {
        Some(number) => package.json["accessors"][number] = accessor,
        None => json["indices"] = push(&mut package.json, "accessors", accessor).into(),
    }
    if let Some(mode) = json.get_mut("mode") {
        *mode = super::primitives::TRIANGLES.into();
    }
    package.json["meshes"][mesh]["primitives"][primitive] = json;
    Ok(())
}
