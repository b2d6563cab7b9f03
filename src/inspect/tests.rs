//! Picks, reports and selections against the geometry of small models.

use glam::{DVec2, DVec3, Vec3};

use super::*;
use crate::Document;
use crate::normals::{Method, NormalOptions};
use crate::survey::Form;
use crate::view::{Camera, CameraOptions, Cull, Side};

/// A cube's faces, facing −z, +z, −y, +y, −x and +x.
const SIDES: [[usize; 4]; 6] = [[1, 3, 4, 2], [5, 6, 8, 7], [1, 2, 6, 5], [3, 7, 8, 4], [1, 5, 7, 3], [2, 4, 8, 6]];

fn cube(name: &str, half: f64, middle: DVec3, inward: &[usize]) -> String {
    let corner = |k: usize| middle + DVec3::from([1, 2, 4].map(|bit| if k & bit == 0 { -half } else { half }));
    let vertices = (0..8).map(corner).map(|at| format!("v {} {} {}\n", at.x, at.y, at.z));
    let faces = SIDES.iter().enumerate().map(|(side, &[a, b, c, d])| {
        let [a, b, c, d] = if inward.contains(&side) { [a, d, c, b] } else { [a, b, c, d] }.map(|k| k as i64 - 9);
        format!("f {a} {b} {c} {d}\n")
    });
    [format!("o {name}\n")].into_iter().chain(vertices).chain(faces).collect()
}

fn open(obj: &str) -> Document {
    let file = tempfile::Builder::new().suffix(".obj").tempfile().unwrap();
    std::fs::write(&file, obj).unwrap();
    Document::open(file.path()).unwrap()
}

fn hollow(middle: DVec3) -> Document {
    open(&(cube("wall", 1.0, middle, &[]) + &cube("void", 0.5, middle, &[0, 1, 2, 3, 4, 5])))
}

fn sight(document: &Document, view: Side, ortho: bool) -> Sight {
    let mut camera = Camera::new(CameraOptions { view, ortho, ..Default::default() }, Default::default());
    camera.frame(&document.mesh().positions, 1.0);
    let (hidden, orient) = Default::default();
    Sight { camera, size: DVec2::splat(600.0), section: None, cull: Cull::None, hidden, orient }
}

fn cursor_on(sight: &Sight, document: &Document, point: DVec3) -> DVec2 {
    sight.clip_from_model(document).project_point3(point - document.mesh().origin).truncate()
}

#[test]
fn a_pick_finds_the_point_under_the_cursor_anywhere_in_the_world() {
    for (middle, ortho) in [(DVec3::ZERO, false), (DVec3::ZERO, true), (DVec3::new(4.5e6, -3e5, 70.0), false)] {
        let document = hollow(middle);
        let sight = sight(&document, Side::Iso, ortho);
        for (point, face) in [([0.3, -0.6, 1.0], 1), ([-0.7, 1.0, 0.2], 3), ([1.0, 0.0, 0.0], 5)] {
            let point = middle + DVec3::from(point);
            let hit = sight.pick(&document, cursor_on(&sight, &document, point)).unwrap();
            assert_eq!(hit.pick, Pick { face, vertex: None });
            assert!((hit.point + document.mesh().origin).distance(point) < 1e-6);
        }
        let near_corner = cursor_on(&sight, &document, middle + DVec3::new(0.98, 0.99, 1.0));
        assert_eq!(sight.pick(&document, near_corner).unwrap().pick.vertex, Some(7));
        assert!(sight.pick(&document, DVec2::splat(0.99)).is_none());
    }
}

#[test]
fn a_pick_passes_through_what_is_not_drawn() {
    let document = hollow(DVec3::ZERO);
    let picked = |change: &dyn Fn(&mut Sight)| {
        let mut sight = sight(&document, Side::PlusZ, false);
        change(&mut sight);
        sight.pick(&document, DVec2::new(0.1, 0.05)).unwrap().pick.face
    };
    assert_eq!(picked(&|_| {}), 1);
    assert_eq!(picked(&|sight| sight.cull = Cull::Front), 7);
    assert_eq!(picked(&|sight| sight.hidden.hide = vec![0]), 7);
    assert_eq!(picked(&|sight| sight.section = "z=0".parse().ok()), 6);
    assert_eq!(picked(&|sight| sight.section = "view=-0.75".parse().ok()), 0);
}

#[test]
fn a_report_gives_the_files_facts_and_each_faces_weight() {
    // Round the first vertex: areas of 2 and 1, with angles of 90° and 45°.
    let document =
        open("o roof\nv 0 0 0\nv 2 0 0\nv 0 2 0\nv -1 1 0\nvn 0 1 1\nvt 0.25 0.5\nf 1/1/1 2/1/1 3/1/1\nf 1 3 4\n");
    let report = |vertex, method: Method| {
        let options = NormalOptions::from(method);
        Report::new(&document, Pick { face: 0, vertex }, options, &document.normals(options)).unwrap()
    };
    let face = report(None, Method::Auto);
    assert_eq!((&*face.part, face.area, face.normal, face.corners.len()), ("roof", 2.0, Some(Vec3::Z), 3));
    assert_eq!(face.corners[1].uv, Some([0.25, 0.5].into()));
    assert!((face.corners[1].degrees_apart().unwrap() - 45.0).abs() < 1e-4);
    for (method, share) in
        [(Method::Uniform, 0.5), (Method::Area, 2.0 / 3.0), (Method::Angle, 2.0 / 3.0), (Method::AreaAngle, 0.8)]
    {
        let ring = report(Some(0), method).ring;
        assert!((ring[0].weight.unwrap() - share).abs() < 1e-5 && (ring[1].weight.unwrap() + share - 1.0).abs() < 1e-5);
    }
    assert_eq!(report(Some(0), Method::Ring).ring[0].weight, None);
}

#[test]
fn a_face_beyond_a_hard_edge_has_no_weight() {
    let (document, options) = (hollow(DVec3::ZERO), NormalOptions::default());
    let ring =
        Report::new(&document, Pick { face: 1, vertex: Some(7) }, options, &document.normals(options)).unwrap().ring;
    let weights: Vec<_> = ring.iter().map(|neighbour| (neighbour.face, neighbour.weight)).collect();
    assert_eq!(weights, [(1, Some(1.0)), (3, Some(0.0)), (5, Some(0.0))]);
}

#[test]
fn selections_reach_a_face_a_patch_a_shell_or_what_is_seen() {
    let document = open(&(cube("a", 1.0, DVec3::ZERO, &[1, 2]) + &cube("b", 0.5, DVec3::ZERO, &[])));
    let from =
        |reach| Selection::Picked(vec![Pick { face: 1, vertex: None }], reach).faces(&document, Default::default());
    assert_eq!([Reach::Face, Reach::Patch, Reach::Shell].map(from), [vec![1], vec![1, 2], vec![0, 1, 2, 3, 4, 5]]);
    let seen = |only_backs| {
        Selection::Seen { sight: sight(&document, Side::Iso, false), only_backs }.faces(&document, Default::default())
    };
    assert_eq!([false, true].map(seen), [vec![1, 3, 5], vec![1]]);
}

#[test]
fn the_outline_counts_parts_shells_and_faults() {
    let far = DVec3::X * 5.0;
    let second = cube("", 1.0, far, &[3]).replace("o \n", "");
    let sheet = "g sheet\nv 0 9 0\nv 1 9 0\nv 0 9 1\nf -1 -2 -3\n";
    let document =
        open(&(cube("wall", 1.0, DVec3::ZERO, &[]) + &second + &cube("void", 0.5, far, &[0, 1, 2, 3, 4, 5]) + sheet));
    let outline = &document.survey(Default::default()).outline;
    let parts: Vec<_> =
        outline.parts.iter().map(|part| (&*part.name, part.shells.len(), part.tally.triangles)).collect();
    assert_eq!(parts, [("wall", 2, 24), ("void", 1, 12), ("sheet", 1, 1)]);
    let shells: Vec<_> = outline.shells.iter().map(|shell| (shell.form, shell.tally.faults)).collect();
    assert_eq!(shells[..3], [(Form::Solid, 0), (Form::Solid, 1), (Form::Cavity, 0)]);
    assert_eq!(shells[3].0, Form::Open);
}
