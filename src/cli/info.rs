//! `normalscope info`

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use serde::Serialize;

use super::{Status, report};
use crate::wording::grouped;
use crate::{Document, Monitor, OpenOptions};

#[derive(clap::Args)]
pub struct Info {
    /// Meshes, or `sample:NAME`
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Print one JSON object for each file
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    open: OpenOptions,
}

#[derive(Serialize)]
pub struct Summary {
    file: String,
    vertices: usize,
    polygons: usize,
    triangles: usize,
    area: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    metres_per_unit: Option<f64>,
    /// Absent if no position is finite.
    bounds: Option<Corners>,
}

#[derive(Serialize)]
struct Corners {
    min: [f64; 3],
    max: [f64; 3],
}

impl Summary {
    pub fn of(document: &Document) -> Self {
        let mesh = document.mesh();
        let (bounds, placed) = (mesh.bounds(), |offset| mesh.decimal_position(offset).to_array());
        Self {
            file: document.path().to_string_lossy().into_owned(),
            vertices: document.vertex_count(),
            polygons: mesh.polygons.len(),
            triangles: mesh.polygons.triangle_count(),
            area: mesh.area(),
            metres_per_unit: mesh.unit,
            bounds: (!bounds.is_empty()).then(|| Corners { min: placed(bounds.min), max: placed(bounds.max) }),
        }
    }

    fn table(&self) -> String {
        let counts = [("vertices", self.vertices), ("polygons", self.polygons), ("triangles", self.triangles)];
        let mut rows = counts.map(|(name, count)| (name, grouped(count))).to_vec();
        rows.push(("area", format!("{:?}", self.area as f32)));
        rows.extend(self.metres_per_unit.map(|metres| ("unit", format!("{metres} m"))));
        rows.extend(self.bounds.iter().map(|Corners { min, max }| ("bounds", format!("{min:?} to {max:?}"))));
        rows.iter()
            .fold(crate::error::printable(&self.file), |text, (name, value)| format!("{text}\n  {name:10} {value}"))
    }
}

impl Info {
    pub fn run(self, monitor: &Arc<Monitor>) -> Result<Status> {
        let mut status = Status::Done;
        for file in &self.files {
            match report::open(file, self.open, monitor).map(|document| Summary::of(&document)) {
                Ok(summary) if self.json => report::line(serde_json::to_string(&summary)?)?,
                Ok(summary) => report::line(summary.table())?,
                Err(error) => {
                    report::error(&error);
                    status = Status::Failed;
                }
            }
        }
        Ok(status)
    }
}
