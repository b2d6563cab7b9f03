//! All that a mesh's buffers are filled from. Making it needs no device.

use glam::{Vec3, Vec4};
use rayon::prelude::*;

use crate::mesh::{Attribute, Bounds, Mesh};
use crate::normals::{self, Deviation, Method, NormalOptions, Normals, TangentSource};
use crate::orient::OrientOptions;
use crate::survey::Hidden;
use crate::view::{Look, Settings, Shading, Vectors};
use crate::{Document, Stage, parallel};

/// About how many boxes stand in for the model when it is framed.
const OUTLINE_BOXES: usize = 2048;
const FEW_CORNERS: usize = 8192;

/// The part of the settings that the buffers depend on.
#[derive(Debug, Clone, PartialEq)]
pub struct Recipe {
    pub normals: NormalOptions,
    extra: Extra,
    hard_edges: bool,
    hidden: Hidden,
    /// Present if the faces must be told apart by a survey.
    surveyed: Option<OrientOptions>,
}

/// What each vertex carries besides its normal.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Extra {
    /// Tangents, if the mesh has normal maps or they are `shown`.
    Tangents {
        source: TangentSource,
        shown: bool,
    },
    Reference(Option<Method>),
}

impl Recipe {
    pub fn new(look: &Look, settings: &Settings, hidden: &Hidden, orient: OrientOptions) -> Self {
        let source = if look.tangents == TangentSource::File && !look.normals.uses_stored() {
            TangentSource::Mikktspace
        } else {
            look.tangents
        };
        let extra = match look.shading {
            Shading::Deviation => Extra::Reference(look.reference),
            shading => Extra::Tangents {
                source,
                shown: shading == Shading::Tangents
                    || matches!(settings.vectors, Vectors::TangentFrame | Vectors::Mapped),
            },
        };
        let surveyed = (settings.section.is_some() || !hidden.is_empty()).then_some(orient);
        Self { normals: look.normals, extra, hard_edges: settings.hard_edges, hidden: hidden.clone(), surveyed }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FaceState {
    Hidden,
    Plain,
    /// Its back lies inside material.
    Solid,
}

pub struct Prepared {
    pub(super) mesh: Mesh,
    pub normals: Normals,
    pub(super) tangents: Option<Attribute<Vec4>>,
    /// Absent when every face is plain.
    pub(super) states: Option<Vec<FaceState>>,
    /// The faces that one shot cannot see have been hidden, so it serves for no other.
    pub(super) is_sifted: bool,
    /// The corners of small boxes that together hold all that is shown. They frame it far more tightly than one box.
    pub outline: Vec<Vec3>,
    /// Whether vertices have the second stream.
    pub(super) detailed: bool,
    /// GPU positions are the mesh's times this.
    pub scale: f32,
    /// Of the whole mesh, hidden shells included.
    pub bounds: Bounds,
    /// Present if `tangents` holds reference normals for the heat map.
    pub deviation: Option<Deviation>,
    /// Pairs of ends.
    pub(super) hard_edges: Vec<Vec3>,
}

impl Prepared {
    pub fn new(document: &Document, recipe: &Recipe) -> Self {
        let (mesh, surface, normals) = (document.mesh(), document.surface(), document.normals(recipe.normals));
        let reference = match recipe.extra {
            Extra::Reference(method) => Some(
                document
                    .normals(NormalOptions { method: method.unwrap_or(Method::reference_for(mesh)), ..recipe.normals }),
            ),
            Extra::Tangents { .. } => None,
        };
        let states = recipe.surveyed.map(|orient| face_states(document, orient, &recipe.hidden));
        document.monitor().time(Stage::Upload, || {
            let mapped = mesh.materials.iter().any(|material| material.normal_map.is_some());
            let tangents = match recipe.extra {
                Extra::Tangents { source, shown } if mapped || shown => normals::tangents(mesh, &normals, source),
                _ => reference.as_ref().map(|reference| Attribute {
                    values: parallel::tabulate(reference.values.len(), |index| reference.values[index].extend(1.0))
                        .into(),
                    mapping: reference.mapping.clone(),
                }),
            };
            let textured = mesh.materials.iter().any(|material| material.texture.is_some());
            let mut hard = if recipe.hard_edges { normals::hard_edges(mesh, surface, &normals) } else { Vec::new() };
            hard.retain(|&edge| {
                states.as_ref().is_none_or(|states| states[mesh.polygons.face_of(edge as usize)] != FaceState::Hidden)
            });
            let ends = hard.into_iter().flat_map(|edge| [edge as usize, mesh.polygons.next(edge as usize)]);
            Self {
                mesh: mesh.clone(),
                detailed: mapped || textured || tangents.is_some() || mesh.colors.is_some(),
                scale: surface.scale,
                bounds: surface.bounds,
                deviation: reference.as_ref().map(|reference| Deviation::between(mesh, &normals, reference)),
                hard_edges: ends
                    .map(|corner| mesh.positions[mesh.polygons.corners()[corner] as usize] * surface.scale)
                    .collect(),
                is_sifted: false,
                outline: outline(mesh, states.as_deref()),
                normals,
                tangents,
                states,
            }
        })
    }

    #[inline]
    pub(super) fn state(&self, face: usize) -> FaceState {
        self.states.as_ref().map_or(FaceState::Plain, |states| states[face])
    }
}

fn outline(mesh: &Mesh, states: Option<&[FaceState]>) -> Vec<Vec3> {
    let box_of = |vertices: &[u32]| Bounds::of(vertices.iter().map(|&vertex| mesh.positions[vertex as usize]));
    let of_faces = |faces: std::ops::Range<usize>| match states {
        None => box_of(&mesh.polygons.corners()[mesh.polygons.span(faces)]),
        Some(states) => faces
            .filter(|&face| states[face] != FaceState::Hidden)
            .fold(Bounds::default(), |all, face| all.union(box_of(mesh.polygons.vertices(face)))),
    };
    // The box of a large, slanted face would be far too loose.
    let mut boxes: Vec<Bounds> = match mesh.polygons.corners().len() {
        ..=FEW_CORNERS if states.is_none() => mesh.polygons.corners().chunks(1).map(box_of).collect(),
        _ => parallel::ranges(mesh.polygons.len(), mesh.polygons.len() / OUTLINE_BOXES + 1).map(of_faces).collect(),
    };
    for loose in [mesh.lines.as_flattened(), &mesh.points] {
        boxes.par_extend(loose.par_chunks(loose.len() / OUTLINE_BOXES + 1).map(box_of));
    }
    boxes.iter().filter(|bounds| !bounds.is_empty()).flat_map(Bounds::corners).collect()
}

fn face_states(document: &Document, orient: OrientOptions, hidden: &Hidden) -> Vec<FaceState> {
    let survey = document.survey(orient);
    let is_shown = survey.outline.shows(hidden);
    parallel::tabulate(document.mesh().polygons.len(), |face| match survey.bounds_material(face) {
        _ if !is_shown(face) => FaceState::Hidden,
        true => FaceState::Solid,
        false => FaceState::Plain,
    })
}
