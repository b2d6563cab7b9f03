//! See why a mesh shades wrongly, and repair it without changing anything else.
//!
//! ```
//! use normalscope::{Document, normals::Method};
//!
//! let document = Document::open("sample:cube")?;
//! let normals = document.normals(Method::Faceted.into());
//! assert_eq!(normals.values.len(), 6);
//! # Ok::<(), normalscope::Error>(())
//! ```
//!
//! With `default-features = false` the library builds without any graphics crate.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod disjoint_sets;
mod error;
mod finding;
mod monitor;
mod parallel;
mod random;
mod wording;

pub mod diagnose;
mod document;
pub mod formats;
pub mod mesh;
pub mod normal_map;
pub mod normals;
pub mod orient;
mod rays;
pub mod samples;
pub mod sources;
pub mod topology;

#[cfg(feature = "app")]
mod app;
#[cfg(feature = "app")]
#[doc(hidden)]
pub mod cli;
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

pub use document::{Document, OpenOptions, Rank};
pub use error::{Error, Result};
pub use glam;
pub use monitor::{Monitor, Stage};
