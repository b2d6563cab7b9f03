//! Closed patches: outward by their volume, unless they lie inside something.

use obvhs::aabb::Aabb;
use rayon::prelude::*;

use super::model::Shape;
use super::{Model, Nested, OrientOptions, Trust, Verdict, sky};
use crate::mesh::{Bounds, vector_key};
use crate::random::Random;
use crate::rays::{RaySpace, tree_over};

/// Besides its six extremes, this many vertices of a shell are tested for being inside another.
const SAMPLED_VERTICES: usize = 24;
/// How many of the boxes round a shell are tried, smallest first.
const MOST_CANDIDATES: usize = 64;
/// An inward shell inside an open one is a cavity if the holes show no more of it than this.
const GLIMPSE: f64 = 0.1;

/// Gives every closed patch a verdict, and returns the solids that lie inside solids.
pub fn decide(model: &Model, trust: &Trust, options: OrientOptions, verdicts: &mut [Option<Verdict>]) -> Vec<usize> {
    let mut shells: Vec<usize> = (0..model.shapes.len()).filter(|&patch| model.shapes[patch].closed).collect();
    shells.sort_by(|&a, &b| model.shapes[b].volume.abs().total_cmp(&model.shapes[a].volume.abs()));
    let places = places(model, &shells, verdicts);
    // Parts that are open or run through each other make an assembly, whose inner shells are more parts.
    let is_assembly = shells.len() < model.shapes.len() || places.iter().any(|place| place.crosses);

    // By patch: whether it faces outward in the end, and how the body that it belongs to was wound.
    let mut outcomes = vec![(true, Body::default()); model.shapes.len()];
    let mut nested = Vec::new();
    let instance = |patch: usize| model.mesh.instance_of(model.patches.faces(patch)[0]).map(|instance| instance.body);
    for (&shell, place) in shells.iter().zip(places) {
        let shape = &model.shapes[shell];
        let (outward_now, own) = (shape.volume > 0.0, Body::of(shape, trust, shape.volume < 0.0));
        let surroundings = place.container.map(|container| {
            let (outer, turned) = (&model.shapes[container], verdicts[container] == Some(Verdict::Turn));
            let (is_solid, body) = if outer.closed {
                outcomes[container]
            } else {
                ((outer.volume > 0.0) != turned, Body::of(outer, trust, turned))
            };
            // A part in another node was not mirrored or exported with its container.
            (is_solid, Body { inside_out: body.inside_out && instance(shell) == instance(container), ..body })
        });
        let outward = match (verdicts[shell], surroundings) {
            (Some(given), _) => outward_now != (given == Verdict::Turn),
            (None, None) => !(place.is_buried && own.is_whole && trust.rightness > 0.0),
            (None, Some((false, _))) => true,
            _ if options.nested == Nested::Cavities => false,
            // Damage that spared this shell and not its container says nothing about their relation.
            (None, Some((_, body))) if own.is_whole && body.is_much_damaged => outward_now,
            (None, Some((_, body))) if own.is_sure && body.is_sure => outward_now != body.inside_out,
            _ => is_assembly,
        };
        if outward && surroundings.is_some_and(|(in_solid, _)| in_solid) {
            nested.push(shell);
        }
        outcomes[shell] = (outward, surroundings.map_or(own, |(_, body)| body));
        verdicts[shell] = Some(Verdict::turn_if(outward != outward_now));
    }
    nested
}

/// How a shell is wound in the file.
#[derive(Clone, Copy, Default)]
struct Body {
    inside_out: bool,
    /// The winding of most of it is what its author meant, and not the luck of random damage.
    is_sure: bool,
    /// All of it is wound one way.
    is_whole: bool,
    is_much_damaged: bool,
}

impl Body {
    fn of(shape: &Shape, trust: &Trust, inside_out: bool) -> Self {
        let lead = shape.faces as f64 - 2.0 * shape.dissenters as f64;
        let is_sure = lead >= 3.4 * (shape.faces as f64).sqrt() || !trust.scrambled && lead > 0.0;
        Self {
            inside_out,
            is_sure,
            is_whole: shape.dissenters == 0,
            is_much_damaged: 5 * shape.dissenters > shape.faces,
        }
    }
}

#[derive(Default)]
struct Place {
    /// The smallest patch that holds the whole shell.
    container: Option<usize>,
    /// It is partly inside another shell.
    crosses: bool,
    /// It faces inward, and is out of all sight although no one shell holds it: a cavity in overlapping solids.
    is_buried: bool,
}

fn places(model: &Model, shells: &[usize], verdicts: &[Option<Verdict>]) -> Vec<Place> {
    let may_hold = |&patch: &usize| {
        model.shapes[patch].closed || verdicts[patch].is_some() && model.shapes[patch].roundness().abs() > 0.05
    };
    let holders: Vec<usize> = (0..model.shapes.len()).filter(may_hold).collect();
    if shells.is_empty() || holders.len() < 2 {
        return shells.iter().map(|_| Place::default()).collect();
    }
    let space = RaySpace::of(model.surface);
    let aabb = |patch: usize| {
        Aabb::new(space.point(model.shapes[patch].bounds.min), space.point(model.shapes[patch].bounds.max))
    };
    let tree = tree_over(&holders.iter().map(|&patch| aabb(patch)).collect::<Vec<_>>());
    let candidates_for = |&shell: &usize| {
        let (inner, mut found, mut is_overlapped) = (&model.shapes[shell], Vec::new(), false);
        tree.point_traverse(aabb(shell).center(), |tree, node| {
            let leaf = &tree.nodes[node as usize];
            let patches = tree.primitive_indices[leaf.first_index as usize..][..leaf.prim_count as usize].iter();
            found.extend(patches.map(|&index| holders[index as usize]).filter(|&patch| {
                let outer = &model.shapes[patch];
                is_overlapped |= patch != shell && inner.volume < 0.0;
                outer.volume.abs() > inner.volume.abs() && holds(outer.bounds, inner.bounds)
            }));
            true
        });
        found.sort_by(|&a, &b| model.shapes[a].volume.abs().total_cmp(&model.shapes[b].volume.abs()).then(a.cmp(&b)));
        (found.iter().copied().take(MOST_CANDIDATES).collect(), is_overlapped)
    };
    let candidates: Vec<(Vec<usize>, bool)> = shells.par_iter().map(candidates_for).collect();
    if candidates.iter().any(|(found, is_overlapped)| !found.is_empty() || *is_overlapped) {
        model.rays();
    }
    let locate = |(&shell, (candidates, is_overlapped)): (&usize, (Vec<usize>, bool))| {
        let place = place(model, shell, &candidates);
        let is_unseen = || sky::vote_of_faces(model, model.patches.faces(shell), 1024, 0).exposure() == 0.0;
        Place { is_buried: is_overlapped && place.container.is_none() && is_unseen(), ..place }
    };
    shells.par_iter().zip(candidates).map(locate).collect()
}

fn holds(outer: Bounds, inner: Bounds) -> bool {
    outer.min.cmple(inner.min).all() && outer.max.cmpge(inner.max).all()
}

fn place(model: &Model, shell: usize, candidates: &[usize]) -> Place {
    let mut place = Place::default();
    if candidates.is_empty() {
        return place;
    }
    let (vertices, rays) = (telling_vertices(model, shell), model.rays());
    for &candidate in candidates {
        // A ray through an edge miscounts, and one through a hole misses, so several vote.
        let (tries, needed) = if model.shapes[candidate].closed { (3, 2) } else { (9, 5) };
        let is_inside = |&&vertex: &&u32| {
            let position = model.surface.positions[vertex as usize];
            let (origin, mut random) = (rays.space.point(position), Random::new(shell as u32, 0));
            let crossings = |_: &usize| {
                rays.crossings(origin, random.direction(), |face| model.patch_of(face) == Some(candidate)) % 2 == 1
            };
            (0..tries).filter(crossings).count() >= needed
        };
        let inside = vertices.iter().filter(is_inside).count();
        if model.shapes[candidate].closed {
            if inside == vertices.len() {
                return Place { container: Some(candidate), ..place };
            }
            place.crosses |= inside > 0;
        } else if 10 * inside >= 9 * vertices.len()
            && sky::vote_of_faces(model, model.patches.faces(shell), 256, 0).exposure() <= GLIMPSE
        {
            return Place { container: Some(candidate), ..place };
        }
    }
    place
}

/// The vertices most likely to stick out of a container, and a spread of the rest.
fn telling_vertices(model: &Model, shell: usize) -> Vec<u32> {
    let (faces, bounds) = (model.patches.faces(shell), model.shapes[shell].bounds);
    let vertices_of = |&face: &u32| model.surface.polygons.vertices(face as usize).iter().copied();
    let mut extremes: [Option<u32>; 6] = [None; 6];
    let key = |&vertex: &u32| vector_key(model.surface.positions[vertex as usize]);
    for vertex in faces.iter().flat_map(vertices_of) {
        let position = model.surface.positions[vertex as usize];
        let sides = position.cmpeq(bounds.min).bitmask() | position.cmpeq(bounds.max).bitmask() << 3;
        (0..6)
            .filter(|side| sides >> side & 1 == 1)
            .for_each(|side| extremes[side] = extremes[side].into_iter().chain([vertex]).min_by_key(key));
    }
    let spread =
        faces.iter().step_by(faces.len().div_ceil(SAMPLED_VERTICES)).filter_map(|face| vertices_of(face).next());
    let mut vertices: Vec<u32> = spread.chain(extremes.into_iter().flatten()).collect();
    vertices.sort_unstable();
    vertices.dedup();
    vertices
}
