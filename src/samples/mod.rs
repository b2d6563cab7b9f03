//! The built-in models.

mod baked;
mod bumpy_box;
mod models;
mod sources;

use std::path::{Path, PathBuf};

use crate::mesh::Mesh;
use crate::sources::{ShapeOptions, Source, shapes};

const PREFIX: &str = "sample:";

#[derive(Debug, Clone, Copy)]
enum Maker {
    Fixed(fn() -> Mesh),
    Shape(fn(ShapeOptions) -> Mesh),
    Source(fn() -> Source),
}

/// What a sample consists of.
pub(crate) enum Content {
    Mesh(Box<Mesh>),
    Source(Source),
}

/// A built-in model.
#[derive(Debug, Clone, Copy)]
pub struct Sample {
    /// What follows `sample:`.
    pub name: &'static str,
    /// What it shows.
    pub description: &'static str,
    make: Maker,
}

impl Sample {
    /// All of them. The viewer opens on the first.
    pub const ALL: &[Self] = &[
        Self::new("inverted", "A knot with some faces wound the wrong way", Maker::Fixed(models::faulty_knot)),
        Self::new("cube", "Six quads on eight vertices", Maker::Fixed(models::cube)),
        Self::new("part", "A machined fitting with flat, round and chamfered faces", Maker::Fixed(models::part)),
        Self::new("sphere", "A UV sphere whose faces share no vertices", Maker::Shape(shapes::uv_sphere)),
        Self::new("icosphere", "A sphere of even triangles", Maker::Shape(shapes::icosphere)),
        Self::new("torus", "A ring of quads", Maker::Shape(shapes::torus)),
        Self::new("cylinder", "A round side between flat ends", Maker::Shape(shapes::cylinder)),
        Self::new("wave", "A wavy sheet", Maker::Shape(shapes::wavy_sheet)),
        Self::new("bevelled-box", "Large flat faces with small bevels", Maker::Shape(shapes::bevelled_box)),
        Self::new("bumpy-box", "Six flat faces with a normal map", Maker::Fixed(bumpy_box::mesh)),
        Self::new("baked", "A bumpy surface beside a flat one that carries its baked map", Maker::Fixed(baked::mesh)),
        Self::new("ball", "A volume whose every level is a sphere", Maker::Source(sources::ball)),
        Self::new("gyroid", "A volume with a winding surface", Maker::Source(sources::gyroid)),
        Self::new("town", "Building footprints wound both ways", Maker::Source(sources::town)),
    ];

    const fn new(name: &'static str, description: &'static str, make: Maker) -> Self {
        Self { name, description, make }
    }

    /// The sample that a path of the form `sample:NAME` names. `None` for any other path.
    pub fn named_by(path: &Path) -> Option<Result<Self, String>> {
        let name = path.to_str()?.strip_prefix(PREFIX)?;
        Some(Self::ALL.iter().find(|sample| sample.name == name).copied().ok_or_else(|| {
            let names: Vec<&str> = Self::ALL.iter().map(|sample| sample.name).collect();
            format!("there is no such sample; choose from {}", names.join(", "))
        }))
    }

    /// The path that opens it.
    pub fn path(&self) -> PathBuf {
        format!("{PREFIX}{}", self.name).into()
    }

    /// Whether [`ShapeOptions`] bear on it.
    pub fn is_adjustable(&self) -> bool {
        matches!(self.make, Maker::Shape(_))
    }

    pub(crate) fn content(&self, options: ShapeOptions) -> Content {
        match self.make {
            Maker::Fixed(make) => Content::Mesh(Box::new(make())),
            Maker::Shape(make) => Content::Mesh(Box::new(make(options))),
            Maker::Source(make) => Content::Source(make()),
        }
    }
}
