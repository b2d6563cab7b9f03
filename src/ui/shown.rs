//! What the application gives the panels to show.

use std::sync::Arc;

use glam::Vec3;

use super::Files;
use crate::diagnose::Spot;
use crate::inspect::Report;
use crate::mesh::Bounds;
use crate::normals::Deviation;
use crate::render::{Drawn, NormalMap};
use crate::survey::Survey;
use crate::{Document, Rank};

#[derive(Debug, Clone, Copy, Default)]
pub struct Edits {
    pub can_undo: bool,
    pub can_redo: bool,
    pub unsaved: bool,
}

/// The model on screen.
pub struct Model {
    pub document: Arc<Document>,
    pub triangles: usize,
    /// Points whose hull holds all that is drawn.
    pub outline: Vec<Vec3>,
    pub bounds: Bounds,
    pub maps: Vec<Arc<NormalMap>>,
    /// Present while the heat map shows.
    pub deviation: Option<Deviation>,
    /// Welding is off, and without it no face touches another.
    pub shares_no_vertices: bool,
    pub warnings: Vec<String>,
    /// How long its normals and buffers took.
    pub seconds: f64,
}

/// Work in the background.
pub struct Progress {
    pub label: String,
    pub fraction: Option<f32>,
    pub can_be_stopped: bool,
}

/// Everything that the panels only show.
#[derive(Default)]
pub struct Shown<'a> {
    pub name: String,
    pub model: Option<&'a Model>,
    pub survey: Option<&'a Survey>,
    pub report: Option<&'a Report>,
    /// How many faces are selected, once that is known.
    pub selected: Option<usize>,
    /// The places of all faults, in the see-through view.
    pub fault_spots: &'a [Spot],
    pub files: Files<'a>,
    /// The places of the selected finding.
    pub spots: Option<&'a [Spot]>,
    pub ranks: Option<&'a [Rank]>,
    pub edits: Edits,
    pub notice: &'a str,
    /// What went wrong without stopping anything.
    pub trouble: Option<&'a str>,
    pub drawn: Drawn,
    pub progress: Option<Progress>,
}
