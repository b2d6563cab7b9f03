//! The preferences file.

use std::path::PathBuf;

use serde_json::Value;

use crate::formats::{read_text, write_atomically};
use crate::view::Preferences;

/// Raise this when a field changes its meaning, and migrate the older files in [`Config::at`].
const VERSION: u64 = 1;

pub struct Config {
    /// `None` if there is no config folder, or if a later release wrote the file and it must be left alone.
    path: Option<PathBuf>,
    pub stored: Preferences,
}

impl Config {
    pub fn of_user() -> Self {
        let folders = directories::ProjectDirs::from("", "", "normalscope");
        Self::at(folders.map(|folders| folders.config_dir().join("preferences.json")))
    }

    /// A file that is missing or damaged gives the defaults.
    fn at(path: Option<PathBuf>) -> Self {
        let read = |path: &PathBuf| serde_json::from_str(&read_text(path).ok()?).ok();
        let json: Value = path.as_ref().and_then(read).unwrap_or_default();
        let is_later = json["version"].as_u64().is_some_and(|version| version > VERSION);
        Self { path: path.filter(|_| !is_later), stored: serde_json::from_value(json).unwrap_or_default() }
    }

    /// Writes the preferences if they have changed. Returns why that failed, if it did.
    pub fn keep(&mut self, preferences: &Preferences) -> anyhow::Result<()> {
        let Some(path) = self.path.as_ref().filter(|_| self.stored != *preferences) else { return Ok(()) };
        self.stored = preferences.clone();
        let mut json = serde_json::to_value(preferences)?;
        json["version"] = VERSION.into();
        path.parent().map(std::fs::create_dir_all).transpose()?;
        Ok(write_atomically(path, |out| Ok(writeln!(out, "{json:#}")?))?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::view::Theme;

    fn config(content: &[u8]) -> (tempfile::TempDir, PathBuf, Config) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("preferences.json");
        std::fs::write(&path, content).unwrap();
        (folder, path.clone(), Config::at(Some(path)))
    }

    #[test]
    fn a_file_of_version_1_opens_whole() {
        let text = "\u{feff}{\"theme\": \"light\", \"grid\": false,\r\n\"recent\": [\"/a/b.stl\"], \"version\": 1}";
        let expected = Preferences { theme: Theme::Light, grid: false, recent: vec!["/a/b.stl".into()] };
        assert_eq!(config(text.as_bytes()).2.stored, expected);
    }

    #[test]
    fn a_damaged_file_gives_the_defaults_and_is_replaced() {
        for content in [&b""[..], b"{\"theme\": \"li", b"[1]", b"{\"grid\": 3}", b"\xff\xfe\x00"] {
            let (_folder, path, mut config) = config(content);
            assert_eq!(config.stored, Preferences::default());
            let changed = Preferences { grid: false, ..Preferences::default() };
            config.keep(&changed).unwrap();
            assert!(std::fs::read_to_string(&path).unwrap().contains("\"version\": 1"));
            assert_eq!(Config::at(Some(path)).stored, changed);
        }
    }

    #[test]
    fn a_later_releases_file_is_never_overwritten() {
        let content = b"{\"version\": 2, \"grid\": false, \"new\": 1}";
        let (_folder, path, mut config) = config(content);
        config.keep(&Preferences::default()).unwrap();
        assert_eq!(std::fs::read(path).unwrap(), content);
    }
}
