//! A repair changes the bytes that it must, and no others.

use normalscope::diagnose::Kind;
use normalscope::glam::Vec3;
use normalscope::{Document, Result};
use proptest::prelude::*;

use crate::support::shapes::{Shape, blob, cube, noise, sphere};
use crate::support::{Folder, fixed, fixed_text, open, seeded};

const TETRAHEDRON: &str = "v 0 0 0\nv 1.0 0 0\nv 0 1e0 0\nv 0 0 +1.\n";

fn repair(document: &Document, path: &std::path::Path) -> Result<Vec<String>> {
    document.repaired(&document.diagnose(Default::default())).save(path)
}

#[track_caller]
fn assert_normals_agree(document: &Document) {
    let mesh = document.mesh();
    for (face, vector) in Shape::of(mesh).face_vectors().into_iter().enumerate() {
        for corner in mesh.polygons.corners_of(face) {
            let normal = mesh.normals.as_ref().unwrap().get(corner).unwrap();
            assert!(normal.as_dvec3().dot(vector) > 0.0, "{normal} on face {face}");
        }
    }
}

/// One object with a table of normals that its faces share, as an exporter writes it.
fn with_shared_normals(shape: &Shape, first: [usize; 2], relative: bool) -> (String, usize) {
    let normals: Vec<Vec3> = shape.face_vectors().iter().map(|vector| vector.normalize().as_vec3() + 0.0).collect();
    let mut table: Vec<Vec3> = Vec::new();
    let mut faces = String::new();
    for normal in &normals {
        table.extend(Some(*normal).filter(|normal| !table.contains(normal)));
    }
    for (face, normal) in shape.faces.iter().zip(&normals) {
        let place = table.iter().position(|known| known == normal).unwrap();
        let index = if relative { place as i64 - table.len() as i64 } else { (first[1] + place + 1) as i64 };
        faces += &format!(
            "f{}\n",
            face.iter().map(|&vertex| format!(" {}//{index}", first[0] + vertex as usize + 1)).collect::<String>()
        );
    }
    let vertices: String = shape.points.iter().map(|p| format!("v {} {} {}\n", p.x, p.y, p.z)).collect();
    (
        vertices + &table.iter().map(|n| format!("vn {} {} {}\n", n.x, n.y, n.z)).collect::<String>() + &faces,
        table.len(),
    )
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn an_empty_edit_gives_back_the_bytes(seed: u64) {
        let shape = blob(4, seed);
        for (name, bytes) in shape.clone().reversing(&shape.some_faces(0.5, seed)).in_every_format() {
            let folder = Folder::new();
            folder.open(name, &bytes).save(&folder.path("copy")).unwrap();
            prop_assert!(folder.read("copy") == bytes);
        }
    }

    #[test]
    fn shared_obj_normals_end_up_agreeing(seed: u64, relative: bool) {
        let (mut text, mut first) = (String::new(), [0, 0]);
        for k in 0..3 {
            let shape = cube(1.0).triangulated().moved(2.0 * k as f64, 0.0, 0.0);
            let (object, normals) = with_shared_normals(&shape.clone().reversing(&shape.some_faces(noise(seed, k), seed)), first, relative);
            (text, first) = (text + &object, [first[0] + 8, first[1] + normals]);
        }
        let after = fixed_text("a.obj", &text);
        assert_normals_agree(&open("a.obj", &after));
        // Each reference must stand after its normal, or other programs drop the face.
        let mut defined = 0;
        for line in after.lines() {
            defined += i64::from(line.starts_with("vn"));
            prop_assert!(line.split(' ').filter_map(|word| word.split_once("//")).all(|(_, n)| n.parse::<i64>().unwrap().abs() <= defined));
        }
    }
}

#[test]
fn obj_keeps_everything_round_a_reversed_face() {
    let file = |face: &str| {
        let faces = format!("f 1/1 2/1 4/1\r\n{face} # stays\r\ncurv 0 1 2\r\nf 2 3 4\r\nf 3 1 4");
        format!(
            "\u{feff}# Würfel\r\nmtllib none.mtl\r\n{}vt 0 0\r\nvt 1 1\r\ng a b\r\nusemtl x\r\n{faces}",
            TETRAHEDRON.replace('\n', " 1 0 0\r\n")
        )
    };
    let (before, after) = (file("  f\t1/1   -3/2 \\\r\n 003/-2"), file("  f\t1/1   003/-2 \\\r\n -3/2"));
    assert_eq!(fixed_text("a.obj", &before), after);
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<u8>>();
    assert_eq!(fixed("a.obj", utf16(&before)), utf16(&after));
}

#[test]
fn a_turned_normal_keeps_its_spelling() {
    let file = |normal: &str, face: &str| format!("{TETRAHEDRON}vn {normal}\nf {face}\nf 1 2 4\nf 2 3 4\nf 3 1 4\n");
    let sound = file("0.000 -0.0 -1.00E+00", "1//1 3//1 2//1");
    assert_eq!(fixed_text("a.obj", &file("0.000 -0.0 1.00E+00", "1//1 2//1 3//1")), sound);
    assert_eq!(fixed_text("a.obj", &file("0.000 -0.0 +1.00E+00", "1//1 3//1 2//1")), sound);
    assert_eq!(fixed_text("a.obj", &file("0.000 -0.0 -1.00E+00", "1//1 2//1 3//1")), sound);
}

#[test]
fn bad_winding_and_bad_normals_are_told_apart() {
    let kinds = |normal: &str, face: &str| {
        let findings = open("a.obj", format!("{TETRAHEDRON}vn {normal}\nf {face}\nf 1 2 4\nf 2 3 4\nf 3 1 4\n"))
            .diagnose(Default::default())
            .findings;
        findings.into_iter().map(|finding| (finding.kind, finding.count, finding.faces)).collect::<Vec<_>>()
    };
    assert_eq!(kinds("0 0 1", "1//1 2//1 3//1"), [(Kind::InvertedFaces, 1, vec![0])]);
    assert_eq!(kinds("0 0 1", "1//1 3//1 2//1"), [(Kind::OpposedNormals, 1, vec![0])]);
    for unusable in ["0 0 0", "nan 0 1"] {
        assert_eq!(kinds(unusable, "1//1 3//1 2//1"), [(Kind::InvalidNormals, 1, vec![0])]);
    }
}

fn ply_with_normals(shape: &Shape, normal: impl Fn(usize) -> Vec3) -> String {
    let plain = shape.text_ply().replace(
        "double z\n",
        "double z\nproperty float nz\nproperty uchar extra\nproperty float nx\nproperty float ny\n",
    );
    let (header, body) = plain.split_once("end_header\n").unwrap();
    let row = |(k, line): (usize, &str)| match k < shape.points.len() {
        true => format!("{line} {} 7 {} {}\n", normal(k).z, normal(k).x, normal(k).y),
        false => format!("{line}\n"),
    };
    format!("{header}end_header\n{}", body.lines().enumerate().map(row).collect::<String>())
}

#[test]
fn vertex_normals_from_a_mixed_winding_are_mended() {
    let sound = sphere(8, 0.0, 0);
    let damaged = sound.clone().reversing(&sound.some_faces(0.5, 1));
    let mut sums = vec![Vec3::ZERO; sound.points.len()];
    for (face, vector) in damaged.faces.iter().zip(damaged.face_vectors()) {
        face.iter().for_each(|&vertex| sums[vertex as usize] += vector.as_vec3());
    }
    assert_normals_agree(&open("a.ply", fixed("a.ply", ply_with_normals(&damaged, |k| sums[k].normalize_or_zero()))));
}

#[test]
fn smooth_normals_on_a_sharp_wedge_are_not_opposed() {
    let wedge = cube(1.0)
        .triangulated()
        .map(|point| point * normalscope::glam::DVec3::new(1.0, 9.0, 0.02 + 0.2 * (point.x + 0.5)));
    let mut sums = [Vec3::ZERO; 8];
    for (face, vector) in wedge.faces.iter().zip(wedge.face_vectors()) {
        face.iter().for_each(|&vertex| sums[vertex as usize] += vector.as_vec3());
    }
    let text = ply_with_normals(&wedge, |k| sums[k].normalize());
    assert_eq!(fixed_text("a.ply", &text), text);
}

#[test]
fn ply_keeps_unknown_data_and_moves_uvs_with_their_corners() {
    let file = |face: &str| {
        let header = "ply\r\nformat ascii 1.0\r\nelement note 1\r\nproperty list uchar float numbers\r\nelement vertex 4\r\nproperty float x\r\n\
            property float y\r\nproperty float z\r\nelement face 4\r\nproperty int flags\r\nproperty list uchar int vertex_index\r\n\
            property list uchar float texcoord\r\nproperty list uchar int color\r\nend_header\r\n2 1.5 2.5\r\n";
        format!(
            "{header}{}9 3 0 1 3 0 0\r\n{face}\r\n9 3 1 2 3 0 0\r\n9 3 2 0 3 0 0\r\n",
            TETRAHEDRON.replace("v ", "")
        )
    };
    assert_eq!(
        fixed_text("a.ply", &file("5 3 0  1 2 6 0 0 .1 .2 .3 .4 3 7 8 9")),
        file("5 3 0  2 1 6 0 0 .3 .4 .1 .2 3 7 9 8")
    );
}

#[test]
fn ply_strips_are_repaired() {
    let header = "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n\
        element tristrips 1\nproperty list int int vertex_indices\nend_header\n";
    let after = fixed("a.ply", format!("{header}{}9 0 2 1 3 -1 1 0 3 2\n", TETRAHEDRON.replace("v ", "")));
    assert!((Shape::of(open("a.ply", after).mesh()).volume() - 1.0 / 6.0).abs() < 1e-9);
}

#[test]
fn stl_normals_follow_their_facets_and_zero_ones_stay() {
    let sound = cube(1.0).triangulated();
    let damaged = sound.clone().reversing(&[3, 8]);
    assert_eq!(fixed("a.stl", damaged.binary_stl()), sound.binary_stl());
    assert_eq!(fixed_text("a.stl", &damaged.text_stl()), sound.text_stl());
    let zeroed = |shape: &Shape| {
        let mut bytes = shape.binary_stl();
        bytes[84..].chunks_mut(50).for_each(|facet| facet[..12].fill(0));
        bytes
    };
    assert_eq!(fixed("a.stl", zeroed(&damaged)), zeroed(&sound));
}

#[test]
fn files_of_many_pieces_are_patched_in_the_right_places() {
    let sound = sphere(120, 0.0, 0);
    let damaged = sound.clone().reversing(&sound.some_faces(0.3, 1));
    for ((name, before), (_, expected)) in damaged.in_every_format().into_iter().zip(sound.in_every_format()) {
        let after = fixed(name, before);
        assert!(name.ends_with(".stl") || after == expected, "{name}");
    }
}

#[test]
fn a_file_that_changed_since_it_was_read_is_not_saved() {
    let folder = Folder::new();
    let document = folder.open("a.obj", cube(1.0).inside_out().obj());
    let newer = cube(3.0).inside_out().obj();
    std::thread::sleep(std::time::Duration::from_millis(20));
    folder.write("a.obj", &newer);
    for target in ["a.obj", "b.obj"] {
        assert!(repair(&document, &folder.path(target)).unwrap_err().to_string().contains("changed on disk"));
    }
    assert_eq!((folder.read("a.obj"), folder.path("").read_dir().unwrap().count()), (newer.into_bytes(), 1));
}

#[cfg(unix)]
#[test]
fn saving_in_place_keeps_permissions_and_links() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::new();
    let (real, link) = (folder.write("a.obj", cube(1.0).inside_out().obj()), folder.path("link.obj"));
    std::fs::set_permissions(&real, std::fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&real, &link).unwrap();
    repair(&Document::open(&link).unwrap(), &link).unwrap();
    assert!(link.is_symlink());
    assert_eq!(
        (folder.read("a.obj"), real.metadata().unwrap().permissions().mode() & 0o777),
        (cube(1.0).obj().into_bytes(), 0o640)
    );
}

#[test]
fn an_obj_saved_elsewhere_still_has_its_materials() {
    let folder = Folder::new();
    folder.write("in/a.mtl", "newmtl m\nmap_Kd maps/t.png\n");
    crate::pictures::dome().save(folder.write("in/maps/t.png", "")).unwrap();
    let document = folder.open("in/a.obj", format!("mtllib a.mtl\nusemtl m\n{}", cube(1.0).inside_out().obj()));
    repair(&document, &folder.path("b.obj")).unwrap();
    assert!(Document::open(folder.path("b.obj")).unwrap().mesh().materials[0].texture.is_some());
}
