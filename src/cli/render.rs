//! `normalscope render`

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, anyhow, ensure};
use clap::{ArgAction, Args, FromArgMatches};
use glam::DVec2;

use super::{PictureOptions, Status, report};
use crate::error::printable_path;
use crate::options::{number_in, on_or_off};
use crate::render::{Gpu, Highlight, Materials, Pane, Prepared, Recipe, Renderer, Scene, Shot};
use crate::view::{Camera, Detail, Look};
use crate::{Document, Monitor, Stage, formats};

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
        ensure!(is_png, "{}: the picture's name must end in .png", printable_path(&self.output));
        let sides: Vec<Side> =
            [Some(self.side), self.split.as_deref().map(|words| self.side.changed(words)).transpose()?]
                .into_iter()
                .flatten()
                .collect();
        let starting = std::thread::spawn(Gpu::headless);
        // The driver must have finished loading before the process may end, even on a bad file.
        let (prepared, gpu) = (self.prepare(&sides, monitor), starting.join());
        let (documents, prepared): (Vec<_>, Vec<Prepared>) = prepared?.into_iter().unzip();
        let (document, settings, orient) = (&documents[0], self.picture.settings, self.picture.orient);
        let gpu = gpu.map_err(|_| anyhow!("the graphics driver failed to start"))??;
        ensure!(
            self.size.iter().all(|&side| side <= gpu.largest_side()),
            "this adapter draws at most {} pixels a side",
            gpu.largest_side()
        );

        let mut camera = Camera::new(self.picture.camera, document.mesh().up);
        camera.frame(&prepared[0].outline, f64::from(self.size[0]) / f64::from(self.size[1]));
        self.picture.camera.camera.into_iter().for_each(|pose| camera.take_pose(pose, document.mesh().origin));
        // Lines and stripes grow with a large picture, as they do on a dense screen.
        let px_per_point = (self.size[0].min(self.size[1]) as f32 / 1000.0).max(1.0);
        let shot = Shot { camera, settings, divider: self.divider, size_px: self.size, px_per_point, grid: false };
        // The allocator would keep what the normals needed, while the driver takes more beside it.
        mimalloc::collect(true);
        let scenes = monitor.time(Stage::Upload, || {
            let materials = Arc::new(Materials::upload(&gpu, document.mesh()));
            report::warnings(&self.file, &materials.warnings);
            prepared
                .into_iter()
                .map(|mut prepared| {
                    if self.orbit == 0 {
                        prepared.sift_for(&gpu, &shot);
                    }
                    Scene::upload(&gpu, prepared, materials.clone())
                })
                .collect::<Result<Vec<Scene>>>()
        })?;
        let panes: Vec<Pane> = scenes.iter().zip(&sides).map(|(scene, side)| Pane { scene, look: side.look }).collect();
        let faults = match settings.see_through {
            true => Highlight::of_faults(&gpu, document.surface(), &document.survey(orient).diagnosis),
            false => Vec::new(),
        };
        if self.orbit > 0 && settings.detail == Some(Detail::Adaptive) {
            scenes
                .iter()
                .zip(&documents)
                .try_for_each(|(scene, document)| scene.add_coarser(&gpu, document, orient))?;
        }

        let mut renderer = Renderer::new(&gpu);
        self.draw(&mut renderer, &panes, &faults.iter().collect::<Vec<_>>(), shot, monitor)?;
        if scenes.iter().any(|scene| scene.prepared.deviation.is_some()) {
            report::notes(&[format!(
                "the heat map runs from 0° (violet) to {}° (yellow)",
                shot.deviation_range(&panes)
            )]);
        }
        monitor.time(Stage::Write, || anyhow::Ok(formats::write_pixels(&self.output, &renderer.read()?.into())?))?;
        Ok(Status::Done)
    }

    fn prepare(&self, sides: &[Side], monitor: &Arc<Monitor>) -> Result<Vec<(Arc<Document>, Prepared)>> {
        let PictureOptions { images, settings, hidden, open, orient, .. } = &self.picture;
        let document = Arc::new(images.apply(report::open(&self.file, *open, monitor)?)?);
        ensure!(
            !document.is_at(&self.output),
            "{}: the output is the input itself; choose another name",
            printable_path(&self.file)
        );
        let repaired =
            sides.iter().any(|side| side.repaired).then(|| Arc::new(document.repaired(&document.diagnose(*orient))));
        let prepare = |side: &Side| {
            [Some(side.look.normals.method).filter(|_| !side.look.normals.uses_stored()), side.look.reference]
                .into_iter()
                .flatten()
                .try_for_each(|method| report::check_method(&document, method))?;
            let document = repaired.as_ref().filter(|_| side.repaired).unwrap_or(&document);
            Ok((document.clone(), Prepared::new(document, &Recipe::new(&side.look, settings, hidden, *orient))))
        };
        sides.iter().map(prepare).collect()
    }

    /// Draws the orbit and then the picture. `frame` is the orbit's median, or else the picture's time.
    fn draw(
        &self,
        renderer: &mut Renderer,
        panes: &[Pane],
        marks: &[&Highlight],
        shot: Shot,
        monitor: &Monitor,
    ) -> Result<()> {
        let mut timed_frame = |shot: &Shot, moving: bool| {
            let start = Instant::now();
            renderer.draw(panes, marks, shot, moving).map(|_| start.elapsed().as_secs_f64())
        };
        let (mut turned, mut seconds) = (shot, Vec::new());
        for _ in 0..self.orbit {
            turned.camera.orbit(DVec2::X * std::f64::consts::TAU / f64::from(self.orbit));
            seconds.push(timed_frame(&turned, shot.settings.detail == Some(Detail::Adaptive))?);
        }
        let last = timed_frame(&shot, false)?;
        seconds.sort_by(f64::total_cmp);
        let median = seconds.get(seconds.len() / 2).copied().unwrap_or(last);
        monitor.record(Stage::Frame, median);
        if self.orbit > 0 {
            monitor.record(Stage::Orbit, seconds.iter().sum::<f64>() + last - median);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::super::{Cli, Command};
    use super::*;
    use crate::view::RenderCommand;

    fn parsed(line: &str) -> (Box<Render>, Side) {
        let Some(Command::Render(render)) = Cli::parse_from(shlex::split(line).unwrap()).command else {
            panic!("{line}")
        };
        let right = render.side.changed(render.split.as_deref().unwrap()).unwrap();
        (render, right)
    }

    #[test]
    fn a_copied_command_sets_what_it_was_made_from() {
        let (given, right) = parsed(
            "normalscope render \"it's a.obj\" -o a.png --size 300x200 --camera -30,20,4,1,2,-3 --up z --ortho --hide 1,4 \
             --normals ring --rings 3 --crease 50 --shading zebra --flip-green on --split '--normals max --repaired on' \
             --divider 0.25 --section -y=-1.5 --see-through --cull back --vectors face --headlight 0,0,1 --weld off \
             --background 102030 --iso -2 --interior --texture t.png --antialias off",
        );
        let PictureOptions { images, settings, hidden, camera, open, orient } = &given.picture;
        let (mut placed, origin) = (Camera::new(*camera, Default::default()), glam::DVec3::splat(100.0));
        placed.take_pose(camera.camera.unwrap(), origin);
        let command = RenderCommand {
            file: &given.file,
            size_px: given.size,
            sides: vec![(given.side.look, false), (right.look, true)],
            divider: Some(given.divider),
            settings: *settings,
            hidden,
            images,
            camera: placed,
            origin,
            open: *open,
            orient: *orient,
        };
        let (copy, copied_right) = parsed(&command.line());
        assert_eq!((&copy.file, copy.size, copy.divider), (&given.file, given.size, given.divider));
        assert_eq!((copy.side.look, copied_right.look, copied_right.repaired), (given.side.look, right.look, true));
        let picture = &copy.picture;
        assert_eq!((&picture.images, &picture.settings, &picture.hidden), (images, settings, hidden));
        assert_eq!(
            (&picture.open, &picture.orient, picture.camera.up, picture.camera.ortho),
            (open, orient, camera.up, true)
        );
        assert!(picture.camera.camera.unwrap().iter().zip(camera.camera.unwrap()).all(|(a, b)| (a - b).abs() < 1e-9));
    }
}
