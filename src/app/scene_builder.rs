//! Keeps the GPU's scene in step with the document and the chosen normals.

use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;

use super::worker::{Wake, Worker};
use crate::normals::NormalOptions;
use crate::render::{Gpu, Materials, Overrides, Prepared, Scene};
use crate::ui::Model;
use crate::{Document, Stage};

/// All that a scene is made from.
#[derive(Clone)]
pub struct Recipe {
    pub document: Arc<Document>,
    pub normals: NormalOptions,
}

impl PartialEq for Recipe {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.document, &other.document) && self.normals == other.normals
    }
}

pub struct Built {
    pub model: Model,
    pub scene: Arc<Scene>,
}

pub struct SceneBuilder {
    worker: Worker<Built>,
    overrides: Overrides,
    asked_for: Option<Recipe>,
    pub built: Option<Built>,
}

impl SceneBuilder {
    pub fn new(overrides: Overrides, wake: Wake) -> Self {
        Self { worker: Worker::new(wake), overrides, asked_for: None, built: None }
    }

    pub fn is_busy(&self) -> bool {
        self.worker.is_busy()
    }

    /// Starts building, unless this is what was last asked for.
    pub fn want(&mut self, gpu: &Gpu, recipe: Recipe) {
        if self.asked_for.replace(recipe.clone()).as_ref() == Some(&recipe) {
            return;
        }
        let same_file = self.built.as_ref().filter(|built| built.model.document.same_origin(&recipe.document));
        let materials = same_file.map(|built| built.scene.materials.clone());
        let (gpu, overrides) = (gpu.clone(), self.overrides.clone());
        self.worker.start(move || build(&gpu, recipe, &overrides, materials));
    }

    /// Takes a finished scene into use, and says whether it is of another file than the last.
    pub fn update(&mut self) -> Result<bool> {
        let Some(built) = self.worker.finished().transpose()? else { return Ok(false) };
        let document = built.model.document.clone();
        Ok(self.built.replace(built).is_none_or(|old| !old.model.document.same_origin(&document)))
    }
}

fn build(gpu: &Gpu, recipe: Recipe, overrides: &Overrides, materials: Option<Arc<Materials>>) -> Result<Built> {
    let (start, document) = (Instant::now(), recipe.document);
    let normals = document.normals(recipe.normals);
    let scene = document.monitor().time(Stage::Upload, || {
        let materials = materials.unwrap_or_else(|| Arc::new(Materials::upload(gpu, document.mesh(), overrides)));
        Scene::upload(gpu, Prepared::new(document.mesh(), &normals, overrides), materials)
    })?;
    let model = Model {
        triangles: document.mesh().polygons.triangle_count(),
        outline: scene.outline.clone(),
        bounds: scene.bounds,
        has_normal_map: scene.materials.has_normal_map,
        warnings: [document.warnings(), &scene.materials.warnings].concat(),
        seconds: start.elapsed().as_secs_f64(),
        document,
    };
    Ok(Built { model, scene: Arc::new(scene) })
}
