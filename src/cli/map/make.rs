//! `normalscope map convert`, `from-height` and `bake`

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use image::DynamicImage;

use crate::cli::report;
use crate::error::printable_path;
use crate::normal_map::{self, BakeOptions, Conversion, HeightOptions};
use crate::normals::NormalOptions;
use crate::{Monitor, OpenOptions, Stage, formats};

#[derive(clap::Args)]
pub struct Files {
    image: PathBuf,
    /// The map to write, as PNG, TGA, BMP or JPEG
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
}

impl Files {
    fn transform(&self, monitor: &Monitor, change: impl FnOnce(&DynamicImage) -> DynamicImage) -> Result<()> {
        let is_input = same_file::is_same_file(&self.image, &self.output).unwrap_or(false);
        ensure!(!is_input, "{}: the output is the input itself; choose another name", printable_path(&self.image));
        let pixels = monitor.time(Stage::Read, || formats::read_pixels(&self.image))?;
        write(&self.output, &monitor.time(Stage::Normals, || change(&pixels)), monitor)
    }
}

fn write(path: &Path, pixels: &DynamicImage, monitor: &Monitor) -> Result<()> {
    Ok(monitor.time(Stage::Write, || formats::write_pixels(path, pixels))?)
}

#[derive(clap::Args)]
pub struct Convert {
    #[command(flatten)]
    files: Files,
    #[command(flatten)]
    conversion: Conversion,
}

impl Convert {
    pub fn run(self, monitor: &Monitor) -> Result<()> {
        self.files.transform(monitor, |pixels| normal_map::convert(pixels, self.conversion))
    }
}

#[derive(clap::Args)]
pub struct FromHeight {
    #[command(flatten)]
    files: Files,
    #[command(flatten)]
    options: HeightOptions,
}

impl FromHeight {
    pub fn run(self, monitor: &Monitor) -> Result<()> {
        self.files.transform(monitor, |pixels| normal_map::from_height(pixels, self.options))
    }
}

#[derive(clap::Args)]
pub struct Bake {
    /// The mesh with the detail
    detailed: PathBuf,
    /// The mesh that will carry the map; it needs UVs, and `--normals` is how it will be shaded
    plain: PathBuf,
    /// The map to write, as PNG, TGA, BMP or JPEG
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    options: BakeOptions,
    #[command(flatten)]
    normals: NormalOptions,
}

impl Bake {
    pub fn run(self, monitor: &Arc<Monitor>) -> Result<()> {
        formats::image_format(&self.output, self.options.deep, false)?;
        let (detailed, plain) = (
            report::open(&self.detailed, OpenOptions::default(), monitor)?,
            report::open(&self.plain, OpenOptions::default(), monitor)?,
        );
        let baked = report::with_progress(monitor, || plain.bake_from(&detailed, self.normals, self.options, monitor))?;
        write(&self.output, &baked.image, monitor)?;
        report::line(format_args!("{}: {}", printable_path(&self.output), baked.summary()))
    }
}
