//! `normalscope render`

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, anyhow, ensure};
use clap::{ArgAction, Args, FromArgMatches};
use glam::DVec2;

use super::{PictureOptions, Status, report};
use crate::options::{number_in, on_or_off};
use crate::render::{Gpu, Materials, Pane, Prepared, Recipe, Renderer, Scene, Shot};
use crate::view::{Camera, Look};
use crate::{Document, Monitor, Stage, formats};

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Detail {
    /// Every triangle, in every frame
    #[default]
    Full,
}

/// What the two sides of a split picture can differ in.
#[derive(Clone, Copy, Args)]
struct Side {
    /// Draw the model as `fix` would leave it
    #[arg(long, value_name = "on|off", default_value = "off", action = ArgAction::Set, value_parser = on_or_off)]
    repaired: bool,
    #[command(flatten)]
    look: Look,
}

impl Side {
    /// This side with the options in `words` changed.
    fn changed(mut self, words: &str) -> Result<Self> {
        let command = Self::augment_args(clap::Command::new("--split").no_binary_name(true))
            .mut_args(|option| option.default_value(None).required(false));
        let matches = command
            .try_get_matches_from(words.split_whitespace())
            .map_err(|error| anyhow!("in --split: {}", error.to_string().trim_start_matches("error: ").trim()))?;
        self.update_from_arg_matches(&matches)?;
        Ok(self)
    }
}

#[derive(Args)]
pub struct Render {
    /// A mesh, or `sample:NAME`
    file: PathBuf,
    /// The PNG file to write
    #[arg(short, long, value_name = "OUT.png")]
    output: PathBuf,
    /// The picture's size in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x800", value_parser = size)]
    size: [u32; 2],
    /// Draw the right side with these Normals and Shading options changed, as in --split "--normals faceted"
    #[arg(long, value_name = "OPTIONS", allow_hyphen_values = true)]
    split: Option<String>,
    /// Where the two sides meet, from 0 (left) to 1
    #[arg(long, value_name = "SHARE", default_value_t = 0.5, value_parser = number_in(0.0, 1.0))]
    divider: f32,
    /// First draw N finished frames round the model; `--timings` then gives their median
    #[arg(long, value_name = "N", default_value_t = 0)]
    orbit: u16,
    /// How much of the model each frame draws
    #[arg(long, value_enum, default_value_t)]
    detail: Detail,
    #[command(flatten)]
    side: Side,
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
        let sides: Vec<Side> =
            [Some(self.side), self.split.as_deref().map(|words| self.side.changed(words)).transpose()?]
                .into_iter()
                .flatten()
                .collect();
        let starting = std::thread::spawn(Gpu::headless);
        // The driver must have finished loading before the process may end, even on a bad file.
        let (prepared, gpu) = (self.prepare(&sides, monitor), starting.join());
        let (document, prepared) = prepared?;
        let gpu = gpu.map_err(|_| anyhow!("the graphics driver failed to start"))??;
        ensure!(
            self.size.iter().all(|&side| side <= gpu.largest_side()),
            "this adapter draws at most {} pixels a side",
            gpu.largest_side()
        );

        let scenes = monitor.time(Stage::Upload, || {
            let materials = Arc::new(Materials::upload(&gpu, document.mesh()));
            report::warnings(&self.file, &materials.warnings);
            prepared
                .into_iter()
                .map(|prepared| Scene::upload(&gpu, prepared, materials.clone()))
                .collect::<Result<Vec<Scene>>>()
        })?;
        let panes: Vec<Pane> = scenes.iter().zip(&sides).map(|(scene, side)| Pane { scene, look: side.look }).collect();
        let mut camera = Camera::new(self.picture.camera, document.mesh().up);
        camera.frame(&scenes[0].outline, f64::from(self.size[0]) / f64::from(self.size[1]));
        // Lines and stripes grow with a large picture, as they do on a dense screen.
        let px_per_point = (self.size[0].min(self.size[1]) as f32 / 1000.0).max(1.0);
        let shot =
            Shot { camera, settings: self.picture.settings, divider: self.divider, size_px: self.size, px_per_point };

        let mut renderer = Renderer::new(&gpu);
        monitor.record(Stage::Frame, self.draw(&gpu, &mut renderer, &panes, shot)?);
        if scenes.iter().any(|scene| scene.deviation.is_some()) {
            report::notes(&[format!(
                "the heat map runs from 0° (violet) to {}° (yellow)",
                shot.deviation_range(&panes)
            )]);
        }
        monitor.time(Stage::Write, || anyhow::Ok(formats::write_pixels(&self.output, &renderer.read()?.into())?))?;
        Ok(Status::Done)
    }

    fn prepare(&self, sides: &[Side], monitor: &Arc<Monitor>) -> Result<(Document, Vec<Prepared>)> {
        let document = self.picture.images.apply(report::open(&self.file, self.picture.open, monitor)?)?;
        ensure!(
            !document.is_at(&self.output),
            "{}: the output is the input itself; choose another name",
            report::shown(&self.file)
        );
        let repaired =
            sides.iter().any(|side| side.repaired).then(|| document.repaired(&document.diagnose(self.picture.orient)));
        let prepare = |side: &Side| {
            [Some(side.look.normals.method).filter(|_| !side.look.normals.uses_stored()), side.look.reference]
                .into_iter()
                .flatten()
                .try_for_each(|method| report::check_method(&document, method))?;
            Ok(Prepared::new(
                repaired.as_ref().filter(|_| side.repaired).unwrap_or(&document),
                Recipe::new(&side.look, &self.picture.settings),
            ))
        };
        let prepared = sides.iter().map(prepare).collect::<Result<_>>()?;
        Ok((document, prepared))
    }

    /// Draws the orbit and then the picture. Returns the orbit's median seconds, or else the picture's.
    fn draw(&self, gpu: &Gpu, renderer: &mut Renderer, panes: &[Pane], shot: Shot) -> Result<f64> {
        let mut timed_frame = |shot: &Shot| {
            let start = Instant::now();
            renderer.draw(panes, None, shot);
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
}
