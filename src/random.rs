//! Random numbers that are the same on every run: SplitMix64, by Steele, Lea and Flood.

use glam::Vec3A;

pub struct Random(u64);

impl Random {
    /// A stream of its own for each pair of numbers.
    pub fn new(a: u32, b: u32) -> Self {
        Self(u64::from(a) << 32 | u64::from(b))
    }

    /// From 0 up to 1.
    pub fn next(&mut self) -> f32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        (bits >> 40) as f32 / (1 << 24) as f32
    }

    pub fn direction(&mut self) -> Vec3A {
        let (z, (sine, cosine)) = (2.0 * self.next() - 1.0, (std::f32::consts::TAU * self.next()).sin_cos());
        let radius = (1.0 - z * z).sqrt();
        Vec3A::new(radius * cosine, radius * sine, z)
    }
}
