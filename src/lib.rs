//! See why a mesh shades wrongly, and repair it without changing anything else.
//!
//! A [`Document`] is a model that has been read from a file, or made from your own arrays. It never
//! changes: a repair gives a new one, which shares the rest.
//!
//! # Repairing a file
//!
//! ```
//! use normalscope::{Document, diagnose::Kind};
//! # let folder = tempfile::tempdir()?;
//! # let (input, output) = (folder.path().join("part.obj"), folder.path().join("mended.obj"));
//! # std::fs::write(&input, "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\nf 1 2 4\nf 2 3 4\nf 3 1 4\n")?;
//!
//! let document = Document::open(&input)?;
//! let diagnosis = document.diagnose(Default::default());
//! assert_eq!(diagnosis.finding(Kind::InvertedFaces).unwrap().file_faces, [0]);
//! document.repaired(&diagnosis).save(&output)?;
//! assert!(!Document::open(&output)?.diagnose(Default::default()).has_errors());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Normals and tangents for your own arrays
//!
//! ```
//! use normalscope::glam::{Vec2, Vec3, Vec4};
//! use normalscope::mesh::{Attribute, Mesh};
//! use normalscope::normals::{Method, TangentSource, normals, tangents};
//! use normalscope::topology::{Weld, weld};
//!
//! let mut mesh = Mesh::from_triangles(&[[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [0.0, 2.0, 0.0]], &[[0, 1, 2]]).unwrap();
//! mesh.uvs = Some(Attribute::per_vertex(vec![Vec2::ZERO, Vec2::X, Vec2::Y]));
//! let normals = normals(&mesh, &weld(&mesh, Weld::Auto), Method::Angle.into());
//! let tangents = tangents(&mesh, &normals, TangentSource::Mikktspace).unwrap();
//! for corner in mesh.polygons.corners_of(0) {
//!     assert_eq!(normals.get(corner), Some(Vec3::Z));
//!     assert_eq!(tangents.get(corner), Some(Vec4::new(1.0, 0.0, 0.0, 1.0)));
//! }
//! ```
//!
//! [`Document::from_mesh`] lets such a mesh be diagnosed, repaired and written with [`Document::export`].
//!
//! With `default-features = false` the library builds without any graphics crate.

#![forbid(unsafe_code)]
#![warn(missing_docs)]
// Parts of the core serve only the application. The build that has it reports what nothing uses.
#![cfg_attr(not(feature = "app"), allow(dead_code, unused_imports))]

pub mod diagnose;
pub mod mesh;
pub mod normals;
pub mod topology;

mod disjoint_sets;
mod document;
mod error;
mod finding;
mod formats;
mod monitor;
mod normal_map;
mod orient;
mod parallel;
mod random;
mod rays;
mod samples;
mod sources;
mod wording;

#[cfg(feature = "app")]
mod app;
#[cfg(feature = "app")]
mod cli;
#[cfg(feature = "app")]
mod inspect;
#[cfg(feature = "app")]
mod options;
#[cfg(feature = "app")]
mod render;
#[cfg(feature = "app")]
mod survey;
#[cfg(feature = "app")]
mod ui;
#[cfg(feature = "app")]
mod view;

#[cfg(feature = "app")]
#[doc(hidden)]
pub use cli::main;
pub use document::{Document, OpenOptions, Rank};
pub use error::{Error, Result};
pub use formats::Format;
pub use glam;
pub use monitor::{Monitor, Stage};
pub use orient::{Nested, OrientOptions};
pub use sources::{ShapeOptions, SourceOptions};
