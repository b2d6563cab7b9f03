//! A mesh in the form that the GPU takes. Making it needs no device.

use glam::Vec3;
use rayon::prelude::*;

use super::batch::{BATCH_SIZE, Batch, Interleaver, Primitive};
use crate::mesh::{Attribute, Bounds, Mesh};
use crate::normals::{self, Deviation, Method, NormalOptions, TangentSource};
use crate::view::{Look, Settings, Shading, Vectors};
use crate::{Document, Stage, parallel};

/// About how many boxes stand in for the model when it is framed.
const OUTLINE_BOXES: usize = 2048;

/// The part of the settings that the buffers depend on.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Recipe {
    normals: NormalOptions,
    extra: Extra,
    hard_edges: bool,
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
    pub fn new(look: &Look, settings: &Settings) -> Self {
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
        Self { normals: look.normals, extra, hard_edges: settings.hard_edges }
    }
}

pub struct Prepared {
    pub(super) batches: Vec<Batch>,
    pub(super) scale: f32,
    pub(super) detailed: bool,
    pub(super) deviation: Option<Deviation>,
    /// Pairs of ends.
    pub(super) hard_edges: Vec<Vec3>,
}

impl Prepared {
    pub fn new(document: &Document, recipe: Recipe) -> Self {
        let (mesh, surface, normals) = (document.mesh(), document.surface(), &document.normals(recipe.normals));
        let reference = match recipe.extra {
            Extra::Reference(method) => Some(
                document
                    .normals(NormalOptions { method: method.unwrap_or(Method::reference_for(mesh)), ..recipe.normals }),
            ),
            Extra::Tangents { .. } => None,
        };
        document.monitor().time(Stage::Upload, || {
            let mapped = mesh.materials.iter().any(|material| material.normal_map.is_some());
            let tangents = match recipe.extra {
                Extra::Tangents { source, shown } if mapped || shown => normals::tangents(mesh, normals, source),
                _ => reference.as_ref().map(|reference| Attribute {
                    values: parallel::tabulate(reference.values.len(), |index| reference.values[index].extend(1.0))
                        .into(),
                    mapping: reference.mapping.clone(),
                }),
            };
            let textured = mesh.materials.iter().any(|material| material.texture.is_some());
            let (scale, detailed) = (surface.scale, mapped || textured || tangents.is_some() || mesh.colors.is_some());
            let hard = if recipe.hard_edges { normals::hard_edges(mesh, surface, normals) } else { Vec::new() };
            let ends = hard.into_iter().flat_map(|edge| [edge as usize, mesh.polygons.next(edge as usize)]);
            Self {
                batches: batches(mesh, &Interleaver { mesh, normals, tangents: tangents.as_ref(), detailed, scale }),
                scale,
                detailed,
                deviation: reference.as_ref().map(|reference| Deviation::between(mesh, normals, reference)),
                hard_edges: ends
                    .map(|corner| mesh.positions[mesh.polygons.corners()[corner] as usize] * scale)
                    .collect(),
            }
        })
    }

    /// The corners of small boxes that together hold the model. They frame it far more tightly than one box.
    pub(super) fn outline(&self) -> Vec<Vec3> {
        let run = self.batches.iter().map(|batch| batch.vertices.len()).sum::<usize>() / OUTLINE_BOXES + 1;
        let boxes = self.batches.par_iter().flat_map_iter(|batch| {
            batch.vertices.chunks(run).map(|vertices| Bounds::of(vertices.iter().map(|vertex| vertex.position)))
        });
        boxes
            .filter(|bounds| !bounds.is_empty())
            .flat_map_iter(|bounds| bounds.corners().map(|corner| corner / self.scale))
            .collect()
    }
}

fn batches(mesh: &Mesh, interleaver: &Interleaver) -> Vec<Batch> {
    let mut batches: Vec<Batch> =
        parallel::ranges(mesh.polygons.len(), BATCH_SIZE).map(|faces| interleaver.faces(faces)).collect();
    for (primitive, all) in [(Primitive::Lines, mesh.lines.as_flattened()), (Primitive::Points, &mesh.points)] {
        let loose = |some: &[u32]| interleaver.loose(primitive, some, some.len() as f32 / all.len() as f32);
        batches.par_extend(all.par_chunks(BATCH_SIZE).map(loose));
    }
    batches.retain(|batch| !batch.summary.bounds.is_empty());
    batches
}
