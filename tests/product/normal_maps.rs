//! Tangent frames, and judging, mending and making normal maps.

use std::f64::consts::TAU;

use image::{DynamicImage, ImageBuffer, Luma, Rgb, RgbImage, Rgba, RgbaImage};
use normalscope::diagnose::Kind;
use normalscope::glam::{DVec2, DVec3, Vec2, Vec4};
use normalscope::mesh::{Attribute, Corner, Mesh};
use normalscope::normals::{Method, Normals, TangentSource, normals, tangents};
use normalscope::topology::{Weld, weld};
use proptest::prelude::*;
use serde_json::Value;

use crate::pictures::{dome, picture_in};
use crate::support::shapes::{Shape, noise, sheet};
use crate::support::{Folder, seeded};

struct Reference<'a> {
    mesh: &'a Mesh,
    normals: &'a Normals,
    tangents: Vec<Vec4>,
}

impl Reference<'_> {
    fn corner(&self, face: usize, k: usize) -> Corner {
        self.mesh.polygons.corner(3 * face + k)
    }
}

impl bevy_mikktspace::Geometry for Reference<'_> {
    fn num_faces(&self) -> usize {
        self.mesh.polygons.len()
    }
    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }
    fn position(&self, face: usize, k: usize) -> [f32; 3] {
        self.mesh.positions[self.corner(face, k).vertex as usize].into()
    }
    fn normal(&self, face: usize, k: usize) -> [f32; 3] {
        self.normals.get(self.corner(face, k)).unwrap().into()
    }
    fn tex_coord(&self, face: usize, k: usize) -> [f32; 2] {
        self.mesh.uvs.as_ref().unwrap().get(self.corner(face, k)).unwrap().into()
    }
    fn set_tangent(&mut self, space: Option<bevy_mikktspace::TangentSpace>, face: usize, k: usize) {
        self.tangents[3 * face + k] = space.unwrap().tangent_encoded().into();
    }
}

/// Smooth hills that repeat every 128 texels.
fn hills(seed: u64) -> DynamicImage {
    let wave = |k: usize, x: u32, y: u32| {
        let [across, down] = [0, 1].map(|axis| (12.0 * noise(seed, 3 * k + axis) - 6.0).round());
        (TAU * ((across * f64::from(x) + down * f64::from(y)) / 128.0 + noise(seed, 3 * k + 2))).sin()
    };
    let height = |x, y| 0.5 + (0..12).map(|k| wave(k, x, y)).sum::<f64>() / 24.0;
    ImageBuffer::from_fn(128, 128, |x, y| Luma([(height(x, y) * 65535.0) as u16])).into()
}

fn recoloured(image: &DynamicImage, change: impl Fn(DVec3) -> DVec3) -> DynamicImage {
    let mut image = image.to_rgb8();
    for Rgb(pixel) in image.pixels_mut() {
        *pixel = change(DVec3::from(pixel.map(f64::from)) / 255.0).to_array().map(|c| (c * 255.0).round() as u8);
    }
    image.into()
}

fn folder_with(image: &DynamicImage) -> Folder {
    let folder = Folder::new();
    image.save(folder.path("in.png")).unwrap();
    folder
}

/// What `map convert` or `map from-height` makes of an image.
fn made(image: &DynamicImage, command: &str) -> DynamicImage {
    let folder = folder_with(image);
    folder.run(&format!("map {command} in.png -o out.png")).exits(0);
    image::open(folder.path("out.png")).unwrap()
}

/// The convention, and then the kind of each finding.
fn verdict(image: &DynamicImage) -> Vec<Value> {
    let report = folder_with(image).run("map check in.png --json").json();
    let kinds = report["findings"].as_array().unwrap().iter().map(|finding| &finding["kind"]);
    [&report["convention"]].into_iter().chain(kinds).cloned().collect()
}

/// An OBJ whose UVs are a function of position.
fn with_uvs(shape: &Shape, uv: impl Fn(DVec3) -> DVec2) -> String {
    let points = shape.points.iter().map(|&p| format!("v {} {} {}\nvt {} {}\n", p.x, p.y, p.z, uv(p).x, uv(p).y));
    let corners = |face: &[u32]| face.iter().map(|k| format!(" {0}/{0}", k + 1)).collect::<String>();
    points.chain(shape.faces.iter().map(|face| format!("f{}\n", corners(face)))).collect()
}

fn mean_angle(a: &RgbaImage, b: &RgbaImage) -> f64 {
    let normal = |pixel: &Rgba<u8>| DVec3::new(pixel[0].into(), pixel[1].into(), pixel[2].into()) / 127.5 - 1.0;
    let shared = a.pixels().zip(b.pixels()).filter(|(a, b)| a[3] == 255 && b[3] == 255);
    let angles: Vec<f64> = shared.map(|(a, b)| normal(a).angle_between(normal(b)).to_degrees()).collect();
    assert!(angles.len() > 30_000);
    angles.iter().sum::<f64>() / angles.len() as f64
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn tangents_agree_with_mikktspace(seed: u64, is_mirrored: bool) {
        let shape = sheet(8, 6, |u, v| DVec3::new(u, v, 0.1 * noise(seed, (u * 80.0 + v * 6000.0) as usize))).triangulated();
        let uv = |p: &DVec3| Vec2::new((if is_mirrored { (p.x - 0.5).abs() } else { p.x } + 0.3 * p.y * p.y) as f32, (p.y + 0.2 * p.z) as f32);
        let mut mesh = shape.mesh();
        mesh.uvs = Some(Attribute::per_vertex(shape.points.iter().map(uv).collect()));
        let normals = normals(&mesh, &weld(&mesh, Weld::Auto), Method::Angle.into());
        let mut reference = Reference { mesh: &mesh, normals: &normals, tangents: vec![Vec4::NAN; 3 * shape.faces.len()] };
        bevy_mikktspace::generate_tangents(&mut reference).unwrap();
        let found = tangents(&mesh, &normals, TangentSource::Mikktspace).unwrap();
        prop_assert_eq!(reference.tangents.iter().any(|tangent| tangent.w < 0.0), is_mirrored);
        for (corner, expected) in reference.tangents.iter().enumerate() {
            prop_assert!(found.get(mesh.polygons.corner(corner)).unwrap().distance(*expected) < 1e-3);
        }
    }

    #[test]
    fn a_map_made_from_heights_is_opengl_and_its_flip_directx(seed: u64, tile: bool) {
        let map = made(&hills(seed), if tile { "from-height --strength 2 --tile" } else { "from-height --strength 2" });
        prop_assert_eq!(verdict(&map), ["opengl"]);
        prop_assert_eq!(verdict(&recoloured(&map, |c| c.with_y(1.0 - c.y))), ["directx"]);
    }

    #[test]
    fn noise_gets_no_verdict(seed: u64) {
        let lean = |k: u32| (108.0 + 40.0 * noise(seed, k as usize)) as u8;
        let map = RgbImage::from_fn(128, 128, |x, y| Rgb([lean(x + 128 * y), lean(x + 128 * y + 20_000), 254]));
        prop_assert_eq!(&verdict(&map.into())[0], "unknown");
    }
}

#[test]
fn a_ramp_gives_its_own_normal() {
    // White stands 64 / 32 texels above black, and the ramp climbs 1/64 of that for each texel down the image.
    let ramp = ImageBuffer::from_fn(64, 64, |_, y| Luma([(y * 1024) as u16])).into();
    let map = made(&ramp, "from-height --strength 32").to_rgb8();
    assert!(map.pixels().all(|Rgb([x, y, z])| (127..=128).contains(x) && [*y, *z] == [218, 218]));
}

#[test]
fn each_fault_is_named_and_its_conversion_cures_it() {
    let map = made(&hills(1), "from-height --strength 4 --tile");
    type Spoil = fn(DVec3) -> DVec3;
    let faults: [(Spoil, &str, &str); 4] = [
        (|c| 1.055 * c.powf(1.0 / 2.4) - 0.055, "gamma-encoded", "convert --undo-gamma"),
        (|c| 0.5 + 0.7 * (c - 0.5), "not-unit-length", "convert --renormalise"),
        (|c| c.with_z(1.0 - c.z), "points-inward", "convert --rebuild-z"),
        (|c| c.with_z(0.0), "two-channel-map", "convert --rebuild-z"),
    ];
    for (spoil, kind, cure) in faults {
        let spoilt = recoloured(&map, spoil);
        assert_eq!(verdict(&spoilt), ["opengl", kind]);
        let cured = made(&spoilt, cure).to_rgb8();
        assert!(cured.iter().zip(map.to_rgb8().iter()).all(|(a, b)| a.abs_diff(*b) <= 3), "{kind:?}");
    }
    assert_eq!(verdict(&hills(1)), ["unknown", "not-a-normal-map"]);
    assert_eq!(verdict(&recoloured(&hills(1), |c| c * DVec3::new(0.9, 0.5, 0.3))), ["unknown", "not-a-normal-map"]);
    let white_on_yellow =
        ImageBuffer::from_fn(32, 32, |x, _| Rgba(if x < 6 { [255u8; 4] } else { [192, 192, 0, 255] }));
    assert_eq!(verdict(&white_on_yellow.into()), ["unknown", "not-a-normal-map"]);
}

#[test]
fn flipping_green_keeps_depth_alpha_and_the_other_channels() {
    let folder = Folder::new();
    let texel = |x: u32, y: u32| [x as u16 * 999, y as u16 * 1001, 60_001, (x * y) as u16];
    ImageBuffer::from_fn(32, 32, |x, y| Rgba(texel(x, y))).save(folder.path("a.png")).unwrap();
    folder.run("map convert a.png -o b.png --flip-green").exits(0);
    for (x, y, flipped) in image::open(folder.path("b.png")).unwrap().as_rgba16().unwrap().enumerate_pixels() {
        let [red, green, blue, alpha] = texel(x, y);
        assert_eq!(flipped.0, [red, u16::MAX - green, blue, alpha]);
    }
}

#[test]
fn check_covers_a_models_maps() {
    let folder = Folder::new();
    let quad = sheet(1, 1, |u, v| DVec3::new(u, v, 0.0));
    recoloured(&dome().into(), |c| c.with_y(1.0 - c.y)).save(folder.path("dx.png")).unwrap();
    folder.write("a.mtl", "newmtl m\nnorm dx.png\n");
    let found = |name: &str| {
        let diagnosis = normalscope::Document::open(folder.path(name)).unwrap().diagnose(Default::default());
        [Kind::DirectxMapInGltf, Kind::MapWithoutUvs].map(|kind| diagnosis.finding(kind).is_some())
    };
    folder.write("bare.obj", format!("mtllib a.mtl\nusemtl m\n{}", quad.obj()));
    folder.write("a.obj", format!("mtllib a.mtl\nusemtl m\n{}", with_uvs(&quad, DVec3::truncate)));
    folder.run("convert a.obj -o a.glb").exits(0);
    assert_eq!(["a.obj", "a.glb", "bare.obj"].map(found), [[false, false], [true, false], [false, true]]);
}

#[test]
fn a_flat_map_changes_nothing_and_a_baked_one_restores_the_detail() {
    let folder = Folder::new();
    let arch = |u: f64, v: f64| DVec3::new(2.0 * u - 1.0, 2.0 * v - 1.0, u * (1.0 - u) + v * (1.0 - v));
    let bumps = |u: f64, v: f64| DVec3::Z * 0.03 * (3.0 * TAU * u).sin() * (2.0 * TAU * v).sin();
    folder.write("detailed.obj", sheet(150, 150, |u, v| arch(u, v) + bumps(u, v)).obj());
    // The left half's UVs are mirrored, and lie apart from the right half's.
    let uv = |p: DVec3| DVec2::new(0.05 + 0.9 * p.x.abs(), 0.25 + 0.2 * p.y);
    let half = |side: f64| sheet(6, 12, |u, v| arch(0.5 * u + 0.25 * (1.0 + side), v));
    let left = with_uvs(&half(-1.0), |p| uv(p) + DVec2::Y * 0.5);
    let both = with_uvs(&half(-1.0).and(half(1.0)), uv);
    let right_half = both.lines().skip(2 * half(1.0).points.len()).filter(|line| line.starts_with('v'));
    let lines = left.lines().filter(|line| line.starts_with('v')).chain(right_half);
    let faces = both.lines().filter(|line| line.starts_with('f'));
    folder.write("plain.obj", lines.chain(faces).collect::<Vec<_>>().join("\n"));
    folder.run("map bake detailed.obj plain.obj -o baked.png --size 256").exits(0);
    ImageBuffer::from_pixel(4, 4, Rgb([32768, 32768, u16::MAX])).save(folder.path("flat.png")).unwrap();

    let draw = |file, options: &str| picture_in(&folder, file, &format!("--shading normals {options}"));
    let (detailed, plain) = (draw("detailed.obj", ""), draw("plain.obj", ""));
    assert!(mean_angle(&plain, &draw("plain.obj", "--normal-map flat.png")) < 0.1);
    let [without, with] =
        [plain, draw("plain.obj", "--normal-map baked.png")].map(|drawn| mean_angle(&detailed, &drawn));
    assert!(without > 8.0 && with < 2.0, "{without}° without the map, {with}° with it");
}
