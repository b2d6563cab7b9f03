//! Which faces are found inverted, on shapes whose right side is known.

use std::f64::consts::{PI, TAU};

use normalscope::diagnose::{Diagnosis, Kind};
use normalscope::glam::DVec3;
use normalscope::{Nested, OrientOptions};
use proptest::prelude::*;

use crate::support::shapes::{Shape, blob, cube, noise, sheet, sphere, torus};
use crate::support::{fixed, open, seeded};

fn diagnosis_with(shape: &Shape, options: OrientOptions) -> Diagnosis {
    open("a.obj", shape.obj()).diagnose(options)
}

fn inverted(shape: &Shape) -> Vec<u32> {
    diagnosis_with(shape, OrientOptions::default()).repair.reversed
}

fn kinds(shape: &Shape) -> Vec<(Kind, usize)> {
    diagnosis_with(shape, OrientOptions::default())
        .findings
        .iter()
        .map(|finding| (finding.kind, finding.count))
        .collect()
}

#[track_caller]
fn assert_restored(shape: &Shape, shares: &[f64]) {
    for (seed, &share) in shares.iter().enumerate() {
        let damage = shape.some_faces(share, seed as u64);
        assert_eq!(inverted(&shape.clone().reversing(&damage)), damage, "with {share} reversed");
    }
}

/// Shells within shells, alternately solid and hollow.
fn onion(layers: i32, seed: u64) -> Shape {
    let layer = |k: i32| {
        Some(blob(8, seed.wrapping_add(k as u64)).scaled(0.45f64.powi(k)))
            .map(|s| if k % 2 == 1 { s.inside_out() } else { s })
    };
    (0..layers).filter_map(layer).fold(Shape::default(), Shape::and)
}

fn room() -> Shape {
    cube(10.0).without(1).inside_out().and(cube(2.0).moved(1.0, 1.0, -4.0)).and(sphere(6, 0.0, 0).moved(-2.0, 0.0, 0.0))
}

fn soup() -> Shape {
    torus(8).triangulated().and(sphere(6, 0.2, 1).moved(2.5, 0.0, 0.0)).unwelded(0.01)
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn random_solids_are_restored_byte_for_byte(seed: u64, bodies in 1..4usize, share in prop::sample::select(vec![0.0, 0.02, 0.2, 0.5, 1.0])) {
        let body = |k: usize| match noise(seed, k) {
            ..0.25 => torus(5).triangulated(),
            ..0.5 => cube(1.0).triangulated(),
            choice => onion(1 + (choice * 100.0) as i32 % 4, seed),
        };
        let sound = (0..bodies).map(|k| body(k).moved(3.0 * k as f64, 0.0, 0.0)).fold(Shape::default(), Shape::and);
        let damaged = sound.clone().reversing(&sound.some_faces(share, seed));
        for ((name, before), (_, expected)) in damaged.in_every_format().into_iter().zip(sound.in_every_format()) {
            let after = fixed(name, before);
            if name.ends_with(".stl") {
                // A facet normal that is computed again may differ in its last digit.
                prop_assert_eq!(Shape::of(open(name, after).mesh()), Shape::of(open(name, expected).mesh()));
            } else {
                prop_assert!(after == expected, "{name}");
            }
        }
    }

    #[test]
    fn any_mesh_at_all_needs_only_one_repair(seed: u64, faces in prop::collection::vec(prop::collection::vec(0..9u32, 3..5), 1..24)) {
        let points = (0..9).map(|k| DVec3::from([0, 1, 2].map(|axis| noise(seed, 3 * k + axis)))).collect();
        let shape = Shape { points, faces };
        fixed("a.obj", shape.obj());
        fixed("a.stl", shape.triangulated().binary_stl());
    }
}

#[test]
fn open_and_unwelded_surfaces_are_restored() {
    let mut scan = blob(16, 4);
    scan.faces.truncate(scan.faces.len() * 3 / 4);
    for shape in [cube(1.0).without(5).triangulated(), scan, soup()] {
        assert_restored(&shape, &[0.0, 0.1, 0.5, 1.0]);
    }
}

#[test]
fn solids_that_touch_or_cross_are_restored() {
    let ball = || sphere(6, 0.0, 0);
    for shape in [
        cube(1.0).and(cube(1.0).moved(1.0, 1.0, 0.0)).triangulated(),
        ball().and(ball().scaled(0.3).moved(0.5, 0.5, 0.5)),
    ] {
        assert_restored(&shape, &[0.0, 0.2, 0.5, 1.0]);
    }
}

#[test]
fn the_wall_between_touching_solids_ends_up_two_sided() {
    let sound = cube(1.0).and(cube(1.0).moved(1.0, 0.0, 0.0));
    assert_restored(&sound, &[0.0]);
    let repaired = open("a.obj", fixed("a.obj", sound.reversing(&[0, 2]).obj()));
    assert!((Shape::of(repaired.mesh()).volume() - 2.0).abs() < 1e-9);
}

#[test]
fn a_cavity_is_kept_even_when_the_skin_has_a_hole() {
    let holed = sphere(12, 0.0, 0).without(100).and(cube(0.5).inside_out());
    assert_restored(&holed, &[0.0, 0.05]);
}

#[test]
fn a_solid_in_a_solid_is_noted_and_turns_only_on_request() {
    let nested = cube(2.0).and(cube(1.0));
    assert_eq!(kinds(&nested), [(Kind::NestedShells, 1)]);
    assert_restored(&nested, &[1.0]);
    let options = OrientOptions { nested: Nested::Cavities, ..OrientOptions::default() };
    assert_eq!(diagnosis_with(&nested, options).repair.reversed, (6..12).collect::<Vec<u32>>());
}

#[test]
fn a_body_in_the_hole_of_a_ring_is_not_nested() {
    assert_eq!(inverted(&torus(8).and(cube(0.2).inside_out())), (128..134).collect::<Vec<u32>>());
}

#[test]
fn a_room_and_a_ground_are_left_alone() {
    assert_restored(&room(), &[0.0]);
    assert_restored(&room().unwelded(0.0), &[0.0]);
    assert_eq!(inverted(&room().reversing(&[2])), [2]);
    let tower = |k: u32| {
        cube(0.8).without(0).map(|p| p * DVec3::new(1.0, 1.0, 6.0)).moved(f64::from(k % 5), f64::from(k / 5), 2.4)
    };
    let ground = sheet(1, 1, |u, v| DVec3::new(5.0 * u - 0.5, 5.0 * v - 0.5, 0.0));
    assert_restored(&(0..25).map(tower).fold(ground, Shape::and), &[0.0]);
}

#[test]
fn interior_turns_the_outermost_shell_inward() {
    let interior = OrientOptions { interior: true, ..OrientOptions::default() };
    for shell in [cube(9.0), cube(9.0).without(1)] {
        let walls: Vec<u32> = (0..shell.faces.len() as u32).collect();
        for furniture in [Shape::default(), cube(1.0)] {
            assert_eq!(diagnosis_with(&shell.clone().and(furniture.clone()), interior).repair.reversed, walls);
            assert!(diagnosis_with(&shell.clone().inside_out().and(furniture), interior).repair.is_empty());
        }
    }
}

#[test]
fn what_has_no_outside_is_reported_and_left() {
    let flat = sheet(2, 2, |u, v| DVec3::new(u, v, 0.0));
    assert_eq!(kinds(&flat), [(Kind::UncertainOrientation, 4), (Kind::OpenEdges, 8)]);
    assert_eq!(inverted(&flat.clone().moved(3.0, 0.0, 0.0).and(cube(1.0).inside_out())), [4, 5, 6, 7, 8, 9]);
    assert_eq!(kinds(&flat.clone().and(flat.inside_out())), [(Kind::TwoSidedFaces, 8)]);
    let band = sheet(24, 2, |u, v| {
        let (across, radius) = (0.6 * (v - 0.5), 1.0 + 0.6 * (v - 0.5) * (PI * u).cos());
        DVec3::new(radius * (TAU * u).cos(), radius * (TAU * u).sin(), across * (PI * u).sin())
    });
    assert_eq!(kinds(&band), [(Kind::NonOrientable, 48), (Kind::OpenEdges, 48)]);
}

#[test]
fn each_flaw_of_form_is_its_own_finding() {
    let with_face = |face: &[u32]| Shape { faces: [cube(1.0).faces, vec![face.to_vec()]].concat(), ..cube(1.0) };
    assert_eq!(kinds(&cube(1.0)), []);
    assert_eq!(kinds(&with_face(&[0, 1, 1])), [(Kind::DegenerateFaces, 1)]);
    assert_eq!(kinds(&with_face(&[3, 1, 0, 2])), [(Kind::DuplicateFaces, 1)]);
    assert_eq!(kinds(&cube(1.0).and(cube(1.0).moved(1.0, 1.0, 0.0))), [(Kind::NonManifoldEdges, 1)]);
    assert_eq!(
        kinds(&cube(1.0).map(|point| if point == DVec3::splat(0.5) { DVec3::NAN } else { point }))[0],
        (Kind::InvalidPositions, 1)
    );
    let mirrored =
        open("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\nf 2/2 4/1 3/3\n");
    assert_eq!(mirrored.diagnose(OrientOptions::default()).finding(Kind::MirroredUvs).unwrap().faces, [1]);
}

#[test]
fn scale_distance_and_threads_change_nothing() {
    let sound = room()
        .scaled(0.2)
        .moved(0.0, 9.0, 0.0)
        .and(soup())
        .and(onion(3, 1).moved(0.0, -4.0, 0.0))
        .and(blob(70, 2).without(9).moved(0.0, 4.0, 0.0));
    let damaged = sound.clone().reversing(&sound.some_faces(0.1, 5));
    let on = |threads, shape: &Shape| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| inverted(shape))
    };
    let expected = on(1, &damaged);
    assert_eq!(on(4, &damaged), expected);
    for changed in [damaged.clone().scaled(1e-9), damaged.clone().scaled(3e9), damaged.moved(5e5, 4.5e6, 100.0)] {
        assert_eq!(on(3, &changed), expected);
    }
}

#[test]
fn a_room_stays_whatever_stands_in_it() {
    let walls = || cube(10.0).without(1).inside_out();
    for object in [cube(0.05), cube(4.0).map(|point| point * DVec3::new(1.0, 1.0, 0.005)).moved(0.0, 0.0, -4.9)] {
        assert_restored(&walls().and(object), &[0.0]);
    }
    for damage in [vec![5, 6, 7, 8, 9, 10], vec![5, 8], vec![1, 3]] {
        assert_eq!(inverted(&room().reversing(&damage)), damage);
    }
    let ground = sheet(1, 1, |u, v| DVec3::new(1.5 * u - 0.75, 1.5 * v - 0.75, -0.5));
    assert_restored(&ground.and(cube(1.0)), &[0.0]);
}

#[test]
fn two_sides_with_different_diagonals_are_left_alone() {
    let other_diagonal = |mut shape: Shape| {
        shape.faces.iter_mut().for_each(|face| face.rotate_left(1));
        shape.inside_out().triangulated()
    };
    for shape in [cube(1.0), sheet(6, 6, |u, v| DVec3::new(u, v, (3.0 * u).sin()))] {
        let both = shape.clone().triangulated().and(other_diagonal(shape));
        assert!(inverted(&both).is_empty() && kinds(&both).iter().any(|(kind, _)| *kind == Kind::TwoSidedFaces));
    }
}

#[test]
fn each_layer_of_a_shared_wall_turns_with_its_own_solid() {
    let pair = cube(1.0).and(cube(1.0).moved(1.0, 0.0, 0.0));
    for damage in [0..6, 6..12, 0..12].map(Vec::from_iter) {
        assert_eq!(inverted(&pair.clone().reversing(&damage)), damage);
    }
}

#[test]
fn a_cavity_outlasts_overlap_and_heavy_damage() {
    let overlapping = cube(2.0).moved(-0.8, 0.0, 0.0).and(cube(2.0).moved(0.8, 0.1, 0.1)).and(cube(0.8).inside_out());
    assert_restored(&overlapping, &[0.0]);
    assert_eq!(inverted(&cube(2.0).and(cube(1.0).inside_out()).reversing(&[0, 1, 2, 3])), [0, 1, 2, 3]);
    assert_restored(&onion(2, 1), &[0.6; 6]);
}

#[test]
fn a_copy_of_a_two_sided_face_is_left_alone() {
    // A square whose sides have different diagonals, a copy of its first triangle, and a fin.
    let square = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\nf 1 3 4\nf 2 1 4\nf 2 4 3\nf 1 2 3\nf 1 2 5\n";
    let diagnosis = open("a.obj", square).diagnose(Default::default());
    assert_eq!(diagnosis.finding(Kind::DuplicateFaces).unwrap().faces, [4]);
    assert!(diagnosis.finding(Kind::TwoSidedFaces).unwrap().faces.contains(&0));
    assert!(!diagnosis.repair.reversed.contains(&4));
}
