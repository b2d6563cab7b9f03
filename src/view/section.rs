//! The plane beyond which the model is cut away.

use std::fmt;
use std::str::FromStr;

use clap::ValueEnum;
use glam::{DVec3, DVec4};

use super::Camera;

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Axis {
    /// Cut across the x axis
    X,
    /// Cut across the y axis
    Y,
    /// Cut across the z axis
    Z,
    /// Cut across the line of sight, wherever the camera goes
    View,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Section {
    pub axis: Axis,
    /// The lower side goes instead of the higher.
    pub flipped: bool,
    /// A coordinate of the file; along the view, a distance from the model's middle towards the eye.
    pub at: f64,
}

impl Section {
    /// The plane's equation for offsets from `origin`, which is positive where the model is cut away.
    pub fn plane(&self, camera: &Camera, origin: DVec3, middle: DVec3) -> DVec4 {
        let (normal, zero) = match self.axis {
            Axis::View => (camera.model_from_view().z_axis, middle),
            axis => (DVec3::AXES[axis as usize], -origin),
        };
        normal.extend(-normal.dot(zero) - self.at) * if self.flipped { -1.0 } else { 1.0 }
    }
}

impl FromStr for Section {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let section = text.split_once('=').and_then(|(axis, at)| {
            Some(Self {
                axis: Axis::from_str(axis.trim().trim_start_matches(['-', '+']), true).ok()?,
                flipped: axis.trim().starts_with('-'),
                at: at.trim().parse().ok().filter(|at: &f64| at.is_finite())?,
            })
        });
        section.ok_or("expected x, y, z or view and a number, as in z=0 or -x=1.5")
    }
}

impl fmt::Display for Section {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}={}", if self.flipped { "-" } else { "" }, crate::options::name_of(&self.axis), self.at)
    }
}
