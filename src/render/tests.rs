//! The short cuts against the picture that is drawn without them.

use std::sync::Arc;

use image::RgbaImage;

use super::*;
use crate::sources::ShapeOptions;
use crate::view::{Camera, Cull, Settings};
use crate::{Document, OpenOptions};

fn dense(sample: &str, resolution: u32) -> Document {
    let options = OpenOptions { shape: ShapeOptions { resolution, irregularity: 1.0 }, ..Default::default() };
    Document::open_with(sample.as_ref(), options, Arc::default()).unwrap()
}

fn prepared(document: &Document) -> Prepared {
    Prepared::new(
        document,
        &Recipe::new(&Default::default(), &Default::default(), &Default::default(), Default::default()),
    )
}

fn upload(gpu: &Gpu, prepared: Prepared) -> Scene {
    let materials = Arc::new(Materials::upload(gpu, &prepared.mesh));
    Scene::upload(gpu, prepared, materials).unwrap()
}

fn scene(gpu: &Gpu, document: &Document) -> Scene {
    upload(gpu, prepared(document))
}

fn shots(scene: &Scene) -> impl Iterator<Item = Shot> {
    (0..6).map(|step| {
        let mut camera = Camera::new(Default::default(), scene.prepared.mesh.up);
        camera.ortho = step == 1;
        camera.orbit(glam::dvec2(1.1, -0.05) * f64::from(step));
        camera.frame(&scene.prepared.outline, 1.5);
        Shot {
            camera,
            settings: Settings::default(),
            divider: 1.0,
            size_px: [360, 240],
            px_per_point: 1.0,
            grid: false,
        }
    })
}

fn picture(renderer: &mut Renderer, scene: &Scene, shot: &Shot, moving: bool) -> RgbaImage {
    let drawn = renderer.draw(&[Pane { scene, look: Default::default() }], &[], shot, moving).unwrap();
    assert_eq!(drawn.is_draft, moving);
    renderer.read().unwrap()
}

fn red(picture: &RgbaImage) -> usize {
    picture.pixels().filter(|pixel| u32::from(pixel[0]) > 2 * u32::from(pixel[1].max(pixel[2]))).count()
}

#[test]
fn the_sieve_changes_no_pixel() {
    let (gpu, sound) = (Gpu::headless().unwrap(), dense("sample:torus", 800));
    let document = sound.reversed(&(0..sound.mesh().polygons.len() as u32).step_by(97).collect::<Vec<_>>());
    let (sifted, mut whole, mut renderer) = (scene(&gpu, &document), scene(&gpu, &document), Renderer::new(&gpu));
    assert_eq!(sifted.batches.iter().all(|batch| batch.geometry.is_some()), gpu.is_software());
    whole.batches.iter_mut().for_each(|batch| batch.geometry = None);
    for (step, mut shot) in shots(&whole).enumerate() {
        shot.camera.zoom([1.0, 1.0, 3.0, 9.0, 0.3, 1.0][step], glam::dvec2(0.5, 0.1), 1.0);
        (shot.settings.antialias, shot.settings.cull) =
            (step % 2 == 0, if step == 5 { Cull::Front } else { Cull::None });
        let mut for_this_shot = prepared(&document);
        for_this_shot.sift_for(&gpu, &shot);
        let without = picture(&mut renderer, &whole, &shot, false);
        for with in [&sifted, &upload(&gpu, for_this_shot)].map(|scene| picture(&mut renderer, scene, &shot, false)) {
            assert_eq!(with.pixels().zip(without.pixels()).filter(|(a, b)| a != b).count(), 0, "in shot {step}");
        }
    }
}

#[test]
fn a_draft_shows_the_faults_that_there_are_and_no_others() {
    let gpu = Gpu::headless().unwrap();
    let mut renderer = Renderer::new(&gpu);
    for sample in ["sample:torus", "sample:wave"] {
        let sound = dense(sample, 400);
        let faulty = sound.reversed(&[sound.mesh().polygons.len() as u32 / 2 + 30]);
        let [sound, faulty] = [sound, faulty].map(|document| {
            let scene = scene(&gpu, &document);
            scene.add_coarser(&gpu, &document, Default::default()).unwrap();
            (document, scene)
        });
        let mut both = |scene: &Scene, shot: &Shot| {
            let full = red(&picture(&mut renderer, scene, shot, false));
            renderer.pace.record(false, 1, 1.0);
            (0..30).for_each(|_| renderer.pace.record(true, 1, 1.0));
            [full, red(&picture(&mut renderer, scene, shot, true))]
        };
        for mut shot in shots(&sound.1) {
            shot.camera.orbit(glam::dvec2(0.0, 0.4));
            assert_eq!(both(&sound.1, &shot), [0, 0], "{sample}");
        }
        let (document, mut shot) = (&faulty.0, shots(&faulty.1).next().unwrap());
        let spot =
            crate::diagnose::spots(document.surface(), &document.survey(Default::default()).diagnosis.findings[0])[0];
        shot.camera.look_from(-spot.facing.as_dvec3());
        (shot.camera.target, shot.camera.half_height) = (spot.bounds.center().as_dvec3(), 8.0 * spot.bounds.diagonal());
        let [full, draft] = both(&faulty.1, &shot);
        assert!(full > 20 && draft.abs_diff(full) < full / 2, "{full} and {draft} on {sample}");
    }
}
