//! One model part of a 3MF: its objects, properties and build.

use std::collections::HashMap;

use glam::{DAffine3, DVec3, Vec2};

use super::UNITS;
use crate::error::{Fault, Outcome};
use crate::formats::xml::{Tag, for_each_known_tag};
use crate::mesh::Color;

/// A component or a build item.
pub struct Reference {
    /// The model part that holds the object; empty for this one.
    pub path: String,
    pub object: u32,
    pub transform: DAffine3,
}

/// A group of properties, and an index into it for each corner of a triangle.
pub type Paint = (u32, [u32; 3]);

#[derive(Default)]
pub struct Object {
    pub id: u32,
    pub name: String,
    pub positions: Vec<DVec3>,
    pub corners: Vec<u32>,
    /// By triangle, where any has its own. It may stop short.
    pub paints: Vec<Option<Paint>>,
    pub paint: Option<Paint>,
    pub components: Vec<Reference>,
}

pub enum Group {
    Materials(Vec<(String, Color)>),
    Colors(Vec<Color>),
    /// The `texture2d` that they are on, and the coordinates.
    Uvs(u32, Vec<Vec2>),
    /// Layers of other groups, of which only the last is shown: that group, and the index into it for each entry.
    Layers(usize, u32, Vec<u32>),
    Texture {
        path: String,
        tiling: [String; 2],
        nearest: bool,
    },
}

/// The namespaces whose elements are read.
const READ: [&str; 6] = ["/core/", "/2013/01", "/displacement/", "/material/", "/production/", "/beamlattice/"];
/// Extensions that hold nothing which depends on a triangle's winding.
const HARMLESS: [&str; 2] = ["/slice/", "/trianglesets/"];

fn is_among(namespace: &str, names: &[&str]) -> bool {
    namespace.contains("/3dmanufacturing/") && names.iter().any(|name| namespace.contains(name))
}

/// Calls `visit` with each tag of a model part, but for those of other extensions, which may use the same names.
pub fn for_each_tag(text: &str, visit: impl FnMut(&Tag) -> Outcome<()>) -> Outcome<()> {
    for_each_known_tag(text, |namespace| is_among(namespace, &READ), visit)
}

#[derive(Default)]
pub struct Model {
    /// In metres.
    pub unit: f64,
    pub objects: Vec<Object>,
    pub groups: HashMap<u32, Group>,
    pub build: Vec<Reference>,
    pub has_beams: bool,
    /// The namespace of an extension that it requires, and that is not known here.
    pub unknown_extension: Option<String>,
    open_group: u32,
}

impl Model {
    pub fn parse(text: &str) -> Outcome<Self> {
        let mut model = Self { unit: UNITS[0].1, ..Self::default() };
        for_each_tag(text, |tag| model.take(tag))?;
        Ok(model)
    }

    #[inline]
    fn take(&mut self, tag: &Tag) -> Outcome<()> {
        match (tag.name, self.objects.last_mut()) {
            ("vertex", Some(object)) => {
                object.positions.push(DVec3::new(tag.number("x")?, tag.number("y")?, tag.number("z")?))
            }
            ("triangle", Some(object)) => object.add_triangle(tag)?,
            ("component", Some(object)) => object.components.push(reference(tag)?),
            ("object", _) => {
                let paint = tag.optional("pid")?.zip(tag.optional("pindex")?).map(|(group, index)| (group, [index; 3]));
                self.objects.push(Object {
                    id: tag.number("id")?,
                    name: tag.text("name").to_string(),
                    paint,
                    ..Object::default()
                });
            }
            ("item", _) => self.build.push(reference(tag)?),
            ("beamlattice", _) => self.has_beams = true,
            ("model", _) => {
                let namespace = |prefix| tag.get(&format!("xmlns:{prefix}")).unwrap_or(prefix);
                let mut required = tag.get("requiredextensions").unwrap_or_default().split_whitespace().map(namespace);
                let is_known = |namespace: &str| is_among(namespace, &READ) || is_among(namespace, &HARMLESS);
                self.unknown_extension = required.find(|namespace| !is_known(namespace)).map(str::to_owned);
                let unit = UNITS.iter().find(|unit| tag.get("unit").is_none_or(|name| name == unit.0));
                self.unit = unit.ok_or_else(|| Fault::new(format!("the unit `{}` is unknown", tag.text("unit"))))?.1;
            }
            _ => self.take_property(tag)?,
        }
        Ok(())
    }

    fn take_property(&mut self, tag: &Tag) -> Outcome<()> {
        let list =
            |name| tag.get(name).unwrap_or_default().split_whitespace().map(|word| word.parse::<u32>().unwrap_or(0));
        let opened = match (tag.name, self.groups.get_mut(&self.open_group)) {
            ("basematerials", _) => Group::Materials(Vec::new()),
            ("colorgroup", _) => Group::Colors(Vec::new()),
            ("texture2dgroup", _) => Group::Uvs(tag.number("texid")?, Vec::new()),
            ("multiproperties", _) => list("pids")
                .enumerate()
                .last()
                .map_or(Group::Colors(Vec::new()), |(layer, group)| Group::Layers(layer, group, Vec::new())),
            ("texture2d", _) => Group::Texture {
                path: tag.text("path"),
                tiling: [tag.text("tilestyleu"), tag.text("tilestylev")],
                nearest: tag.get("filter") == Some("nearest"),
            },
            (name, open) => {
                match (name, open) {
                    ("base", Some(Group::Materials(all))) => {
                        all.push((tag.text("name"), color(tag.get("displaycolor"))))
                    }
                    ("color", Some(Group::Colors(all))) => all.push(color(tag.get("color"))),
                    ("tex2coord", Some(Group::Uvs(_, all))) => all.push(Vec2::new(tag.number("u")?, tag.number("v")?)),
                    ("multi", Some(Group::Layers(layer, _, all))) => {
                        all.push(list("pindices").nth(*layer).unwrap_or(0))
                    }
                    _ => {}
                }
                return Ok(());
            }
        };
        self.open_group = tag.number("id")?;
        self.groups.insert(self.open_group, opened);
        Ok(())
    }
}

impl Object {
    #[inline]
    fn add_triangle(&mut self, tag: &Tag) -> Outcome<()> {
        for name in ["v1", "v2", "v3"] {
            let vertex: u32 = tag.number(name)?;
            if vertex as usize >= self.positions.len() {
                return Err(Fault::new(format!("vertex {vertex} is out of range: there are {}", self.positions.len())));
            }
            self.corners.push(vertex);
        }
        if let Some(first) = tag.optional("p1")?
            && let Some(group) = tag.optional("pid")?.or(self.paint.map(|paint| paint.0))
        {
            let others = tag.optional("p2")?.zip(tag.optional("p3")?).unwrap_or((first, first));
            self.paints.resize(self.corners.len() / 3 - 1, None);
            self.paints.push(Some((group, [first, others.0, others.1])));
        }
        Ok(())
    }
}

fn reference(tag: &Tag) -> Outcome<Reference> {
    // Rows of a matrix that multiplies from the right are the columns of one that multiplies from the left.
    let parse = |text: &str| {
        let numbers: Option<Vec<f64>> = text.split_whitespace().map(|word| word.parse().ok()).collect();
        numbers.and_then(|numbers| numbers.try_into().ok()).map(|numbers| DAffine3::from_cols_array(&numbers))
    };
    let transform = tag
        .get("transform")
        .map_or(Some(DAffine3::IDENTITY), parse)
        .ok_or_else(|| Fault::new("a `transform` is not twelve numbers"))?;
    Ok(Reference { path: tag.text("path"), object: tag.number("objectid")?, transform })
}

/// `#RRGGBB`, with or without alpha.
fn color(text: Option<&str>) -> Color {
    let value = text.and_then(|text| u32::from_str_radix(text.trim().get(1..7)?, 16).ok());
    value.map_or(crate::mesh::UNCOLORED, |value| (value << 8 | 255).to_be_bytes())
}
