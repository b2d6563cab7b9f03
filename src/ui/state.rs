//! What passes between the panels and the application.

use std::path::PathBuf;
use std::sync::Arc;

use glam::Vec3;

use crate::Document;
use crate::diagnose::{Diagnosis, Kind, Spot};
use crate::mesh::{Bounds, Up};
use crate::normals::{Method, NormalOptions};
use crate::orient::OrientOptions;
use crate::render::Drawn;
use crate::view::{Camera, CameraOptions, Settings, Vectors};

/// Everything that the panels edit.
pub struct Controls {
    pub faceted: bool,
    /// The normals to use when not faceted.
    pub smooth: NormalOptions,
    pub settings: Settings,
    pub camera: Camera,
    pub orient: OrientOptions,
    pub selection: Option<Selection>,
    /// Show the model as it was read, without the edits.
    pub show_original: bool,
    pub dialog: Option<Dialog>,
    pub(super) movement: Option<Movement>,
    /// The kind that the `N` key brings back.
    pub(super) last_vectors: Vectors,
}

/// The finding that is highlighted, and which of its places is in view.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Selection {
    pub kind: Kind,
    pub spot: Option<usize>,
}

/// A change of camera that waits for the viewport's shape or for the places to show, or is under way.
pub(super) enum Movement {
    Frame { at_once: bool },
    ToSelection,
    Flight { from: Camera, to: Camera, start: f64 },
}

impl Controls {
    pub fn new(normals: NormalOptions, settings: Settings, orient: OrientOptions) -> Self {
        let faceted = normals.method == Method::Faceted;
        Self {
            faceted,
            smooth: NormalOptions { method: if faceted { Method::Auto } else { normals.method }, ..normals },
            settings,
            camera: Camera::new(CameraOptions::default(), Up::Y),
            orient,
            selection: None,
            show_original: false,
            dialog: None,
            movement: None,
            last_vectors: Vectors::Vertex,
        }
    }

    pub fn normals(&self) -> NormalOptions {
        if self.faceted { Method::Faceted.into() } else { self.smooth }
    }

    pub fn reset_for_new_model(&mut self, camera: Camera) {
        (self.camera, self.movement) = (camera, Some(Movement::Frame { at_once: true }));
        (self.selection, self.show_original) = (None, false);
    }

    pub(super) fn select(&mut self, selection: Option<Selection>) {
        (self.selection, self.movement) = (selection, selection.map(|_| Movement::ToSelection));
    }

    /// Moves on by `step` among the selected finding's `count` places, going round at the ends.
    pub(super) fn step_through(&mut self, count: usize, step: isize) {
        if let Some(selection) = self.selection.filter(|_| count > 0) {
            let place = selection.spot.map_or(step.min(0), |present| present as isize + step);
            self.select(Some(Selection { spot: Some(place.rem_euclid(count as isize) as usize), ..selection }));
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Dialog {
    Keys,
    Error(String),
    /// Stands in where the desktop has no file dialog.
    TypePath(Purpose, String),
    /// The typed path exists.
    Replace(Action),
    /// The action would drop edits.
    Unsaved(Action),
}

/// What a path is chosen for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Open,
    SaveAs,
    Export,
}

impl Purpose {
    pub fn action(self, path: PathBuf) -> Action {
        match self {
            Self::Open => Action::Open(path),
            Self::SaveAs => Action::SaveAs(path),
            Self::Export => Action::Export(path),
        }
    }
}

/// What the panels ask of the application.
#[derive(Debug, Clone, PartialEq)]
pub enum Action {
    Choose(Purpose),
    Open(PathBuf),
    Fix,
    Undo,
    Redo,
    Save,
    SaveAs(PathBuf),
    Export(PathBuf),
    SaveAnd(Box<Action>),
    DiscardAnd(Box<Action>),
    /// The user backed out of choosing a path.
    Cancel,
    Quit,
}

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
    pub has_normal_map: bool,
    pub warnings: Vec<String>,
    /// How long its normals and buffers took.
    pub seconds: f64,
}

/// Work in the background.
pub struct Progress {
    pub label: String,
    pub fraction: Option<f32>,
}

/// Everything that the panels only show.
#[derive(Default)]
pub struct Shown<'a> {
    pub name: String,
    pub model: Option<&'a Model>,
    pub diagnosis: Option<&'a Diagnosis>,
    /// The places of the selected finding.
    pub spots: Option<&'a [Spot]>,
    pub edits: Edits,
    pub notice: &'a str,
    pub picture: egui::TextureId,
    pub drawn: Drawn,
    pub progress: Option<Progress>,
}
