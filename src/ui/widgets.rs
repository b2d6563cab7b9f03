//! Controls that take their choices and tooltips from an option's own declaration.

use std::ops::RangeInclusive;

use clap::ValueEnum;
use egui::{Align, Button, ComboBox, Layout, Response, RichText, Slider, Ui};

const LABEL_WIDTH: f32 = 58.0;

/// A value's name on the command line, capitalised.
pub fn name(value: &impl ValueEnum) -> String {
    let mut name = crate::options::name_of(value).replace("mikktspace", "MikkTSpace").replace("uv", "UV");
    name[..1].make_ascii_uppercase();
    name
}

pub fn help(value: &impl ValueEnum) -> String {
    value.to_possible_value().and_then(|value| Some(value.get_help()?.to_string())).unwrap_or_default()
}

/// A section's title, with the key that works it.
pub fn heading(ui: &mut Ui, title: &str, key: &str) {
    ui.add_space(8.0);
    ui.horizontal(|ui| {
        ui.label(RichText::new(title.to_uppercase()).size(11.0).strong());
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| key_cap(ui, key));
    });
}

pub fn key_cap(ui: &mut Ui, key: &str) {
    if !key.is_empty() {
        ui.label(
            RichText::new(format!(" {key} "))
                .monospace()
                .size(11.0)
                .weak()
                .background_color(ui.visuals().extreme_bg_color),
        );
    }
}

/// Buttons that share the panel's width, of which one is on. Each choice has a label and a tooltip.
pub fn segmented<T: PartialEq>(ui: &mut Ui, value: &mut T, choices: Vec<(T, String, String)>) {
    ui.horizontal(|ui| {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (2.0, 2.0);
        let width = (ui.available_width() + 2.0) / choices.len() as f32 - 2.0;
        for (choice, label, tooltip) in choices {
            let button = Button::new(label).selected(*value == choice);
            if ui.add_sized([width.floor(), 22.0], button).on_hover_text(tooltip).clicked() {
                *value = choice;
            }
        }
    });
}

pub fn all_choices<T: ValueEnum>() -> Vec<(T, String, String)> {
    T::value_variants().iter().map(|choice| (choice.clone(), name(choice), help(choice))).collect()
}

/// A label in the left column, and a control that it names.
pub fn row(ui: &mut Ui, label: &str, control: impl FnOnce(&mut Ui) -> Response) -> Response {
    let line = ui.horizontal(|ui| {
        let label = ui.label(label);
        ui.add_space((LABEL_WIDTH - label.rect.width()).max(0.0));
        control(ui).labelled_by(label.id)
    });
    line.inner
}

pub fn drop_down<T: ValueEnum + PartialEq>(ui: &mut Ui, label: &str, value: &mut T, offered: impl Fn(&T) -> bool) {
    let tooltip = help(value);
    let control = |ui: &mut Ui| {
        let list = ComboBox::from_id_salt(label).selected_text(name(value)).width(ui.available_width()).height(420.0);
        let choices = |ui: &mut Ui| {
            for (choice, label, tooltip) in all_choices().into_iter().filter(|(choice, ..)| offered(choice)) {
                ui.selectable_value(value, choice, label).on_hover_text(tooltip);
            }
        };
        list.show_ui(ui, choices).response
    };
    row(ui, label, control).on_hover_text(tooltip);
}

pub fn slider(
    ui: &mut Ui,
    label: &str,
    value: &mut f32,
    range: RangeInclusive<f32>,
    unit: &str,
    tooltip: &str,
) -> Response {
    let control = |ui: &mut Ui| {
        ui.spacing_mut().slider_width = ui.available_width() - 64.0;
        let decimals = if *range.end() <= 1.0 { 2 } else { usize::from(*range.end() <= 20.0 || *range.start() > 0.0) };
        let slider = Slider::new(value, range.clone()).clamping(egui::SliderClamping::Edits);
        ui.add(slider.logarithmic(*range.start() > 0.0).fixed_decimals(decimals).suffix(unit))
    };
    row(ui, label, control).on_hover_text(tooltip)
}

/// A remark in small type.
pub fn hint(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).size(11.5).weak());
}

pub fn whole_slider<T: egui::emath::Numeric>(
    ui: &mut Ui,
    label: &str,
    value: &mut T,
    range: RangeInclusive<T>,
    tooltip: &str,
) {
    let control = |ui: &mut Ui| {
        ui.spacing_mut().slider_width = ui.available_width() - 64.0;
        ui.add(
            Slider::new(value, range.clone())
                .logarithmic(range.end().to_f64() > 64.0)
                .clamping(egui::SliderClamping::Edits),
        )
    };
    row(ui, label, control).on_hover_text(tooltip);
}

/// A check box with its key. Returns whether it was changed.
pub fn switch(ui: &mut Ui, value: &mut bool, label: &str, key: &str, tooltip: &str) -> bool {
    let line = ui.horizontal(|ui| {
        let changed = ui.checkbox(value, label).on_hover_text(tooltip).changed();
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| key_cap(ui, key));
        changed
    });
    line.inner
}
