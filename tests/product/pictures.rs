//! Rendered pixels against what geometry says they must be.

use image::{Rgb, RgbImage, Rgba, RgbaImage};
use normalscope::glam::DVec3;

use crate::support::Folder;
use crate::support::shapes::{cube, sheet, sphere};

const QUAD: &str = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\n";
const SIZE: u32 = 220;

/// A view from +z in which a model from −1 to 1 covers 200 pixels.
pub fn picture_in(folder: &Folder, file: &str, options: &str) -> RgbaImage {
    folder
        .run(
            format!(
                "render {file} -o out.png --size {SIZE}x{SIZE} --view +z --ortho --background transparent {options}"
            )
            .trim(),
        )
        .exits(0);
    image::open(folder.path("out.png")).unwrap().into_rgba8()
}

fn picture(obj: &str, options: &str) -> RgbaImage {
    let folder = Folder::new();
    folder.write("a.obj", obj);
    picture_in(&folder, "a.obj", options)
}

/// The pixels well inside the unit disc, each with the unit sphere's normal there.
fn on_sphere(picture: &RgbaImage) -> impl Iterator<Item = (DVec3, DVec3)> {
    picture.enumerate_pixels().filter_map(|(column, row, &Rgba([red, green, blue, _]))| {
        let (x, y) = ((f64::from(column) - 109.5) / 100.0, (109.5 - f64::from(row)) / 100.0);
        (x * x + y * y < 0.7).then(|| {
            (DVec3::new(red.into(), green.into(), blue.into()), DVec3::new(x, y, (1.0 - x * x - y * y).sqrt()))
        })
    })
}

#[track_caller]
pub fn assert_shows_sphere_normals(picture: &RgbaImage) {
    let worst = on_sphere(picture)
        .map(|(color, normal)| (color / 127.5 - 1.0).angle_between(normal).to_degrees())
        .fold(0.0, f64::max);
    assert!(worst < 1.5, "off by {worst}°");
}

pub fn covered(picture: &RgbaImage) -> usize {
    picture.pixels().filter(|pixel| pixel[3] > 0).count()
}

pub fn red(picture: &RgbaImage) -> usize {
    picture.pixels().filter(|pixel| u32::from(pixel[0]) > 2 * u32::from(pixel[1].max(pixel[2]))).count()
}

/// The normal map of a hemisphere.
pub fn dome() -> RgbImage {
    RgbImage::from_fn(256, 256, |column, row| {
        let (x, y) = ((f64::from(column) - 127.5) / 128.0, (127.5 - f64::from(row)) / 128.0);
        let normal = DVec3::new(x, y, (1.0 - x * x - y * y).max(0.01).sqrt()).normalize();
        Rgb(((normal + 1.0) * 127.5).round().to_array().map(|channel| channel as u8))
    })
}

#[test]
fn normals_shading_is_the_same_at_any_scale_and_place() {
    for (scale, offset) in [(1.0, 0.0), (1e-15, 0.0), (1e15, 0.0), (0.1, 4.5e6)] {
        let shape = sphere(40, 0.0, 0).scaled(scale).moved(offset, offset, 0.0);
        assert_shows_sphere_normals(&picture(&shape.obj(), "--shading normals"));
    }
}

#[test]
fn diffuse_is_lambert_plus_ambient_in_linear_light() {
    let light = DVec3::new(-1.0, 2.0, 1.0).normalize();
    for (color, normal) in on_sphere(&picture(&sphere(60, 0.0, 0).obj(), "--light -1,2,1")) {
        let linear = ((color.y / 255.0 + 0.055) / 1.055).powf(2.4);
        assert!((linear - 0.62 * (0.1 + 0.9 * normal.dot(light).max(0.0))).abs() < 0.012, "{color} at {normal}");
    }
}

#[test]
fn back_faces_are_red_and_culling_drops_the_named_side() {
    for (face, is_front) in [("f 1 2 3 4", true), ("f 4 3 2 1", false)] {
        let quad = format!("{QUAD}{face}\n");
        for shading in ["diffuse", "orientation"] {
            assert_eq!(red(&picture(&quad, &format!("--shading {shading}"))), if is_front { 0 } else { 200 * 200 });
        }
        assert_eq!(covered(&picture(&quad, "--cull back")) > 0, is_front);
        assert_eq!(covered(&picture(&quad, "--cull front")) > 0, !is_front);
    }
}

#[test]
fn a_two_sided_sheet_shows_its_front() {
    for faces in ["f 1 2 3 4\nf 4 3 2 1\n", "f 4 3 2 1\nf 1 2 3 4\n"] {
        assert_eq!(red(&picture(&format!("{QUAD}{faces}"), "")), 0);
    }
}

#[test]
fn a_concave_polygon_covers_only_itself() {
    let ell = "v 1 0 0\nv 0 0 0\nv 0 1 0\nv -1 1 0\nv -1 -1 0\nv 1 -1 0\nf 1 2 3 4 5 6\n";
    let drawn = picture(ell, "--antialias off");
    assert_eq!((covered(&drawn), red(&drawn)), (3 * 100 * 100, 0));
}

#[test]
fn the_wireframe_shows_edges_but_not_diagonals() {
    let drawn = picture(&sheet(2, 1, |u, v| DVec3::new(2.0 * u - 1.0, 2.0 * v - 1.0, 0.0)).obj(), "--wireframe");
    let dark: Vec<u32> = (20..200).filter(|&x| drawn.get_pixel(x, 80) != drawn.get_pixel(15, 80)).collect();
    assert!(!dark.is_empty() && dark.iter().all(|x| (109..=110).contains(x)), "{dark:?}");
}

#[test]
fn vectors_stand_where_they_belong() {
    let cube = cube(2.0).obj();
    // Vectors are 7.7 pixels long, and the cube's right side is at 210.
    let beyond_the_side = |kind: &str| {
        let drawn = picture(&cube, &format!("--vectors {kind}"));
        (0..SIZE)
            .filter(|&y| drawn.get_pixel(213, y)[3] > 100)
            .map(|y| (y + 5) / 10 * 10)
            .collect::<std::collections::BTreeSet<_>>()
    };
    assert_eq!(beyond_the_side("face"), [110].into());
    assert_eq!(beyond_the_side("vertex"), [10, 210].into());
    assert_eq!(beyond_the_side("corner"), [30, 190].into());
}

#[test]
fn vectors_on_a_dense_mesh_leave_it_visible() {
    let folder = Folder::new();
    folder.write("a.ply", sphere(200, 0.0, 0).binary_ply(false));
    folder.run("render a.ply -o out.png --vectors vertex --background transparent").exits(0);
    let drawn = image::open(folder.path("out.png")).unwrap().into_rgba8();
    let tinted =
        drawn.pixels().filter(|pixel| pixel[2] > pixel[0].saturating_add(40)).count() as f64 / covered(&drawn) as f64;
    assert!((0.01..0.3).contains(&tinted), "{tinted}");
}

#[test]
fn a_mapped_dome_bulges_however_the_uvs_lie() {
    let folder = Folder::new();
    dome().save(folder.path("dome.png")).unwrap();
    for order in ["1/1 2/2 3/3 4/4", "1/2 2/1 3/4 4/3", "1/2 2/3 3/4 4/1"] {
        folder.write("a.obj", format!("{QUAD}vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf {order}\n"));
        assert_shows_sphere_normals(&picture_in(&folder, "a.obj", "--shading normals --normal-map dome.png"));
    }
    for off in ["--normal-maps off", "--map-strength 0"] {
        let flat = picture_in(&folder, "a.obj", &format!("--shading normals --normal-map dome.png {off}"));
        assert!(on_sphere(&flat).all(|(color, _)| color.distance(DVec3::new(127.5, 127.5, 255.0)) < 1.0));
    }
}

#[test]
fn a_texture_lies_the_right_way_up() {
    let folder = Folder::new();
    RgbImage::from_fn(64, 64, |x, y| Rgb([0, if x < 32 { 200 } else { 0 }, if y < 32 { 200 } else { 0 }]))
        .save(folder.path("t.png"))
        .unwrap();
    folder.write("a.mtl", "newmtl m\nmap_Kd t.png\n");
    folder.write("a.obj", format!("mtllib a.mtl\nusemtl m\n{QUAD}vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n"));
    let drawn = picture_in(&folder, "a.obj", "--light 0,0,1");
    assert_eq!(
        [(60, 60), (160, 60), (60, 160)].map(|(x, y)| drawn.get_pixel(x, y).0),
        [[0, 200, 200, 255], [0, 0, 200, 255], [0, 200, 0, 255]]
    );
}

#[test]
fn antialiasing_softens_the_outline() {
    let partly = |setting: &str| {
        picture(&sphere(8, 0.0, 0).obj(), setting).pixels().filter(|pixel| (1..255).contains(&pixel[3])).count()
    };
    assert!(partly("--antialias off") == 0 && partly("") > 200);
}

#[test]
fn points_and_unusable_positions_are_drawn_safely() {
    assert_eq!(covered(&picture(QUAD, "--antialias off")), 4 * 9);
    assert_eq!(covered(&picture(&format!("{QUAD}v nan inf 0\nf 1 2 3 4\nf 1 2 5\n"), "--antialias off")), 200 * 200);
}

#[test]
fn without_an_adapter_the_message_says_what_to_install() {
    let ran = Folder::new().run_with("render sample:cube -o a.png", &[("WGPU_BACKEND", "noop")]).exits(2);
    assert!(ran.err.contains("mesa-vulkan-drivers"), "{ran:?}");
}

#[test]
fn a_failing_device_gives_an_error_and_no_picture() {
    let folder = Folder::new();
    folder.install_failing_driver();
    for call in ["vkCreateBuffer", "vkQueueSubmit"] {
        folder.write(call, "");
        let ran = folder.run("render sample:cube -o a.png").exits(2);
        assert!(
            ran.err.contains("graphics") && !ran.err.contains("panicked") && !folder.path("a.png").exists(),
            "{ran:?}"
        );
    }
}

#[test]
fn a_picture_larger_than_one_buffer_comes_back_whole() {
    let folder = Folder::new();
    folder.write("a.obj", format!("{QUAD}f 1 2 3\n"));
    folder
        .run("render a.obj -o a.png --size 2200x2200 --view +z --ortho --antialias off --background transparent")
        .exits(0);
    let drawn = image::open(folder.path("a.png")).unwrap().into_rgba8();
    let widths = drawn.rows().map(|row| row.filter(|pixel| pixel[3] > 0).count());
    assert!(widths.skip(100).take(2000).enumerate().all(|(row, width)| width.abs_diff(row) <= 1));
}
