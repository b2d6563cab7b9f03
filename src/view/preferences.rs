//! What the viewer remembers from one run to the next.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

const MOST_RECENT: usize = 10;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Theme {
    /// Light text on a dark ground
    #[default]
    Dark,
    /// Dark text on a light ground
    Light,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    pub theme: Theme,
    pub grid: bool,
    /// The latest first.
    pub recent: Vec<PathBuf>,
}

impl Default for Preferences {
    fn default() -> Self {
        Self { theme: Theme::Dark, grid: true, recent: Vec::new() }
    }
}

impl Preferences {
    /// A sample, or a name that JSON cannot hold, is not remembered.
    pub fn remember(&mut self, file: &Path) {
        if let Some(file) = std::path::absolute(file).ok().filter(|file| file.to_str().is_some() && file.exists()) {
            self.recent.retain(|other| *other != file);
            self.recent.insert(0, file);
            self.recent.truncate(MOST_RECENT);
        }
    }
}
