//! Reading and repairing glTF.

use normalscope::Document;
use normalscope::diagnose::Kind;
use normalscope::glam::{DVec3, Mat4, Vec2, Vec3};
use normalscope::normals::Method;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::pictures::{assert_shows_sphere_normals, covered, dome, picture_in, red};
use crate::reading::exercise;
use crate::support::gltf::{Gltf, floats, shorts};
use crate::support::shapes::{Shape, cube, sheet, sphere};
use crate::support::{Folder, fixed, fixed_text, open, refusal, seeded};

fn block() -> Shape {
    cube(1.0).triangulated()
}

fn shape_of(name: &str, content: impl AsRef<[u8]>) -> Shape {
    Shape::of(open(name, content).mesh())
}

fn with_normals(shape: &Shape, normal: impl Fn(DVec3) -> DVec3) -> Gltf {
    let mut gltf = Gltf::of(shape);
    let bytes = floats(shape.points.iter().map(|&point| normal(point)));
    gltf.primitive()["attributes"]["NORMAL"] =
        gltf.accessor(&bytes, json!({ "componentType": 5126, "type": "VEC3", "count": shape.points.len() })).into();
    gltf
}

fn three_instances(gltf: Gltf) -> Gltf {
    gltf.with_nodes(json!([
        { "mesh": 0, "scale": [-1, 2, 1], "translation": [3, 0, 0] },
        { "mesh": 0, "rotation": [0.5, 0.5, 0.5, 0.5] },
        { "mesh": 0, "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 3, 0, 0, 9, 0, 1] },
    ]))
}

/// The shape's buffers as meshopt streams, with a stand-in buffer as the extension has it.
fn meshopt_compressed(shape: &Shape) -> Gltf {
    let (mut gltf, indices) = (Gltf::of(shape), shape.faces.concat());
    let positions: Vec<[f32; 3]> = shape.points.iter().map(|point| point.as_vec3().to_array()).collect();
    let streams = [
        (meshopt::encode_vertex_buffer(&positions).unwrap(), "ATTRIBUTES", 12, positions.len()),
        (meshopt::encode_index_buffer(&indices, positions.len()).unwrap(), "TRIANGLES", 2, indices.len()),
    ];
    gltf.json["buffers"] =
        json!([{ "byteLength": gltf.binary.len(), "extensions": { "EXT_meshopt_compression": { "fallback": true } } }]);
    gltf.binary.clear();
    for (view, (bytes, mode, stride, count)) in streams.into_iter().enumerate() {
        let stream = json!({ "buffer": 0, "byteOffset": gltf.binary.len(), "byteLength": bytes.len(), "byteStride": stride, "count": count, "mode": mode });
        gltf.json["bufferViews"][view]["buffer"] = 1.into();
        gltf.json["bufferViews"][view]["extensions"] = json!({ "EXT_meshopt_compression": stream });
        gltf.binary.extend(bytes);
        gltf.binary.resize(gltf.binary.len().next_multiple_of(4), 0);
    }
    gltf.json["extensionsRequired"] = json!(["EXT_meshopt_compression"]);
    gltf
}

fn draco_compressed(shape: &Shape) -> Gltf {
    use draco_core::{
        DataType, EncoderBuffer, EncoderOptions, GeometryAttributeType, Mesh, MeshEncoder, PointAttribute, PointIndex,
    };
    let (mut mesh, mut positions) = (Mesh::new(), PointAttribute::new());
    positions.init(GeometryAttributeType::Position, 3, DataType::Float32, false, shape.points.len());
    positions.buffer_mut().update(&floats(shape.points.clone()), Some(0));
    mesh.add_attribute(positions);
    shape.faces.iter().for_each(|face| mesh.add_face([0, 1, 2].map(|k| PointIndex(face[k]))));
    let (mut encoder, mut encoded) = (MeshEncoder::new(), EncoderBuffer::new());
    encoder.set_mesh(mesh);
    encoder.encode(&EncoderOptions::new(), &mut encoded).unwrap();

    let mut gltf = Gltf::of(shape);
    (0..2).for_each(|accessor| _ = gltf.json["accessors"][accessor].as_object_mut().unwrap().remove("bufferView"));
    gltf.primitive()["extensions"] = json!({ "KHR_draco_mesh_compression": { "bufferView": gltf.view(encoded.data()), "attributes": { "POSITION": 0 } } });
    gltf.json["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    gltf
}

proptest! {
    #![proptest_config(seeded(250))]

    #[test]
    fn damaged_gltf_never_panics(seed: u64) {
        let faulty = block().reversing(&[3]);
        exercise("a.gltf", three_instances(with_normals(&faulty, |point| -point)).embedded().replace(['\n', ' '], "").into_bytes(), seed);
        exercise("a.glb", meshopt_compressed(&faulty).glb(), seed);
        exercise("a.glb", draco_compressed(&faulty).glb(), seed);
    }
}

/// Every value of the JSON in turn becomes one of the wrong type.
#[test]
fn json_of_the_wrong_shape_never_panics() {
    fn paths(value: &Value, here: String) -> Vec<String> {
        let fields = value.as_object().into_iter().flatten().map(|(name, child)| (name.clone(), child));
        let children = fields
            .chain(value.as_array().into_iter().flatten().enumerate().map(|(index, child)| (index.to_string(), child)));
        children.flat_map(|(step, child)| paths(child, format!("{here}/{step}"))).chain([here.clone()]).collect()
    }
    let faulty = block().reversing(&[3]);
    for gltf in
        [three_instances(with_normals(&faulty, |point| -point)), meshopt_compressed(&faulty), draco_compressed(&faulty)]
    {
        let whole: Value = serde_json::from_str(&gltf.embedded()).unwrap();
        for (path, wrong) in paths(&whole, String::new())
            .into_iter()
            .flat_map(|path| [json!(4e9), json!("x"), json!([0]), json!({})].map(|wrong| (path.clone(), wrong)))
        {
            let mut changed = whole.clone();
            *changed.pointer_mut(&path).unwrap() = wrong;
            crate::reading::survive("a.gltf", changed.to_string().into_bytes());
        }
    }
}

#[test]
fn every_container_reads_alike() {
    let (gltf, folder) = (Gltf::of(&block()), Folder::new());
    folder.write("Sub/my data.BIN", &gltf.binary);
    let text = gltf.text("sub/my%20data.bin");
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files = [
        ("a.glb", gltf.glb()),
        ("glb.gltf", gltf.glb()),
        ("a.gltf", gltf.embedded().into()),
        ("B.GLTF", format!("\u{feff}{}", text.replace('\n', "\r\n\t")).into()),
        ("c.gltf", utf16),
    ];
    for (name, content) in files {
        assert_eq!(Shape::of(folder.open(name, content).mesh()), block(), "{name}");
    }
}

#[test]
fn instances_are_placed_and_a_mirrored_one_is_no_fault() {
    let ball = sphere(12, 0.0, 0);
    let document = open("a.glb", three_instances(with_normals(&ball, |point| point)).glb());
    assert!((Shape::of(document.mesh()).volume() / ball.volume() - 6.0).abs() < 1e-4);
    assert_eq!(document.diagnose(Default::default()).findings, []);
    // The first is an ellipsoid, whose normal is its gradient.
    for (position, normal) in document
        .mesh()
        .positions
        .iter()
        .zip(document.mesh().normals.as_ref().unwrap().values.iter())
        .take(ball.points.len())
    {
        assert!(((position - 3.0 * Vec3::X) / Vec3::new(1.0, 4.0, 1.0)).normalize().distance(*normal) < 1e-5);
    }
}

#[test]
fn a_shared_mesh_is_reported_and_repaired_once() {
    let file = |shape: &Shape, side: f64| three_instances(with_normals(shape, |point| point.normalize() * side)).glb();
    let damaged = file(&block().reversing(&[4, 7]), 1.0);
    let diagnosis = open("a.glb", &damaged).diagnose(Default::default());
    let finding = diagnosis.finding(Kind::InvertedFaces).unwrap();
    assert_eq!((finding.count, &finding.file_faces, finding.faces.len()), (2, &vec![4, 7], 6));
    assert!(fixed("a.glb", damaged) == file(&block(), 1.0));
    assert_eq!(
        open("a.glb", file(&block(), -1.0)).diagnose(Default::default()).finding(Kind::OpposedNormals).unwrap().count,
        8
    );
    assert!(fixed("a.glb", file(&block(), -1.0)) == file(&block(), 1.0));
}

#[test]
fn strips_fans_and_unindexed_triangles_are_read_and_repaired() {
    let square = Shape { faces: vec![vec![0, 1, 2]], ..sheet(1, 1, |u, v| DVec3::new(u, v, 0.0)) };
    for (mode, indices) in [(5, [0, 1, 2, 3]), (6, [0, 1, 3, 2])] {
        let mut gltf = Gltf::of(&square);
        (gltf.primitive()["indices"], gltf.primitive()["mode"]) = (gltf.indices(&indices).into(), mode.into());
        assert_eq!(shape_of("a.glb", gltf.glb()).face_vectors(), [DVec3::Z; 2]);
    }
    let mut strip = Gltf::of(&block());
    (strip.primitive()["indices"], strip.primitive()["mode"]) =
        (strip.indices(&[6, 7, 4, 5, 1, 7, 3, 6, 2, 4, 0, 1, 2, 3]).into(), 5.into());
    assert_eq!(shape_of("a.glb", strip.glb()).volume(), -1.0);
    let mut unindexed = Gltf::of(&block().reversing(&[2]).unwelded(0.0));
    unindexed.primitive().as_object_mut().unwrap().remove("indices");
    for gltf in [strip, unindexed] {
        assert!((shape_of("a.glb", fixed("a.glb", gltf.glb())).volume() - 1.0).abs() < 1e-9);
        assert!((shape_of("a.gltf", fixed("a.gltf", gltf.embedded())).volume() - 1.0).abs() < 1e-9);
    }
}

#[test]
fn indices_that_a_sound_mesh_shares_are_left_to_it() {
    for alias in [false, true] {
        let mut gltf = Gltf::of(&block());
        let mirrored = gltf.accessor(
            &floats(block().points.into_iter().map(|point| DVec3::X * 5.0 - point)),
            gltf.json["accessors"][0].clone(),
        );
        let copy = gltf.json["accessors"][1].clone();
        gltf.json["accessors"].as_array_mut().unwrap().extend(alias.then_some(copy));
        gltf.json["meshes"].as_array_mut().unwrap().push(
            json!({ "primitives": [{ "attributes": { "POSITION": mirrored }, "indices": if alias { 3 } else { 1 } }] }),
        );
        let repaired = fixed("a.glb", gltf.with_nodes(json!([{ "mesh": 0 }, { "mesh": 1 }])).glb());
        assert!((shape_of("a.glb", repaired).volume() - 2.0).abs() < 1e-9);
    }
}

#[test]
fn quantised_interleaved_and_sparse_accessors_are_decoded() {
    let mut gltf = Gltf::of(&Shape { points: vec![DVec3::ZERO; 3], faces: vec![vec![0, 1, 2]] });
    let packed = shorts([0, 0, 0, 9, 0x7f00, 0x0081, 65535, 0, 0, 9, 0x7f00, 0, 0, 0, 0, 9, 0x7f00, 0]);
    let sparse = json!({ "count": 1, "indices": { "bufferView": gltf.view(&[2]), "componentType": 5121 }, "values": { "bufferView": gltf.view(&shorts([0, 13107, 0])) } });
    let positions = gltf.accessor(
        &packed,
        json!({ "componentType": 5123, "normalized": true, "type": "VEC3", "count": 3, "sparse": sparse }),
    );
    gltf.json["bufferViews"][4]["byteStride"] = 12.into();
    gltf.json["accessors"].as_array_mut().unwrap().push(json!({ "bufferView": 4, "byteOffset": 8, "componentType": 5120, "normalized": true, "type": "VEC3", "count": 3 }));
    gltf.primitive()["attributes"] = json!({ "POSITION": positions, "NORMAL": positions + 1 });
    let document = open("a.glb", gltf.glb());
    assert_eq!(*document.mesh().positions, [Vec3::ZERO, Vec3::X, Vec3::Y * 0.2]);
    assert_eq!(*document.mesh().normals.as_ref().unwrap().values, [Vec3::new(0.0, 1.0, -1.0), Vec3::Y, Vec3::Y]);
}

#[test]
fn compressed_geometry_is_read_and_written_back_plain() {
    let ball = sphere(6, 0.0, 0);
    for compress in [meshopt_compressed, draco_compressed] {
        let sound = compress(&ball).glb();
        assert!((shape_of("a.glb", &sound).volume() - ball.volume()).abs() < 1e-3);
        assert!(fixed("a.glb", &sound) == sound);

        let folder = Folder::new();
        folder.write("a.gltf", compress(&ball.clone().inside_out()).embedded());
        assert!(folder.run("fix a.gltf -o b.gltf").exits(0).err.contains("uncompressed"));
        assert!(!String::from_utf8(folder.read("b.gltf")).unwrap().contains("_compression"));
        assert!((shape_of("b.gltf", folder.read("b.gltf")).volume() - ball.volume()).abs() < 1e-3);
    }
}

#[test]
fn embedded_gltf_changes_only_its_data() {
    let file = |shape: &Shape| Gltf::of(shape).embedded().replace("1.25", "1.2500e0").replace('\n', "\r\n");
    assert_eq!(fixed_text("a.gltf", &file(&block().reversing(&[5]))), file(&block()));
}

#[test]
fn side_files_are_found_from_the_new_place_and_never_overwritten() {
    let (folder, mut gltf) = (Folder::new(), Gltf::of(&block().reversing(&[5])));
    gltf.json["images"] = json!([{ "uri": "maps/dome.png" }, { "uri": "../outside.png" }]);
    gltf.json["textures"] = json!([{ "source": 0 }, { "source": 1 }]);
    gltf.json["materials"] =
        json!([{ "normalTexture": { "index": 0 }, "pbrMetallicRoughness": { "baseColorTexture": { "index": 1 } } }]);
    folder.write("in/a.gltf", gltf.text("a.bin"));
    folder.write("in/a.bin", &gltf.binary);
    for name in ["in/maps/dome.png", "outside.png"] {
        dome().save(folder.write(name, "")).unwrap();
    }
    folder.write("busy/deep/a.bin", "someone else's");
    folder.write("empty/x", "");
    for (words, output) in [
        ("-o empty/b.gltf", "empty/b.gltf"),
        ("-o busy/deep/a.gltf", "busy/deep/a.gltf"),
        ("-o in/b.gltf", "in/b.gltf"),
        ("--in-place", "in/a.gltf"),
    ] {
        folder.run(&format!("fix in/a.gltf {words}")).exits(0);
        let repaired = Document::open(folder.path(output)).unwrap();
        assert_eq!((Shape::of(repaired.mesh()), repaired.warnings()), (block(), &[][..]), "{words}");
    }
    assert_eq!(
        (folder.read("in/a.bin"), folder.read("busy/deep/a.bin")),
        (gltf.binary.clone(), b"someone else's".to_vec())
    );
    assert_eq!(folder.read("empty/b.gltf"), gltf.text("a.bin").as_bytes());
    assert!(!folder.path("empty/outside.png").exists() && !folder.path("busy/outside.png").exists());
}

fn textured_quad(material: Value, facing: f64) -> Gltf {
    let quad = sheet(1, 1, |u, v| DVec3::new((2.0 * u - 1.0) * facing, 2.0 * v - 1.0, 0.0)).triangulated();
    let mut gltf = Gltf::of(&quad);
    for (set, uvs) in [[0.0f32; 8], [0.0, 1.0, 1.0, 1.0, 0.0, 0.0, 1.0, 0.0]].into_iter().enumerate() {
        let accessor = gltf.accessor(
            uvs.map(f32::to_le_bytes).as_flattened(),
            json!({ "componentType": 5126, "type": "VEC2", "count": 4 }),
        );
        gltf.primitive()["attributes"][format!("TEXCOORD_{set}")] = accessor.into();
    }
    (gltf.json["images"], gltf.json["textures"]) = (json!([{ "uri": "dome.png" }]), json!([{ "source": 0 }]));
    (gltf.json["materials"], gltf.primitive()["material"]) = (json!([material]), 0.into());
    gltf
}

#[test]
fn a_normal_map_on_its_own_uv_set_bulges() {
    let folder = Folder::new();
    dome().save(folder.path("dome.png")).unwrap();
    let material = json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } }, "normalTexture": { "index": 0, "texCoord": 1 } });
    folder.write("a.glb", textured_quad(material, 1.0).glb());
    assert_shows_sphere_normals(&picture_in(&folder, "a.glb", "--shading normals"));
}

#[test]
fn a_double_sided_material_is_neither_red_nor_culled() {
    let folder = Folder::new();
    folder.write("a.glb", textured_quad(json!({ "doubleSided": true }), -1.0).glb());
    let culled = picture_in(&folder, "a.glb", "--cull back");
    assert_eq!(
        (covered(&culled), red(&culled), red(&picture_in(&folder, "a.glb", "--shading orientation"))),
        (40_000, 0, 40_000)
    );
}

#[test]
fn a_texture_transform_turns_as_the_extension_says() {
    let folder = Folder::new();
    dome().save(folder.path("dome.png")).unwrap();
    let moved = json!({ "offset": [0, 1], "rotation": std::f64::consts::FRAC_PI_2, "scale": [0.5, 0.5] });
    let material = json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0, "extensions": { "KHR_texture_transform": moved } } } });
    let document = folder.open("a.glb", textured_quad(material, 1.0).glb());
    // The extension's own example: the lower left quarter of the image, turned a quarter. Here v points up.
    let transform = document.mesh().materials[0].texture.as_ref().unwrap().transform;
    assert!(
        transform.transform_point2(Vec2::Y).length() < 1e-6
            && transform.transform_point2(Vec2::ONE).distance(Vec2::new(0.0, 0.5)) < 1e-6
    );
}

#[test]
fn without_normals_it_is_faceted() {
    let document = open("a.glb", Gltf::of(&sphere(20, 0.0, 0)).glb());
    assert_eq!(document.normals(Method::Auto.into()), document.normals(Method::Faceted.into()));
}

#[test]
fn bad_gltf_is_refused_with_the_place_and_the_cause() {
    let changed = |path: &str, value: Value| {
        let mut gltf = Gltf::of(&block());
        *gltf.json.pointer_mut(path).unwrap() = value;
        gltf.glb()
    };
    let doubling: Vec<Value> =
        (1..60).map(|next| json!({ "children": [next, next] })).chain([json!({ "mesh": 0 })]).collect();
    let cases = [
        (changed("/nodes", json!([{ "children": [1] }, { "children": [0], "mesh": 0 }])), "cycle"),
        (changed("/nodes", doubling.into()), "limit"),
        (changed("/nodes/0/mesh", 3.into()), "nodes[0]: meshes[3] is out of range"),
        (changed("/accessors/0/count", 4_000_000_000u64.into()), "accessors[0]: its 4000000000 elements do not fit"),
        (changed("/accessors/0/count", 7.into()), "vertex 7 is out of range"),
        (changed("/asset/version", "1.0".into()), "only 2.0"),
        (changed("/asset/version", "20.0".into()), "only 2.0"),
        (changed("/asset", json!({ "version": "2.1", "minVersion": "2.1" })), "this is glTF 2.1"),
        (changed("/meshes/0/primitives/0", json!({ "attributes": { "POSITION": 0 }, "mode": 7 })), "mode 7 is unknown"),
        (Gltf::of(&block()).glb()[..200].to_vec(), "cut short"),
        (Gltf::of(&block()).text("https://example.invalid/a.bin").into(), "only regular local files"),
        (Gltf::of(&block()).text("/dev/zero").into(), "only regular local files"),
    ];
    for (content, expected) in cases {
        let message = refusal("a.gltf", content);
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_part_in_another_node_does_not_turn_with_its_case() {
    let mut gltf = Gltf::of(&block().inside_out());
    let outward = gltf.indices(&block().faces.concat());
    gltf.json["meshes"]
        .as_array_mut()
        .unwrap()
        .push(json!({ "primitives": [{ "attributes": { "POSITION": 0 }, "indices": outward }] }));
    let document = open("a.glb", gltf.with_nodes(json!([{ "mesh": 0, "scale": [3, 3, 3] }, { "mesh": 1 }])).glb());
    assert_eq!(document.diagnose(Default::default()).repair.reversed, Vec::from_iter(0..12));
}

#[test]
fn morph_offsets_turn_with_their_normals_even_if_the_first_instance_is_hidden() {
    let file = |side: f64| {
        let mut gltf = with_normals(&block(), |point| point.normalize() * side);
        let offsets = gltf.accessor(&floats([DVec3::new(0.1, 0.2, 0.3) * side; 8]), gltf.json["accessors"][0].clone());
        gltf.primitive()["targets"] = json!([{ "NORMAL": offsets }]);
        gltf.with_nodes(json!([{ "mesh": 0, "scale": [0, 0, 0] }, { "mesh": 0 }])).glb()
    };
    assert!(fixed("a.glb", file(-1.0)) == file(1.0));
}

#[test]
fn meshes_take_only_their_own_part_of_a_shared_pool() {
    let file = |wrong: usize| {
        let all = (0..40).map(|k| block().moved(2.0 * f64::from(k), 0.0, 0.0)).fold(Shape::default(), Shape::and);
        let side = |point: DVec3| if (point.x / 2.0).round() as usize == wrong { -1.0 } else { 1.0 };
        let mut gltf =
            with_normals(&all, |point| point.with_x(point.x - 2.0 * (point.x / 2.0).round()).normalize() * side(point));
        let mesh = |faces: &[Vec<u32>]| json!({ "primitives": [{ "attributes": { "POSITION": 0, "NORMAL": 2 }, "indices": gltf.indices(&faces.concat()) }] });
        gltf.json["meshes"] = all.faces.chunks(12).map(mesh).collect();
        gltf.with_nodes((0..40).map(|mesh| json!({ "mesh": mesh })).collect()).glb()
    };
    assert_eq!(open("a.glb", file(7)).vertex_count(), 8 * 40);
    assert!(fixed("a.glb", file(7)) == file(99));
}

#[test]
fn a_skinned_mesh_stands_where_its_joints_put_it() {
    let file = |shape: &Shape| {
        let mut gltf = with_normals(shape, |point| point.normalize());
        let joints = gltf.accessor(&[0; 32], json!({ "componentType": 5121, "type": "VEC4", "count": 8 }));
        let inverse_bind = Mat4::from_scale(Vec3::splat(2.0)).to_cols_array().map(f32::to_le_bytes);
        let matrices =
            gltf.accessor(inverse_bind.as_flattened(), json!({ "componentType": 5126, "type": "MAT4", "count": 1 }));
        gltf.primitive()["attributes"]["JOINTS_0"] = joints.into();
        gltf.json["skins"] = json!([{ "joints": [2], "inverseBindMatrices": matrices }]);
        gltf.json["nodes"] = json!([
        { "children": [1, 2], "translation": [0, 5, 0] },
        { "mesh": 0, "skin": 0, "scale": [-9, 9, 9] },
        { "translation": [3, 0, 0] },
        ]);
        gltf.glb()
    };
    assert_eq!(shape_of("a.glb", file(&block())), block().scaled(2.0).moved(3.0, 5.0, 0.0));
    assert!(fixed("a.glb", file(&block().reversing(&[2]))) == file(&block()));
}

#[test]
fn each_primitives_own_morph_offsets_turn_with_the_normals_that_they_share() {
    let file = |side: f64| {
        let mut gltf = with_normals(&block(), |point| point.normalize() * side);
        let primitive = |(faces, size): (&[Vec<u32>], f64)| {
            let offsets = gltf.accessor(&floats([DVec3::splat(size * side); 8]), gltf.json["accessors"][0].clone());
            let (attributes, indices) = (json!({ "POSITION": 0, "NORMAL": 2 }), gltf.indices(&faces.concat()));
            json!({ "attributes": attributes, "indices": indices, "targets": [{ "NORMAL": offsets }] })
        };
        gltf.json["meshes"][0]["primitives"] = block().faces.chunks(6).zip([0.25, 0.5]).map(primitive).collect();
        gltf.glb()
    };
    let (repaired, count) = (fixed("a.glb", file(-1.0)), |bytes: &[u8], size| {
        bytes.windows(12).filter(|vector| *vector == floats([DVec3::splat(size)])).count()
    });
    assert!([0.25, 0.5].into_iter().all(|size| count(&repaired, size) >= 6));
}

#[test]
fn a_wrapped_data_uri_and_a_later_minor_version_are_read() {
    let text = Gltf::of(&block()).embedded().replace("\"data:", "\" data:").replace(";base64,", ";base64,\\r\\n");
    assert_eq!(shape_of("a.gltf", text.replace("\"2.0\"", "\"2.7\"")), block());
}

#[test]
fn bytes_after_a_glb_stay_outside_its_length() {
    let mut gltf = Gltf::of(&block().reversing(&[2]).unwelded(0.0));
    gltf.primitive().as_object_mut().unwrap().remove("indices");
    let repaired = fixed("a.glb", [&gltf.glb()[..], b"trailer"].concat());
    assert_eq!(&repaired[u32::from_le_bytes(repaired[8..12].try_into().unwrap()) as usize..], b"trailer");
}

#[test]
fn a_masks_cutoff_allows_for_its_factor_and_bare_tangents_are_ignored() {
    let material = json!({ "alphaMode": "MASK", "alphaCutoff": 0.25, "pbrMetallicRoughness": { "baseColorFactor": [1, 1, 1, 0.5] } });
    let mut gltf = textured_quad(material, 1.0);
    gltf.primitive()["attributes"]["TANGENT"] =
        gltf.accessor(&[0; 64], json!({ "componentType": 5126, "type": "VEC4", "count": 4 })).into();
    let document = open("a.glb", gltf.glb());
    assert_eq!((document.mesh().materials[0].alpha_cutoff, &document.mesh().tangents), (0.5, &None));
}

#[test]
fn a_bitangent_follows_its_uvs_when_the_normal_turns_over() {
    // The quad faces +z, with u along +x and the image's top at +y. There glTF's frame has w = 1.
    let file = |normal_z: f64, w: f32| {
        let mut gltf = textured_quad(json!({}), 1.0);
        let attributes = gltf.primitive()["attributes"].clone();
        let normals = gltf.accessor(
            &floats([DVec3::Z * normal_z + 0.0; 4]),
            json!({ "componentType": 5126, "type": "VEC3", "count": 4 }),
        );
        let tangents = [1.0, 0.0, 0.0, w].map(f32::to_le_bytes).as_flattened().repeat(4);
        let tangents = gltf.accessor(&tangents, json!({ "componentType": 5126, "type": "VEC4", "count": 4 }));
        gltf.primitive()["attributes"] = json!({
            "POSITION": 0, "TEXCOORD_0": attributes["TEXCOORD_1"], "NORMAL": normals, "TANGENT": tangents,
        });
        three_instances(gltf).glb()
    };
    let (sound, folder) = (file(1.0, 1.0), Folder::new());
    let frames = |document: &Document| document.mesh().tangents.clone().unwrap().values;
    let right = frames(&open("a.glb", &sound));
    // The tangents were made either for the wrong normals, or before these went wrong.
    for faulty in [file(-1.0, -1.0), file(-1.0, 1.0)] {
        assert!(fixed("a.glb", &faulty) == sound);
        let document = folder.open("a.glb", faulty);
        let repaired = document.repaired(&document.diagnose(Default::default()));
        let renewed = repaired.with_normals(Method::Angle.into());
        renewed.save(&folder.path("b.glb")).unwrap();
        let saved = Document::open(folder.path("b.glb")).unwrap();
        assert!([repaired, renewed, saved].iter().all(|document| frames(document) == right));
    }
}
