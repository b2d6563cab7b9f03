//! `normalscope map`

mod check;
mod make;

use std::sync::Arc;

use anyhow::Result;

use super::Status;
use crate::Monitor;

#[derive(clap::Subcommand)]
pub enum Map {
    /// Tell OpenGL from DirectX, and find what is wrong with normal maps
    Check(check::Check),
    /// Flip green, renormalise, undo gamma or rebuild Z, keeping the bit depth and alpha
    Convert(make::Convert),
    /// Make a normal map from a height image
    FromHeight(make::FromHeight),
    /// Bake a detailed mesh's normals on to a plain mesh with UVs
    Bake(make::Bake),
}

impl Map {
    pub fn run(self, monitor: &Arc<Monitor>) -> Result<Status> {
        match self {
            Self::Check(check) => check.run(monitor),
            Self::Convert(convert) => convert.run(monitor).map(|()| Status::Done),
            Self::FromHeight(from_height) => from_height.run(monitor).map(|()| Status::Done),
            Self::Bake(bake) => bake.run(monitor).map(|()| Status::Done),
        }
    }
}
