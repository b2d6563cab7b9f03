//! Writing a mesh anew, and reading it back.

use normalscope::Document;
use normalscope::Format;
use normalscope::glam::{DVec3, Vec3};
use normalscope::mesh::{Corner, Mesh};
use normalscope::normals::Method;
use proptest::prelude::*;

use crate::pictures::dome;
use crate::support::shapes::{Shape, blob, cube};
use crate::support::{Folder, seeded};

/// Exports in a format, and returns the file as read back with what was said of it.
fn round_trip(folder: &Folder, document: &Document, format: Format, method: Method) -> (Document, String) {
    let path = folder.path(&format!("out.{}", format.extension()));
    let notes = document.export(&path, method.into()).unwrap().join("\n");
    (Document::open(path).unwrap(), notes)
}

fn corners(mesh: &Mesh) -> impl Iterator<Item = Corner> + '_ {
    (0..mesh.polygons.corners().len()).map(|index| mesh.polygons.corner(index))
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn write_then_read_gives_the_same_mesh(seed: u64, far: bool, method in prop::sample::select(vec![Method::Auto, Method::Faceted, Method::Max])) {
        let folder = Folder::new();
        let document = folder.open("in.obj", blob(5, seed).moved(if far { 4.5e6 } else { 0.0 }, 0.0, 0.0).obj());
        let (mesh, normals) = (document.mesh(), document.normals(method.into()));
        for format in Format::WRITTEN {
            let (back, _) = round_trip(&folder, &document, format, method);
            let (before, after) = (Shape::of(mesh).outlines().concat(), Shape::of(back.mesh()).outlines().concat());
            prop_assert!(before.len() == after.len() && before.iter().zip(&after).all(|(a, b)| a.distance(*b) <= if far { 1e-6 } else { 0.0 }), "{format}");
            if !matches!(format, Format::Stl | Format::ThreeMf) {
                let stored = back.mesh().normals.as_ref().unwrap();
                prop_assert!(corners(mesh).zip(corners(back.mesh())).all(|(a, b)| normals.get(a) == stored.get(b)), "{format}");
            }
        }
    }
}

#[test]
fn each_format_keeps_what_it_can_and_names_what_it_cannot() {
    let folder = Folder::new();
    dome().save(folder.path("t.tga")).unwrap();
    folder.write("out.mtl", "newmtl a <b>\nmap_Kd t.tga\nnorm t.tga\nnewmtl plain\nKd 1 0 0\n");
    let text = "mtllib out.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 2 2 1\nvt 0 0\nvt .5 0\nvt .5 .25\nusemtl a <b>\nf 1/1 2/2 3/3\nusemtl plain\nf 1/3 3/2 5/1 4/1\n";
    let document = folder.open("in.obj", text);
    for format in Format::WRITTEN {
        let (back, notes) = round_trip(&folder, &document, format, Method::Auto);
        let mesh = back.mesh();
        let kept = [
            (
                "UVs",
                mesh.uvs
                    .as_ref()
                    .is_some_and(|uvs| uvs.get(mesh.polygons.corner(2)).unwrap().to_array() == [0.5, 0.25]),
            ),
            (
                "textures",
                mesh.material(0).is_some_and(|material| {
                    material.texture.as_ref().unwrap().image.pixels().unwrap().to_rgb8() == dome()
                }),
            ),
            ("normal maps", mesh.material(0).is_some_and(|material| material.normal_map.is_some())),
            ("materials", mesh.material(1).is_some_and(|material| material.base_color == Vec3::X)),
            ("polygons", mesh.polygons.len() == 2),
        ];
        for (feature, is_kept) in kept {
            assert!(is_kept != notes.contains(feature), "{format}, {feature}: {notes}");
        }
        if matches!(format, Format::Ply | Format::Off) {
            assert_eq!(mesh.color_at(mesh.polygons.corner(3)), [255, 0, 0, 255]);
        }
    }
    assert!(folder.read("out.mtl").starts_with(b"newmtl a <b>"), "the input's own library is untouched");
}

#[test]
fn vertex_colours_survive() {
    let folder = Folder::new();
    let document = folder.open("in.obj", cube(1.0).triangulated().obj().replacen("-0.5\n", "-0.5 0.2 0.4 1\n", 2));
    for format in Format::WRITTEN.into_iter().filter(|&format| format != Format::Stl) {
        let (back, _) = round_trip(&folder, &document, format, Method::Auto);
        assert!(
            corners(document.mesh())
                .zip(corners(back.mesh()))
                .all(|(a, b)| document.mesh().color_at(a) == back.mesh().color_at(b)),
            "{format}"
        );
    }
}

#[test]
fn a_cloud_keeps_its_normals_and_gains_none() {
    let folder = Folder::new();
    for (text, normal) in [("v 1 2 3\nv 0 0 0\nvn 0 1 0\nvn 1 0 0\n", Some(Vec3::Y)), ("v 1 2 3\nv 0 0 0\n", None)] {
        let document = folder.open("in.obj", text);
        for format in [Format::Obj, Format::Ply, Format::Off, Format::Glb] {
            let (back, _) = round_trip(&folder, &document, format, Method::Auto);
            assert_eq!((Shape::of(back.mesh()).points[0], back.mesh().points.len()), (DVec3::new(1.0, 2.0, 3.0), 2));
            assert_eq!(back.mesh().normals.as_ref().and_then(|normals| normals.at_vertex(0)), normal);
        }
        assert!(document.export(&folder.path("out.stl"), Default::default()).is_err());
    }
}

#[test]
fn an_export_names_what_its_specification_would_object_to() {
    let folder = Folder::new();
    let notes = |shape: Shape, metres: f64| {
        let document = Document::from_mesh(Mesh { unit: Some(metres), ..shape.mesh() });
        let notes = round_trip(&folder, &document, Format::ThreeMf, Method::Auto).1;
        ["closed solid", "unit of length"].map(|words| notes.contains(words))
    };
    assert_eq!([notes(cube(1.0), 0.0254), notes(cube(1.0).without(0), 0.1)], [[false; 2], [true; 2]]);
    let no_triangle = folder.open("in.obj", "v 0 0 0\nv 1 0 0\nf 1 2\n");
    for name in ["a.glb", "a.3mf", "a.stl"] {
        assert!(no_triangle.export(&folder.path(name), Default::default()).is_err() && !folder.path(name).exists());
    }
}
