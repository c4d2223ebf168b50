//! Installing in XScreenSaver, xfce and MATE. Writes the user's own files, and tells the user the steps that
//! need root.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};

use super::{command_line, ignore_missing, program_list, quoted};
use crate::{
    config::file::{NO_FOLDER, default_path},
    install::host_files::{HACK_PATH, desktop_entry, desktop_quoted, options_xml},
    platform::{files::write_atomically, program_path},
};

const SYSTEM_XML: &str = "/usr/share/xscreensaver/config/matrix-rain.xml";

struct Paths {
    /// XScreenSaver's settings file, which holds its list of programs.
    list: PathBuf,
    /// The entry that xfce and MATE read.
    desktop_entry: PathBuf,
    /// The description of the options dialog, which the user has to copy to [`SYSTEM_XML`].
    xml: PathBuf,
}

impl Paths {
    fn find() -> Result<Self> {
        let (home, data) =
            dirs::home_dir().zip(dirs::data_dir()).context("there is no home folder to install in")?;
        Ok(Self {
            list: home.join(".xscreensaver"),
            desktop_entry: data.join("applications/screensavers/matrix-rain.desktop"),
            xml: data.join("matrix-rain/matrix-rain.xml"),
        })
    }

    /// The file need not be UTF-8, so it is read as Latin-1, in which each byte is one character.
    fn read_list(&self) -> Result<String> {
        let bytes = ignore_missing(fs::read(&self.list))
            .with_context(|| format!("cannot read {}", self.list.display()))?;
        Ok(encoding_rs::mem::decode_latin1(&bytes).into_owned())
    }

    fn edit_list(&self, edit: impl FnOnce(&str) -> String) -> Result<()> {
        let old = self.read_list()?;
        let new = edit(&old);
        if new == old {
            Ok(())
        } else if new.is_empty() && !self.list.is_symlink() {
            Ok(fs::remove_file(&self.list)?)
        } else {
            write_atomically(&self.list, &encoding_rs::mem::encode_latin1_lossy(&new))
        }
    }

    /// An existing entry stays as the user left it, except that a given `config` replaces its settings file.
    fn write_desktop_entry(&self, config: Option<&Path>) -> Result<()> {
        let old = ignore_missing(fs::read_to_string(&self.desktop_entry))
            .with_context(|| format!("cannot read {}", self.desktop_entry.display()))?;
        let new: String = if old.is_empty() {
            let settings = config.map(PathBuf::from).or_else(default_path).context(NO_FOLDER)?;
            desktop_entry(Some(&settings))
        } else if let Some(config) = config {
            old.split_inclusive('\n').map(|line| with_config(line, config)).collect()
        } else {
            return Ok(());
        };
        write_atomically(&self.desktop_entry, new.as_bytes())
    }
}

/// Sets `--config` in a desktop entry's Exec line. Any other line is returned unchanged.
fn with_config(line: &str, config: &Path) -> String {
    const CONFIG_PLACEHOLDER: &str = "\0";
    const ESCAPE_PLACEHOLDER: &str = "\u{1}";
    let Some(escaped) = line.strip_prefix("Exec=") else { return line.into() };
    // The line is escaped twice: as a command, and then as a desktop entry's value. To get the command, `\\`
    // becomes `\`, and the backslash of any other escape, such as `\s`, is held by a placeholder until the
    // edit is done.
    let mut command = escaped
        .split(r"\\")
        .map(|part| part.replace('\\', ESCAPE_PLACEHOLDER))
        .collect::<Vec<_>>()
        .join(r"\");
    if let Some(program) = command_line::find_program(&command, HACK_PATH) {
        command_line::set_config(&mut command, program, CONFIG_PLACEHOLDER);
    }
    let escaped = command.replace('\\', r"\\").replace(ESCAPE_PLACEHOLDER, r"\");
    format!("Exec={}", escaped.replace(CONFIG_PLACEHOLDER, &desktop_quoted(&config.to_string_lossy())))
}

/// Whether XScreenSaver's list has an entry for this program.
pub fn is_listed() -> Result<bool> {
    let program = as_latin1(&quoted(&program_path()?)?);
    let list = Paths::find()?.read_list()?;
    Ok(program_list::our_entry(&list, &program).is_some())
}

pub fn install(config: Option<&Path>) -> Result<String> {
    let paths = Paths::find()?;
    let program = quoted(&program_path()?)?;
    let quoted_config = config.map(quoted).transpose()?;
    let invocation = match &quoted_config {
        Some(path) => format!("{program} --config {path}"),
        None => program.clone(),
    };
    // XScreenSaver's list would read a backslash as an escape.
    ensure!(
        !invocation.contains(['\\', '\n', '\t']),
        "XScreenSaver cannot run {invocation}; move it to a plainer path"
    );
    let list_program = as_latin1(&program);
    let list_config = quoted_config.as_deref().map(as_latin1);
    let new_files: Vec<_> =
        [&paths.desktop_entry, &paths.xml].into_iter().filter(|file| !file.exists()).collect();
    let written = write_atomically(&paths.xml, options_xml().as_bytes())
        .and_then(|()| paths.write_desktop_entry(config))
        .and_then(|()| {
            paths.edit_list(|list| program_list::add(list, &list_program, list_config.as_deref()))
        });
    if let Err(error) = written {
        for file in new_files {
            // The first error is the one to report.
            remove_with_folder(file).ok();
        }
        return Err(error.context("nothing was installed"));
    }
    install_report(&paths, &program, &invocation)
}

/// Tells the user what was installed and which steps remain. `invocation` is `program` with any `--config`.
fn install_report(paths: &Paths, program: &str, invocation: &str) -> Result<String> {
    let mut report =
        format!("Added Matrix Rain to {}. Choose it in xscreensaver-settings.\n", paths.list.display());
    if !Path::new(SYSTEM_XML).exists() {
        report += &format!(
            "\nTo see its options there:\n  sudo install -D -m 644 {} {SYSTEM_XML}\n",
            quoted(&paths.xml)?
        );
    }
    if !Path::new(HACK_PATH).exists() {
        report += &format!(
            "\nFor xfce4-screensaver or mate-screensaver:\n  sudo install -D {program} {HACK_PATH}\n"
        );
    }
    report += &format!("\nFor swayidle or hypridle, the command is:\n  {invocation} screensaver\n");
    Ok(report + &format!("\nWith none of these:\n  {invocation} screensaver install --after 3"))
}

pub fn uninstall() -> Result<String> {
    let paths = Paths::find()?;
    let program = as_latin1(&quoted(&program_path()?)?);
    paths.edit_list(|list| program_list::remove(list, &program))?;
    for file in [&paths.desktop_entry, &paths.xml] {
        remove_with_folder(file)?;
    }
    let system_copies: Vec<&str> =
        [SYSTEM_XML, HACK_PATH].into_iter().filter(|path| Path::new(path).exists()).collect();
    let mut report = String::from("Removed Matrix Rain from your screensavers.");
    if !system_copies.is_empty() {
        report += &format!(
            "\nUnless a package installed them, remove the system's copies with:\n  sudo rm {}",
            system_copies.join(" ")
        );
    }
    Ok(report)
}

fn remove_with_folder(file: &Path) -> Result<()> {
    ignore_missing(fs::remove_file(file)).with_context(|| format!("cannot remove {}", file.display()))?;
    if let Some(folder) = file.parent() {
        // The folder is meant to stay if anything else is in it.
        fs::remove_dir(folder).ok();
    }
    Ok(())
}

/// Turns each byte of `text` into one character, to match what [`Paths::read_list`] returns.
fn as_latin1(text: &str) -> String {
    encoding_rs::mem::decode_latin1(text.as_bytes()).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn naming_a_settings_file_keeps_the_users_escapes() {
        let options = r#" --message "a\sb\\\\c""#;
        let line = with_config(&format!("Exec={HACK_PATH}{options}\n"), "/a.toml".as_ref());
        assert!(line.contains(options) && line.contains("/a.toml"), "{line}");
    }
}
