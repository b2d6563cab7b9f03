//! What the panels ask of the application, and the questions put to the user on the way.

use std::path::PathBuf;

use crate::normal_map::{BakeOptions, Conversion, HeightOptions};

#[derive(Debug, Clone, PartialEq)]
pub enum Dialog {
    Keys,
    Error(String),
    /// Stands in where the desktop has no file dialog.
    TypePath(Purpose, String),
    MapFromHeight(HeightOptions),
    Bake(BakeOptions),
    /// The typed path exists.
    Replace(Action),
    /// The action would drop edits.
    Unsaved(Action),
    /// Reloading would drop edits.
    ChangedOnDisk,
}

/// What a click on the model is for.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Click {
    Select,
    Add,
    Pivot,
}

/// What a path is chosen for.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Purpose {
    TryImage,
    MapFromHeight(HeightOptions),
    Bake(BakeOptions),
    SaveMap,
    Screenshot,
    Open,
    OpenFolder,
    SaveAs,
    Export,
}

impl Purpose {
    pub fn writes(self) -> bool {
        matches!(self, Self::SaveAs | Self::Export | Self::SaveMap | Self::Screenshot)
    }

    pub fn action(self, path: PathBuf) -> Action {
        match self {
            Self::Open | Self::OpenFolder => Action::Open(path),
            Self::Screenshot => Action::Screenshot(path),
            Self::TryImage => Action::TryImage(path),
            Self::MapFromHeight(options) => Action::MapFromHeight(path, options),
            Self::Bake(options) => Action::Bake(path, options),
            Self::SaveMap => Action::SaveMap(path),
            Self::SaveAs => Action::SaveAs(path),
            Self::Export => Action::Export(path),
        }
    }
}

/// What the panels ask of the application.
#[derive(Debug, Clone, PartialEq)]
pub enum Action {
    Choose(Purpose),
    Open(PathBuf),
    /// An image goes on the model, and anything else is opened.
    Drop(Vec<PathBuf>),
    Reload,
    /// Make the model again, with the options as they now are.
    Remake,
    Fix,
    /// The place runs from −1 to 1, rightward and upward.
    Click(glam::DVec2, Click),
    /// Reverse the selected faces.
    Reverse,
    Screenshot(PathBuf),
    CopyCommand,
    /// Give up the work that is under way.
    Stop,
    KeepNormals,
    BoxUvs,
    TryImage(PathBuf),
    ConvertMap(Conversion),
    MapFromHeight(PathBuf, HeightOptions),
    Bake(PathBuf, BakeOptions),
    SaveMap(PathBuf),
    Undo,
    Redo,
    Save,
    SaveAs(PathBuf),
    Export(PathBuf),
    SaveAnd(Box<Action>),
    DiscardAnd(Box<Action>),
    /// The user backed out of choosing a path.
    Cancel,
    Quit,
}
