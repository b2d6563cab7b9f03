//! Height fields and contours from images.

use image::{DynamicImage, GrayImage, ImageBuffer, Luma};
use normalscope::SourceOptions;
use normalscope::glam::DVec3;
use normalscope::mesh::Mesh;
use normalscope::normals::Method;
use normalscope::topology::Weld;
use proptest::prelude::*;

use crate::normals::corner_normals;
use crate::support::shapes::noise;
use crate::support::solids::{enclosed, winding};
use crate::support::{open_source, seeded};

fn mesh_of(image: DynamicImage, contour: Option<f32>, height: f32) -> Mesh {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    let options = SourceOptions { contour, height: Some(height), ..Default::default() };
    open_source("a.png", bytes.into_inner(), options).mesh().clone()
}

proptest! {
#![proptest_config(seeded(12))]

#[test]
fn random_contours_are_closed_and_outward(seed: u64) {
    let image = GrayImage::from_fn(9, 7, |x, y| Luma([(255.0 * noise(seed, (x + 9 * y) as usize)) as u8]));
    let mesh = mesh_of(image.clone().into(), Some(128.0), 2.0);
    prop_assert!(enclosed(&mesh) > 0.0);
    for (x, y, Luma([value])) in image.enumerate_pixels() {
        prop_assert!((winding(&mesh, DVec3::new(x.into(), f64::from(6 - y), 1.0)) - f64::from(*value >= 128)).abs() < 1e-6);
    }
}

}

#[test]
fn a_ramp_and_a_disc_have_their_true_normals() {
    let ramp = ImageBuffer::from_fn(8, 6, |x, y| Luma([(600 * x + 300 * y) as u16])).into();
    let mesh = mesh_of(ramp, None, 65535.0 / 600.0);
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
    let mesh = mesh_of(cone.into(), Some(30_000.0), 3.0);
    assert!((enclosed(&mesh) / (std::f64::consts::PI * 400.0 * 3.0) - 1.0).abs() < 0.005);
    let mut walls = corner_normals(&mesh, Method::Auto, Weld::Auto);
    walls.retain(|(_, normal)| normal.z.abs() < 0.5);
    let outward = |vertex: usize| (mesh.positions[vertex].as_dvec3() - 32.0).with_z(0.0) / 20.0;
    assert!(walls.len() > 400 && walls.iter().all(|&(vertex, normal)| normal.distance(outward(vertex)) < 0.005));
}
