//! Surfaces from NRRD volumes.

use std::io::Write;

use normalscope::glam::{DAffine3, DMat3, DVec3};
use normalscope::normals::Method;
use normalscope::topology::Weld;
use normalscope::{Document, SourceOptions};
use proptest::prelude::*;

use crate::normals::corner_normals;
use crate::support::shapes::noise;
use crate::support::solids::{enclosed, winding};
use crate::support::{Folder, assert_survives_damage, open_source, refusal, seeded};

fn indices(size: [usize; 3], sample: usize) -> DVec3 {
    DVec3::from([sample % size[0], sample / size[0] % size[1], sample / size[0] / size[1]].map(|index| index as f64))
}

/// The surface of a volume in which each sample has a value for its number.
fn surface(size: [usize; 3], placement: DAffine3, iso: Option<f32>, value: impl Fn(usize) -> f32) -> Document {
    let [x, y, z, origin] = placement.to_cols_array_2d().map(|[x, y, z]| format!("({x},{y},{z})"));
    let sizes = size.map(|side| side.to_string()).join(" ");
    let header = format!(
        "NRRD0004\ntype: float\nsizes: {sizes}\nspace directions: {x} {y} {z}\nspace origin: {origin}\nencoding: raw\nendian: little\n\n"
    );
    let samples = (0..size.iter().product()).flat_map(|sample| value(sample).to_le_bytes());
    open_source("a.nrrd", Vec::from_iter(header.bytes().chain(samples)), SourceOptions { iso, ..Default::default() })
}

#[track_caller]
fn assert_wraps_exactly_the_high_samples(size: [usize; 3], value: impl Fn(usize) -> f32) {
    let mesh = surface(size, DAffine3::IDENTITY, Some(0.5), &value).mesh().clone();
    assert!(enclosed(&mesh) > 0.0);
    for k in 0..size.iter().product() {
        assert!((winding(&mesh, indices(size, k)) - f64::from(value(k) >= 0.5)).abs() < 1e-6, "sample {k}");
    }
}

#[test]
fn every_cube_case_is_closed_and_outward() {
    for pattern in 1..256 {
        assert_wraps_exactly_the_high_samples([2; 3], |corner| (pattern >> corner & 1) as f32);
    }
}

proptest! {
#![proptest_config(seeded(12))]

#[test]
fn random_fields_are_closed_and_outward(seed: u64, size in prop::sample::select(vec![[7, 6, 5], [62, 2, 2], [63, 3, 1], [130, 1, 2]])) {
    // Some samples lie exactly at the level, and some are not numbers.
    assert_wraps_exactly_the_high_samples(size, |k| [0.0, 0.2, f32::NAN, 0.5, 0.7, 1.0][(6.0 * noise(seed, k)) as usize]);
}

}

#[test]
fn on_a_ball_central_differences_beat_area_weights_however_the_axes_lie() {
    let oblique = DMat3::from_cols_array(&[1.0, 0.0, 0.0, 0.3, 1.2, 0.0, 0.0, 0.2, 0.9]);
    for axes in [DMat3::IDENTITY, DMat3::from_diagonal(DVec3::new(-1.0, 0.8, 1.5)), oblique] {
        let placement = DAffine3::from_mat3(axes) * DAffine3::from_translation(DVec3::splat(-19.6));
        let value = |sample| -placement.transform_point3(indices([40; 3], sample)).length() as f32;
        let mesh = surface([40; 3], placement, Some(-12.0), value).mesh().clone();
        assert!((enclosed(&mesh) / (4.0 / 3.0 * std::f64::consts::PI * 1728.0) - 1.0).abs() < 0.01);
        let [central, area] = [Method::Auto, Method::Area].map(|method| {
            let normals = corner_normals(&mesh, method, Weld::Auto);
            let errors = normals.iter().map(|&(vertex, normal)| normal.angle_between(mesh.positions[vertex].into()));
            errors.sum::<f64>().to_degrees() / normals.len() as f64
        });
        assert!(central < 0.2 && 3.0 * central < area, "{central}° against {area}°");
    }
}

fn nrrd(kind: &str, encoding: &str, more: &str, data: &[u8]) -> Vec<u8> {
    let header = format!(
        "NRRD0005\n# a: b\ntype: {kind}\ndimension: 3\nsizes: 3 2 2\nspacings: 2 3 4\nencoding: {encoding}\n{more}\n"
    );
    [header.as_bytes(), data].concat()
}

#[test]
fn every_nrrd_encoding_gives_the_same_surface() {
    let values = [0u16, 100, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
    let (little, big) = (values.map(u16::to_le_bytes).concat(), values.map(|v| f64::from(v).to_be_bytes()).concat());
    let (mut gzip, mut bzip) = (
        flate2::write::GzEncoder::new(Vec::new(), Default::default()),
        bzip2::write::BzEncoder::new(Vec::new(), Default::default()),
    );
    gzip.write_all(&little).and(bzip.write_all(&little)).unwrap();
    let folder = Folder::new();
    folder.write("A.RAW", [&b"junk"[..], &values.map(|value| value as u8)].concat());
    let (gzip, hex) = (gzip.finish().unwrap(), b"0000 6400 0000\n0000 0000 0000 0000 0000 0000 0000 0000 0000\n");
    let mut padded = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    padded.write_all(&[b"junk", &little[..]].concat()).unwrap();
    for (name, slice) in ["s09.raw", "s07.raw"].into_iter().zip(little.chunks(12)) {
        folder.write(name, [b"line\n", slice].concat());
    }
    let text = String::from_utf8(nrrd("Float", "ASCII", "", b"0 100 0\n0,0,0\n0 0 0 0 0 0\n")).unwrap();
    let files = [
        nrrd("unsigned short int", "raw", "endian: little\n", &little),
        nrrd("double", "raw", "endian: big\n", &big),
        nrrd("int16_t", "gz", "endian: little\nline skip: 1\n", &[&b"skipped\n"[..], &gzip].concat()),
        nrrd("short", "gzip", "endian: little\nbyte skip: -1\n", &padded.finish().unwrap()),
        nrrd("short", "hex", "endian: little\nkinds: space Domain ???\n", hex),
        nrrd("short", "raw", "endian: little\nline skip: 1\ndata file: s%02d.raw 9 7 -2\n", b""),
        nrrd("short", "raw", "endian: little\nbyte skip: 5\ndata file: LIST 2\ns09.raw\ns07.raw\n", b""),
        nrrd("short", "bzip2", "endian: little\n", &bzip.finish().unwrap()),
        nrrd("signed char", "raw", "byte skip: -1\ndatafile: a.raw\n", b""),
        format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
    ];
    for file in files {
        // An octahedron that reaches half way to each neighbour.
        assert!((enclosed(folder.open("a.NRRD", file).mesh()) - 2.0 * 3.0 * 4.0 / 6.0).abs() < 1e-4);
    }
}

#[test]
fn a_bad_volume_is_refused_with_its_cause() {
    let resized = |sizes: &str, encoding| {
        String::from_utf8(nrrd("uchar", encoding, "", b"0")).unwrap().replace("3 2 2", sizes).into_bytes()
    };
    for (file, cause) in [
        (resized("1000 1000 1000", "raw"), "cut short"),
        (resized("9999 9999 9999", "gzip"), "limit"),
        (resized("3 9", "raw"), "2 axes"),
        (nrrd("short", "raw", "", &[0; 24]), "`endian`"),
        (nrrd("short", "raw", "endian: middle\n", &[0; 24]), "`middle`"),
        (nrrd("uchar", "raw", "kinds: RGB-color domain domain\n", &[9; 12]), "`rgb-color`"),
        (nrrd("uchar", "raw", "data file: %d 1 5 1\n", b""), "among 5 data files"),
        (nrrd("uchar", "raw", "data file: gone.raw\n", b""), "gone.raw"),
    ] {
        assert!(refusal("a.nrrd", file).contains(cause), "{cause}");
    }
}

#[test]
fn a_volume_stands_where_its_per_axis_fields_put_it() {
    // One bright sample, the middle one of three each way.
    let middle = |fields: &str| {
        let data: Vec<u8> = (0..27).map(|sample| if sample == 13 { 200 } else { 0 }).collect();
        let header = format!("NRRD0004\ntype: uchar\nencoding: raw\n{fields}\n\n");
        let mesh = crate::support::open("a.nrrd", [header.as_bytes(), &data].concat()).mesh().clone();
        (mesh.bounds().center().as_dvec3() + mesh.origin).to_array().map(|value| (value * 1e3).round() / 1e3)
    };
    assert_eq!(middle("sizes: 1 3 3 3\nspacings: nan 2 3 4"), [2.0, 3.0, 4.0]);
    assert_eq!(middle("sizes: 3 3 3\naxis mins: 0 0 10\naxis maxs: 6 12 11"), [3.0, 6.0, 10.5]);
    assert_eq!(middle("sizes: 3 3 3\nspacings: 2 2 2\naxis mins: 0 0 0\ncenters: cell node cell"), [3.0, 2.0, 3.0]);
}

#[test]
fn noise_gives_no_errors() {
    let placement = DAffine3::from_scale(DVec3::new(1.0, 1.0, 6.0));
    let document = surface([16; 3], placement, None, |sample| noise(7, sample).powi(4) as f32);
    assert!(!document.diagnose(Default::default()).has_errors());
}

#[test]
fn a_damaged_volume_never_panics() {
    assert_survives_damage("a.nrrd", &nrrd("short", "ascii", "", b"0 9 0 0 0 0 0 0 0 0 0 0"));
}
