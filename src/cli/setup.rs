//! `normalscope setup`

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{CommandFactory, Subcommand};

use super::{Cli, Status, report};
use crate::error::printable_path;
use crate::formats::write_atomically;

const ENTRY: &str = include_str!("../../assets/normalscope.desktop");
const ICON: &str = include_str!("../../assets/normalscope.svg");
const TYPES: &str = include_str!("../../assets/mime.xml");

#[derive(Subcommand)]
pub enum Setup {
    /// Print the completions for a shell
    Completions { shell: clap_complete::Shell },
    /// Write the man pages into a folder, such as ~/.local/share/man/man1
    Man { folder: PathBuf },
    /// Offer normalscope in a Linux desktop's menu and under "Open with"
    Desktop,
}

impl Setup {
    pub fn run(self) -> Result<Status> {
        match self {
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "normalscope", &mut script);
                report::line(String::from_utf8(script)?)?;
            }
            Self::Man { folder } => {
                let write = || {
                    std::fs::create_dir_all(&folder).and_then(|()| clap_mangen::generate_to(Cli::command(), &folder))
                };
                write().with_context(|| format!("{}: cannot be written", printable_path(&folder)))?;
            }
            Self::Desktop => join_desktop()?,
        }
        Ok(Status::Done)
    }
}

fn join_desktop() -> Result<()> {
    let data = directories::BaseDirs::new().context("there is no home folder")?.data_dir().to_owned();
    let program = std::env::current_exe()?;
    let program = program
        .to_str()
        .filter(|path| !path.contains(char::is_control))
        .context("the program's path is not plain text")?;
    let files = [
        ("applications/normalscope.desktop", &*ENTRY.replace("Exec=normalscope", &format!("Exec={}", quoted(program)))),
        ("icons/hicolor/scalable/apps/normalscope.svg", ICON),
        ("mime/packages/normalscope.xml", TYPES),
    ];
    for (path, content) in files.map(|(name, content)| (data.join(name), content)) {
        path.parent().map(std::fs::create_dir_all).transpose().with_context(|| printable_path(&path))?;
        write_atomically(&path, |out| Ok(out.write_all(content.as_bytes())?))?;
        report::line(format_args!("wrote {}", printable_path(&path)))?;
    }
    for (tool, folder) in [("update-mime-database", "mime"), ("update-desktop-database", "applications")] {
        let ran = std::process::Command::new(tool).arg(data.join(folder)).output();
        if !ran.is_ok_and(|output| output.status.success()) {
            report::notes(&[format!("{tool} could not be run, so the desktop may not notice yet")]);
        }
    }
    Ok(())
}

/// A desktop entry escapes its command once as a shell word, and again as a string.
fn quoted(program: &str) -> String {
    let word = ["\\", "\"", "`", "$"]
        .iter()
        .fold(program.to_owned(), |word, special| word.replace(special, &format!("\\{special}")));
    format!("\"{}\"", word.replace('\\', "\\\\").replace('%', "%%"))
}
