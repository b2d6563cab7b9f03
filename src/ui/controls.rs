//! The state that the panels edit.

use egui::{Pos2, Rect, vec2};
use glam::Vec3;

use super::{Dialog, Model};
use crate::OpenOptions;
use crate::diagnose::Kind;
use crate::inspect::{Pick, Reach, Selection, Sight};
use crate::mesh::{Bounds, Up};
use crate::normals::Method;
use crate::orient::OrientOptions;
use crate::survey::Hidden;
use crate::view::{Camera, CameraOptions, Look, Preferences, Settings, Standard, Theme, Vectors, palette};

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
    pub finding: Option<Chosen>,
    pub selection: Option<Selection>,
    pub hidden: Hidden,
    pub preferences: Preferences,
    /// Where the picture is, in points.
    pub viewport: Rect,
    pub ranks_methods: bool,
    /// Which of the model's normal maps the panel is about.
    pub map: usize,
    pub shows_texture: bool,
    pub dialog: Option<Dialog>,
    pub(super) movement: Option<Movement>,
    pub(super) typed_face: String,
    /// The last scroll came from a trackpad, where it turns the model and a pinch zooms.
    pub(super) scrolls_by_fingers: bool,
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
pub struct Chosen {
    pub kind: Kind,
    pub spot: Option<usize>,
}

/// A change of camera that waits for the viewport's shape or for the places to show, or is under way.
#[derive(Clone, Copy)]
pub(super) enum Movement {
    To(Camera),
    FrameBox(Bounds),
    ToPick,
    Frame { at_once: bool },
    ToFinding,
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
            finding: None,
            selection: None,
            hidden: Hidden::default(),
            preferences: Preferences::default(),
            viewport: Rect::NOTHING,
            ranks_methods: false,
            map: 0,
            shows_texture: false,
            dialog: None,
            movement: None,
            typed_face: String::new(),
            scrolls_by_fingers: false,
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

    /// The camera is fitted to the model unless it `is_placed`.
    pub fn reset_for_new_model(&mut self, camera: Camera, is_placed: bool) {
        (self.camera, self.movement) = (camera, (!is_placed).then_some(Movement::Frame { at_once: true }));
        (self.finding, self.selection) = (None, None);
        self.sides.iter_mut().for_each(|side| side.original = false);
    }

    /// The settings with the theme's ground.
    pub fn drawn_settings(&self) -> Settings {
        let [red, green, blue] = palette::LIGHT_GROUND;
        let ground = (self.preferences.theme == Theme::Light).then_some([red, green, blue, 255]);
        Settings { background: self.settings.background.or(ground), ..self.settings }
    }

    pub fn sight(&self) -> Sight {
        let (Settings { section, cull, .. }, size) = (self.settings, self.viewport.size());
        let size = glam::vec2(size.x, size.y).as_dvec2();
        Sight { camera: self.camera, size, section, cull, hidden: self.hidden.clone(), orient: self.orient }
    }

    /// Gives a point's place in the window and its clip `w`, unless it is behind the eye.
    pub(super) fn projector(&self, model: &Model) -> impl Fn(Vec3) -> Option<(Pos2, f64)> + use<> {
        let (rect, clip_from_model) =
            (self.viewport, self.camera.clip_from_model(self.viewport.aspect_ratio().into(), model.bounds));
        move |point| {
            let clipped = clip_from_model * point.as_dvec3().extend(1.0);
            let seen = (clipped / clipped.w).as_vec4();
            (clipped.w > 1e-3 && seen.is_finite())
                .then(|| (rect.center() + vec2(seen.x, -seen.y) * rect.size() / 2.0, clipped.w))
        }
    }

    /// The face or vertex that was clicked last.
    pub fn pick(&self) -> Option<Pick> {
        match self.selection.as_ref()? {
            Selection::Picked(picks, _) => picks.last().copied(),
            Selection::Seen { .. } => None,
        }
    }

    /// A click that `adds` keeps the earlier picks, and takes its face out if it was among them.
    pub fn take_pick(&mut self, pick: Option<Pick>, adds: bool) {
        let (mut picks, reach) = match self.selection.take() {
            Some(Selection::Picked(picks, reach)) => (if adds { picks } else { Vec::new() }, reach),
            _ => (Vec::new(), Reach::Face),
        };
        let taken_out = picks.extract_if(.., |earlier| pick.is_some_and(|pick| pick.face == earlier.face)).count();
        picks.extend(pick.filter(|_| taken_out == 0));
        self.selection = (!picks.is_empty()).then_some(Selection::Picked(picks, reach));
    }

    pub fn fly(&mut self, change: impl FnOnce(&mut Camera)) {
        let mut goal = self.camera;
        change(&mut goal);
        self.movement = Some(Movement::To(goal));
    }

    pub(super) fn fly_to(&mut self, view: Standard) {
        self.fly(|camera| camera.move_to(view));
    }

    pub(super) fn select(&mut self, chosen: Option<Chosen>) {
        (self.finding, self.movement) = (chosen, chosen.map(|_| Movement::ToFinding));
    }

    /// Moves on by `step` among the selected finding's `count` places, going round at the ends.
    pub(super) fn step_through(&mut self, count: usize, step: isize) {
        if let Some(chosen) = self.finding.filter(|_| count > 0) {
            let place = chosen.spot.map_or(step.min(0), |present| present as isize + step);
            self.select(Some(Chosen { spot: Some(place.rem_euclid(count as isize) as usize), ..chosen }));
        }
    }
}
