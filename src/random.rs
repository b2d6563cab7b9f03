//! Random numbers that are the same on every run.

use glam::Vec3A;
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

pub struct Random(SplitMix64);

impl Random {
    /// A stream of its own for each pair of numbers.
    pub fn new(a: u32, b: u32) -> Self {
        Self(SplitMix64::seed_from_u64(u64::from(a) << 32 | u64::from(b)))
    }

    /// From 0 up to 1.
    pub fn next(&mut self) -> f32 {
        (self.0.next_u64() >> 40) as f32 / (1 << 24) as f32
    }

    pub fn direction(&mut self) -> Vec3A {
        let (z, (sine, cosine)) = (2.0 * self.next() - 1.0, (std::f32::consts::TAU * self.next()).sin_cos());
        let radius = (1.0 - z * z).sqrt();
        Vec3A::new(radius * cosine, radius * sine, z)
    }
}
