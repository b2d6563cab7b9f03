//! Keeping the model's picture up to date: a draft while things move, and full detail once they rest.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::session::Subject;
use crate::render::{Drawn, Gpu, Pane, Renderer, Shot};
use crate::view::{Detail, Settings};

/// Longer than the gaps in a slow drag or between clicks of a wheel.
const REST: Duration = Duration::from_millis(200);

pub struct Viewport {
    pub renderer: Renderer,
    pub drawn: Drawn,
    /// What the renderer's picture shows. While that holds, only the panels are painted.
    pictured: Option<Subject>,
    /// When a draft gives way to the full picture.
    pub due: Option<Instant>,
}

impl Viewport {
    pub fn new(gpu: &Gpu) -> Self {
        Self { renderer: Renderer::new(gpu), drawn: Drawn::default(), pictured: None, due: None }
    }

    pub fn show(&mut self, subject: Subject, must_be_full: bool) -> Result<()> {
        let is_same = self.pictured.as_ref() == Some(&subject);
        if is_same && self.due.is_none_or(|due| Instant::now() < due && !must_be_full) {
            return Ok(());
        }
        let moving = !(is_same || must_be_full || subject.shot.settings.detail == Some(Detail::Full))
            && self.pictured.as_ref().is_some_and(|before| may_go_on(before, &subject));
        let panes: Vec<Pane> =
            subject.panes.iter().map(|(scene, look)| Pane { scene: &scene.0, look: *look }).collect();
        let highlights: Vec<_> = subject.highlights.iter().map(|highlight| &*highlight.0).collect();
        let drawn = self.renderer.draw(&panes, &highlights, &subject.shot, moving);
        (self.pictured, self.due) = (Some(subject), None);
        self.drawn = drawn?;
        self.due = self.drawn.is_draft.then(|| Instant::now() + REST);
        Ok(())
    }
}

/// Whether the change is one that a drag makes, so that more like it will follow.
fn may_go_on(before: &Subject, now: &Subject) -> bool {
    let dragged = |subject: &Subject| {
        let Shot { camera, divider, size_px, settings: Settings { light_in_view, section, vector_length, .. }, .. } =
            subject.shot;
        let panes: Vec<_> = subject.panes.iter().map(|(scene, look)| (scene.clone(), look.map_strength)).collect();
        (camera, divider, size_px, light_in_view, section, vector_length, panes)
    };
    dragged(before) != dragged(now)
}
