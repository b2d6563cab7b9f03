//! A shot of one pane, in its scene's scaled units.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{DMat4, DVec3, DVec4, Vec3};

use super::scene::GpuBatch;
use super::{Pane, Prepared, Shot};
use crate::mesh::{Bounds, Up};

/// A vector's usual length, as a share of half the picture's height.
const VECTOR_LENGTH: f64 = 0.07;

/// `Frame` in frame.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct FrameUniform {
    clip_from_model: [f32; 16],
    view_from_model: [[f32; 4]; 3],
    eye: [f32; 4],
    section: [f32; 4],
    grid: [f32; 4],
    to_light: Vec3,
    map_strength: f32,
    size_px: [f32; 2],
    px_per_point: f32,
    pixel_width: f32,
    vector_length: f32,
    half_field: f32,
    deviation_range: f32,
    green_sign: f32,
    map_space: u32,
    shows_colors: u32,
    grid_cells: f32,
    z_is_up: u32,
}

/// In the mesh's units.
pub struct Grid {
    middle: DVec3,
    pub step: f64,
    /// From the middle to the edge.
    pub cells: u32,
}

pub struct View<'a> {
    pub pane: Pane<'a>,
    pub shot: &'a Shot,
    /// The pane's left and right edge, in clip coordinates.
    across: [f64; 2],
    clip_from_model: DMat4,
    half_height: f64,
}

impl<'a> View<'a> {
    pub fn new(pane: Pane<'a>, shot: &'a Shot, columns: Range<u32>) -> Self {
        let (scale, width) = (f64::from(pane.scene.prepared.scale), f64::from(shot.size_px[0]));
        let clip_from_model = clip_from_model(&pane.scene.prepared, shot);
        let across = [columns.start, columns.end].map(|column| 2.0 * f64::from(column) / width - 1.0);
        Self { pane, shot, across, clip_from_model, half_height: shot.camera.half_height * scale }
    }

    pub fn pixel_width(&self) -> f64 {
        2.0 * self.half_height / f64::from(self.shot.size_px[1])
    }

    /// Constant on screen as the camera closes in, but never long for the model when it backs away.
    fn vector_length(&self) -> f64 {
        self.half_height.min(1.0) * VECTOR_LENGTH * f64::from(self.shot.settings.vector_length)
    }

    /// Just under the model, with its lines at round coordinates of the file.
    pub fn grid(&self) -> Grid {
        let Prepared { mesh, bounds, .. } = &self.pane.scene.prepared;
        let reach = bounds.diagonal().max(1e-30);
        let step = 10f64.powf((reach / 4.0).log10().floor());
        let mut middle = ((bounds.center().as_dvec3() + mesh.origin) / step).round() * step - mesh.origin;
        let up = self.shot.camera.up.vector().max_position();
        middle[up] = f64::from(bounds.min[up]) - 1e-3 * reach;
        Grid { middle, step, cells: (reach / step).ceil() as u32 }
    }

    pub fn uniform(&self, deviation_range: f32) -> FrameUniform {
        let (Shot { camera, settings, size_px, px_per_point, .. }, look) = (*self.shot, self.pane.look);
        let model_from_view = camera.model_from_view();
        let (Prepared { mesh, bounds, .. }, grid) = (&self.pane.scene.prepared, self.grid());
        let scale = f64::from(self.pane.scene.prepared.scale);
        let plane = settings
            .section
            .map_or(DVec4::ZERO, |section| section.plane(&camera, mesh.origin, bounds.center().as_dvec3()));
        let eye = match camera.ortho {
            true => model_from_view.z_axis.extend(0.0),
            false => (camera.eye() * scale).extend(1.0),
        };
        FrameUniform {
            clip_from_model: self.clip_from_model.as_mat4().to_cols_array(),
            view_from_model: [0, 1, 2].map(|axis| model_from_view.row(axis).as_vec3().extend(0.0).into()),
            eye: eye.as_vec4().into(),
            section: (plane.truncate().extend(plane.w * scale)).as_vec4().into(),
            grid: (grid.middle.extend(grid.step) * scale).as_vec4().into(),
            to_light: settings.light.unwrap_or(model_from_view.as_mat3() * settings.light_in_view),
            // The heat map's reference takes the tangents' place.
            map_strength: if look.normal_maps && self.pane.scene.prepared.deviation.is_none() {
                look.map_strength
            } else {
                0.0
            },
            size_px: size_px.map(|side| side as f32),
            px_per_point,
            pixel_width: self.pixel_width() as f32,
            vector_length: self.vector_length() as f32,
            half_field: (eye.w * camera.half_height / camera.distance()) as f32,
            deviation_range: deviation_range.to_radians(),
            green_sign: if look.flip_green { -1.0 } else { 1.0 },
            map_space: look.map_space as u32,
            shows_colors: look.colours.into(),
            grid_cells: grid.cells as f32,
            z_is_up: (camera.up == Up::Z).into(),
        }
    }

    /// The batches that may show, each with the clip `w` of its middle.
    pub fn in_sight(&self, batches: &'a [GpuBatch]) -> Vec<(&'a GpuBatch, f64)> {
        let reach = Vec3::splat(self.vector_length() as f32);
        let in_sight = |batch: &'a GpuBatch| {
            let Bounds { min, max } = batch.summary.bounds;
            let corners = Bounds { min: min - reach, max: max + reach }
                .corners()
                .map(|c| self.clip_from_model * c.as_dvec3().extend(1.0));
            let beyond = |(axis, [low, high]): (usize, [f64; 2])| {
                corners.iter().all(|c| c[axis] > high * c.w) || corners.iter().all(|c| c[axis] < low * c.w)
            };
            (![(0, self.across), (1, [-1.0, 1.0])].into_iter().any(beyond))
                .then(|| (batch, corners.iter().map(|corner| corner.w).sum::<f64>() / 8.0))
        };
        batches.iter().filter_map(in_sight).collect()
    }
}

/// For positions in the GPU's scaled units.
pub fn clip_from_model(prepared: &Prepared, shot: &Shot) -> DMat4 {
    let [width, height] = shot.size_px.map(f64::from);
    shot.camera.clip_from_model(width / height, prepared.bounds)
        * DMat4::from_scale(DVec3::splat(1.0 / f64::from(prepared.scale)))
}
