//! The bar along the bottom.

use egui::{Align, Label, Layout, ProgressBar, RichText, Ui};

use super::{Action, Shown, theme};
use crate::wording::counted;

pub fn show(ui: &mut Ui, shown: &Shown, actions: &mut Vec<Action>) {
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if let Some(progress) = &shown.progress {
                if progress.can_be_stopped
                    && ui.small_button("Cancel").on_hover_text("Give this up; the model stays as it is").clicked()
                {
                    actions.push(Action::Stop);
                }
                if let Some(fraction) = progress.fraction {
                    ui.add(ProgressBar::new(fraction).desired_width(140.0).desired_height(8.0));
                }
                ui.label(&progress.label);
                ui.ctx().request_repaint_after_secs(0.1);
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                shown.model.map(|model| model_line(ui, model, shown))
            });
        });
    });
}

fn model_line(ui: &mut Ui, model: &super::Model, shown: &Shown) {
    let mesh = model.document.mesh();
    let size = match (model.triangles, mesh.lines.len()) {
        (0, 0) => counted(mesh.points.len(), "point", "points"),
        (0, lines) => counted(lines, "line", "lines"),
        (triangles, _) => counted(triangles, "triangle", "triangles"),
    };
    ui.label(format!("{} · {size} · {:.0} ms", shown.name, model.seconds * 1e3))
        .on_hover_text("The time is that of computing the normals and uploading them");
    if let Some(trouble) = shown.trouble {
        ui.add(Label::new(RichText::new(trouble).color(theme::warning(ui))).truncate());
    } else if !shown.notice.is_empty() {
        ui.add(Label::new(RichText::new(shown.notice).color(theme::sound(ui))).truncate());
    }
    if let Some(first) = model.warnings.first() {
        let more =
            if model.warnings.len() > 1 { format!(" (and {} more)", model.warnings.len() - 1) } else { String::new() };
        let label = Label::new(RichText::new(format!("{first}{more}")).color(theme::warning(ui)));
        ui.add(label.truncate().show_tooltip_when_elided(false)).on_hover_text(model.warnings.join("\n"));
    }
}
