//! Opens the input as a file of the format that `FUZZ_FORMAT` names, edits it, and reads the result back.

#![no_main]

use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use normalscope::Document;
use normalscope::mesh::Mesh;
use normalscope::normals::Method;

static FORMAT: LazyLock<String> = LazyLock::new(|| std::env::var("FUZZ_FORMAT").expect("set FUZZ_FORMAT"));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    let input = write(folder.path(), bytes);
    let Ok(document) = Document::open(&input) else { return };
    let faces = document.mesh().polygons.len() as u32;
    if faces > 2000 || document.mesh().positions.len() > 6000 {
        return;
    }
    let reversed = document.reversed(&(bytes.len() as u32 % 2..faces).step_by(2).collect::<Vec<_>>());
    let edited = match bytes.len() / 2 % 4 {
        0 => reversed.with_normals(Method::Auto.into()),
        1 if faces < 40 => document.repaired(&document.diagnose(Default::default())),
        _ => reversed,
    };
    let output = input.with_file_name("out").with_extension(input.extension().unwrap());
    if document.format().is_some_and(|format| format.can_be_patched()) && edited.save(&output).is_ok() {
        assert_same_faces(Document::open(&output).unwrap().mesh(), edited.mesh());
    }
});

fn write(folder: &Path, bytes: &[u8]) -> PathBuf {
    let write = |name: &str, bytes: &[u8]| {
        std::fs::write(folder.join(name), bytes).unwrap();
        folder.join(name)
    };
    match FORMAT.as_str() {
        "mtl" => {
            write("a.mtl", bytes);
            write("a.obj", b"mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl a\nf 1 2 3\n")
        }
        // A checksum would turn away nearly every mutated archive, so the model inside is mutated.
        "model" => {
            let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
            let stored = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
            archive.start_file("3D/3dmodel.model", stored).unwrap();
            archive.write_all(bytes).unwrap();
            write("a.3mf", archive.finish().unwrap().get_ref())
        }
        extension => write(&format!("a.{extension}"), bytes),
    }
}

/// Each face must have the same corners in the same turn, from any one of them.
fn assert_same_faces(a: &Mesh, b: &Mesh) {
    // A mesh with other vertices may get another origin, and its offsets are then rounded otherwise.
    let rounding = if a.origin == b.origin { 0.0 } else { f64::from(f32::EPSILON) };
    let is_same = |(&of_a, &of_b): (&u32, &u32)| {
        let (p, q) = (a.positions[of_a as usize].as_dvec3(), b.positions[of_b as usize].as_dvec3());
        let near = (p + a.origin - (q + b.origin)).abs().cmple((p.abs() + q.abs()) * rounding);
        (near | !p.is_finite_mask() & !q.is_finite_mask()).all()
    };
    assert_eq!(a.polygons.len(), b.polygons.len());
    for face in 0..a.polygons.len() {
        let (ours, theirs) = (a.polygons.vertices(face), b.polygons.vertices(face));
        let matches_from = |first| ours.iter().zip(theirs.iter().cycle().skip(first)).all(is_same);
        assert!(ours.len() == theirs.len() && (0..=ours.len()).any(matches_from), "face {face} differs");
    }
}
