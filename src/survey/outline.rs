//! A model's parts, and the connected shells in each.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use super::Marks;
use crate::diagnose::Kind;
use crate::disjoint_sets::DisjointSets;
use crate::mesh::{Bounds, Mesh, NONE, newell};
use crate::parallel;
use crate::topology::Surface;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Form {
    #[default]
    Open,
    /// Closed, and facing outward once it is repaired.
    Solid,
    /// Closed and facing inward, within the solids.
    Cavity,
    /// Closed and facing inward, round everything else.
    Room,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Tally {
    pub triangles: usize,
    /// Faces that an error or a warning names.
    pub faults: usize,
    pub bounds: Bounds,
}

impl Tally {
    fn add(&mut self, more: Self) {
        self.triangles += more.triangles;
        self.faults += more.faults;
        self.bounds = self.bounds.union(more.bounds);
    }
}

/// The connected faces of one part.
#[derive(Debug, Clone, Copy)]
pub struct Shell {
    pub tally: Tally,
    /// Shells of different parts share this where they are joined, and the form is that of the whole.
    pub body: u32,
    pub form: Form,
}

pub struct Part {
    pub name: Arc<str>,
    pub shells: Range<u32>,
    pub tally: Tally,
}

pub struct Outline {
    pub parts: Vec<Part>,
    pub shells: Vec<Shell>,
    shell_of_face: Vec<u32>,
}

/// The shells that are left out of the picture.
#[derive(Debug, Clone, Default, PartialEq, clap::Args)]
#[command(next_help_heading = "Picture")]
pub struct Hidden {
    /// Leave out these shells, numbered from 0 as in the viewer's outline
    #[arg(long, value_name = "N,N", value_delimiter = ',')]
    pub hide: Vec<u32>,
    /// Draw only these shells
    #[arg(long, value_name = "N,N", value_delimiter = ',')]
    pub only: Vec<u32>,
}

impl Hidden {
    pub fn is_empty(&self) -> bool {
        self.hide.is_empty() && self.only.is_empty()
    }

    /// By shell: whether it is drawn.
    pub fn shown(&self, count: usize) -> Vec<bool> {
        let mut shown = vec![self.only.is_empty(); count];
        for (listed, is_shown) in [(&self.only, true), (&self.hide, false)] {
            listed
                .iter()
                .filter(|&&shell| (shell as usize) < count)
                .for_each(|&shell| shown[shell as usize] = is_shown);
        }
        shown
    }

    /// The shorter way to say which shells are drawn.
    pub fn from_shown(shown: &[bool]) -> Self {
        let (only, hide): (Vec<u32>, Vec<u32>) = (0..shown.len() as u32).partition(|&shell| shown[shell as usize]);
        match (1..=hide.len()).contains(&only.len()) {
            true => Self { only, hide: Vec::new() },
            false => Self { hide, only: Vec::new() },
        }
    }
}

/// What a run of faces adds to its shell.
#[derive(Clone, Copy, Default)]
struct Sums {
    tally: Tally,
    volume: f64,
    is_open: bool,
}

impl Sums {
    fn add(&mut self, more: Self) {
        self.tally.add(more.tally);
        self.volume += more.volume;
        self.is_open |= more.is_open;
    }
}

impl Outline {
    pub(super) fn new(mesh: &Mesh, surface: &Surface, marks: &[Marks], faults: Marks) -> Self {
        let (mut outline, anchors) = Self::numbered(mesh, surface);
        let unclosed = Marks::of([Kind::OpenEdges, Kind::TwoSidedFaces, Kind::NonOrientable]);
        let of_face = |face: usize, anchor: u32| {
            let (vertices, at) = (surface.polygons.vertices(face), |vertex: u32| surface.positions[vertex as usize]);
            let spoke = vertices.first().map_or(at(anchor), |&first| at(first)).as_dvec3() - at(anchor).as_dvec3();
            let volume = spoke.dot(newell(&surface.positions, vertices));
            Sums {
                tally: Tally {
                    triangles: vertices.len().saturating_sub(2),
                    faults: marks[face].among(faults).is_some().into(),
                    bounds: Bounds::of(vertices.iter().map(|&vertex| at(vertex))),
                },
                volume: if marks[face].has(Kind::InvertedFaces) { -volume } else { volume },
                is_open: marks[face].among(unclosed).is_some(),
            }
        };
        let runs_in = |faces: Range<usize>| {
            let mut runs: Vec<(u32, Sums)> = Vec::new();
            for face in faces {
                let shell = outline.shell_of_face[face];
                let sums = of_face(face, anchors[outline.shells[shell as usize].body as usize]);
                match runs.last_mut().filter(|last| last.0 == shell) {
                    Some(last) => last.1.add(sums),
                    None => runs.push((shell, sums)),
                }
            }
            runs
        };
        let mut bodies = vec![Sums::default(); anchors.len()];
        for (shell, sums) in parallel::blocks(marks.len()).map(runs_in).collect::<Vec<_>>().into_iter().flatten() {
            let shell = &mut outline.shells[shell as usize];
            shell.tally.add(sums.tally);
            bodies[shell.body as usize].add(sums);
        }
        outline.name_forms(&bodies);
        for part in &mut outline.parts {
            part.shells.clone().for_each(|shell| part.tally.add(outline.shells[shell as usize].tally));
        }
        outline
    }

    /// The parts and shells with nothing counted yet, and a vertex of each body.
    fn numbered(mesh: &Mesh, surface: &Surface) -> (Self, Vec<u32>) {
        let (polygons, mut sets) = (&surface.polygons, DisjointSets::new(surface.positions.len()));
        for face in 0..polygons.len() {
            polygons.vertices(face).windows(2).for_each(|pair| sets.join(pair[0] as usize, pair[1] as usize));
        }
        let roots = sets.into_roots();
        let (mut shell_of_root, mut anchors) = (vec![NONE; roots.len()], Vec::new());
        let mut outline =
            Self { parts: Vec::new(), shells: Vec::new(), shell_of_face: Vec::with_capacity(polygons.len()) };
        for (faces, name) in mesh.parts.runs(polygons.len()) {
            let first = outline.shells.len() as u32;
            for face in faces {
                let root = polygons.vertices(face).first().map_or(0, |&vertex| roots[vertex as usize]);
                let shell = &mut shell_of_root[root as usize];
                if *shell == NONE || *shell < first {
                    let body = outline.shells.get(*shell as usize).map_or(anchors.len() as u32, |earlier| earlier.body);
                    anchors.extend((*shell == NONE).then_some(root));
                    *shell = outline.shells.len() as u32;
                    outline.shells.push(Shell { tally: Tally::default(), body, form: Form::Open });
                }
                outline.shell_of_face.push(*shell);
            }
            outline.parts.push(Part { name, shells: first..outline.shells.len() as u32, tally: Tally::default() });
        }
        (outline, anchors)
    }

    fn name_forms(&mut self, bodies: &[Sums]) {
        let solids = bodies.iter().filter(|body| !body.is_open && body.volume > 0.0);
        let solids = solids.fold(Bounds::default(), |all, body| all.union(body.tally.bounds));
        for shell in &mut self.shells {
            shell.form = match bodies[shell.body as usize] {
                Sums { is_open: false, volume, .. } if volume > 0.0 => Form::Solid,
                Sums { is_open: false, volume, tally } if volume < 0.0 && solids.union(tally.bounds) == solids => {
                    Form::Cavity
                }
                Sums { is_open: false, volume, .. } if volume < 0.0 => Form::Room,
                _ => Form::Open,
            };
        }
    }

    /// Tells whether a face is in a shell that is drawn.
    pub fn shows(&self, hidden: &Hidden) -> impl Fn(usize) -> bool + Sync + use<'_> {
        let shown = hidden.shown(self.shells.len());
        move |face| shown[self.shell_of_face[face] as usize]
    }

    #[inline]
    pub fn shell_of(&self, face: usize) -> &Shell {
        &self.shells[self.shell_of_face[face] as usize]
    }
}
