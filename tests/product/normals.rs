//! Normals against their formulas, evaluated plainly in double precision.

use normalscope::glam::{DQuat, DVec3};
use normalscope::mesh::{Attribute, Mesh};
use normalscope::normals::{Method, NormalOptions, normals};
use normalscope::topology::{Weld, weld};
use proptest::prelude::*;

use crate::support::shapes::{Shape, blob, cube, noise, sheet, sphere};
use crate::support::{open, seeded};

const WEIGHTED: [Method; 5] = [Method::Uniform, Method::Area, Method::Angle, Method::Max, Method::AreaAngle];
const OTHERS: [Method; 4] = [Method::Faceted, Method::Ring, Method::TangentEdge, Method::TangentArea];

/// Each corner's vertex and normal.
pub fn corner_normals(mesh: &Mesh, options: impl Into<NormalOptions>, how: Weld) -> Vec<(usize, DVec3)> {
    let found = normals(mesh, &weld(mesh, how), options.into());
    let corners = (0..mesh.polygons.corners().len()).map(|index| mesh.polygons.corner(index));
    corners.map(|corner| (corner.vertex as usize, found.get(corner).unwrap().as_dvec3())).collect()
}

fn of(shape: &Shape, options: impl Into<NormalOptions>) -> Vec<(usize, DVec3)> {
    corner_normals(&shape.mesh(), options, Weld::Auto)
}

fn creased(method: Method, degrees: f32) -> NormalOptions {
    NormalOptions { crease: Some(degrees), ..method.into() }
}

pub fn directions(normals: &[(usize, DVec3)]) -> usize {
    normals
        .iter()
        .map(|(_, normal)| (*normal * 1000.0).round().as_ivec3())
        .collect::<std::collections::HashSet<_>>()
        .len()
}

fn by_formula(shape: &Shape, method: Method) -> Vec<DVec3> {
    let mut sums = vec![DVec3::ZERO; shape.points.len()];
    for face in &shape.faces {
        for k in 0..face.len() {
            let [a, b] = [1, face.len() - 1]
                .map(|step| shape.points[face[(k + step) % face.len()] as usize] - shape.points[face[k] as usize]);
            sums[face[k] as usize] += match method {
                Method::Uniform => a.cross(b).normalize(),
                Method::Area => a.cross(b),
                Method::Angle => a.cross(b).normalize() * a.angle_between(b),
                Method::AreaAngle => a.cross(b) * a.angle_between(b),
                _ => a.cross(b) / (a.length_squared() * b.length_squared()),
            };
        }
    }
    sums.into_iter().map(DVec3::normalize).collect()
}

/// The edges a and b of every corner at a vertex.
fn wedges(shape: &Shape, vertex: usize) -> Vec<[DVec3; 2]> {
    let of_face = |face: &Vec<u32>| {
        let k = face.iter().position(|&other| other as usize == vertex)?;
        Some(
            [1, face.len() - 1].map(|step| shape.points[face[(k + step) % face.len()] as usize] - shape.points[vertex]),
        )
    };
    shape.faces.iter().filter_map(of_face).collect()
}

fn ring_by_formula(shape: &Shape, vertex: usize, rings: u8) -> DVec3 {
    let (mut reached, mut faces) = (vec![vertex as u32], Vec::new());
    for _ in 0..rings {
        faces = (0..shape.faces.len()).filter(|&face| shape.faces[face].iter().any(|v| reached.contains(v))).collect();
        reached = faces.iter().flat_map(|&face| shape.faces[face].clone()).collect();
    }
    let vectors = shape.face_vectors();
    faces.iter().map(|&face| vectors[face]).sum::<DVec3>().normalize()
}

fn from_tangent_by_formula(wedges: &[[DVec3; 2]], t: DVec3, method: Method) -> DVec3 {
    let ring_area: f64 = wedges.iter().map(|[a, b]| a.cross(*b).length()).sum();
    let term = |&[a, b]: &[DVec3; 2]| {
        let term = match method {
            Method::TangentEdge => a.cross(t) / (a.length_squared() * t.length_squared()),
            _ => (a.cross(b).length() / ring_area) * ((a + b) / (a + b).length_squared()).cross(t),
        };
        if term.dot(a.cross(b)) < 0.0 { -term } else { term }
    };
    wedges.iter().map(term).sum::<DVec3>().normalize()
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn ring_sums_every_face_within_reach(seed: u64, rings in 1..4u8) {
        let shape = blob(7, seed);
        let expected: Vec<_> = (0..shape.points.len()).map(|vertex| ring_by_formula(&shape, vertex, rings)).collect();
        for (vertex, normal) in of(&shape, NormalOptions { rings, ..Method::Ring.into() }) {
            prop_assert!(normal.distance(expected[vertex]) < 1e-4);
        }
    }

    #[test]
    fn tangent_methods_follow_their_formulas(seed: u64) {
        let shape = sphere(7, 0.5, seed);
        let (mut with_tangents, by_angle) = (shape.mesh(), by_formula(&shape, Method::Angle));
        let exact: Vec<_> = shape.points.iter().map(|point| point.cross(DVec3::new(1.0, 2.0, 3.0)).normalize()).collect();
        with_tangents.tangents = Some(Attribute::per_vertex(exact.iter().map(|t| t.as_vec3().extend(1.0)).collect()));
        for method in [Method::TangentEdge, Method::TangentArea] {
            for (vertex, normal) in corner_normals(&with_tangents, method, Weld::Auto) {
                prop_assert!(normal.distance(from_tangent_by_formula(&wedges(&shape, vertex), exact[vertex], method)) < 1e-4);
            }
            for (vertex, normal) in of(&shape, method) {
                let ring = wedges(&shape, vertex);
                let longest = ring.iter().map(|[a, _]| *a).max_by(|x, y| x.length().total_cmp(&y.length())).unwrap();
                prop_assert!(normal.distance(from_tangent_by_formula(&ring, longest.reject_from(by_angle[vertex]), method)) < 1e-4);
            }
        }
    }

    #[test]
    fn the_order_of_faces_and_corners_does_not_matter(seed: u64) {
        let shape = blob(6, seed);
        let mut shuffled = shape.clone();
        shuffled.faces.sort_by_key(|face| noise(seed, face.iter().product::<u32>() as usize).to_bits());
        shuffled.faces.iter_mut().for_each(|face| face.rotate_left(1));
        for method in Method::COMPARED.into_iter().filter(|&method| method != Method::Faceted && method.suits(&shape.mesh())) {
            let expected: std::collections::HashMap<_, _> = of(&shape, method).into_iter().collect();
            prop_assert!(of(&shuffled, method).iter().all(|(vertex, normal)| normal.distance(expected[vertex]) < 1e-4), "{method:?}");
        }
    }

    #[test]
    fn gradient_is_the_central_difference_on_diamonds(seed: u64) {
        let height = |x: u32, z: u32| noise(seed, (x * 9 + z) as usize);
        let points = (0..81).map(|k| DVec3::new(0.5 * f64::from(k / 9), height(k / 9, k % 9), 2.0 * f64::from(k % 9))).collect();
        let centres = (0..81u32).filter(|k| k % 2 == 0 && (1..8).contains(&(k / 9)) && (1..8).contains(&(k % 9)));
        let faces = centres.flat_map(|k| [[k + 1, k + 9], [k + 9, k - 1], [k - 1, k - 9], [k - 9, k + 1]].map(|[a, b]| vec![k, a, b]));
        for (vertex, normal) in of(&Shape { points, faces: faces.collect() }, Method::Gradient).into_iter().filter(|(k, _)| k % 2 == 0) {
            let (x, z) = (vertex as u32 / 9, vertex as u32 % 9);
            let expected = DVec3::new(height(x - 1, z) - height(x + 1, z), 1.0, (height(x, z - 1) - height(x, z + 1)) / 4.0);
            prop_assert!(normal.distance(expected.normalize()) < 1e-5);
        }
    }

    #[test]
    fn weighted_methods_follow_their_formulas(seed: u64) {
        let bent_quads = sheet(6, 5, |u, v| DVec3::new(u, v, 0.1 * noise(seed, (u * 60.0 + v * 6000.0) as usize)));
        for (shape, method) in [blob(7, seed), bent_quads].iter().flat_map(|shape| WEIGHTED.map(|method| (shape, method))) {
            let expected = by_formula(shape, method);
            for (vertex, normal) in of(shape, method) {
                prop_assert!(normal.distance(expected[vertex]) < 1e-4, "{method:?}");
            }
        }
    }

    #[test]
    fn max_is_exact_on_a_sphere(seed: u64) {
        let shape = sphere(9, 0.5, seed);
        prop_assert!(of(&shape, Method::Max).iter().all(|&(vertex, normal)| normal.distance(shape.points[vertex]) < 1e-5));
    }

    #[test]
    fn normals_turn_with_the_model_and_ignore_its_scale(seed: u64, exponent in -15..15) {
        let (shape, turn) = (blob(6, seed), DQuat::from_scaled_axis(DVec3::new(noise(seed, 1), 1.0, noise(seed, 2))));
        let moved = shape.clone().map(|point| turn * point * 10f64.powi(exponent));
        for method in WEIGHTED.into_iter().chain(OTHERS) {
            for ((_, before), (_, after)) in of(&shape, method).into_iter().zip(of(&moved, method)) {
                prop_assert!((turn * before).distance(after) < 1e-3, "{method:?}");
            }
        }
    }

    #[test]
    fn normals_are_unit_vectors_on_any_mesh(
        points in prop::collection::vec(prop::array::uniform3(prop::sample::select(vec![0.0, 1.0, -1.0, 1e-30, 3e38, f64::NAN])), 6),
        faces in prop::collection::vec(prop::collection::vec(0..6u32, 0..7), 1..12),
    ) {
        let shape = Shape { points: points.into_iter().map(DVec3::from).collect(), faces };
        for method in Method::COMPARED.into_iter().chain([Method::Auto]) {
            for options in [method.into(), creased(method, 20.0)] {
                prop_assert!(of(&shape, options).iter().all(|(_, normal)| (normal.length() - 1.0).abs() < 1e-5), "{options:?}");
            }
        }
    }
}

#[test]
fn faceted_normals_are_newells() {
    let concave = [(2.0, 1.0), (1.0, 1.0), (1.0, 2.0), (0.0, 2.0), (0.0, 0.0), (2.0, 0.0)];
    let bent_ell =
        Shape { points: concave.map(|(x, y)| DVec3::new(x, y, 0.2 * x * y)).into(), faces: vec![(0..6).collect()] };
    for shape in [bent_ell, blob(5, 1)] {
        let expected = shape
            .faces
            .iter()
            .zip(shape.face_vectors())
            .flat_map(|(face, vector)| vec![vector.normalize(); face.len()]);
        assert!(
            of(&shape, Method::Faceted)
                .iter()
                .zip(expected)
                .all(|((_, normal), expected)| normal.distance(expected) < 1e-5)
        );
    }
}

#[test]
fn a_reflex_corner_keeps_its_faces_side() {
    let ell = open("a.obj", "v 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 1 0\nv 0 0 0\nv 2 0 0\nf 1 2 3 4 5 6 7\n");
    for method in WEIGHTED {
        assert!(
            corner_normals(ell.mesh(), method, Weld::Auto).iter().all(|(_, normal)| normal.distance(DVec3::Z) < 1e-6),
            "{method:?}"
        );
    }
}

#[test]
fn creases_split_only_sharper_edges() {
    for shape in [cube(1.0), cube(1.0).triangulated()] {
        assert_eq!(
            [89.0, 90.0, 180.0].map(|degrees| directions(&of(&shape, creased(Method::Angle, degrees)))),
            [6, 8, 8]
        );
        assert_eq!(directions(&of(&shape, Method::Auto)), 6);
    }
    // Twelve sides meet at exactly 30°, and all must fall on the same side of it.
    let tube = sheet(12, 1, |u, v| DQuat::from_rotation_z(std::f64::consts::TAU * u.fract()) * DVec3::new(1.0, 0.0, v));
    assert!(
        of(&tube, Method::Auto).iter().all(|&(vertex, normal)| normal.distance(tube.points[vertex].with_z(0.0)) < 1e-5)
    );
}

#[test]
fn welding_makes_a_soup_smooth_and_closes_only_rounding_cracks() {
    let error = |gap: f64, how: Weld| {
        let soup = sphere(8, 0.0, 0).unwelded(gap);
        corner_normals(&soup.mesh(), Method::Max, how)
            .iter()
            .map(|&(v, normal)| normal.distance(soup.points[v]))
            .fold(0.0, f64::max)
    };
    assert!(error(0.0, Weld::Auto) < 1e-4 && error(2e-6, Weld::Auto) < 1e-4 && error(1e-3, Weld::Within(0.01)) < 1e-2);
    assert!(error(0.0, Weld::Off) > 0.1 && error(1e-3, Weld::Auto) > 0.1);
}

#[test]
fn a_far_outlier_does_not_weld_small_faces_shut() {
    let shape = sheet(4, 4, |u, v| DVec3::new(u, v, 0.0)).and(cube(1.0).moved(1e8, 0.0, 0.0));
    let surface = weld(&shape.mesh(), Weld::Auto);
    assert!((0..16).all(|face| surface.face_normal(face).is_some()));
}

#[test]
fn auto_prefers_stored_normals_then_smoothing_groups() {
    let roof = "v 0 0 0\nv 0 1 0\nv 1 0 1\nv 1 1 1\nv 2 0 0\nv 2 1 0\n";
    let count = |rest: &str| {
        directions(&corner_normals(open("a.obj", format!("{roof}{rest}")).mesh(), Method::Auto, Weld::Auto))
    };
    assert_eq!(count("f 1 3 4 2\nf 3 5 6 4\n"), 2);
    assert_eq!(count("s 1\nf 1 3 4 2\nf 3 5 6 4\n"), 3);
    assert_eq!(count("s 1\nf 1 3 4 2\ns 2\nf 3 5 6 4\n"), 2);
    assert_eq!(count("s off\nf 1 3 4 2\nf 3 5 6 4\n"), 2);
    assert_eq!(count("vn 0 0 5\ns 1\nf 1//1 3//1 4//1 2//1\nf 3//1 5//1 6//1 4//1\n"), 1);
    assert_eq!(count("vn 0 0 0\nf 1//1 3//1 4//1 2//1\nf 3 5 6 4\n"), 2);
}

#[test]
fn the_number_of_threads_changes_no_bit() {
    let mesh = blob(110, 3).mesh();
    let on = |threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| corner_normals(&mesh, Method::Auto, Weld::Auto))
    };
    assert!(on(1) == on(5));
}

#[test]
fn creases_and_smoothing_groups_apply_to_every_smooth_method() {
    let roof = open("a.obj", "v 0 0 0\nv 0 0 1\nv 1 1 0\nv 1 1 1\nv 2 0 0\nv 2 0 1\ns 1\nf 1 2 4 3\ns 2\nf 3 4 6 5\n");
    for method in WEIGHTED.into_iter().chain([Method::Ring, Method::TangentEdge, Method::TangentArea, Method::Gradient])
    {
        let faceted = corner_normals(roof.mesh(), Method::Faceted, Weld::Auto);
        for options in [creased(method, 45.0), NormalOptions { smoothing_groups: true, ..method.into() }] {
            let found = corner_normals(roof.mesh(), options, Weld::Auto);
            assert!(found.iter().zip(&faceted).all(|(a, b)| a.1.distance(b.1) < 1e-5), "{options:?}");
        }
    }
}
