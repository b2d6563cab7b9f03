//! Closed prisms from footprints.

use earcut::Earcut;
use glam::{DMat3, DVec2, Vec3};
use rayon::prelude::*;

use super::{Building, Footprints, Tally, signed_area};
use crate::mesh::{Instance, Mesh, Polygons, Up};
use crate::parallel;

/// A corner that stands out less than this, in metres, is a repeated point or lies on a straight wall.
const FLAT: f64 = 1e-3;
const MOST_CORNERS: usize = 50_000;

#[derive(Default)]
struct Batch {
    positions: Vec<Vec3>,
    corners: Vec<u32>,
    sizes: Vec<u32>,
    /// The faces and the vertices of each building.
    counts: Vec<[u32; 2]>,
    tally: Tally,
}

impl Footprints {
    /// The buildings as closed solids. With `keep_winding`, the walls of a backward ring face inward.
    pub fn extrude(&self, keep_winding: bool) -> Result<(Mesh, Tally), String> {
        let of_chunk = |buildings: &[Building]| {
            let (mut batch, mut earcut) = (Batch::default(), Earcut::new());
            buildings.iter().for_each(|building| batch.add(building, keep_winding, &mut earcut));
            batch
        };
        let mut batches: Vec<Batch> = self.buildings.par_chunks(512).map(of_chunk).collect();
        let tally = batches.iter().fold(self.tally, |tally, batch| tally + batch.tally);
        if tally.buildings == 0 {
            return Err([vec!["it holds no building footprints".to_owned()], tally.warnings()].concat().join("; "));
        }
        let starts = parallel::starts(batches.iter().map(|batch| batch.positions.len()));
        batches
            .par_iter_mut()
            .zip(starts)
            .for_each(|(batch, start)| batch.corners.iter_mut().for_each(|vertex| *vertex += start as u32));
        let sizes = batches.iter().flat_map(|batch| &batch.sizes).copied();
        let polygons = Polygons::with_sizes(parallel::concat(&batches, |batch| &batch.corners), sizes);
        let mesh = Mesh::new(parallel::concat(&batches, |batch| &batch.positions), polygons);
        // Each is a body of its own, so that neighbours who share a wall are not welded into one.
        let mut ends = [0, 0];
        let instance = |(counts, number): (&[u32; 2], u32)| {
            let [faces, vertices] = [0, 1].map(|k| ends[k]..ends[k] + counts[k]);
            ends = [faces.end, vertices.end];
            Instance {
                first_file_face: faces.start,
                faces,
                vertices,
                normals: 0..0,
                part: number,
                body: number,
                linear: DMat3::IDENTITY,
            }
        };
        let instances =
            batches.iter().flat_map(|batch| &batch.counts).zip(0..).map(instance).collect::<Vec<_>>().into();
        Ok((Mesh { origin: self.origin, instances, unit: Some(1.0), up: Up::Z, ..mesh }, tally))
    }
}

impl Batch {
    fn add(&mut self, building: &Building, keep_winding: bool, earcut: &mut Earcut<f64>) {
        let (mut points, mut starts, mut backward, mut area) = (Vec::new(), Vec::new(), Vec::new(), 0.0);
        for (number, ring) in building.rings.iter().map(|ring| without_flat_corners(ring)).enumerate() {
            let own = signed_area(&ring) * if number == 0 { 1.0 } else { -1.0 };
            let is_oversized = points.len() + ring.len() > MOST_CORNERS;
            if is_oversized || !own.is_normal() {
                *if is_oversized { &mut self.tally.oversized_rings } else { &mut self.tally.unusable_rings } += 1;
                if number == 0 { return } else { continue }
            }
            area += if number == 0 { own.abs() } else { -own.abs() };
            starts.push(points.len() as u32);
            backward.push(own < 0.0);
            points.extend(ring);
        }
        let mut ears: Vec<u32> = Vec::new();
        earcut.earcut(points.iter().map(|point| point.to_array()), starts.get(1..).unwrap_or_default(), &mut ears);
        let ears = ears.as_chunks::<3>().0;
        let covered: f64 = ears.iter().map(|ear| signed_area(&ear.map(|k| points[k as usize]))).sum();
        // The triangles of a ring that crosses itself or another do not add up to its area.
        if ears.is_empty() || (covered.abs() - area).abs() > 0.01 * area {
            self.tally.unusable_rings += starts.len().max(1);
            return;
        }
        self.tally.buildings += 1;
        self.tally.backward_rings += backward.iter().filter(|&&is_backward| is_backward).count();

        let (first, first_face) = (self.positions.len() as u32, self.sizes.len());
        self.positions.extend(points.iter().flat_map(|point| building.heights.map(|z| point.as_vec2().extend(z))));
        let (floor, roof) = (|k: u32| first + 2 * k, |k: u32| first + 2 * k + 1);
        let mut edges = Vec::with_capacity(3 * ears.len());
        for [a, b, c] in ears.iter().map(|&[a, b, c]| if covered > 0.0 { [a, b, c] } else { [a, c, b] }) {
            self.corners.extend([roof(a), roof(b), roof(c), floor(a), floor(c), floor(b)]);
            self.sizes.extend([3, 3]);
            edges.extend([(a, b), (b, c), (c, a)]);
        }
        // Walls stand under the roof's own rim, so the solid closes even where rings touch.
        edges.sort_unstable();
        for &(a, b) in edges.iter().filter(|&&(a, b)| edges.binary_search(&(b, a)).is_err()) {
            let (a, b) =
                if keep_winding && backward[starts.partition_point(|&start| start <= a) - 1] { (b, a) } else { (a, b) };
            self.corners.extend([floor(a), floor(b), roof(b), roof(a)]);
            self.sizes.push(4);
        }
        self.counts.push([(self.sizes.len() - first_face) as u32, 2 * points.len() as u32]);
    }
}

/// Points are first rounded as the mesh will hold them, so that no triangle turns over later.
fn without_flat_corners(ring: &[DVec2]) -> Vec<DVec2> {
    let is_flat =
        |a: DVec2, b: DVec2, c: DVec2| (b - a).perp_dot(c - b).abs() <= FLAT * a.distance(b).max(b.distance(c));
    let mut kept: Vec<DVec2> = Vec::with_capacity(ring.len());
    for point in ring.iter().map(|point| point.as_vec2().as_dvec2()) {
        while matches!(kept[..], [.., a, b] if is_flat(a, b, point)) {
            kept.pop();
        }
        kept.push(point);
    }
    let mut rest = &kept[..];
    loop {
        rest = match *rest {
            [first, .., a, b] if is_flat(a, b, first) => &rest[..rest.len() - 1],
            [a, b, .., last] if is_flat(last, a, b) => &rest[1..],
            _ => return rest.to_vec(),
        };
    }
}
