//! The scene, the diagnosis and the highlight, kept in step with the document and the controls.

use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result};

use super::follower::{Follower, Same};
use super::worker::Wake;
use crate::diagnose::{self, Diagnosis, Kind, Spot};
use crate::normals::NormalOptions;
use crate::orient::OrientOptions;
use crate::render::{Gpu, Highlight, Materials, Overrides, Prepared, Scene};
use crate::ui::{Controls, Model};
use crate::{Document, Stage};

pub struct Built {
    pub model: Model,
    pub scene: Arc<Scene>,
}

pub struct Marked {
    pub spots: Vec<Spot>,
    pub highlight: Arc<Highlight>,
}

pub struct Derived {
    overrides: Overrides,
    scenes: Follower<(Same<Document>, NormalOptions), Built>,
    diagnoses: Follower<(Same<Document>, OrientOptions), Arc<Diagnosis>>,
    marks: Follower<(Same<Diagnosis>, Kind), Marked>,
}

impl Derived {
    pub fn new(overrides: Overrides, wake: &Wake) -> Self {
        Self {
            overrides,
            scenes: Follower::new(wake.clone()),
            diagnoses: Follower::new(wake.clone()),
            marks: Follower::new(wake.clone()),
        }
    }

    pub fn update(&mut self) -> Result<()> {
        self.scenes.update().and(self.diagnoses.update()).and(self.marks.update())
    }

    /// Starts whatever is missing. The picture comes first, and the rest is derived for what it shows.
    pub fn follow(&mut self, gpu: &Gpu, document: &Arc<Document>, controls: &Controls) {
        let same_file = self.built().filter(|built| built.model.document.same_origin(document));
        let (materials, handle, overrides) =
            (same_file.map(|built| built.scene.materials.clone()), gpu.clone(), self.overrides.clone());
        let inputs = (Same(document.clone()), controls.normals());
        self.scenes
            .want(inputs, move |(document, normals)| build(&handle, &document.0, *normals, &overrides, materials));

        let Some((shown, scale)) = self.built().map(|built| (built.model.document.clone(), built.scene.scale)) else {
            return;
        };
        self.diagnoses.want((Same(shown.clone()), controls.orient), |(document, options)| {
            Ok(Arc::new(document.0.diagnose(*options)))
        });

        let Some(inputs) = self.mark_inputs(controls) else { return };
        let gpu = gpu.clone();
        self.marks.want(inputs, move |(diagnosis, kind)| {
            let (finding, surface) = (diagnosis.0.finding(*kind).context("the finding has gone")?, shown.surface());
            Ok(Marked {
                spots: diagnose::spots(surface, finding),
                highlight: Arc::new(Highlight::upload(&gpu, surface, scale, finding)),
            })
        });
    }

    pub fn built(&self) -> Option<&Built> {
        self.scenes.latest()
    }

    /// The diagnosis of the model on screen.
    pub fn diagnosis(&self, controls: &Controls) -> Option<&Arc<Diagnosis>> {
        self.diagnoses.get(&(Same(self.built()?.model.document.clone()), controls.orient))
    }

    /// The places of the chosen finding.
    pub fn marked(&self, controls: &Controls) -> Option<&Marked> {
        self.marks.get(&self.mark_inputs(controls)?)
    }

    fn mark_inputs(&self, controls: &Controls) -> Option<(Same<Diagnosis>, Kind)> {
        let diagnosis = self.diagnosis(controls)?;
        Some((Same(diagnosis.clone()), diagnosis.finding(controls.selection?.kind)?.kind))
    }

    /// What is under way, in words.
    pub fn activity(&self) -> Option<&'static str> {
        let activities = [
            (self.scenes.is_busy(), "Computing normals…"),
            (self.diagnoses.is_busy(), "Checking…"),
            (self.marks.is_busy(), "Finding the places…"),
        ];
        activities.into_iter().find_map(|(busy, label)| busy.then_some(label))
    }
}

fn build(
    gpu: &Gpu,
    document: &Arc<Document>,
    options: NormalOptions,
    overrides: &Overrides,
    materials: Option<Arc<Materials>>,
) -> Result<Built> {
    let start = Instant::now();
    let normals = document.normals(options);
    let scene = document.monitor().time(Stage::Upload, || {
        let materials = materials.unwrap_or_else(|| Arc::new(Materials::upload(gpu, document.mesh(), overrides)));
        Scene::upload(gpu, Prepared::new(document.mesh(), &normals, options, overrides), materials)
    })?;
    let model = Model {
        document: document.clone(),
        triangles: document.mesh().polygons.triangle_count(),
        outline: scene.outline.clone(),
        bounds: scene.bounds,
        has_normal_map: scene.materials.has_normal_map,
        warnings: [document.warnings(), &scene.materials.warnings].concat(),
        seconds: start.elapsed().as_secs_f64(),
    };
    Ok(Built { model, scene: Arc::new(scene) })
}
