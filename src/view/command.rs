//! The `render` command that gives a view.

use std::path::Path;

use glam::{DVec3, Vec3};

use super::{Camera, ImageOptions, Look, Settings};
use crate::OpenOptions;
use crate::options::name_of;
use crate::orient::OrientOptions;
use crate::survey::Hidden;
use crate::topology::Weld;

/// An option's name and its value: `None` if it is absent, and empty for a switch that is on.
type Word = (&'static str, Option<String>);

pub struct RenderCommand<'a> {
    pub file: &'a Path,
    pub size_px: [u32; 2],
    /// Each side's look, and whether it is repaired.
    pub sides: Vec<(Look, bool)>,
    pub divider: Option<f32>,
    pub settings: Settings,
    pub hidden: &'a Hidden,
    pub images: &'a ImageOptions,
    pub camera: Camera,
    pub origin: DVec3,
    pub open: OpenOptions,
    pub orient: OrientOptions,
}

impl RenderCommand<'_> {
    /// The command as a shell takes it. Options that are as usual are left out.
    pub fn line(&self) -> String {
        let [width, height] = self.size_px;
        let mut words = ["normalscope", "render", &path(self.file), "-o", "view.png"].map(str::to_owned).to_vec();
        let mut sides = self.sides.iter().map(|&side| of_side(side));
        let left = sides.next().unwrap_or_default();
        let split = sides.next().map(|right| differing(right, &left).collect::<Vec<_>>().join(" "));
        let own = [
            ("size", Some(format!("{width}x{height}"))),
            ("camera", list(&self.camera.pose(self.origin))),
            ("up", Some(name_of(&self.camera.up))),
            ("ortho", switch(self.camera.ortho)),
            ("split", split.map(|words| words + " ")),
            ("divider", text(self.divider)),
            ("hide", list(&self.hidden.hide)),
            ("only", list(&self.hidden.only)),
            ("normal-map", self.images.normal_map.as_deref().map(path)),
            ("texture", self.images.texture.as_deref().map(path)),
            ("box-uvs", switch(self.images.box_uvs)),
        ];
        let usual =
            [of_side(Default::default()), of_settings(Default::default()), of_model(Default::default())].concat();
        let all = [own.to_vec(), left, of_settings(self.settings), of_model((self.open, self.orient))].concat();
        words.extend(differing(all, &usual));
        shlex::Quoter::new().allow_nul(true).join(words.iter().map(String::as_str)).unwrap_or_default()
    }
}

fn differing(words: Vec<Word>, usual: &[Word]) -> impl Iterator<Item = String> {
    let spelt = |(name, value): Word| Some([format!("--{name}"), value?]);
    words.into_iter().filter(|word| !usual.contains(word)).filter_map(spelt).flatten().filter(|word| !word.is_empty())
}

fn of_side((look, repaired): (Look, bool)) -> Vec<Word> {
    let Look { shading, reference, colours, normal_maps, map_strength, flip_green, map_space, tangents, normals } =
        look;
    vec![
        ("repaired", on_or_off(repaired)),
        ("shading", Some(name_of(&shading))),
        ("reference", reference.as_ref().map(name_of)),
        ("colours", on_or_off(colours)),
        ("normal-maps", on_or_off(normal_maps)),
        ("map-strength", text(Some(map_strength))),
        ("flip-green", on_or_off(flip_green)),
        ("map-space", Some(name_of(&map_space))),
        ("tangents", Some(name_of(&tangents))),
        ("normals", Some(name_of(&normals.method))),
        // The right side starts from the left's options, so it must be able to undo a crease.
        ("crease", text(normals.crease.or((!normals.uses_stored()).then_some(180.0)))),
        ("rings", text(Some(normals.rings))),
        ("smoothing-groups", on_or_off(normals.smoothing_groups)),
    ]
}

fn of_settings(settings: Settings) -> Vec<Word> {
    let direction = |vector: Vec3| list(&vector.to_array());
    vec![
        ("cull", Some(name_of(&settings.cull))),
        ("vectors", Some(name_of(&settings.vectors))),
        ("vector-length", text(Some(settings.vector_length))),
        ("wireframe", switch(settings.wireframe)),
        ("hard-edges", switch(settings.hard_edges)),
        ("section", text(settings.section)),
        ("see-through", switch(settings.see_through)),
        ("deviation-range", text(settings.deviation_range)),
        ("light", settings.light.and_then(direction)),
        ("headlight", direction(settings.light_in_view)),
        ("background", settings.background.map(|color| format!("{:06x}", u32::from_be_bytes(color) >> 8))),
        ("antialias", on_or_off(settings.antialias)),
    ]
}

fn of_model((OpenOptions { weld, shape, source }, orient): (OpenOptions, OrientOptions)) -> Vec<Word> {
    let weld = match weld {
        Weld::Auto => None,
        Weld::Within(distance) => text(Some(distance)),
        Weld::Off => on_or_off(false),
    };
    vec![
        ("weld", weld),
        ("resolution", text(Some(shape.resolution))),
        ("irregularity", text(Some(shape.irregularity))),
        ("iso", text(source.iso)),
        ("height", text(source.height)),
        ("contour", text(source.contour)),
        ("keep-winding", switch(source.keep_winding)),
        ("nested", Some(name_of(&orient.nested))),
        ("interior", switch(orient.interior)),
    ]
}

/// The command may be run in another folder.
fn path(file: &Path) -> String {
    std::path::absolute(file).ok().filter(|_| file.exists()).as_deref().unwrap_or(file).to_string_lossy().into_owned()
}

fn text(value: Option<impl ToString>) -> Option<String> {
    value.map(|value| value.to_string())
}

fn list(values: &[impl ToString]) -> Option<String> {
    (!values.is_empty()).then(|| values.iter().map(ToString::to_string).collect::<Vec<_>>().join(","))
}

fn switch(is_on: bool) -> Option<String> {
    is_on.then(String::new)
}

fn on_or_off(is_on: bool) -> Option<String> {
    Some(if is_on { "on" } else { "off" }.into())
}
