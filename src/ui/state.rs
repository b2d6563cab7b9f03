//! What passes between the panels and the application.

use std::path::PathBuf;
use std::sync::Arc;

use glam::Vec3;

use crate::Document;
use crate::mesh::{Bounds, Up};
use crate::normals::{Method, NormalOptions};
use crate::render::Drawn;
use crate::view::{Camera, CameraOptions, Settings, Vectors};

/// Everything that the panels edit.
pub struct Controls {
    pub faceted: bool,
    /// The normals to use when not faceted.
    pub smooth: NormalOptions,
    pub settings: Settings,
    pub camera: Camera,
    pub dialog: Option<Dialog>,
    pub(super) movement: Option<Movement>,
    /// The kind that the `N` key brings back.
    pub(super) last_vectors: Vectors,
}

/// A change of camera that waits for the viewport's shape, or is under way.
pub(super) enum Movement {
    Frame { at_once: bool },
    Flight { from: Camera, to: Camera, start: f64 },
}

impl Controls {
    pub fn new(normals: NormalOptions, settings: Settings) -> Self {
        let faceted = normals.method == Method::Faceted;
        Self {
            faceted,
            smooth: NormalOptions { method: if faceted { Method::Auto } else { normals.method }, ..normals },
            settings,
            camera: Camera::new(CameraOptions::default(), Up::Y),
            dialog: None,
            movement: None,
            last_vectors: Vectors::Vertex,
        }
    }

    pub fn normals(&self) -> NormalOptions {
        if self.faceted { Method::Faceted.into() } else { self.smooth }
    }

    /// Starts afresh for a new model.
    pub fn reset_camera(&mut self, camera: Camera) {
        (self.camera, self.movement) = (camera, Some(Movement::Frame { at_once: true }));
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Dialog {
    Keys,
    Error(String),
    /// Stands in where the desktop has no file dialog.
    TypePath(String),
}

/// What the panels ask of the application.
#[derive(Debug, Clone, PartialEq)]
pub enum Action {
    ChooseFile,
    Open(PathBuf),
    Quit,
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
    pub model: Option<&'a Model>,
    pub picture: egui::TextureId,
    pub drawn: Drawn,
    pub progress: Option<Progress>,
}
