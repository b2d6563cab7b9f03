//! A turntable camera. It knows no window: sizes come in as aspect ratios and screen points as clip coordinates.

use std::f64::consts::{FRAC_PI_2, PI};

use clap::{Args, ValueEnum};
use glam::{DMat3, DMat4, DVec2, DVec3, DVec4, Vec3};

use crate::mesh::{Bounds, Up};

/// The tangent of half the vertical field of view, which is 30°.
const HALF_FIELD: f64 = 0.267_949_192_431_122_7;
/// Room left round a framed model.
const MARGIN: f64 = 1.1;

/// The side of the model that the camera is on.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum Side {
    #[value(name = "+x")]
    PlusX,
    #[value(name = "-x")]
    MinusX,
    #[value(name = "+y")]
    PlusY,
    #[value(name = "-y")]
    MinusY,
    #[value(name = "+z")]
    PlusZ,
    #[value(name = "-z")]
    MinusZ,
    #[default]
    Iso,
}

impl Side {
    pub const ON_AXES: [Self; 6] = [Self::PlusX, Self::MinusX, Self::PlusY, Self::MinusY, Self::PlusZ, Self::MinusZ];

    pub fn direction(self) -> Option<DVec3> {
        let place = Self::ON_AXES.iter().position(|&side| side == self)?;
        Some(DVec3::AXES[place / 2] * if place % 2 == 0 { 1.0 } else { -1.0 })
    }
}

/// A side of the model as a person names it, whichever axis is up.
#[derive(Debug, Clone, Copy)]
pub enum Standard {
    Right,
    Left,
    Top,
    Bottom,
    Front,
    Back,
    Corner,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Args)]
#[command(next_help_heading = "Camera")]
pub struct CameraOptions {
    /// The side that the camera is on
    #[arg(long, value_enum, default_value_t, allow_hyphen_values = true)]
    pub view: Side,
    /// The axis that points up [default: as the format has it]
    #[arg(long, value_enum)]
    pub up: Option<Up>,
    /// Draw without perspective
    #[arg(long)]
    pub ortho: bool,
    /// An exact view: degrees round and up, the picture's height, and the point in its middle
    #[arg(long, value_name = "TURN,TILT,HEIGHT,X,Y,Z", allow_hyphen_values = true, value_parser = pose)]
    pub camera: Option<Pose>,
}

/// The numbers of `--camera`, in the file's coordinates.
pub type Pose = [f64; 6];

fn pose(text: &str) -> Result<Pose, &'static str> {
    crate::options::numbers(text)
        .filter(|pose: &Pose| pose[2] > 0.0)
        .ok_or("expected six numbers, the third above zero")
}

/// Lengths are in the mesh's units, and points are offsets from its origin.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Camera {
    pub target: DVec3,
    /// Half the picture's height, measured at the target.
    pub half_height: f64,
    pub ortho: bool,
    pub up: Up,
    yaw: f64,
    pitch: f64,
}

impl Camera {
    pub fn new(options: CameraOptions, format_up: Up) -> Self {
        let up = options.up.unwrap_or(format_up);
        let mut camera = Self { target: DVec3::ZERO, half_height: 1.0, ortho: options.ortho, up, yaw: 0.0, pitch: 0.0 };
        camera.move_to_side(options.view);
        camera
    }

    /// `origin` is that of the mesh.
    pub fn pose(&self, origin: DVec3) -> Pose {
        let DVec3 { x, y, z } = self.target + origin;
        [self.yaw.to_degrees(), self.pitch.to_degrees(), 2.0 * self.half_height, x, y, z]
    }

    pub fn take_pose(&mut self, [turn, tilt, height, x, y, z]: Pose, origin: DVec3) {
        (self.yaw, self.pitch) = (turn.to_radians(), tilt.to_radians());
        (self.half_height, self.target) = (height / 2.0, DVec3::new(x, y, z) - origin);
    }

    /// The axes as seen from the front: right, up, and towards the viewer.
    fn model_from_front(&self) -> DMat3 {
        match self.up {
            Up::Y => DMat3::IDENTITY,
            Up::Z => DMat3::from_cols(DVec3::X, DVec3::Z, DVec3::NEG_Y),
        }
    }

    /// Its columns point right, up, and towards the viewer.
    pub fn model_from_view(&self) -> DMat3 {
        self.model_from_front() * DMat3::from_rotation_y(self.yaw) * DMat3::from_rotation_x(-self.pitch)
    }

    pub fn move_to_side(&mut self, side: Side) {
        self.look_from(side.direction().unwrap_or(self.model_from_front() * DVec3::ONE.normalize()));
    }

    pub fn move_to(&mut self, view: Standard) {
        match Side::ON_AXES.get(view as usize).and_then(|side| side.direction()) {
            Some(direction) => self.look_from(self.model_from_front() * direction),
            None => self.move_to_side(Side::Iso),
        }
    }

    /// Turns so that this unit vector points at the viewer.
    pub fn look_from(&mut self, direction: DVec3) {
        let local = self.model_from_front().transpose() * direction;
        self.pitch = local.y.clamp(-1.0, 1.0).asin();
        self.yaw = if local.y.abs() >= 1.0 { 0.0 } else { local.x.atan2(local.z) };
    }

    /// Turns round the target by these angles in radians: sideways, and upward.
    pub fn orbit(&mut self, turn: DVec2) {
        self.yaw = (self.yaw + turn.x + PI).rem_euclid(2.0 * PI) - PI;
        self.pitch = (self.pitch + turn.y).clamp(-FRAC_PI_2, FRAC_PI_2);
    }

    /// Slides the model by this many half heights, right and up.
    pub fn pan(&mut self, shift: DVec2) {
        self.target -= self.model_from_view() * (shift * self.half_height).extend(0.0);
    }

    /// Magnifies by `factor`. What is under `cursor`, in half heights from the middle, stays there.
    pub fn zoom(&mut self, factor: f64, cursor: DVec2, model_size: f64) {
        let size = if model_size > 0.0 { model_size } else { 1.0 };
        let half_height = (self.half_height / factor).clamp(size * 1e-7, size * 1e3);
        self.pan(cursor * (half_height / self.half_height - 1.0));
        self.half_height = half_height;
    }

    /// Centres on the points and backs off until all are in the picture.
    pub fn frame(&mut self, points: &[Vec3], aspect: f64) {
        let bounds = Bounds::of(points.iter().copied());
        self.target = bounds.center().as_dvec3();
        let view_from_model = self.model_from_view().transpose();
        let needed = |point: &Vec3| {
            let seen = view_from_model * (point.as_dvec3() - self.target);
            MARGIN * seen.y.abs().max(seen.x.abs() / aspect) + if self.ortho { 0.0 } else { seen.z * HALF_FIELD }
        };
        let least = if bounds.diagonal() > 0.0 { bounds.diagonal() * 0.15 } else { 1.0 };
        self.half_height = points.iter().map(needed).filter(|height| height.is_finite()).fold(least, f64::max);
    }

    pub fn distance(&self) -> f64 {
        self.half_height / HALF_FIELD
    }

    pub fn eye(&self) -> DVec3 {
        self.target + self.model_from_view().z_axis * self.distance()
    }

    /// The way from a point to the eye. Without perspective it is a unit vector.
    pub fn way_to_eye(&self, point: DVec3) -> DVec3 {
        if self.ortho { self.model_from_view().z_axis } else { self.eye() - point }
    }

    /// Puts a point in the middle of the picture at the size that it has now, to turn round it from then on.
    pub fn pivot_on(&mut self, point: DVec3) {
        let depth = self.way_to_eye(point).dot(self.model_from_view().z_axis);
        (self.target, self.half_height) = (point, if self.ortho { self.half_height } else { depth * HALF_FIELD });
    }

    /// The projection. `w` is 1 at the target, and depth runs from 1 (near) to 0 (far).
    ///
    /// Reversed depth in a float buffer is precise at every distance, so perspective needs no far plane.
    pub fn clip_from_model(&self, aspect: f64, model: Bounds) -> DMat4 {
        let view_from_model =
            DMat4::from_mat3(self.model_from_view().transpose()) * DMat4::from_translation(-self.target);
        let (depth, w) = if self.ortho {
            let reach = model.diagonal() + self.target.distance(model.center().as_dvec3()) + self.half_height;
            (DVec4::new(0.0, 0.0, 0.5 / reach, 0.5), DVec4::W)
        } else {
            (DVec4::W * 1e-3, DVec4::new(0.0, 0.0, -1.0 / self.distance(), 1.0))
        };
        let (x, y) = (DVec4::X / (self.half_height * aspect), DVec4::Y / self.half_height);
        DMat4::from_cols(x, y, depth, w).transpose() * view_from_model
    }

    /// The camera `share` of the way to `goal`.
    pub fn towards(&self, goal: &Self, share: f64) -> Self {
        let short_turn = (goal.yaw - self.yaw + PI).rem_euclid(2.0 * PI) - PI;
        let half_height = self.half_height * (goal.half_height / self.half_height).powf(share);
        // Moving in step with the zoom keeps the goal in the picture all the way.
        let zoom = goal.half_height - self.half_height;
        let moved = if zoom.abs() > 0.1 * self.half_height { (half_height - self.half_height) / zoom } else { share };
        Self {
            target: self.target.lerp(goal.target, moved),
            half_height,
            yaw: self.yaw + short_turn * share,
            pitch: self.pitch + (goal.pitch - self.pitch) * share,
            ..*goal
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BOX: Bounds = Bounds { min: Vec3::new(1.0, 2.0, 3.0), max: Vec3::new(9.0, 3.0, 5.0) };

    fn cameras() -> impl Iterator<Item = Camera> {
        let sides = Side::value_variants().iter();
        sides.flat_map(|&view| {
            [(false, Up::Y), (true, Up::Z)]
                .map(|(ortho, up)| Camera::new(CameraOptions { view, ortho, ..Default::default() }, up))
        })
    }

    #[test]
    fn a_framed_model_is_wholly_in_the_picture() {
        for (mut camera, aspect) in cameras().flat_map(|camera| [(camera, 0.4), (camera, 2.0)]) {
            camera.frame(&BOX.corners(), aspect);
            for corner in BOX.corners() {
                let seen = camera.clip_from_model(aspect, BOX).project_point3(corner.as_dvec3());
                assert!(
                    seen.x.abs() < 1.0 && seen.y.abs() < 1.0 && seen.z > 0.0 && seen.z < 1.0,
                    "{seen} for {camera:?}"
                );
            }
        }
    }

    #[test]
    fn zooming_keeps_the_point_under_the_cursor() {
        for mut camera in cameras() {
            let cursor = DVec2::new(0.7, -0.3);
            let point = camera.target + camera.model_from_view() * (cursor * camera.half_height).extend(0.0);
            camera.zoom(3.0, cursor, 1.0);
            assert!(camera.clip_from_model(1.0, BOX).project_point3(point).truncate().distance(cursor) < 1e-9);
        }
    }

    #[test]
    fn the_camera_stands_on_the_named_side() {
        for (view, up) in Side::ON_AXES.into_iter().flat_map(|side| [(side, Up::Y), (side, Up::Z)]) {
            let camera = Camera::new(CameraOptions { view, ..CameraOptions::default() }, up);
            assert!(camera.eye().normalize().distance(view.direction().unwrap()) < 1e-9);
        }
    }
}
