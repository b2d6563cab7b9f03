//! The panels, worked through their accessible labels.

use std::sync::Arc;

use egui::{Key, Modifiers, Role};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};

use super::*;
use crate::Document;
use crate::diagnose::{self, Kind, Spot};
use crate::normals::Method;
use crate::view::{Cull, Settings, Shading, Vectors};

struct State {
    controls: Controls,
    model: Model,
    survey: Arc<crate::survey::Survey>,
    spots: Vec<Spot>,
    edits: Edits,
    actions: Vec<Action>,
}

fn panels(sample: &str) -> Harness<'static, State> {
    let document = Arc::new(Document::open(sample).unwrap());
    let (mesh, survey) = (document.mesh().clone(), document.survey(Default::default()).clone());
    let spots =
        survey.diagnosis.findings.first().map_or(Vec::new(), |finding| diagnose::spots(document.surface(), finding));
    let images = mesh.materials.iter().filter_map(|material| Some(&material.normal_map.as_ref()?.image));
    let maps = images.map(|image| Arc::new(crate::render::NormalMap::new(&mesh, image, image.pixels().unwrap())));
    let ranks = document.compare(Method::reference_for(&mesh), Default::default());
    let model = Model {
        document,
        triangles: mesh.polygons.triangle_count(),
        outline: mesh.positions.to_vec(),
        bounds: mesh.bounds(),
        maps: maps.collect(),
        deviation: None,
        shares_no_vertices: false,
        warnings: Vec::new(),
        seconds: 0.0,
    };
    let controls = Controls::new(Default::default(), Settings::default(), Default::default(), Default::default());
    let state = State { controls, model, survey, spots, edits: Edits::default(), actions: Vec::new() };
    let pass = move |ui: &mut Ui, state: &mut State| {
        let spots = state.controls.finding.map(|_| state.spots.as_slice());
        let (document, options) = (&state.model.document, state.controls.side().look().normals);
        let report = state
            .controls
            .pick()
            .and_then(|pick| crate::inspect::Report::new(document, pick, options, &document.normals(options)));
        let shown = Shown {
            report: report.as_ref(),
            selected: state
                .controls
                .selection
                .as_ref()
                .map(|selection| selection.faces(document, state.controls.orient).len()),
            model: Some(&state.model),
            survey: Some(&state.survey),
            spots,
            ranks: Some(&ranks),
            edits: state.edits,
            ..Shown::default()
        };
        state.actions.extend(show(ui, &mut state.controls, &shown));
    };
    Harness::builder()
        .with_size([1280.0, 800.0])
        .with_max_steps(20)
        .with_context_setup(apply_theme)
        .build_ui_state(pass, state)
}

fn click(harness: &mut Harness<State>, label: &str) {
    harness.get_all_by_label(label).last().unwrap().click();
    harness.run();
}

fn press(harness: &mut Harness<State>, key: Key) {
    harness.key_press(key);
    harness.run();
}

#[test]
fn the_panel_chooses_normals() {
    let mut harness = panels("sample:torus");
    click(&mut harness, "Method");
    click(&mut harness, "Max");
    harness.get_by_role_and_label(Role::Slider, "Crease").set_value_accesskit(45.0);
    harness.run();
    let chosen = harness.state().controls.side().look().normals;
    assert_eq!((chosen.method, chosen.crease), (Method::Max, Some(45.0)));
    click(&mut harness, "Faceted");
    assert_eq!(harness.state().controls.side().look().normals.method, Method::Faceted);
    press(&mut harness, Key::S);
    assert_eq!(harness.state().controls.side().look().normals, chosen);
}

#[test]
fn the_panel_and_the_keys_set_the_picture() {
    let mut harness = panels("sample:bumpy-box");
    for label in ["Show", "Orientation", "Back", "Corner", "Wireframe", "Apply the map"] {
        click(&mut harness, label);
    }
    let Settings { cull, vectors, wireframe, .. } = harness.state().controls.settings;
    let crate::view::Look { shading, normal_maps, .. } = harness.state().controls.side().look;
    assert_eq!(
        (shading, cull, vectors, wireframe, normal_maps),
        (Shading::Orientation, Cull::Back, Vectors::Corner, true, false)
    );
    press(&mut harness, Key::N);
    assert_eq!(harness.state().controls.settings.vectors, Vectors::None);
    press(&mut harness, Key::N);
    assert_eq!(harness.state().controls.settings.vectors, Vectors::Corner);
    click(&mut harness, "Light");
    assert!(harness.state().controls.settings.light_in_view.distance(glam::Vec3::Z) < 1e-3);
}

#[test]
fn the_axes_turn_the_camera() {
    let mut harness = panels("sample:cube");
    click(&mut harness, "Look from +x");
    assert!(harness.state().controls.camera.model_from_view().z_axis.distance(glam::DVec3::X) < 1e-9);
}

#[test]
fn a_finding_is_stepped_through_place_by_place() {
    let mut harness = panels("sample:inverted");
    click(&mut harness, "87 faces point inward");
    assert_eq!(harness.state().controls.finding.unwrap().kind, Kind::InvertedFaces);
    harness.get_by_label("In 5 places");
    click(&mut harness, "Previous");
    harness.get_by_label_contains("Place 5 of 5");
    let State { controls, spots, .. } = harness.state();
    assert_eq!(controls.camera.target, spots[4].bounds.center().as_dvec3());
    assert!(
        controls.camera.model_from_view().z_axis.dot(spots[4].facing.as_dvec3()) < -0.99,
        "the red side is in view"
    );
    click(&mut harness, "Next");
    harness.get_by_label_contains("Place 1 of 5");
}

#[test]
fn buttons_and_shortcuts_become_actions() {
    let mut harness = panels("sample:inverted");
    assert!(harness.get_by_label("Undo").accesskit_node().is_disabled());
    harness.state_mut().edits = Edits { can_undo: true, can_redo: true, unsaved: true };
    harness.run();
    for label in ["Fix", "Undo", "Redo", "Save", "Samples", "cube"] {
        click(&mut harness, label);
    }
    harness.key_press_modifiers(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
    harness.run();
    let expected = [
        Action::Fix,
        Action::Undo,
        Action::Redo,
        Action::Save,
        Action::Open("sample:cube".into()),
        Action::Choose(Purpose::SaveAs),
    ];
    assert_eq!(harness.state().actions, expected);
    assert!(!harness.state().controls.side().faceted);
}

#[test]
fn unsaved_edits_are_dropped_only_on_request() {
    let quit = || Box::new(Action::Quit);
    for (label, expected) in
        [("Save", Action::SaveAnd(quit())), ("Discard", Action::DiscardAnd(quit())), ("Cancel", Action::Cancel)]
    {
        let mut harness = panels("sample:cube");
        harness.state_mut().controls.dialog = Some(Dialog::Unsaved(Action::Quit));
        harness.run();
        click(&mut harness, label);
        assert_eq!((&harness.state().actions, &harness.state().controls.dialog), (&vec![expected], &None));
    }
}

#[test]
fn each_side_of_the_split_view_has_its_own_method() {
    let mut harness = panels("sample:torus");
    for label in ["Split view", "Rank all methods", "Area-angle", "Left", "Heat map of the error"] {
        click(&mut harness, label);
    }
    let looks = harness.state().controls.sides.map(|side| (side.look().normals.method, side.look().shading));
    assert_eq!(looks, [(Method::Faceted, Shading::Deviation), (Method::AreaAngle, Shading::Diffuse)]);
    let grip = harness.get_by_label("Divider").rect().center();
    for step in [Harness::hover_at, Harness::drag_at] {
        step(&harness, grip);
        harness.run();
    }
    harness.hover_at(grip + egui::vec2(200.0, 0.0));
    harness.run();
    assert!((harness.state().controls.divider.unwrap() - 0.75).abs() < 0.02);
}

#[test]
fn the_map_section_gives_a_verdict_repairs_and_the_vector_under_the_cursor() {
    let mut harness = panels("sample:bumpy-box");
    harness.get_by_label_contains("OpenGL (green up)");
    for label in ["Flip green", "Texture panel"] {
        click(&mut harness, label);
    }
    assert!(matches!(harness.state().actions[..], [Action::ConvertMap(conversion)] if conversion.flip_green));
    harness.hover_at(harness.get_by_label("The normal map").rect().lerp_inside(egui::vec2(0.5, 0.37)));
    harness.run();
    // Half way up the dome, whose radius is 0.26 of the image.
    harness.get_by_label_contains(", +0.50, +0.8");
}

#[test]
fn a_face_is_found_by_its_number_and_reversed() {
    let mut harness = panels("sample:cube");
    harness.get_by_role_and_label(Role::TextInput, "Go to face").focus();
    harness.run();
    harness.get_by_role_and_label(Role::TextInput, "Go to face").type_text("4");
    harness.run();
    press(&mut harness, Key::Enter);
    let State { controls, model, .. } = harness.state();
    assert_eq!(controls.pick().unwrap().face, 4);
    let facing = model.document.surface().face_normal(4).unwrap().as_dvec3();
    assert!(controls.camera.model_from_view().z_axis.distance(facing) < 1e-6);
    harness.get_by_label("right");
    click(&mut harness, "Shell");
    click(&mut harness, "Reverse 6 faces");
    assert_eq!(harness.state().actions, [Action::Reverse]);
}

#[test]
fn the_outline_hides_isolates_and_frames() {
    let mut harness = panels("sample:town");
    click(&mut harness, "Show Solid 1");
    assert_eq!(harness.state().controls.hidden.hide, [1]);
    click(&mut harness, "Only Solid 2");
    assert_eq!(harness.state().controls.hidden, crate::survey::Hidden { only: vec![2], hide: Vec::new() });
    click(&mut harness, "Solid 2");
    let middle = harness.state().survey.outline.shells[2].tally.bounds.center();
    assert_eq!(harness.state().controls.camera.target, middle.as_dvec3());
    click(&mut harness, "Show all");
    assert!(harness.state().controls.hidden.is_empty());
}

#[test]
fn a_new_section_takes_away_the_near_half() {
    let mut harness = panels("sample:cube");
    harness.state_mut().controls.camera.look_from(glam::DVec3::NEG_X);
    press(&mut harness, Key::X);
    let middle = harness.state().model.bounds.center().x;
    assert_eq!(harness.state().controls.settings.section, format!("-x={middle}").parse().ok());
}

#[test]
fn two_fingers_turn_the_model_and_a_wheel_zooms() {
    for (source, turns) in [(egui::MouseWheelSource::Trackpad, true), (egui::MouseWheelSource::Wheel, false)] {
        let mut harness = panels("sample:cube");
        let before = harness.state().controls.camera;
        harness.get_by_label("The model").hover();
        let (unit, phase) = (egui::MouseWheelUnit::Point, egui::TouchPhase::Move);
        harness.event(egui::Event::MouseWheel {
            unit,
            delta: egui::vec2(0.0, 30.0),
            phase,
            source,
            modifiers: Modifiers::NONE,
        });
        harness.run();
        let after = harness.state().controls.camera;
        assert_eq!(
            (after.model_from_view() != before.model_from_view(), after.half_height == before.half_height),
            (turns, turns)
        );
    }
}

#[test]
fn every_control_has_an_accessible_label() {
    for sample in ["sample:bumpy-box", "sample:ball", "sample:town", "sample:inverted"] {
        let mut harness = panels(sample);
        harness.state_mut().controls.take_pick(Some(crate::inspect::Pick { face: 0, vertex: None }), false);
        [Key::X, Key::N, Key::V].into_iter().for_each(|key| press(&mut harness, key));
        click(&mut harness, "More");
        for role in [Role::Button, Role::CheckBox, Role::Slider, Role::ComboBox, Role::TextInput, Role::SpinButton] {
            for control in harness.query_all_by_role(role) {
                assert!(
                    control.accesskit_node().label().is_some_and(|label| !label.is_empty()),
                    "{control:?} in {sample}"
                );
            }
        }
    }
}
