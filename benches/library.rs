//! `cargo bench`: the library on a torus of about a million triangles, and on meshes of awkward shapes.

use std::sync::{Arc, LazyLock};

use divan::Bencher;
use normalscope::glam::Vec3;
use normalscope::mesh::Mesh;
use normalscope::normals::{Method, NormalOptions, TangentSource, tangents};
use normalscope::topology::{Weld, weld};
use normalscope::{Document, OpenOptions, ShapeOptions};

const FORMATS: [&str; 6] = ["obj", "stl", "ply", "off", "glb", "3mf"];

static TORUS: LazyLock<Document> = LazyLock::new(|| {
    let options = OpenOptions { shape: ShapeOptions { resolution: 1024, irregularity: 0.5 }, ..Default::default() };
    Document::open_with("sample:torus".as_ref(), options, Arc::default()).unwrap()
});

fn main() {
    divan::Divan::default().sample_count(5).config_with_args().main();
}

/// The torus with every tenth face reversed, in a file of this format.
fn faulty_file(format: &str) -> (tempfile::TempDir, std::path::PathBuf) {
    let (folder, faces) = (tempfile::tempdir().unwrap(), (0..TORUS.mesh().polygons.len() as u32).step_by(10));
    let path = folder.path().join(format!("torus.{format}"));
    TORUS.reversed(&faces.collect::<Vec<_>>()).export(&path, NormalOptions::default()).unwrap();
    (folder, path)
}

#[divan::bench(args = FORMATS)]
fn read(bencher: Bencher, format: &str) {
    let (_folder, path) = faulty_file(format);
    bencher.bench(|| Document::open(&path).unwrap());
}

#[divan::bench(args = FORMATS)]
fn export(bencher: Bencher, format: &str) {
    let (folder, _) = (tempfile::tempdir().unwrap(), TORUS.surface());
    let path = folder.path().join(format!("out.{format}"));
    bencher
        .with_inputs(|| std::fs::remove_file(&path).ok())
        .bench_values(|_| TORUS.export(&path, Method::Area.into()).unwrap());
}

#[divan::bench(args = FORMATS)]
fn save_repair(bencher: Bencher, format: &str) {
    let (folder, path) = faulty_file(format);
    let (document, path) = (Document::open(path).unwrap(), folder.path().join(format!("out.{format}")));
    let repaired = document.repaired(&document.diagnose(Default::default()));
    bencher.with_inputs(|| std::fs::remove_file(&path).ok()).bench_values(|_| repaired.save(&path).unwrap());
}

#[divan::bench(args = Method::COMPARED)]
fn normals(bencher: Bencher, method: Method) {
    TORUS.surface();
    bencher.bench(|| TORUS.normals(method.into()));
}

#[divan::bench]
fn mikktspace_tangents(bencher: Bencher) {
    let normals = TORUS.normals(Method::Angle.into());
    bencher.bench(|| tangents(TORUS.mesh(), &normals, TangentSource::Mikktspace).unwrap());
}

#[divan::bench]
fn welding(bencher: Bencher) {
    let mesh = TORUS.mesh();
    bencher.bench(|| weld(mesh, Weld::Auto));
}

/// Two cones of long, thin triangles, whose tips have 100,000 neighbours each.
fn spindle() -> Mesh {
    const RIM: u32 = 100_000;
    let on_rim =
        |step: u32| normalscope::glam::Vec2::from_angle(step as f32 * std::f32::consts::TAU / RIM as f32).extend(0.0);
    let positions: Vec<Vec3> = (0..RIM).map(on_rim).chain([Vec3::Z, Vec3::NEG_Z]).collect();
    let pair = |step: u32| [[step, (step + 1) % RIM, RIM], [(step + 1) % RIM, step, RIM + 1]];
    Mesh::from_triangles(&positions, &(0..RIM).flat_map(pair).collect::<Vec<_>>()).unwrap()
}

#[divan::bench(args = ["torus", "spindle"])]
fn diagnose(bencher: Bencher, shape: &str) {
    let document = Document::from_mesh(if shape == "torus" { TORUS.mesh().clone() } else { spindle() });
    document.surface();
    bencher.bench(|| document.diagnose(Default::default()));
}
