//! Between sRGB bytes and linear light.

use glam::Vec3;

use super::Color;

#[inline]
pub fn linear_channel(value: f32) -> f32 {
    if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}

pub fn to_linear([red, green, blue, _]: Color) -> Vec3 {
    (Vec3::new(red.into(), green.into(), blue.into()) / 255.0).map(linear_channel)
}

pub fn from_linear(light: Vec3) -> Color {
    let channel = |value: f32| if value <= 0.003_130_8 { value * 12.92 } else { 1.055 * value.powf(1.0 / 2.4) - 0.055 };
    let [red, green, blue] = (light.map(channel) * 255.0).round().to_array().map(|value| value as u8);
    [red, green, blue, 255]
}
