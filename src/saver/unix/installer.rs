//! Installs for one user what can be, and spells out the steps that need root.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};

use super::program_list;
use crate::{
    files::write_atomically,
    saver::host_files::{HACK_PATH, desktop_entry, options_xml},
    settings::file::default_path,
};

const SYSTEM_XML: &str = "/usr/share/xscreensaver/config/matrix-rain.xml";

struct Places {
    list: PathBuf,
    desktop_entry: PathBuf,
    xml: PathBuf,
}

impl Places {
    fn find() -> Result<Self> {
        let (home, data) =
            dirs::home_dir().zip(dirs::data_dir()).context("there is no home folder to install in")?;
        Ok(Self {
            list: home.join(".xscreensaver"),
            desktop_entry: data.join("applications/screensavers/matrix-rain.desktop"),
            xml: data.join("matrix-rain/matrix-rain.xml"),
        })
    }

    /// The file need not be UTF-8, so each byte is carried as one character.
    fn edit_list(&self, edit: impl FnOnce(&str) -> String) -> Result<()> {
        let bytes = ignore_missing(fs::read(&self.list))
            .with_context(|| format!("cannot read {}", self.list.display()))?;
        let old = encoding_rs::mem::decode_latin1(&bytes);
        match edit(&old) {
            new if new == old => Ok(()),
            new if new.is_empty() => Ok(fs::remove_file(&self.list)?),
            new => write_atomically(&self.list, &encoding_rs::mem::encode_latin1_lossy(&new)),
        }
    }
}

/// `config` is the settings file, if not the usual one.
pub fn install(config: Option<&Path>) -> Result<String> {
    let (places, program) = (Places::find()?, quoted(&std::env::current_exe()?)?);
    let settings = config.map_or_else(default_path, |path| Ok(path.into()))?;
    let invocation = match config {
        Some(path) => format!("{program} --config {}", quoted(path)?),
        None => program.clone(),
    };
    // The list gives a backslash a meaning of its own.
    ensure!(
        !invocation.contains(['\\', '\n', '\t']),
        "XScreenSaver cannot run {invocation}; move it to a plainer path"
    );
    // XScreenSaver looks for the first word as it stands, quotes and all.
    let launcher = if program.starts_with('/') && !program.contains(['\'', '"']) { "" } else { "env " };
    let command = format!("{launcher}{invocation} --root");
    places.edit_list(|list| program_list::add(list, &encoding_rs::mem::decode_latin1(command.as_bytes())))?;
    write_atomically(&places.desktop_entry, desktop_entry(Some(&settings)).as_bytes())?;
    write_atomically(&places.xml, options_xml().as_bytes())?;

    let mut report =
        format!("Added Matrix Rain to {}. Choose it in xscreensaver-settings.\n", places.list.display());
    if !Path::new(SYSTEM_XML).exists() {
        report += &format!(
            "\nTo see its options there:\n  sudo install -D -m 644 {} {SYSTEM_XML}\n",
            quoted(&places.xml)?
        );
    }
    if !Path::new(HACK_PATH).exists() {
        report += &format!(
            "\nFor xfce4-screensaver or mate-screensaver:\n  sudo install -D {program} {HACK_PATH}\n"
        );
    }
    Ok(report + &format!("\nFor swayidle or hypridle, the command is:\n  {invocation} screensaver"))
}

pub fn uninstall() -> Result<String> {
    let places = Places::find()?;
    places.edit_list(program_list::remove)?;
    for file in [&places.desktop_entry, &places.xml] {
        ignore_missing(fs::remove_file(file)).with_context(|| format!("cannot remove {}", file.display()))?;
        // This fails, rightly, if anything else is in the folder.
        _ = file.parent().map(fs::remove_dir);
    }
    let left: Vec<&str> =
        [SYSTEM_XML, HACK_PATH].into_iter().filter(|path| Path::new(path).exists()).collect();
    let mut report = String::from("Removed Matrix Rain from your screensavers.");
    if !left.is_empty() {
        report += &format!(
            "\nUnless a package installed them, remove the system's copies with:\n  sudo rm {}",
            left.join(" ")
        );
    }
    Ok(report)
}

fn quoted(path: &Path) -> Result<String> {
    Ok(shlex::try_quote(path.to_str().with_context(|| format!("{} is not UTF-8", path.display()))?)?
        .into_owned())
}

fn ignore_missing<T: Default>(result: io::Result<T>) -> io::Result<T> {
    result
        .or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(T::default()) } else { Err(error) })
}
