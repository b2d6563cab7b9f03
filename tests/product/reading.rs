//! OBJ, STL and PLY as people really save them, and as they get damaged.

use std::fmt::Write;

use normalscope::Document;
use normalscope::glam::{DVec3, Vec2, Vec3};
use normalscope::normals::Method;
use proptest::prelude::*;

use crate::support::shapes::{Shape, blob, cube, noise, sphere};
use crate::support::{Folder, fixed_text, open, refusal, seeded};

const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

fn outlines(name: &str, content: impl AsRef<[u8]>) -> Vec<Vec<DVec3>> {
    Shape::of(open(name, content).mesh()).outlines()
}

fn in_single_precision(shape: &Shape) -> Vec<Vec<DVec3>> {
    shape.clone().map(|point| point.as_vec3().as_dvec3()).outlines()
}

pub fn exercise(name: &str, bytes: Vec<u8>, seed: u64) {
    survive(name, damaged(bytes, seed));
}

pub fn damaged(mut bytes: Vec<u8>, seed: u64) -> Vec<u8> {
    for k in 0..1 + seed as usize % 4 {
        let (place, choice) = ((noise(seed, k) * bytes.len() as f64) as usize, noise(!seed, k));
        match choice {
            _ if bytes.is_empty() => {}
            ..0.1 => bytes.truncate(place),
            ..0.25 => _ = bytes.remove(place),
            ..0.4 => bytes.insert(place, b"9-\n /#\\e"[(choice * 1e4) as usize % 8]),
            ..0.7 => bytes[place] = b'0' + (choice * 1e4) as u8 % 10,
            _ => bytes[place] = (choice * 1e6) as u64 as u8,
        }
    }
    bytes
}

/// Opens the bytes and, if they are accepted, runs everything else on them. Nothing may panic.
pub fn survive(name: &str, bytes: Vec<u8>) {
    let folder = Folder::new();
    match Document::open(folder.write(name, bytes)) {
        Err(error) => assert!(error.to_string().contains(name)),
        Ok(document) => {
            assert!(document.normals(Method::Auto.into()).values.iter().all(|normal| normal.is_normalized()));
            let repaired = document.repaired(&document.diagnose(Default::default()));
            if repaired.save(&folder.path("out")).is_ok() {
                std::fs::rename(folder.path("out"), folder.path(name)).unwrap();
                let again = Document::open(folder.path(name)).unwrap();
                assert_eq!(again.mesh().polygons.len(), repaired.mesh().polygons.len());
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn damaged_files_never_panic(seed: u64) {
        for (name, bytes) in cube(1.0).triangulated().reversing(&[2]).in_every_format() {
            exercise(name, bytes, seed);
        }
    }

    #[test]
    fn obj_agrees_with_tobj(seed: u64, sizes in prop::collection::vec(3..6usize, 1..8)) {
        let (mut text, mut draws) = (String::new(), 0..);
        let mut draw = || noise(seed, draws.next().unwrap());
        for (face, &size) in sizes.iter().enumerate() {
            for keyword in ["v", "vt", "vn"].repeat(3) {
                writeln!(text, "{keyword} {:.4} {:e}\t{:.1}", draw() - 0.5, draw() as f32, draw()).unwrap();
            }
            let count = 3 * (face as i64 + 1);
            let mut index = || (draw() * count as f64) as i64 + if draw() < 0.5 { 1 } else { -count };
            writeln!(text, "f{}", (0..size).map(|_| format!(" {}/{}/{}", index(), index(), index())).collect::<String>()).unwrap();
        }
        let theirs = &tobj::load_obj_buf(&mut text.as_bytes(), &Default::default(), |_| unreachable!()).unwrap().0[0].mesh;
        let document = open("a.obj", &text);
        let ours = document.mesh();
        prop_assert_eq!(ours.polygons.corners().len(), theirs.indices.len());
        for k in 0..theirs.indices.len() {
            let corner = ours.polygons.corner(k);
            let position = (ours.origin + ours.positions[corner.vertex as usize].as_dvec3()).as_vec3();
            prop_assert_eq!(position, Vec3::from_slice(&theirs.positions[3 * theirs.indices[k] as usize..]));
            prop_assert_eq!(ours.normals.as_ref().unwrap().get(corner), Some(Vec3::from_slice(&theirs.normals[3 * theirs.normal_indices[k] as usize..])));
            prop_assert_eq!(ours.uvs.as_ref().unwrap().get(corner), Some(Vec2::from_slice(&theirs.texcoords[2 * theirs.texcoord_indices[k] as usize..])));
        }
    }

    #[test]
    fn star_shaped_polygons_keep_their_area(radii in prop::collection::vec(0.1..1.0f64, 4..30)) {
        let point = |(k, radius): (usize, &f64)| {
            let (sine, cosine) = (std::f64::consts::TAU * k as f64 / radii.len() as f64).sin_cos();
            DVec3::new(cosine, 0.6 * sine, -0.8 * sine) * radius
        };
        let star = Shape { points: radii.iter().enumerate().map(point).collect(), faces: vec![(0..radii.len() as u32).collect()] };
        prop_assert!((star.mesh().area() - star.face_vectors()[0].length() / 2.0).abs() < 1e-5);
    }
}

#[test]
fn every_format_gives_the_faces_in_order_whatever_the_size() {
    for shape in [blob(4, 1), blob(130, 2)] {
        for (name, bytes) in shape.in_every_format() {
            assert!(outlines(name, bytes) == in_single_precision(&shape), "{name}");
        }
    }
}

#[test]
fn binary_ply_may_mix_face_sizes() {
    let mut shape = blob(130, 2).and(cube(1.0));
    shape.faces.rotate_right(3);
    assert!(outlines("a.ply", shape.binary_ply(false)) == in_single_precision(&shape));
}

#[test]
fn text_reads_alike_however_it_was_saved() {
    let shape = cube(1.0).triangulated();
    for (name, bytes) in shape.in_every_format() {
        let Some(text) = String::from_utf8(bytes).ok().filter(|text| !text.contains('\0')) else { continue };
        let utf16 =
            |order: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(order).collect::<Vec<u8>>();
        let variants = [
            text.replace('\n', "\r\n").into_bytes(),
            text.replace('\n', "\r").into_bytes(),
            text.replace('\n', " \t\n\n  ").into_bytes(),
            text.replace(' ', "\t ").into_bytes(),
            text.to_uppercase().into_bytes(),
            text.trim_end().into(),
            format!("\u{feff}{text}").into_bytes(),
            utf16(u16::to_le_bytes),
            utf16(u16::to_be_bytes),
        ];
        for (k, variant) in variants.iter().enumerate() {
            for name in [name, &name.to_uppercase(), "no extension"] {
                assert_eq!(outlines(name, variant), shape.outlines(), "variant {k} as {name}");
            }
        }
    }
}

#[test]
fn survey_coordinates_keep_their_precision() {
    let shape = cube(0.1).triangulated().moved(500_000.123, 4_500_000.456, 100.0);
    for (name, text) in [("a.obj", shape.obj() + "v 0 0 0\n"), ("a.ply", shape.text_ply())] {
        let folder = Folder::new();
        folder.open(name, text).export(&folder.path("out.ply"), Default::default()).unwrap();
        assert!((Document::open(folder.path("out.ply")).unwrap().mesh().area() - 0.06).abs() < 1e-6);
    }
}

#[test]
fn relative_obj_indices_reach_across_pieces() {
    let shape = sphere(130, 0.0, 0);
    let count = shape.points.len() as i64;
    let face =
        |face: &Vec<u32>| format!("f {} {} \\\n{}\n", face[0] as i64 - count, face[1] + 1, face[2] as i64 - count);
    let text = Shape { faces: Vec::new(), ..shape.clone() }.obj() + &shape.faces.iter().map(face).collect::<String>();
    assert!(outlines("a.obj", &text) == in_single_precision(&shape));
    let line = text.lines().count() + 1;
    assert!(
        refusal("a.obj", text + "f 1 2 -999999\n").contains(&format!("line {line}: vertex -999999 is out of range"))
    );
}

#[test]
fn obj_mixes_index_forms_colours_lines_and_points() {
    let text = "v 0 0 0\nv 1 0 0 1 0.5 0\nv 0 1 0 1\nvt .5\nvn 0 0 1\nf 1 2/1 3//1 # note\nl 1 2 -1\np 3\n";
    let document = open("a.obj", text);
    let mesh = document.mesh();
    let corners: Vec<_> = mesh.polygons.corners_of(0).collect();
    assert_eq!(
        corners.iter().map(|&c| mesh.uvs.as_ref().unwrap().get(c)).collect::<Vec<_>>(),
        [None, Some(Vec2::new(0.5, 0.0)), None]
    );
    assert_eq!(
        corners.iter().map(|&c| mesh.normals.as_ref().unwrap().get(c)).collect::<Vec<_>>(),
        [None, None, Some(Vec3::Z)]
    );
    assert_eq!(mesh.colors.as_ref().unwrap().get(corners[1]), Some([255, 128, 0, 255]));
    assert_eq!((mesh.lines.as_slice(), mesh.points.as_slice()), ([[0, 1], [1, 2]].as_slice(), [2].as_slice()));
}

#[test]
fn materials_are_found_however_they_are_named() {
    let folder = Folder::new();
    folder.write("Sub Folder/first one.MTL", "\u{feff}newmtl grey one\r\nKd 0.5\r\nKs spectral x.rfl\r\n");
    folder.write("second.mtl", "newmtl mapped\nmap_Kd -s 2 3 .\\maps\\COLOR #1.png\nmap_Bump C:\\old\\n.png -bm 0.5\nnewmtl lost\nnorm gone.png\n");
    folder.write("maps/x", "");
    for name in ["maps/color #1.png", "n.png"] {
        crate::pictures::dome().save(folder.path(name)).unwrap();
    }
    let faces = ["grey one", "mapped", "lost"].map(|name| format!("usemtl {name}\nf 1 2 3\n")).concat();
    let document =
        folder.open("a.obj", format!("mtllib sub folder\\First One.mtl second.mtl absent.mtl\n{TRIANGLE}{faces}"));
    let [grey, mapped] = [0, 1].map(|face| document.mesh().material(face).unwrap());
    assert_eq!(grey.base_color, Vec3::splat(0.5));
    assert_eq!(mapped.texture.as_ref().unwrap().transform.transform_point2(Vec2::ONE), Vec2::new(2.0, 3.0));
    assert_eq!((mapped.normal_map.is_some(), mapped.normal_strength), (true, 0.5));
    assert_eq!(
        document.warnings(),
        ["material library `absent.mtl` was not found", "texture `gone.png` was not found"]
    );
}

#[cfg(unix)]
#[test]
fn references_never_open_devices_or_pipes() {
    let folder = Folder::new();
    assert!(std::process::Command::new("mkfifo").arg(folder.path("pipe.mtl")).status().unwrap().success());
    assert_eq!(folder.open("a.obj", format!("mtllib pipe.mtl\nmtllib /dev/zero\n{TRIANGLE}")).warnings().len(), 2);
    assert!(Document::open(folder.path("pipe.mtl")).err().unwrap().to_string().contains("not a regular file"));
}

#[test]
fn a_stray_backslash_in_an_obj_hides_no_statement() {
    let sound = cube(1.0);
    for stray in ["v 0 0 0\\\n", "s \\\n", "vt 0 0 \\\n", "g a\\\n", "# C:\\\n"] {
        let file = |shape: &Shape| shape.obj().replacen("f ", &format!("{stray}f "), 1);
        assert_eq!(outlines("a.obj", file(&sound)).len(), 6, "{stray}");
        assert_eq!(fixed_text("a.obj", &file(&sound.clone().reversing(&[3]))), file(&sound));
    }
}

#[test]
fn stl_may_hold_several_solids_on_any_lines() {
    let one = cube(1.0).triangulated().text_stl();
    assert_eq!(outlines("a.stl", format!("{one}solid empty\nendsolid\n{one}")).len(), 24);
    assert_eq!(outlines("a.stl", one.replace('\n', " ")).len(), 12);
    assert_eq!(open("a.stl", one).vertex_count(), 8);
}

proptest! {
    #![proptest_config(seeded(60))]

    /// The reader expects each facet to be worded like the last, and must notice when it is not.
    #[test]
    fn stl_facets_may_each_be_worded_differently(runs in prop::collection::vec((0..6usize, 1..4usize), 1..12)) {
        const WORDINGS: [&str; 6] = [
            "facet normal N\n outer loop\n vertex A\n vertex B\n vertex C\n endloop\nendfacet\n",
            "facet normal N\n outer loop\n vertex A\n vertex B\n vertex C\n vertex D\n endloop\nendfacet\n",
            "facet normal \n outer loop\n vertex A\n vertex B\n vertex C\n endloop\nendfacet\n",
            "facet\n outer loop\n vertex A\n vertex B\n vertex C\n endloop normal N\nendfacet\n",
            "facet normal N\n outer loop\n vertex A\n vertex B\n vertex C\n endloop\nendfacet\nendsolid\nsolid\n",
            "facet normal N\r\n outer loop vertex\nA vertex B vertex C endloop endfacet ",
        ];
        let (mut text, mut expected) = ("solid a\n".to_owned(), Vec::new());
        for (face, wording) in runs.into_iter().flat_map(|(kind, count)| vec![WORDINGS[kind]; count]).enumerate() {
            let vector = |name: char| Vec3::new(face as f32, f32::from(name as u8) / 4.0, -1.5);
            let spelt = |name| format!("{:.2} {:.2} {:.2}", vector(name).x, vector(name).y, vector(name).z);
            text += &"NABCD".chars().fold(wording.to_owned(), |text, name| text.replace(name, &spelt(name)));
            let corners: Vec<Vec3> = "ABCD".chars().filter(|&name| wording.contains(name)).map(vector).collect();
            expected.push((if wording.contains('N') { vector('N') } else { Vec3::ZERO }, corners));
        }
        let document = open("a.stl", text + "endsolid a\n");
        let mesh = document.mesh();
        let at = |&vertex: &u32| mesh.positions[vertex as usize] + mesh.origin.as_vec3();
        let facet = |(face, &normal)| (normal, mesh.polygons.vertices(face).iter().map(at).collect());
        let found: Vec<(Vec3, Vec<Vec3>)> = mesh.normals.as_ref().unwrap().values.iter().enumerate().map(facet).collect();
        prop_assert_eq!(found, expected);
    }
}

#[test]
fn bad_files_are_refused_with_the_place_and_the_cause() {
    let shape = cube(1.0).triangulated();
    let cut = |bytes: Vec<u8>| bytes[..bytes.len() - 30].to_vec();
    let cases: [(&str, Vec<u8>, &str); 11] = [
        ("a.obj", vec![], "empty"),
        ("a.obj", format!("{TRIANGLE}f 1 2 9\n").into(), "line 4: vertex 9 is out of range"),
        ("a.obj", format!("{TRIANGLE}f 1 2").into(), "line 4: expected a third corner, but the file is cut short"),
        ("a.obj", "v 0 0 0\nv 0 x 0\n".into(), "line 2: expected a number, found `x`"),
        ("a.obj", "<html>Not found</html>".into(), "no vertices"),
        ("a.stl", cut(shape.binary_stl()), "declares 12 triangles and holds 11"),
        ("a.stl", cut(shape.text_stl().into()), "line 84"),
        ("a.ply", cut(shape.binary_ply(false)), "cut short after 9 of its 12 `face`"),
        ("a.ply", shape.text_ply().replace("vertex 8", "vertex 4000000000").into(), "no room for the 4000000000"),
        ("a.ply", "version https://git-lfs.github.com/spec/v1\n".into(), "Git LFS"),
        ("a.xyz", "1 2 3\n".into(), "unknown format"),
    ];
    for (name, content, expected) in cases {
        let message = refusal(name, content);
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn binary_data_behind_a_utf16_mark_is_refused_rather_than_misread() {
    let mut bytes = crate::support::shapes::cube(1.0).triangulated().binary_stl();
    bytes[..2].copy_from_slice(&[0xff, 0xfe]);
    assert_eq!(open("a.stl", &bytes).mesh().polygons.len(), 12);
    bytes.extend([0; 6]);
    assert!(refusal("a.stl", bytes).contains("UTF-16"));
}
