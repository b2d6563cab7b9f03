//! Shapes whose right orientation is known, and plain writers that share no code with the product's.

use std::f64::consts::{PI, TAU};
use std::fmt::Write;

use normalscope::glam::DVec3;
use normalscope::mesh::{Mesh, Polygons};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Shape {
    pub points: Vec<DVec3>,
    pub faces: Vec<Vec<u32>>,
}

/// A number from 0 to 1 that depends on both arguments.
pub fn noise(seed: u64, index: usize) -> f64 {
    let mixed = (seed ^ (index as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)).wrapping_mul(0xd6e8_feb8_6659_fd93);
    ((mixed ^ mixed >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93) >> 11) as f64 / (1u64 << 53) as f64
}

/// Six quads round the origin. The last is the top, at +z.
pub fn cube(side: f64) -> Shape {
    let points =
        (0..8).map(|k| (DVec3::new((k & 1) as f64, (k >> 1 & 1) as f64, (k >> 2) as f64) - 0.5) * side).collect();
    let faces = [[0, 2, 3, 1], [0, 1, 5, 4], [1, 3, 7, 5], [3, 2, 6, 7], [2, 0, 4, 6], [4, 5, 7, 6]];
    Shape { points, faces: faces.map(Vec::from).into() }
}

/// Quads over the unit square, facing along ∂/∂u × ∂/∂v. Points that coincide are left for the weld.
pub fn sheet(columns: u32, rows: u32, point: impl Fn(f64, f64) -> DVec3) -> Shape {
    let at = |column: u32, row: u32| row * (columns + 1) + column;
    let points = (0..=rows).flat_map(|r| (0..=columns).map(move |c| (c, r)));
    let cells =
        (0..rows).flat_map(|r| (0..columns).map(move |c| vec![at(c, r), at(c + 1, r), at(c + 1, r + 1), at(c, r + 1)]));
    Shape {
        points: points.map(|(c, r)| point(c as f64 / columns as f64, r as f64 / rows as f64)).collect(),
        faces: cells.collect(),
    }
}

/// Triangles on the unit sphere, with every vertex moved along it by up to `jitter` of a cell.
pub fn sphere(rings: u32, jitter: f64, seed: u64) -> Shape {
    let (columns, mut points) = (2 * rings, vec![DVec3::NEG_Z, DVec3::Z]);
    for (row, column) in (1..rings).flat_map(|row| (0..columns).map(move |column| (row, column))) {
        let [du, dv] = [0, 1].map(|k| jitter * (noise(seed, 2 * points.len() + k) - 0.5));
        let (around, up) = (TAU * (column as f64 + du) / columns as f64, PI * (row as f64 + dv) / rings as f64);
        points.push(DVec3::new(around.cos() * up.sin(), around.sin() * up.sin(), -up.cos()));
    }
    let at = |column: u32, row: u32| {
        if row.is_multiple_of(rings) { row / rings } else { 2 + (row - 1) * columns + column % columns }
    };
    let cells = (0..rings).flat_map(|r| (0..columns).map(move |c| (c, r)));
    let halves = cells.flat_map(|(c, r)| {
        [vec![at(c, r), at(c + 1, r), at(c + 1, r + 1)], vec![at(c, r), at(c + 1, r + 1), at(c, r + 1)]]
    });
    Shape { points, faces: halves.filter(|face| face[0] != face[1] && face[1] != face[2]).collect() }
}

/// A lumpy, concave solid between the radii 0.6 and 1.
pub fn blob(rings: u32, seed: u64) -> Shape {
    let mut shape = sphere(rings, 0.3, seed);
    shape.points.iter_mut().enumerate().for_each(|(k, point)| *point *= 0.6 + 0.4 * noise(!seed, k));
    shape
}

pub fn torus(rows: u32) -> Shape {
    sheet(2 * rows, rows, |u, v| {
        let ((su, cu), (sv, cv)) = ((TAU * u.fract()).sin_cos(), (TAU * v.fract()).sin_cos());
        DVec3::new((0.7 + 0.3 * cv) * cu, (0.7 + 0.3 * cv) * su, 0.3 * sv)
    })
}

impl Shape {
    pub fn of(mesh: &Mesh) -> Self {
        let points = mesh.positions.iter().map(|position| mesh.origin + position.as_dvec3()).collect();
        Self { points, faces: (0..mesh.polygons.len()).map(|face| mesh.polygons.vertices(face).to_vec()).collect() }
    }

    pub fn mesh(&self) -> Mesh {
        Mesh::new(self.points.iter().map(|point| point.as_vec3()).collect(), Polygons::from_faces(&self.faces))
    }

    pub fn map(mut self, change: impl Fn(DVec3) -> DVec3) -> Self {
        self.points.iter_mut().for_each(|point| *point = change(*point));
        self
    }

    pub fn moved(self, x: f64, y: f64, z: f64) -> Self {
        self.map(|point| point + DVec3::new(x, y, z))
    }

    pub fn scaled(self, factor: f64) -> Self {
        self.map(|point| point * factor)
    }

    pub fn and(mut self, other: Self) -> Self {
        let offset = self.points.len() as u32;
        self.faces.extend(other.faces.iter().map(|face| face.iter().map(|vertex| vertex + offset).collect::<Vec<_>>()));
        self.points.extend(other.points);
        self
    }

    pub fn reversing(mut self, faces: &[u32]) -> Self {
        faces.iter().for_each(|&face| self.faces[face as usize][1..].reverse());
        self
    }

    pub fn inside_out(self) -> Self {
        let all = self.some_faces(1.0, 0);
        self.reversing(&all)
    }

    pub fn without(mut self, face: usize) -> Self {
        self.faces.remove(face);
        self
    }

    pub fn some_faces(&self, share: f64, seed: u64) -> Vec<u32> {
        (0..self.faces.len() as u32).filter(|&face| noise(seed, face as usize) < share).collect()
    }

    /// Fans, which are right for convex faces.
    pub fn triangulated(self) -> Self {
        let faces =
            self.faces.iter().flat_map(|face| (2..face.len()).map(|k| vec![face[0], face[k - 1], face[k]])).collect();
        Self { faces, ..self }
    }

    /// Each face on its own vertices, drawn in towards its middle by `gap` of its size.
    pub fn unwelded(&self, gap: f64) -> Self {
        self.outlines().into_iter().fold(Self::default(), |all, outline| {
            let middle = outline.iter().sum::<DVec3>() / outline.len() as f64;
            let points: Vec<DVec3> = outline.iter().map(|point| point.lerp(middle, gap)).collect();
            all.and(Self { faces: vec![(0..points.len() as u32).collect()], points })
        })
    }

    pub fn outlines(&self) -> Vec<Vec<DVec3>> {
        self.faces.iter().map(|face| face.iter().map(|&vertex| self.points[vertex as usize]).collect()).collect()
    }

    /// Newell's sum, as the textbook has it.
    pub fn face_vectors(&self) -> Vec<DVec3> {
        let term = |a: DVec3, b: DVec3| {
            DVec3::new((a.y - b.y) * (a.z + b.z), (a.z - b.z) * (a.x + b.x), (a.x - b.x) * (a.y + b.y))
        };
        self.outlines().iter().map(|all| (0..all.len()).map(|k| term(all[k], all[(k + 1) % all.len()])).sum()).collect()
    }

    pub fn volume(&self) -> f64 {
        self.outlines().iter().zip(self.face_vectors()).map(|(outline, vector)| outline[0].dot(vector) / 6.0).sum()
    }

    fn rows(&self, vertex_prefix: &str, face_prefix: impl Fn(usize) -> String, first: u32) -> String {
        let mut text = String::new();
        self.points
            .iter()
            .for_each(|point| writeln!(text, "{vertex_prefix}{:?} {:?} {:?}", point.x, point.y, point.z).unwrap());
        for face in &self.faces {
            let indices: Vec<String> = face.iter().map(|vertex| (vertex + first).to_string()).collect();
            writeln!(text, "{} {}", face_prefix(face.len()), indices.join(" ")).unwrap();
        }
        text
    }

    pub fn obj(&self) -> String {
        self.rows("v ", |_| "f".into(), 1)
    }

    pub fn off(&self) -> String {
        format!("OFF\n{} {} 0\n{}", self.points.len(), self.faces.len(), self.rows("", |size| size.to_string(), 0))
    }

    fn ply_header(&self, format: &str, real: &str) -> String {
        let coordinates = ["x", "y", "z"].map(|axis| format!("property {real} {axis}\n")).concat();
        let faces = format!("element face {}\nproperty list uchar int vertex_indices", self.faces.len());
        format!("ply\nformat {format} 1.0\nelement vertex {}\n{coordinates}{faces}\nend_header\n", self.points.len())
    }

    pub fn text_ply(&self) -> String {
        self.ply_header("ascii", "double") + &self.rows("", |size| size.to_string(), 0)
    }

    pub fn binary_ply(&self, big_endian: bool) -> Vec<u8> {
        let word = |bits: u32| if big_endian { bits.to_be_bytes() } else { bits.to_le_bytes() };
        let mut bytes = self
            .ply_header(if big_endian { "binary_big_endian" } else { "binary_little_endian" }, "float")
            .into_bytes();
        bytes.extend(
            self.points.iter().flat_map(|point| point.to_array()).flat_map(|value| word((value as f32).to_bits())),
        );
        for face in &self.faces {
            bytes.push(face.len() as u8);
            bytes.extend(face.iter().flat_map(|&vertex| word(vertex)));
        }
        bytes
    }

    /// Each facet's normal, then its corners.
    fn facets(&self) -> Vec<Vec<[f32; 3]>> {
        let facet = |(outline, vector): (Vec<DVec3>, DVec3)| {
            [vector.normalize_or_zero()]
                .iter()
                .chain(&outline)
                .map(|vector| (vector.as_vec3() + 0.0).to_array())
                .collect()
        };
        self.outlines().into_iter().zip(self.face_vectors()).map(facet).collect()
    }

    pub fn binary_stl(&self) -> Vec<u8> {
        let mut bytes =
            [format!("{:80}", "solid, but binary").as_bytes(), &(self.faces.len() as u32).to_le_bytes()].concat();
        self.facets().iter().for_each(|facet| {
            bytes.extend(facet.as_flattened().iter().flat_map(|value| value.to_le_bytes()).chain([7, 0]))
        });
        bytes
    }

    pub fn text_stl(&self) -> String {
        let facet = |facet: &Vec<[f32; 3]>| {
            let words: Vec<String> = facet.iter().map(|[x, y, z]| format!("{x:e} {y:e} {z:e}")).collect();
            format!(
                "facet normal {}\n outer loop\n  vertex {}\n endloop\nendfacet\n",
                words[0],
                words[1..].join("\n  vertex ")
            )
        };
        format!("solid test\n{}endsolid test\n", self.facets().iter().map(facet).collect::<String>())
    }

    /// The shape in every plain format, with the file's name. It must consist of triangles.
    pub fn in_every_format(&self) -> Vec<(&'static str, Vec<u8>)> {
        vec![
            ("a.obj", self.obj().into()),
            ("a.off", self.off().into()),
            ("text.ply", self.text_ply().into()),
            ("little.ply", self.binary_ply(false)),
            ("big.ply", self.binary_ply(true)),
            ("text.stl", self.text_stl().into()),
            ("binary.stl", self.binary_stl()),
        ]
    }
}
