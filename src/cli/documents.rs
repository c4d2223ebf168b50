//! The license text, and the files for packaging. Those are generated from the declarations of the arguments
//! and the settings, so that they cannot go out of date.

use anyhow::Result;
use clap::{CommandFactory, ValueEnum};
use clap_complete::Shell;

use super::Cli;
use crate::{config::manual, install::host_files};

pub const LICENSES: &str = concat!(
    "Matrix Rain is under the MIT license or the Apache License 2.0, at your option.\n\n",
    include_str!("../../LICENSE-MIT"),
    "\n\nIts built-in font is a renamed subset of BIZ UDGothic Bold.\n\n",
    include_str!("../../assets/fonts/OFL.txt"),
    "\n\n",
    include_str!("../../THIRD-PARTY-NOTICES.txt"),
);

#[derive(ValueEnum, Clone, Copy, Debug)]
pub enum Document {
    Man,
    Bash,
    Zsh,
    Fish,
    Powershell,
    /// XScreenSaver's options
    SaverXml,
    /// The entry for xfce4-screensaver and mate-screensaver
    SaverDesktop,
    /// The tables of docs/settings.md
    SettingsTables,
}

pub fn generate(document: Document) -> Result<String> {
    let mut bytes = Vec::new();
    let mut write_completions =
        |shell: Shell| clap_complete::generate(shell, &mut Cli::command(), "matrix-rain", &mut bytes);
    match document {
        Document::Bash => write_completions(Shell::Bash),
        Document::Zsh => write_completions(Shell::Zsh),
        Document::Fish => write_completions(Shell::Fish),
        Document::Powershell => write_completions(Shell::PowerShell),
        Document::Man => clap_mangen::Man::new(Cli::command()).render(&mut bytes)?,
        Document::SaverXml => return Ok(host_files::options_xml()),
        Document::SaverDesktop => return Ok(host_files::desktop_entry(None)),
        Document::SettingsTables => return Ok(manual::markdown()),
    }
    Ok(String::from_utf8(bytes)?)
}
