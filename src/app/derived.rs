//! The scenes, the diagnosis and the rest, kept in step with the documents and the controls.

use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result};

use super::follower::{Follower, Same};
use super::worker::Wake;
use crate::diagnose::{self, Diagnosis, Kind, Spot};
use crate::normals::{Method, NormalOptions};
use crate::orient::OrientOptions;
use crate::render::{Gpu, Highlight, Materials, Prepared, Recipe, Scene};
use crate::topology::Weld;
use crate::ui::{Controls, Model};
use crate::view::Look;
use crate::{Document, Rank, Stage};

pub struct Built {
    pub model: Model,
    pub scene: Arc<Scene>,
    /// The settings that the scene was made for. Newer ones may need other buffers.
    recipe: Recipe,
    look: Look,
}

pub struct Marked {
    pub spots: Vec<Spot>,
    pub highlight: Arc<Highlight>,
}

type SceneFollower = Follower<(Same<Document>, Recipe), Arc<Built>>;

pub struct Derived {
    /// One for each side.
    scenes: [SceneFollower; 2],
    diagnoses: Follower<(Same<Document>, OrientOptions), Arc<Diagnosis>>,
    marks: Follower<(Same<Diagnosis>, Kind), Marked>,
    ranks: Follower<(Same<Document>, Method, NormalOptions), Vec<Rank>>,
}

impl Derived {
    pub fn new(wake: &Wake) -> Self {
        let scenes = std::array::from_fn(|_| Follower::new(wake.clone()));
        Self {
            scenes,
            diagnoses: Follower::new(wake.clone()),
            marks: Follower::new(wake.clone()),
            ranks: Follower::new(wake.clone()),
        }
    }

    pub fn update(&mut self) -> Result<()> {
        self.scenes[0]
            .update()
            .and(self.scenes[1].update())
            .and(self.diagnoses.update())
            .and(self.marks.update())
            .and(self.ranks.update())
    }

    /// Starts whatever is missing. The picture comes first, and the rest is derived for what it shows.
    pub fn follow(&mut self, gpu: &Gpu, documents: [&Arc<Document>; 2], controls: &Controls) {
        for (side, document) in documents.into_iter().enumerate().take(controls.side_count()) {
            let (look, gpu) = (controls.sides[side].look(), gpu.clone());
            let inputs = (Same(document.clone()), Recipe::new(&look, &controls.settings));
            let twin = self.scenes[1 - side].get(&inputs).cloned();
            let known: Vec<_> =
                self.scenes.iter().filter_map(Follower::latest).map(|built| built.scene.materials.clone()).collect();
            self.scenes[side].want(inputs, move |(document, recipe)| {
                twin.map_or_else(|| build(&gpu, &document.0, *recipe, look, &known), Ok)
            });
        }
        if controls.side_count() == 1 {
            self.scenes[1].clear();
        }
        let Some((shown, scale)) = self.built(controls).map(|built| (built.model.document.clone(), built.scene.scale))
        else {
            return;
        };
        self.diagnoses.want((Same(shown.clone()), controls.orient), |(document, options)| {
            Ok(Arc::new(document.0.diagnose(*options)))
        });
        if let Some(inputs) = self.rank_inputs(controls) {
            self.ranks.want(inputs, |(document, reference, options)| Ok(document.0.compare(*reference, *options)));
        }
        let Some(inputs) = self.mark_inputs(controls) else { return };
        let gpu = gpu.clone();
        self.marks.want(inputs, move |(diagnosis, kind)| {
            let (finding, surface) = (diagnosis.0.finding(*kind).context("the finding has gone")?, shown.surface());
            Ok(Marked {
                spots: diagnose::spots(surface, finding),
                highlight: Arc::new(Highlight::of_finding(&gpu, surface, scale, finding)),
            })
        });
    }

    /// The left side, or the only one.
    pub fn first(&self) -> Option<&Built> {
        self.scenes[0].latest().map(Arc::as_ref)
    }

    /// The side that the controls set.
    pub fn built(&self, controls: &Controls) -> Option<&Built> {
        self.of_side(controls.active).or(self.first())
    }

    /// A right side that still shows another file is not shown.
    fn of_side(&self, side: usize) -> Option<&Built> {
        let first = self.first()?;
        self.scenes[side]
            .latest()
            .map(Arc::as_ref)
            .filter(|built| built.model.document.path() == first.model.document.path())
    }

    /// Each side's scene, with the newest look that it can be drawn in.
    pub fn panes(&self, controls: &Controls) -> Vec<(Same<Scene>, Look)> {
        let pane = |side: usize| {
            let (built, wanted) = (self.of_side(side)?, controls.sides[side].look());
            Some((
                Same(built.scene.clone()),
                if Recipe::new(&wanted, &controls.settings) == built.recipe { wanted } else { built.look },
            ))
        };
        (0..controls.side_count()).map_while(pane).collect()
    }

    /// The diagnosis of the model on screen.
    pub fn diagnosis(&self, controls: &Controls) -> Option<&Arc<Diagnosis>> {
        self.diagnoses.get(&(Same(self.built(controls)?.model.document.clone()), controls.orient))
    }

    /// The places of the chosen finding.
    pub fn marked(&self, controls: &Controls) -> Option<&Marked> {
        self.marks.get(&self.mark_inputs(controls)?)
    }

    pub fn ranks(&self, controls: &Controls) -> Option<&[Rank]> {
        self.ranks.get(&self.rank_inputs(controls)?).map(Vec::as_slice)
    }

    fn mark_inputs(&self, controls: &Controls) -> Option<(Same<Diagnosis>, Kind)> {
        let diagnosis = self.diagnosis(controls)?;
        Some((Same(diagnosis.clone()), diagnosis.finding(controls.selection?.kind)?.kind))
    }

    fn rank_inputs(&self, controls: &Controls) -> Option<(Same<Document>, Method, NormalOptions)> {
        let (document, look) =
            (&self.built(controls).filter(|_| controls.ranks_methods)?.model.document, controls.side().look);
        Some((
            Same(document.clone()),
            look.reference.unwrap_or(Method::reference_for(document.mesh())),
            NormalOptions { method: Method::Auto, ..look.normals },
        ))
    }

    /// What is under way, in words.
    pub fn activity(&self) -> Option<&'static str> {
        let activities = [
            (self.scenes.iter().any(Follower::is_busy), "Computing normals…"),
            (self.diagnoses.is_busy(), "Checking…"),
            (self.marks.is_busy(), "Finding the places…"),
            (self.ranks.is_busy(), "Ranking the methods…"),
        ];
        activities.into_iter().find_map(|(busy, label)| busy.then_some(label))
    }
}

fn build(
    gpu: &Gpu,
    document: &Arc<Document>,
    recipe: Recipe,
    look: Look,
    known: &[Arc<Materials>],
) -> Result<Arc<Built>> {
    let (start, mesh) = (Instant::now(), document.mesh());
    let prepared = Prepared::new(document, recipe);
    let scene = document.monitor().time(Stage::Upload, || {
        let materials = known.iter().find(|materials| materials.are_those_of(mesh)).cloned();
        Scene::upload(gpu, prepared, materials.unwrap_or_else(|| Arc::new(Materials::upload(gpu, mesh))))
    })?;
    let model = Model {
        document: document.clone(),
        triangles: mesh.polygons.triangle_count(),
        outline: scene.outline.clone(),
        bounds: scene.bounds,
        maps: scene.materials.maps.clone(),
        deviation: scene.deviation.clone(),
        shares_no_vertices: document.options().weld == Weld::Off
            && document.surface().positions.len() >= mesh.polygons.corners().len(),
        warnings: [document.warnings(), &scene.materials.warnings].concat(),
        seconds: start.elapsed().as_secs_f64(),
    };
    Ok(Arc::new(Built { model, scene: Arc::new(scene), recipe, look }))
}
