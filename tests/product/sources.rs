//! Surfaces from volumes, images and footprints.

use std::collections::HashMap;
use std::io::Write;

use image::{GrayImage, ImageBuffer, Luma};
use normalscope::diagnose::{Kind, diagnose};
use normalscope::glam::{DAffine3, DMat3, DVec3, Vec3};
use normalscope::mesh::Mesh;
use normalscope::normals::Method;
use normalscope::sources::{Building, Footprints, HeightField, Source, SourceOptions, Tally, Volume};
use normalscope::topology::{Weld, weld};
use normalscope::{Document, OpenOptions};
use proptest::prelude::*;

use crate::normals::corner_normals;
use crate::support::shapes::{Shape, noise};
use crate::support::{Folder, open, refusal, seeded};

/// The volume of a surface in which every edge is walked exactly once each way.
#[track_caller]
fn enclosed(mesh: &Mesh) -> f64 {
    let (shape, mut walked) = (Shape::of(mesh), HashMap::new());
    for face in &shape.faces {
        (0..face.len()).for_each(|k| *walked.entry((face[k], face[(k + 1) % face.len()])).or_insert(0) += 1);
    }
    assert!(walked.iter().all(|(&(a, b), &count)| count == 1 && walked.contains_key(&(b, a))), "not closed");
    shape.volume()
}

/// How many times the surface wraps a point, from its solid angle.
fn winding(mesh: &Mesh, point: DVec3) -> f64 {
    let shape = Shape::of(mesh).triangulated();
    let half_angle = |face: &Vec<u32>| {
        let [a, b, c] = [0, 1, 2].map(|k| (shape.points[face[k] as usize] - point).normalize());
        a.dot(b.cross(c)).atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a))
    };
    shape.faces.iter().map(half_angle).sum::<f64>() / std::f64::consts::TAU
}

#[track_caller]
fn assert_wraps_exactly_the_high_samples(size: [usize; 3], value: impl Fn(usize) -> f32 + Sync) {
    let index = |place: Vec3| place.x as usize + size[0] * (place.y as usize + size[1] * place.z as usize);
    let mesh = Volume::sampled(size, DAffine3::IDENTITY, |place| value(index(place))).surface(0.5).unwrap();
    assert!(enclosed(&mesh) > 0.0);
    for k in 0..size.iter().product() {
        let place = DVec3::from([k % size[0], k / size[0] % size[1], k / size[0] / size[1]].map(|index| index as f64));
        assert!((winding(&mesh, place) - f64::from(value(k) >= 0.5)).abs() < 1e-6, "sample {k}");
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

    #[test]
    fn random_contours_are_closed_and_outward(seed: u64) {
        let image = GrayImage::from_fn(9, 7, |x, y| Luma([(255.0 * noise(seed, (x + 9 * y) as usize)) as u8]));
        let options = SourceOptions { contour: Some(128.0), height: Some(2.0), ..Default::default() };
        let (mesh, _) = Source::Image(HeightField::of(&image.clone().into())).mesh(options).unwrap();
        prop_assert!(enclosed(&mesh) > 0.0);
        for (x, y, Luma([value])) in image.enumerate_pixels() {
            prop_assert!((winding(&mesh, DVec3::new(x.into(), f64::from(6 - y), 1.0)) - f64::from(*value >= 128)).abs() < 1e-6);
        }
    }

    #[test]
    fn damaged_sources_never_panic(seed: u64) {
        let folder = Folder::new();
        for (name, content) in [("a.nrrd", nrrd("short", "ascii", "", b"0 9 0 0 0 0 0 0 0 0 0 0")), ("a.geojson", geojson(1).into()), ("a.osm", OSM.into())] {
            for round in 0..30 {
                let mut damaged = content.clone();
                let [place, byte] = [0, 1].map(|k| noise(seed, 2 * round + k));
                damaged[(place * content.len() as f64) as usize] = b"09-e.,[]\"< \n"[(byte * 12.0) as usize];
                match Document::open(folder.write(name, damaged)) {
                    Ok(document) => prop_assert!(document.mesh().positions.iter().all(|position| position.is_finite())),
                    Err(error) => prop_assert!(error.to_string().contains(name)),
                }
            }
        }
    }
}

#[test]
fn on_a_ball_central_differences_beat_area_weights_however_the_axes_lie() {
    let oblique = DMat3::from_cols_array(&[1.0, 0.0, 0.0, 0.3, 1.2, 0.0, 0.0, 0.2, 0.9]);
    for axes in [DMat3::IDENTITY, DMat3::from_diagonal(DVec3::new(-1.0, 0.8, 1.5)), oblique] {
        let placement = DAffine3::from_mat3(axes) * DAffine3::from_translation(DVec3::splat(-19.6));
        let mesh = Volume::sampled([40; 3], placement, |place| -place.length()).surface(-12.0).unwrap();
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
    let text = String::from_utf8(nrrd("Float", "ASCII", "", b"0 100 0\n0,0,0\n0 0 0 0 0 0\n")).unwrap();
    let files = [
        nrrd("unsigned short int", "raw", "endian: little\n", &little),
        nrrd("double", "raw", "endian: big\n", &big),
        nrrd("int16_t", "gz", "endian: little\nline skip: 1\n", &[&b"skipped\n"[..], &gzip.finish().unwrap()].concat()),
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
        (nrrd("uchar", "raw", "data file: gone.raw\n", b""), "gone.raw"),
    ] {
        assert!(refusal("a.nrrd", file).contains(cause), "{cause}");
    }
}

#[test]
fn a_ramp_and_a_disc_have_their_true_normals() {
    let ramp = ImageBuffer::from_fn(8, 6, |x, y| Luma([(600 * x + 300 * y) as u16])).into();
    let mesh = HeightField::of(&ramp).mesh(65535.0 / 600.0).unwrap();
    for method in [Method::Auto, Method::Faceted, Method::Gradient] {
        assert!(
            corner_normals(&mesh, method, Weld::Auto)
                .iter()
                .all(|(_, normal)| normal.distance(DVec3::new(-1.0, 0.5, 1.0) / 1.5) < 1e-4)
        );
    }
    let cone = ImageBuffer::from_fn(65, 65, |x, y| {
        Luma([(50_000.0 - 1000.0 * (f64::from(x) - 32.0).hypot(f64::from(y) - 32.0)) as u16])
    });
    let options = SourceOptions { contour: Some(30_000.0), height: Some(3.0), ..Default::default() };
    let (mesh, details) = Source::Image(HeightField::of(&cone.into())).mesh(options).unwrap();
    assert!((enclosed(&mesh) / (std::f64::consts::PI * 400.0 * 3.0) - 1.0).abs() < 0.005);
    assert!(details.contours.iter().all(|segment| segment.normal.distance((segment.ends[0] - 32.0) / 20.0) < 0.005));
}

/// A square of a thousandth of a degree at the equator, with a courtyard of a quarter of its area.
fn geojson(turn: i32) -> String {
    let ring = |half: f64| {
        let corners = [[-1, -1], [0, -1], [1, -1], [1, 1], [1, 1], [-1, 1], [-1, -1]];
        format!("{:?}", corners.map(|[x, y]| [f64::from(x * turn) * half + 10.0, f64::from(y) * half]))
    };
    let feature = |tags: &str, kind: &str, coordinates: String| {
        format!(
            r#"{{"type":"Feature","properties":{tags},"geometry":{{"type":"{kind}","coordinates":{coordinates}}}}}"#
        )
    };
    let features = [
        feature(r#"{"building:levels":4,"min_height":"2 m"}"#, "Polygon", format!("[{},{}]", ring(5e-4), ring(2.5e-4))),
        feature(r#"{"leisure":"park"}"#, "Polygon", format!("[{}]", ring(1e-3))),
        feature("null", "Point", "[10,0]".into()),
        feature("{}", "Polygon", "[[[10,0],[10.001,0.001],[10.001,0],[10,0.002],[10,0]]]".into()),
    ];
    format!(r#"{{"type":"FeatureCollection","features":[{}]}}"#, features.join(","))
}

const OSM: &str = r#"<osm><node id="1" lon="10" lat="0"/><node id="2" lon="10.001" lat="0"/><node id="3" lon="10.001" lat="0.001"/>
<node id="4" lon="10" lat="0.001"/><node id="5" lon="10.0002" lat="0.0002"/><node id="6" lon="10.0007" lat="0.0002"/>
<node id="7" lon="10.0007" lat="0.0007"/><node id="8" lon="10.0002" lat="0.0007"><tag k="natural" v="tree"/></node>
<way id="1"><nd ref="1"/><nd ref="2"/><nd ref="3"/></way><way id="2"><nd ref="1"/><nd ref="4"/><nd ref="3"/></way>
<way id="3"><nd ref="5"/><nd ref="6"/><nd ref="7"/><nd ref="8"/><nd ref="5"/></way>
<way id="4"><nd ref="1"/><nd ref="99"/><nd ref="2"/><nd ref="1"/><tag k="building" v="yes"/></way>
<relation id="1"><member type="way" ref="3" role="inner"/><member type="way" ref="1" role="outer"/><member type="way" ref="2" role="outer"/>
<tag k="type" v="multipolygon"/><tag k="building" v="yes"/><tag k="height" v="10"/></relation></osm>"#;

#[test]
fn footprints_become_closed_buildings_and_the_rest_is_counted() {
    for (name, content, other_features) in
        [("a.geojson", geojson(1), 2), ("a.json", format!("\u{feff}[{}]", geojson(-1)), 2), ("a.osm", OSM.into(), 1)]
    {
        let document = open(name, content);
        // On the equator a degree is 111,319 m to the east and 110,574 m to the north.
        assert!((enclosed(document.mesh()) / (111.319 * 110.574 * 0.75 * 10.0) - 1.0).abs() < 1e-4, "{name}");
        assert_eq!(
            document.details().tally,
            Tally { buildings: 1, backward_rings: 1, other_features, unusable_rings: 1 }
        );
    }
}

#[test]
fn kept_winding_shows_the_fault_that_the_default_cures() {
    let town = |keep_winding| {
        let options =
            OpenOptions { source: SourceOptions { keep_winding, ..Default::default() }, ..Default::default() };
        Document::open_with("sample:town".as_ref(), options, Default::default()).unwrap()
    };
    let (cured, kept) = (town(false), town(true));
    let diagnosis = kept.diagnose(Default::default());
    assert!(cured.diagnose(Default::default()).findings.is_empty() && diagnosis.finding(Kind::InvertedFaces).is_some());
    assert!((enclosed(kept.repaired(&diagnosis).mesh()) / enclosed(cured.mesh()) - 1.0).abs() < 1e-9);
}

#[test]
fn noise_and_shared_walls_give_no_errors() {
    let volume = Volume::sampled([16; 3], DAffine3::from_scale(DVec3::new(1.0, 1.0, 6.0)), |p| {
        noise(7, p.dot(Vec3::new(1.0, 16.0, 256.0)) as usize).powi(4) as f32
    });
    let block = |x: f64, width: f64, height: f32| {
        let ring = [[x, 0.0], [x + width, 0.0], [x + width, 9.0], [x, 9.0]].map(Into::into);
        Building { rings: vec![ring.into()], heights: [0.0, height] }
    };
    let buildings = vec![
        block(0.0, 5.0, 9.0),
        block(5.0, 5.0, 9.0),
        block(0.0, 10.0, 9.0),
        block(5.0, 5.0, 9.0),
        block(5.0, 2.0, 20.0),
    ];
    for source in [Source::Volume(volume), Source::Footprints(Footprints { buildings, ..Default::default() })] {
        let (mesh, _) = source.mesh(Default::default()).unwrap();
        assert!(!diagnose(&mesh, &weld(&mesh, Weld::Auto), Default::default()).has_errors());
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
