//! Sections, hidden shells, the see-through view and edits by hand.

use normalscope::Document;
use normalscope::glam::Vec3;
use proptest::prelude::*;
use serde_json::json;

use crate::pictures::{covered, picture_in, red};
use crate::support::gltf::Gltf;
use crate::support::shapes::{Shape, blob, cube, sphere};
use crate::support::{Folder, seeded};

fn picture(shape: &Shape, options: &str) -> image::RgbaImage {
    let folder = Folder::new();
    folder.write("a.obj", shape.obj());
    picture_in(&folder, "a.obj", &format!("--antialias off {options}"))
}

fn cut(picture: &image::RgbaImage) -> usize {
    picture.pixels().filter(|pixel| pixel[0] > pixel[1] && pixel[1] > pixel[2].saturating_add(30)).count()
}

#[test]
fn a_section_shows_a_cavity_and_no_false_fault() {
    for x in [0.0, 4.5e6] {
        let hollow = cube(2.0).and(cube(1.0).inside_out()).moved(x, 0.0, x);
        for section in [format!("z={x}"), "view=0.2".into()] {
            let seen = picture(&hollow, &format!("--section {section}"));
            assert_eq!((red(&seen), cut(&seen), covered(&seen)), (0, 200 * 200 - 100 * 100, 200 * 200));
        }
        assert_eq!(cut(&picture(&hollow, &format!("--section -z={x}"))), 0);
    }
}

#[test]
fn a_section_keeps_real_faults_red() {
    let with_hole = picture(&sphere(32, 0.0, 0).without(100), "--section z=0");
    assert!(red(&with_hole) > 30_000);
    let inside_out = picture(&cube(2.0).inside_out(), "--section -z=0");
    assert_eq!(red(&inside_out), 200 * 200);
}

#[test]
fn shells_are_hidden_and_isolated() {
    let nested = cube(2.0).and(cube(1.0).inside_out());
    assert_eq!(
        ["--hide 1", "--hide 0", "--only 1"].map(|option| red(&picture(&nested, option)) > 0),
        [false, true, true]
    );
}

#[test]
fn the_see_through_view_shows_a_fault_on_the_far_side() {
    let ball = sphere(24, 0.0, 0);
    let far = (0..).zip(ball.face_vectors()).min_by(|a, b| a.1.normalize().z.total_cmp(&b.1.normalize().z)).unwrap().0;
    let faulty = ball.clone().reversing(&[far]);
    assert_eq!((red(&picture(&faulty, "")), red(&picture(&ball, "--see-through"))), (0, 0));
    assert!(red(&picture(&faulty, "--see-through")) > 3);
}

#[test]
fn a_hand_edit_changes_its_own_normals_and_no_others() {
    let folder = Folder::new();
    let obj = |first: &str, face: &str| {
        format!(
            "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 5 0 0\nv 6 0 0\nv 5 1 0\nvn 0 0 {first}\nvn 0 0 -1\nf {face}\nf 4//2 5//2 6//2\n"
        )
    };
    let edited = folder.open("a.obj", obj("1", "1//1 2//1 3//1")).reversed(&[0]);
    assert_eq!(edited.edit().normals, [(0, Vec3::NEG_Z)]);
    edited.save(&folder.path("b.obj")).unwrap();
    assert_eq!(String::from_utf8(folder.read("b.obj")).unwrap(), obj("-1", "1//1 3//1 2//1"));
}

#[test]
fn a_hand_edit_reaches_every_instance() {
    let nodes = json!([{ "mesh": 0 }, { "mesh": 0, "translation": [5, 0, 0] }]);
    let folder = Folder::new();
    let edited = folder.open("a.glb", Gltf::of(&cube(1.0).triangulated()).with_nodes(nodes).glb()).reversed(&[15]);
    assert_eq!(edited.edit().reversed, [3, 15]);
    edited.save(&folder.path("b.glb")).unwrap();
    assert_eq!(Document::open(folder.path("b.glb")).unwrap().diagnose(Default::default()).repair.reversed, [3, 15]);
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn hand_edits_are_saved_in_every_format_and_undo_each_other(seed: u64) {
        let (folder, shape) = (Folder::new(), blob(6, seed).triangulated());
        let faces = shape.some_faces(0.2, seed);
        for (name, bytes) in shape.in_every_format() {
            let (document, output) = (folder.open(name, bytes), folder.path(&format!("out-{name}")));
            document.reversed(&faces).save(&output).unwrap();
            let expected = Shape::of(document.mesh()).reversing(&faces);
            prop_assert_eq!(Shape::of(Document::open(&output).unwrap().mesh()).outlines(), expected.outlines());
            prop_assert!(document.reversed(&faces).reversed(&faces).edit().is_empty());
        }
    }
}
