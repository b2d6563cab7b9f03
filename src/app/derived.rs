//! The scenes, the diagnosis and the rest, kept in step with the documents and the controls.

use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result};

use super::follower::{Follower, Same};
use super::worker::Wake;
use crate::diagnose::{self, Kind, Spot};
use crate::normals::{Method, NormalOptions};
use crate::orient::OrientOptions;
use crate::render::{Gpu, Highlight, Materials, Prepared, Recipe, Scene, Tone};
use crate::survey::Survey;
use crate::topology::Weld;
use crate::ui::{Controls, Model};
use crate::view::{Detail, Look};
use crate::{Document, Rank, Stage};

pub struct Built {
    pub model: Model,
    pub scene: Arc<Scene>,
    /// The settings that the scene was made for. Newer ones may need other buffers.
    pub recipe: Recipe,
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
    surveys: Follower<(Same<Document>, OrientOptions), Arc<Survey>>,
    /// Each gives one side's scene its coarser copies.
    coarseners: [Follower<Same<Built>, ()>; 2],
    marks: Follower<(Same<Survey>, Kind), Marked>,
    ranks: Follower<(Same<Document>, Method, NormalOptions), Vec<Rank>>,
}

impl Derived {
    pub fn new(wake: &Wake) -> Self {
        let scenes = std::array::from_fn(|_| Follower::new(wake.clone()));
        Self {
            scenes,
            surveys: Follower::new(wake.clone()),
            coarseners: std::array::from_fn(|_| Follower::new(wake.clone())),
            marks: Follower::new(wake.clone()),
            ranks: Follower::new(wake.clone()),
        }
    }

    pub fn update(&mut self) -> Result<()> {
        self.scenes[0]
            .update()
            .and(self.scenes[1].update())
            .and(self.surveys.update())
            .and(self.coarseners[0].update())
            .and(self.coarseners[1].update())
            .and(self.marks.update())
            .and(self.ranks.update())
    }

    /// Starts whatever is missing. The picture comes first, and the rest is derived for what it shows.
    pub fn follow(&mut self, gpu: &Gpu, documents: [&Arc<Document>; 2], controls: &Controls) {
        for (side, document) in documents.into_iter().enumerate().take(controls.side_count()) {
            let (look, gpu, orient) = (controls.sides[side].look(), gpu.clone(), controls.orient);
            let inputs = (Same(document.clone()), recipe(&look, controls));
            let twin = self.scenes[1 - side].get(&inputs).cloned();
            let known: Vec<_> =
                self.scenes.iter().filter_map(Follower::latest).map(|built| built.scene.materials.clone()).collect();
            self.scenes[side].want(inputs, move |(document, recipe)| {
                twin.map_or_else(|| build(&gpu, &document.0, recipe.clone(), look, orient, &known), Ok)
            });
        }
        if controls.side_count() == 1 {
            self.scenes[1].clear();
            self.coarseners[1].clear();
        }
        let Some(shown) = self.built(controls).map(|built| built.model.document.clone()) else { return };
        self.surveys.want((Same(shown.clone()), controls.orient), |(document, options)| {
            Ok(document.0.survey(*options).clone())
        });
        for side in (0..controls.side_count()).filter(|_| controls.settings.detail != Some(Detail::Full)) {
            let Some(built) = self.scenes[side].latest().cloned().filter(|_| !self.surveys.is_busy()) else { continue };
            let (gpu, orient) = (gpu.clone(), controls.orient);
            self.coarseners[side]
                .want(Same(built), move |Same(built)| built.scene.add_coarser(&gpu, &built.model.document, orient));
        }
        if !controls.ranks_methods {
            self.ranks.clear();
        }
        if let Some(inputs) = self.rank_inputs(controls) {
            self.ranks.want(inputs, |(document, reference, options)| Ok(document.0.compare(*reference, *options)));
        }
        let Some(inputs) = self.mark_inputs(controls) else { return };
        let gpu = gpu.clone();
        self.marks.want(inputs, move |(survey, kind)| {
            let (finding, surface) =
                (survey.0.diagnosis.finding(*kind).context("the finding has gone")?, shown.surface());
            Ok(Marked {
                spots: diagnose::spots(surface, finding),
                highlight: Arc::new(Highlight::of_finding(&gpu, Tone::Finding, surface, finding)),
            })
        });
    }

    /// The left side, or the only one.
    pub fn first(&self) -> Option<&Arc<Built>> {
        self.scenes[0].latest()
    }

    /// The side that the controls set.
    pub fn built(&self, controls: &Controls) -> Option<&Arc<Built>> {
        self.of_side(controls.active).or(self.first())
    }

    /// A right side that still shows another file is not shown.
    fn of_side(&self, side: usize) -> Option<&Arc<Built>> {
        let first = self.first()?;
        self.scenes[side].latest().filter(|built| built.model.document.path() == first.model.document.path())
    }

    /// Each side's scene, with the newest look that it can be drawn in.
    pub fn panes(&self, controls: &Controls) -> Vec<(Same<Scene>, Look)> {
        let pane = |side: usize| {
            let (built, wanted) = (self.of_side(side)?, controls.sides[side].look());
            Some((
                Same(built.scene.clone()),
                if recipe(&wanted, controls) == built.recipe { wanted } else { built.look },
            ))
        };
        (0..controls.side_count()).map_while(pane).collect()
    }

    /// The survey of the model on screen.
    pub fn survey(&self, controls: &Controls) -> Option<&Arc<Survey>> {
        self.surveys.get(&(Same(self.built(controls)?.model.document.clone()), controls.orient))
    }

    /// The places of the chosen finding.
    pub fn marked(&self, controls: &Controls) -> Option<&Marked> {
        self.marks.get(&self.mark_inputs(controls)?)
    }

    pub fn ranks(&self, controls: &Controls) -> Option<&[Rank]> {
        self.ranks.get(&self.rank_inputs(controls)?).map(Vec::as_slice)
    }

    fn mark_inputs(&self, controls: &Controls) -> Option<(Same<Survey>, Kind)> {
        let survey = self.survey(controls)?;
        Some((Same(survey.clone()), survey.diagnosis.finding(controls.finding?.kind)?.kind))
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

    pub fn is_ranking(&self) -> bool {
        self.ranks.is_busy()
    }

    /// What is under way, in words.
    pub fn activity(&self) -> Option<&'static str> {
        let activities = [
            (self.scenes.iter().any(Follower::is_busy), "Computing normals…"),
            (self.surveys.is_busy(), "Checking…"),
            (self.marks.is_busy(), "Finding the places…"),
            (self.coarseners.iter().any(Follower::is_busy), "Making coarser copies…"),
        ];
        activities.into_iter().find_map(|(busy, label)| busy.then_some(label))
    }
}

fn recipe(look: &Look, controls: &Controls) -> Recipe {
    Recipe::new(look, &controls.settings, &controls.hidden, controls.orient)
}

fn build(
    gpu: &Gpu,
    document: &Arc<Document>,
    recipe: Recipe,
    look: Look,
    orient: OrientOptions,
    known: &[Arc<Materials>],
) -> Result<Arc<Built>> {
    let (start, mesh) = (Instant::now(), document.mesh());
    let prepared = Prepared::new(document, &recipe);
    let scene = document.monitor().time(Stage::Upload, || {
        let materials = known.iter().find(|materials| materials.are_those_of(mesh)).cloned();
        Scene::upload(gpu, prepared, materials.unwrap_or_else(|| Arc::new(Materials::upload(gpu, mesh))))
    })?;
    // Once the copies exist they are quick to shade again, and a dragged slider needs them at once.
    if document.known_survey(orient).is_some_and(|survey| survey.has_levels()) {
        scene.add_coarser(gpu, document, orient)?;
    }
    let model = Model {
        document: document.clone(),
        triangles: mesh.polygons.triangle_count(),
        outline: scene.prepared.outline.clone(),
        bounds: scene.prepared.bounds,
        maps: scene.materials.maps.clone(),
        deviation: scene.prepared.deviation.clone(),
        shares_no_vertices: document.options().weld == Weld::Off
            && document.surface().positions.len() >= mesh.polygons.corners().len(),
        warnings: [document.warnings(), &scene.materials.warnings].concat(),
        seconds: start.elapsed().as_secs_f64(),
    };
    Ok(Arc::new(Built { model, scene: Arc::new(scene), recipe, look }))
}
