//! `normalscope render`

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, anyhow, ensure};
use glam::DVec2;
use image::ImageEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};

use super::{PictureOptions, Status, report};
use crate::error::Fault;
use crate::formats::write_atomically;
use crate::render::{Gpu, Materials, Overrides, Prepared, Renderer, Scene, Shot};
use crate::view::Camera;
use crate::{Monitor, Stage};

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Detail {
    /// Every triangle, in every frame
    #[default]
    Full,
}

#[derive(clap::Args)]
pub struct Render {
    /// A mesh, or `sample:NAME`
    file: PathBuf,
    /// The PNG file to write
    #[arg(short, long, value_name = "OUT.png")]
    output: PathBuf,
    /// The picture's size in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x800", value_parser = size)]
    size: [u32; 2],
    /// First draw N finished frames round the model; `--timings` then gives their median
    #[arg(long, value_name = "N", default_value_t = 0)]
    orbit: u16,
    /// How much of the model each frame draws
    #[arg(long, value_enum, default_value_t)]
    detail: Detail,
    #[command(flatten)]
    picture: PictureOptions,
}

fn size(text: &str) -> Result<[u32; 2], &'static str> {
    let side = |text: &str| text.parse().ok().filter(|side| (1..=16_384).contains(side));
    let size = text.split_once(['x', 'X']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    size.ok_or("expected a width and a height from 1 to 16384, as in 1280x800")
}

impl Render {
    pub fn run(self, monitor: &Arc<Monitor>) -> Result<Status> {
        let is_png = self.output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"));
        ensure!(is_png, "{}: the picture's name must end in .png", report::shown(&self.output));
        let starting = std::thread::spawn(Gpu::headless);
        let prepare = || -> Result<_> {
            let document = report::open(&self.file, self.picture.open, monitor)?;
            let overrides = Overrides::load(&self.picture.images)?;
            let normals = document.normals(self.picture.normals);
            let prepared = monitor
                .time(Stage::Upload, || Prepared::new(document.mesh(), &normals, self.picture.normals, &overrides));
            Ok((document, overrides, prepared))
        };
        // The driver must have finished loading before the process may end, even on a bad file.
        let (prepared, gpu) = (prepare(), starting.join());
        let (document, overrides, prepared) = prepared?;
        let gpu = gpu.map_err(|_| anyhow!("the graphics driver failed to start"))??;
        ensure!(
            self.size.iter().all(|&side| side <= gpu.largest_side()),
            "this adapter draws at most {} pixels a side",
            gpu.largest_side()
        );

        let upload = || Scene::upload(&gpu, prepared, Arc::new(Materials::upload(&gpu, document.mesh(), &overrides)));
        let scene = monitor.time(Stage::Upload, upload)?;
        report::warnings(&self.file, &scene.materials.warnings);
        let mut camera = Camera::new(self.picture.camera, document.mesh().up);
        camera.frame(&scene.outline, f64::from(self.size[0]) / f64::from(self.size[1]));
        // Lines and stripes grow with a large picture, as they do on a dense screen.
        let px_per_point = (self.size[0].min(self.size[1]) as f32 / 1000.0).max(1.0);
        let shot = Shot { camera, settings: self.picture.settings, size_px: self.size, px_per_point };

        let mut renderer = Renderer::new(&gpu);
        monitor.record(Stage::Frame, self.draw(&gpu, &mut renderer, &scene, shot)?);
        monitor.time(Stage::Write, || self.write(&renderer.read()?))?;
        Ok(Status::Done)
    }

    /// Draws the orbit and then the picture. Returns the orbit's median seconds, or else the picture's.
    fn draw(&self, gpu: &Gpu, renderer: &mut Renderer, scene: &Scene, shot: Shot) -> Result<f64> {
        let mut timed_frame = |shot: &Shot| {
            let start = Instant::now();
            renderer.draw(scene, None, shot);
            gpu.finish().map(|()| start.elapsed().as_secs_f64())
        };
        let (mut moving, mut seconds) = (shot, Vec::new());
        for _ in 0..self.orbit {
            moving.camera.orbit(DVec2::X * std::f64::consts::TAU / f64::from(self.orbit));
            seconds.push(timed_frame(&moving)?);
        }
        let last = timed_frame(&shot)?;
        seconds.sort_by(f64::total_cmp);
        Ok(seconds.get(seconds.len() / 2).copied().unwrap_or(last))
    }

    fn write(&self, picture: &image::RgbaImage) -> Result<()> {
        Ok(write_atomically(&self.output, |out| {
            let encoder = PngEncoder::new_with_quality(out, CompressionType::Fast, FilterType::Up);
            encoder
                .write_image(picture, picture.width(), picture.height(), image::ExtendedColorType::Rgba8)
                .map_err(Fault::new)
        })?)
    }
}
