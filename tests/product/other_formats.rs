//! OFF, 3MF and FBX.

use std::io::{Cursor, Read, Write};

use normalscope::Document;
use normalscope::glam::{DVec3, Vec3};
use normalscope::mesh::Up;
use proptest::prelude::*;

use crate::reading::{damaged, exercise, survive};
use crate::support::shapes::{Shape, cube};
use crate::support::{Folder, fixed, fixed_text, open, refusal, seeded};

fn archive(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn entries(bytes: &[u8]) -> Vec<(String, String)> {
    let mut zip = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
    let count = zip.len();
    let entry = |index| {
        let (mut file, mut text) = (zip.by_index(index).unwrap(), String::new());
        file.read_to_string(&mut text).unwrap();
        (file.name().unwrap().into_owned(), text)
    };
    (0..count).map(entry).collect()
}

/// A part in centimetres whose corners are coloured by their vertex.
fn part_xml(shape: &Shape) -> String {
    let vertices: String =
        shape.points.iter().map(|p| format!("<vertex x='{}' y=\"{}\" z=\"{}\"/>\r\n", p.x, p.y, p.z)).collect();
    let triangle = |f: &Vec<u32>| {
        format!(
            "<triangle v3=\"{2}\"  v1=\"{0}\" v2=\"{1}\" pid=\"5\" p1=\"{0}\" p2=\"{1}\" p3=\"{2}\" paint=\"x\"/>",
            f[0], f[1], f[2]
        )
    };
    let colors: String = (0..8).map(|k| format!("<m:color color=\"#0{k}0000FF\"/>")).collect();
    let mesh = format!(
        "<mesh><vertices>{vertices}</vertices><triangles>{}</triangles></mesh>",
        shape.faces.iter().map(triangle).collect::<String>()
    );
    format!(
        "\u{feff}<?xml version=\"1.0\"?><model unit=\"centimeter\"><!-- <triangle/> --><resources><m:colorgroup id=\"5\">{colors}</m:colorgroup><object id=\"1\">{mesh}</object></resources><build/></model>"
    )
}

fn three_mf(part: &[u8], component: &str) -> Vec<u8> {
    let root = format!(
        r#"<model><resources><object id="2"><components><component {component}/></components></object></resources>
        <build><item objectid="2"/><item objectid="2" transform="-1 0 0 0 1 0 0 0 1 50 0 0"/></build></model>"#
    );
    let relationships = r#"<Relationships><Relationship Target="/3D/Root.model" Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>"#;
    archive(&[
        ("_rels/.rels", relationships.as_bytes()),
        ("3D/root.model", root.as_bytes()),
        ("3D/a b.model", part),
        ("Metadata/slicer.txt", b"settings"),
    ])
}

const PART: &str = r#"p:path="/3D/a%20b.model" objectid="1""#;

fn fbx(shape: &Shape) -> String {
    let list = |values: Vec<String>| format!("*{} {{\n a: {}\n }}", values.len(), values.join(","));
    let vertices =
        list(shape.points.iter().flat_map(|point| point.to_array()).map(|value| value.to_string()).collect());
    let closed = |face: &Vec<u32>| {
        (0..face.len())
            .map(|k| if k + 1 == face.len() { !(face[k] as i32) } else { face[k] as i32 }.to_string())
            .collect::<Vec<_>>()
    };
    let model = |id: u32, x: i32| {
        format!(
            "Model: {id}, \"Model::m\", \"Mesh\" {{\n Properties70: {{\n P: \"Lcl Translation\", \"Lcl Translation\", \"\", \"A\",{x},0,0\n P: \"Lcl Scaling\", \"Lcl Scaling\", \"\", \"A\",{x},1,1\n }}\n }}\n"
        )
    };
    let axes = [("UpAxis", 2), ("FrontAxis", 1), ("CoordAxis", 0)]
        .map(|(name, axis)| {
            format!(
                "P: \"{name}\", \"int\", \"Integer\", \"\",{axis}\n P: \"{name}Sign\", \"int\", \"Integer\", \"\",1\n"
            )
        })
        .concat();
    format!(
        "; FBX 7.4.0 project file\nFBXHeaderExtension: {{\n FBXVersion: 7400\n}}\nGlobalSettings: {{\n Properties70: {{\n {axes} }}\n}}\nObjects: {{\n Geometry: 1, \"Geometry::g\", \"Mesh\" {{\n \
         Vertices: {vertices}\n PolygonVertexIndex: {}\n }}\n {}{}}}\nConnections: {{\n C: \"OO\",2,0\n C: \"OO\",3,0\n C: \"OO\",1,2\n C: \"OO\",1,3\n}}\n",
        list(shape.faces.iter().flat_map(closed).collect()),
        model(2, 2),
        model(3, -3),
    )
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn damaged_3mf_and_fbx_never_panic(seed: u64) {
        let part = part_xml(&cube(1.0).triangulated().reversing(&[1])).into_bytes();
        exercise("a.3mf", three_mf(&part, PART), seed);
        survive("a.3mf", three_mf(&damaged(part, seed), PART));
        exercise("a.fbx", fbx(&cube(1.0).reversing(&[1])).into_bytes(), seed);
    }
}

#[test]
fn off_variants_are_read() {
    let triangle = [DVec3::ZERO, DVec3::X, DVec3::Y];
    for text in [
        "OFF3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n",
        "# note\n3 1\n0 0 0\n\n1 0 0 # note\n0 1 0\n3 0 1 2 7",
        "4OFF 3 1 3\n0 0 0 1\n2 0 0 2\n0 4 0 4\n3 0 1 2 255 0 0\n",
        "nOFF\n2\n3 1 3\n0 0\n1 0\n0 1\n3 0 1 2\n",
    ] {
        assert_eq!(Shape::of(open("a.off", text).mesh()).outlines(), [triangle], "{text}");
    }
    let full = open("a.off", "STCNOFF\n1 0 0\n1 2 3 0 0 1 1 0.5 0 1 0.25 0.75\n");
    let mesh = full.mesh();
    assert_eq!(
        (mesh.normals.as_ref().unwrap().values[0], mesh.colors.as_ref().unwrap().values[0]),
        (Vec3::Z, [255, 128, 0, 255])
    );
    assert_eq!(mesh.uvs.as_ref().unwrap().values[0].to_array(), [0.25, 0.75]);
    assert!(refusal("a.off", "OFF\n3 4000000000 0\n0 0 0\n").contains("cut short"));
    assert!(refusal("a.off", "OFF\n1 1 0\n0 0 0\n3 0 0 5\n").contains("line 4: vertex 5 is out of range"));
}

#[test]
fn off_is_patched_round_its_colours_and_comments() {
    let file = |normal: &str, face: &str| {
        format!(
            "NOFF\r\n4 4 6\r\n0 0 0 {normal}\r\n1 0 0 1 0 0\r\n0 1 0 0 1 0\r\n0 0 1 0 0 1\r\n# faces\r\n3 {face}  .5 .5 .5\r\n3 0 1 3\r\n3 1 2 3\r\n3 2 0 3"
        )
    };
    assert_eq!(fixed_text("a.off", &file(".57 .57 .570", "0  1 2")), file("-.57 -.57 -.570", "0  2 1"));
}

#[test]
fn a_3mf_places_parts_from_other_models_in_its_own_unit() {
    let document = open("a.3mf", three_mf(part_xml(&cube(1.0).triangulated()).as_bytes(), PART));
    let mesh = document.mesh();
    assert_eq!((mesh.polygons.len(), mesh.unit, mesh.up, mesh.bounds().max.x), (24, Some(1e-3), Up::Z, 55.0));
    assert!((Shape::of(mesh).volume() - 2000.0).abs() < 1e-6);
    assert!(
        (0..72)
            .map(|index| mesh.polygons.corner(index))
            .all(|corner| u32::from(mesh.color_at(corner)[0]) == corner.vertex % 8)
    );
    assert_eq!(document.diagnose(Default::default()).findings, []);
}

#[test]
fn a_3mf_repair_changes_only_the_reversed_triangles() {
    let sound = three_mf(part_xml(&cube(1.0).triangulated()).as_bytes(), PART);
    assert!(fixed("a.3mf", &sound) == sound);
    let faulty = three_mf(part_xml(&cube(1.0).triangulated().reversing(&[0, 9])).as_bytes(), PART);
    assert_eq!(entries(&fixed("a.3mf", faulty)), entries(&sound));
}

#[test]
fn bad_3mf_is_refused_with_the_place_and_the_cause() {
    let part = part_xml(&cube(1.0).triangulated());
    let whole = three_mf(part.as_bytes(), PART);
    let mut bomb = whole.clone();
    let record = bomb.windows(4).enumerate().filter(|(_, word)| word == b"PK\x01\x02").nth(2).unwrap().0;
    bomb[record + 24..record + 28].copy_from_slice(&3_000_000_000u32.to_le_bytes());
    let cases = [
        (
            three_mf(part.replacen("v2=\"2\"", "v2=\"99\"", 1).as_bytes(), PART),
            "a b.model: line 9: vertex 99 is out of range",
        ),
        (three_mf(&part.as_bytes()[..part.len() - 8], PART), "cut short"),
        (three_mf(part.as_bytes(), r#"objectid="2""#), "cycle"),
        (three_mf(part.as_bytes(), r#"objectid="7""#), "no object 7"),
        (whole[..whole.len() / 2].to_vec(), "cut short"),
        (archive(&[("word/document.xml", b"")]), "not a 3MF"),
        (bomb, "would expand"),
    ];
    for (content, expected) in cases {
        let message = refusal("a.3mf", content);
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn fbx_is_read_and_repaired_into_another_format() {
    let folder = Folder::new();
    let document = folder.open("a.fbx", fbx(&cube(1.0).reversing(&[2])));
    assert_eq!((document.mesh().polygons.len(), document.mesh().up), (12, Up::Z));
    assert_eq!(folder.run("check a.fbx --json").exits(1).json()["findings"][0]["faces"], serde_json::json!([2]));
    for words in ["fix a.fbx --in-place", "fix a.fbx -o b.fbx"] {
        assert!(folder.run(words).exits(2).err.contains("name another format"));
    }
    folder.run("fix a.fbx -o b.obj").exits(0);
    folder.run("check b.obj").exits(0);
    assert!((Shape::of(Document::open(folder.path("b.obj")).unwrap().mesh()).volume() - 5.0).abs() < 1e-6);
}

#[test]
fn a_3mf_that_requires_an_unknown_extension_is_shown_but_not_edited() {
    let mesh = r#"<mesh><vertices><vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/><vertex x="0" y="1" z="0"/></vertices>
        <triangles><triangle v1="0" v2="1" v3="2"/></triangles></mesh>"#;
    for (namespace, is_known) in
        [("http://schemas.microsoft.com/3dmanufacturing/production/2015/06", true), ("urn:new", false)]
    {
        let model = format!(
            r#"<model xmlns:q="{namespace}" requiredextensions="q"><resources><object id="1">{mesh}</object></resources>
            <build><item objectid="1"/></build></model>"#
        );
        let folder = Folder::new();
        let document = folder.open("a.3mf", archive(&[("3D/3dmodel.model", model.as_bytes())]));
        assert_eq!(document.warnings().is_empty(), is_known);
        assert_eq!(document.reversed(&[0]).save(&folder.path("b.3mf")).is_ok(), is_known);
    }
}

#[test]
fn a_3mf_extension_may_use_the_cores_names() {
    let file = |shape: &Shape| {
        let foreign =
            r#"<v:triangle v1="9"/><v:object><triangle v1="0" v2="1" v3="2"/></v:object><item xmlns="urn:v"/>"#;
        let part = part_xml(shape)
            .replace("<model ", r#"<model xmlns:v="urn:vendor" "#)
            .replace("<vertex ", r#"<vertex v:x="7" "#)
            .replace("<triangle v3", r#"<triangle v:v2="0" v3"#)
            .replace("<triangles>", &format!("<triangles>{foreign}"));
        three_mf(part.as_bytes(), PART)
    };
    let sound = cube(1.0).triangulated();
    assert!((Shape::of(open("a.3mf", file(&sound)).mesh()).volume() - 2000.0).abs() < 1e-6);
    assert_eq!(entries(&fixed("a.3mf", file(&sound.clone().reversing(&[3])))), entries(&file(&sound)));
}
