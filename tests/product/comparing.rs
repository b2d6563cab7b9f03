//! Comparing normal methods, and keeping the chosen one.

use normalscope::glam::DVec3;
use normalscope::normals::Method;
use normalscope::topology::Weld;
use normalscope::{Document, OpenOptions, ShapeOptions};

use crate::normals::corner_normals;
use crate::pictures::picture_in;
use crate::support::Folder;
use crate::support::gltf::Gltf;
use crate::support::shapes::{Shape, sphere};

fn shape(name: &str, resolution: u32, irregularity: f32) -> Document {
    let options = OpenOptions { shape: ShapeOptions { resolution, irregularity }, ..Default::default() };
    Document::open_with(format!("sample:{name}").as_ref(), options, Default::default()).unwrap()
}

#[test]
fn the_faces_of_a_shape_approach_its_true_normals() {
    for name in ["sphere", "icosphere", "torus", "cylinder", "wave", "bevelled-box"] {
        let error = |resolution| {
            let ranks = shape(name, resolution, 0.5).compare(Method::Analytic, Default::default());
            ranks.iter().find(|rank| rank.method == Method::Faceted).unwrap().deviation.mean
        };
        // The coarsest cells, the bevels, then span 45° / 8, and their corners lie half a diagonal from their middles.
        assert!(
            error(128) < 0.4 * error(24) && error(128) < 45.0 / 8.0 * 0.71,
            "{name}: {} then {}",
            error(24),
            error(128)
        );
        assert_eq!(shape(name, 24, 0.5).diagnose(Default::default()).repair, Default::default(), "{name}");
    }
}

#[test]
fn the_naive_sphere_is_faceted_until_it_is_welded() {
    let ball = shape("sphere", 16, 0.0);
    for method in [Method::Uniform, Method::Area, Method::Angle, Method::Max, Method::AreaAngle, Method::Ring] {
        let from_faceted = |weld| {
            let [found, faceted] = [method, Method::Faceted].map(|method| corner_normals(ball.mesh(), method, weld));
            found.iter().zip(faceted).map(|(a, b)| a.1.angle_between(b.1).to_degrees()).fold(0.0, f64::max)
        };
        assert!(from_faceted(Weld::Off) < 0.1 && from_faceted(Weld::Auto) > 10.0, "{method:?}");
    }
}

#[test]
fn compare_ranks_max_first_on_a_sphere() {
    let report = Folder::new().run("compare sample:icosphere --irregularity 0.8 --json").exits(0).json();
    let methods = report["methods"].as_array().unwrap();
    let mean = |rank: &serde_json::Value| rank["mean"].as_f64().unwrap();
    assert_eq!((&report["reference"], &methods[0]["method"]), (&"analytic".into(), &"max".into()));
    assert!(mean(&methods[0]) < 0.01 && methods.is_sorted_by(|a, b| mean(a) <= mean(b)));
    // Over a whole sphere, a constant is 90° out on average.
    assert!((mean(methods.iter().find(|rank| rank["method"] == "up").unwrap()) - 90.0).abs() < 1.0);
}

#[test]
fn each_side_of_a_split_is_its_own_picture() {
    let folder = Folder::new();
    folder.write("a.obj", sphere(6, 0.3, 1).obj());
    let draw = |options: &str| picture_in(&folder, "a.obj", &format!("--shading normals --antialias off {options}"));
    let sides = [draw("--normals max"), draw("--normals faceted")];
    let split = draw("--normals max --split=--normals=faceted");
    assert_ne!(sides[0], sides[1]);
    for (x, y, pixel) in split.enumerate_pixels().filter(|(x, ..)| x.abs_diff(110) > 2) {
        assert_eq!(pixel, sides[usize::from(x > 110)].get_pixel(x, y), "at {x}, {y}");
    }
}

#[test]
fn chosen_normals_are_stored_and_the_geometry_stays() {
    let ball = sphere(6, 0.4, 3);
    let files = [
        ("obj", format!("# kept\n{}", ball.obj()).into_bytes()),
        ("text.ply", ball.text_ply().into_bytes()),
        ("ply", ball.binary_ply(true)),
        ("glb", Gltf::of(&ball).glb()),
        ("gltf", Gltf::of(&ball).embedded().into_bytes()),
    ];
    for ((extension, content), method) in files.iter().flat_map(|file| [(file, Method::Max), (file, Method::Faceted)]) {
        let folder = Folder::new();
        let before = folder.open(&format!("a.{extension}"), content);
        let name = format!("{method:?}").to_lowercase();
        folder.run(&format!("fix a.{extension} -o b.{extension} --normals {name}")).exits(0);
        let after = Document::open(folder.path(&format!("b.{extension}"))).unwrap();
        assert_eq!(Shape::of(after.mesh()).outlines(), Shape::of(before.mesh()).outlines(), "{extension}");
        let expected: Vec<DVec3> = match method {
            Method::Max => ball.faces.iter().flatten().map(|&vertex| ball.points[vertex as usize]).collect(),
            _ => ball.face_vectors().iter().flat_map(|vector| [vector.normalize(); 3]).collect(),
        };
        let stored = corner_normals(after.mesh(), Method::File, Weld::Auto);
        assert!(stored.iter().zip(expected).all(|(a, b)| a.1.distance(b) < 1e-4), "{extension} {method:?}");
        let text = String::from_utf8_lossy(&folder.read(&format!("b.{extension}"))).into_owned();
        assert_eq!(text.contains("kept"), String::from_utf8_lossy(content).contains("kept"));
    }
}
