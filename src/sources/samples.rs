//! The built-in models.

use std::path::{Path, PathBuf};

use super::{bumpy_box, shapes};
use crate::mesh::Mesh;

const PREFIX: &str = "sample:";

/// A built-in model.
#[derive(Debug, Clone, Copy)]
pub struct Sample {
    /// What follows `sample:`.
    pub name: &'static str,
    /// What it shows.
    pub description: &'static str,
    make: fn() -> Mesh,
}

impl Sample {
    /// All of them. The viewer opens on the first.
    pub const ALL: &[Self] = &[
        Self { name: "inverted", description: "A knot with some faces wound the wrong way", make: shapes::faulty_knot },
        Self { name: "sphere", description: "A UV sphere whose faces share no vertices", make: shapes::uv_sphere },
        Self { name: "cube", description: "Six quads on eight vertices", make: shapes::cube },
        Self { name: "torus", description: "A ring of quads", make: shapes::torus },
        Self {
            name: "part",
            description: "A machined fitting with flat, round and chamfered faces",
            make: shapes::part,
        },
        Self { name: "bumpy-box", description: "Six flat faces with a normal map", make: bumpy_box::mesh },
    ];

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

    /// Builds it.
    pub fn mesh(&self) -> Mesh {
        (self.make)()
    }
}
