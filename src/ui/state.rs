//! What passes between the panels and the application.

use std::sync::Arc;

use glam::Vec3;

use super::Dialog;
use crate::diagnose::{Diagnosis, Kind, Spot};
use crate::mesh::{Bounds, Up};
use crate::normals::{Deviation, Method};
use crate::orient::OrientOptions;
use crate::render::{Drawn, NormalMap};
use crate::view::{Camera, CameraOptions, Look, Settings, Vectors};
use crate::{Document, OpenOptions, Rank};

/// Everything that the panels edit.
pub struct Controls {
    /// Left and right. Without a divider only the first shows.
    pub sides: [Side; 2],
    /// The side that the controls set.
    pub active: usize,
    /// Where the right side begins, as a share of the viewport's width.
    pub divider: Option<f32>,
    pub settings: Settings,
    pub camera: Camera,
    pub open: OpenOptions,
    pub orient: OrientOptions,
    pub selection: Option<Selection>,
    pub ranks_methods: bool,
    /// Which of the model's normal maps the panel is about.
    pub map: usize,
    pub shows_texture: bool,
    pub dialog: Option<Dialog>,
    pub(super) movement: Option<Movement>,
    /// The kind that the `N` key brings back.
    pub(super) last_vectors: Vectors,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Side {
    pub faceted: bool,
    /// Its normals are those used when not faceted.
    pub look: Look,
    /// Show the model as it was read, without the edits.
    pub original: bool,
}

impl Side {
    /// The look that is drawn.
    pub fn look(&self) -> Look {
        Look { normals: if self.faceted { Method::Faceted.into() } else { self.look.normals }, ..self.look }
    }

    pub fn choose(&mut self, method: Method) {
        self.faceted = method == Method::Faceted;
        if !self.faceted {
            self.look.normals.method = method;
        }
    }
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
    pub fn new(look: Look, settings: Settings, open: OpenOptions, orient: OrientOptions) -> Self {
        let mut side = Side { look, ..Side::default() };
        side.choose(Method::Auto);
        side.choose(look.normals.method);
        Self {
            sides: [side; 2],
            active: 0,
            divider: None,
            settings,
            camera: Camera::new(CameraOptions::default(), Up::Y),
            open,
            orient,
            selection: None,
            ranks_methods: false,
            map: 0,
            shows_texture: false,
            dialog: None,
            movement: None,
            last_vectors: Vectors::Vertex,
        }
    }

    pub fn side(&self) -> &Side {
        &self.sides[self.active]
    }

    pub fn side_mut(&mut self) -> &mut Side {
        &mut self.sides[self.active]
    }

    pub fn side_count(&self) -> usize {
        1 + usize::from(self.divider.is_some())
    }

    /// The present look goes to the right, with its opposite on the left. Closing keeps the side being set.
    pub(super) fn toggle_split(&mut self) {
        let present = *self.side();
        (self.sides, self.active, self.divider) = match self.divider {
            Some(_) => ([present; 2], 0, None),
            None => ([Side { faceted: !present.faceted, ..present }, present], 1, Some(0.5)),
        };
    }

    pub fn reset_for_new_model(&mut self, camera: Camera) {
        (self.camera, self.movement) = (camera, Some(Movement::Frame { at_once: true }));
        self.selection = None;
        self.sides.iter_mut().for_each(|side| side.original = false);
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
}

/// Everything that the panels only show.
#[derive(Default)]
pub struct Shown<'a> {
    pub name: String,
    pub model: Option<&'a Model>,
    pub diagnosis: Option<&'a Diagnosis>,
    /// The places of the selected finding.
    pub spots: Option<&'a [Spot]>,
    pub ranks: Option<&'a [Rank]>,
    pub edits: Edits,
    pub notice: &'a str,
    pub picture: egui::TextureId,
    pub drawn: Drawn,
    pub progress: Option<Progress>,
}
