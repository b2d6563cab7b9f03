//! Baking a detailed mesh's normals on to a plain one, in MikkTSpace.
//!
//! Each sample of each texel casts a ray down the plain mesh's normal, from a little above it. The
//! normal found is expressed in the same unnormalised frame that the shader builds, so it comes back exactly.

use glam::{Mat3A, Vec2, Vec3, Vec3A, Vec4};
use image::DynamicImage;
use rayon::prelude::*;

use super::padding::pad;
use super::texels::encode;
use crate::mesh::{Corner, Mesh, Triangulator, triangles};
use crate::monitor::Monitor;
use crate::normals::{self, Normals, TangentSource};
use crate::rays::Rays;
use crate::topology::Surface;
use crate::wording::{counted, grouped};

/// Rows in one task.
const BAND: usize = 16;
/// The usual reach of the rays, as a share of the plain mesh's diagonal.
const USUAL_DISTANCE: f64 = 0.05;

/// How a map is baked.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "app", derive(clap::Args))]
pub struct BakeOptions {
    /// The map's width and height
    #[cfg_attr(feature = "app", arg(long, value_name = "TEXELS", default_value_t = Self::default().size, value_parser = clap::value_parser!(u32).range(1..=16384)))]
    pub size: u32,
    /// How far above and below the plain mesh to look, in its units [default: 5% of its diagonal]
    #[cfg_attr(feature = "app", arg(long, value_parser = crate::options::number_in(f32::MIN_POSITIVE, f32::MAX)))]
    pub distance: Option<f32>,
    /// Cast N×N rays for each texel
    #[cfg_attr(feature = "app", arg(long, value_name = "N", default_value_t = Self::default().samples, value_parser = clap::value_parser!(u32).range(1..=8)))]
    pub samples: u32,
    /// Texels to fill round each UV island
    #[cfg_attr(feature = "app", arg(long, value_name = "TEXELS", default_value_t = Self::default().padding, value_parser = clap::value_parser!(u32).range(0..=256)))]
    pub padding: u32,
    /// Write 16 bits a channel, not 8
    #[cfg_attr(feature = "app", arg(long = "16-bit"))]
    pub deep: bool,
}

impl Default for BakeOptions {
    fn default() -> Self {
        Self { size: 2048, distance: None, samples: 2, padding: 16, deep: false }
    }
}

/// A mesh and the normals that it is shaded with.
#[derive(Clone, Copy)]
pub struct Model<'a> {
    pub mesh: &'a Mesh,
    pub normals: &'a Normals,
}

/// A baked map.
pub struct Baked {
    /// In the OpenGL convention.
    pub image: DynamicImage,
    /// The texels that lie on the plain mesh.
    pub covered: usize,
    /// Those of them from which no ray met the detailed mesh.
    pub missed: usize,
}

impl Baked {
    /// The counts in words.
    pub fn summary(&self) -> String {
        let advice = if self.missed * 100 > self.covered { "; a larger ray distance may reach them" } else { "" };
        format!("baked {}, of which {} missed{advice}", counted(self.covered, "texel", "texels"), grouped(self.missed))
    }
}

/// A triangle of the plain mesh.
struct Target {
    /// In samples, with y down the image.
    texture: [Vec2; 3],
    /// In the space of the rays.
    positions: Mat3A,
    normals: Mat3A,
    tangents: Mat3A,
    handedness: f32,
}

/// Bakes `detailed` on to `plain`. It fails if that has no UVs.
pub fn bake(detailed: Model, plain: Model, options: BakeOptions, monitor: &Monitor) -> Result<Baked, &'static str> {
    let surface = Surface::new(detailed.mesh.positions.clone(), detailed.mesh.polygons.clone(), detailed.mesh.bounds());
    let (rays, size, samples) = (Rays::new(&surface), options.size as usize, options.samples as usize);
    let targets = targets(plain, &rays, (plain.mesh.origin - detailed.mesh.origin).as_vec3(), (size * samples) as f32)
        .ok_or("the plain mesh has no UVs")?;
    let distance =
        rays.space.length(options.distance.map_or(USUAL_DISTANCE * plain.mesh.bounds().diagonal(), f64::from));
    let baker = Baker { detailed, surface: &surface, rays: &rays, distance, size, samples };

    let mut by_band = vec![Vec::new(); size.div_ceil(BAND)];
    for target in &targets {
        let rows = target.span(1, size * samples);
        (rows.start / (BAND * samples)..rows.end.div_ceil(BAND * samples))
            .filter(|_| !rows.is_empty())
            .for_each(|band| by_band[band].push(target));
    }
    monitor.expect(by_band.len() as u64);
    let mut texels = vec![Vec3::ZERO; size * size];
    let bands = texels.par_chunks_mut(BAND * size).zip(by_band).enumerate().with_max_len(1);
    let (covered, missed) = bands
        .map(|(band, (texels, targets))| baker.band(band * BAND, texels, &targets))
        .inspect(|_| monitor.advance(1))
        .reduce(|| (0, 0), |a, b| (a.0 + b.0, a.1 + b.1));
    pad(&mut texels, size, options.padding);
    Ok(Baked {
        image: encode::<3>([size; 2], options.deep, |x, y| (texels[y * size + x].normalize_or(Vec3::Z), 1.0)),
        covered,
        missed,
    })
}

fn targets(Model { mesh, normals }: Model, rays: &Rays, shift: Vec3, samples_across: f32) -> Option<Vec<Target>> {
    let (uvs, tangents) = (mesh.uvs_of_normal_maps()?, normals::tangents(mesh, normals, TangentSource::Mikktspace)?);
    let mut targets = Vec::new();
    for corners in triangles(&mesh.positions, &mesh.polygons) {
        let corners = corners.map(|corner| mesh.polygons.corner(corner as usize));
        let columns =
            |value: &dyn Fn(Corner) -> Vec3A| Mat3A::from_cols(value(corners[0]), value(corners[1]), value(corners[2]));
        let (tangent, uvs) = (
            |corner| tangents.get(corner).unwrap_or(Vec4::X),
            corners.map(|corner| uvs.get(corner).unwrap_or(Vec2::NAN)),
        );
        // Islands are often shifted by whole tiles.
        let tile = (uvs.iter().sum::<Vec2>() / 3.0).floor();
        targets.push(Target {
            texture: uvs.map(|uv| Vec2::new(uv.x - tile.x, 1.0 - (uv.y - tile.y)) * samples_across),
            positions: columns(&|corner| rays.space.point(mesh.positions[corner.vertex as usize] + shift)),
            normals: columns(&|corner| normals.get(corner).unwrap_or_default().into()),
            tangents: columns(&|corner| tangent(corner).truncate().into()),
            handedness: tangent(corners[0]).w,
        });
    }
    targets.retain(|target| target.positions.is_finite() && target.texture.iter().all(|corner| corner.is_finite()));
    Some(targets)
}

impl Target {
    /// The samples that it may cover along one axis.
    fn span(&self, axis: usize, count: usize) -> std::ops::Range<usize> {
        let [a, b, c] = self.texture.map(|corner| corner[axis]);
        (a.min(b).min(c) as usize).min(count)..(a.max(b).max(c).ceil() as usize).min(count)
    }

    /// The corners' weights at a point of the texture, if it is inside.
    #[inline]
    fn weights(&self, point: Vec2) -> Option<Vec3A> {
        let [a, b, c] = self.texture.map(|corner| corner - point);
        let areas = Vec3A::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
        Some(areas / areas.element_sum())
            .filter(|weights| weights.cmpge(Vec3A::splat(-1e-5)).all() && weights.is_finite())
    }
}

struct Baker<'a> {
    detailed: Model<'a>,
    surface: &'a Surface,
    rays: &'a Rays,
    distance: f32,
    size: usize,
    samples: usize,
}

impl Baker<'_> {
    /// Fills some rows, and returns how many texels are covered and how many of those missed.
    fn band(&self, top: usize, texels: &mut [Vec3], targets: &[&Target]) -> (usize, usize) {
        let (across, first) = (self.size * self.samples, top * self.samples);
        // Where islands overlap, the first has the sample.
        let (mut taken, mut covered) = (vec![false; texels.len() * self.samples.pow(2)], vec![false; texels.len()]);
        let end = first + taken.len() / across;
        for target in targets {
            let rows = target.span(1, across);
            for (x, y) in
                (rows.start.max(first)..rows.end.min(end)).flat_map(|y| target.span(0, across).map(move |x| (x, y)))
            {
                let Some(weights) = target.weights(Vec2::new(x as f32, y as f32) + 0.5) else { continue };
                if !std::mem::replace(&mut taken[(y - first) * across + x], true) {
                    let texel = (y - first) / self.samples * self.size + x / self.samples;
                    covered[texel] = true;
                    texels[texel] += Vec3::from(self.sample(target, weights).unwrap_or_default());
                }
            }
        }
        texels.iter_mut().for_each(|texel| *texel = texel.normalize_or_zero());
        let used = || covered.iter().zip(&*texels).filter(|(covered, _)| **covered);
        (used().count(), used().filter(|(_, texel)| **texel == Vec3::ZERO).count())
    }

    #[inline]
    fn sample(&self, target: &Target, weights: Vec3A) -> Option<Vec3A> {
        let (normal, tangent) = (target.normals * weights, target.tangents * weights);
        let down = -normal.try_normalize()?;
        let origin = target.positions * weights - down * self.distance;
        let (face, distance) = self.rays.first_hit_within(origin, down, 2.0 * self.distance, |face| {
            self.surface.face_normal(face as usize).is_some_and(|own| own.dot(down) < 0.0)
        })?;
        let found = self.normal_at(face as usize, origin + down * distance);
        (Mat3A::from_cols(tangent, normal.cross(tangent) * target.handedness, normal).try_inverse()? * found)
            .try_normalize()
    }

    /// The detailed mesh's shading normal at a point on one of its faces.
    #[inline]
    fn normal_at(&self, face: usize, point: Vec3A) -> Vec3A {
        let (Model { mesh, normals }, mut best) = (self.detailed, (f32::NEG_INFINITY, Vec3A::Z));
        let mut try_triangle = |places: [usize; 3]| {
            let corners = places.map(|k| mesh.polygons.corner(mesh.polygons.start(face) + k));
            let [a, b, c] = corners.map(|corner| self.rays.space.point(mesh.positions[corner.vertex as usize]) - point);
            let axis = (b - a).cross(c - a);
            let weights =
                Vec3A::new(b.cross(c).dot(axis), c.cross(a).dot(axis), a.cross(b).dot(axis)) / axis.length_squared();
            if weights.min_element() > best.0 {
                best = (
                    weights.min_element(),
                    (0..3).map(|k| Vec3A::from(normals.get(corners[k]).unwrap_or_default()) * weights[k]).sum(),
                );
            }
        };
        match mesh.polygons.vertices(face) {
            [_, _, _] => try_triangle([0, 1, 2]),
            vertices => Triangulator::default().cut(&mesh.positions, vertices, try_triangle),
        }
        best.1
    }
}
