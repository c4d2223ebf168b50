//! XScreenSaver, xfce and MATE. Installs for one user what can be, and spells out the steps that need root.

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
    fn read_list(&self) -> Result<String> {
        let bytes = ignore_missing(fs::read(&self.list))
            .with_context(|| format!("cannot read {}", self.list.display()))?;
        Ok(encoding_rs::mem::decode_latin1(&bytes).into_owned())
    }

    fn edit_list(&self, edit: impl FnOnce(&str) -> String) -> Result<()> {
        let old = self.read_list()?;
        match edit(&old) {
            new if new == old => Ok(()),
            new if new.is_empty() && !self.list.is_symlink() => Ok(fs::remove_file(&self.list)?),
            new => write_atomically(&self.list, &encoding_rs::mem::encode_latin1_lossy(&new)),
        }
    }

    /// An entry that is there stays as its user left it, unless another settings file is named.
    fn write_desktop_entry(&self, config: Option<&Path>) -> Result<()> {
        let old = ignore_missing(fs::read_to_string(&self.desktop_entry))
            .with_context(|| format!("cannot read {}", self.desktop_entry.display()))?;
        let new = match config {
            _ if old.is_empty() => {
                desktop_entry(Some(&config.map(PathBuf::from).or_else(default_path).context(NO_FOLDER)?))
            }
            None => return Ok(()),
            Some(config) => old.split_inclusive('\n').map(|line| with_config(line, config)).collect(),
        };
        write_atomically(&self.desktop_entry, new.as_bytes())
    }
}

/// Changes only a desktop entry's Exec line.
fn with_config(line: &str, config: &Path) -> String {
    const CONFIG: &str = "\0";
    const ESCAPE: &str = "\u{1}";
    let Some(escaped) = line.strip_prefix("Exec=") else { return line.into() };
    // The entry's own escapes lie over the command's. `\\` is undone, and others, such as `\s`, are set aside.
    let mut command =
        escaped.split(r"\\").map(|part| part.replace('\\', ESCAPE)).collect::<Vec<_>>().join(r"\");
    if let Some(program) = command_line::find_program(&command, HACK_PATH) {
        command_line::set_config(&mut command, program, CONFIG);
    }
    let escaped = command.replace('\\', r"\\").replace(ESCAPE, r"\");
    format!("Exec={}", escaped.replace(CONFIG, &desktop_quoted(&config.to_string_lossy())))
}

pub fn is_listed() -> Result<bool> {
    let program = as_latin1(&quoted(&program_path()?)?);
    Ok(program_list::our_entry(&Places::find()?.read_list()?, &program).is_some())
}

pub fn install(config: Option<&Path>) -> Result<String> {
    let (places, program) = (Places::find()?, quoted(&program_path()?)?);
    let quoted_config = config.map(quoted).transpose()?;
    let invocation = match &quoted_config {
        Some(path) => format!("{program} --config {path}"),
        None => program.clone(),
    };
    // The list gives a backslash a meaning of its own.
    ensure!(
        !invocation.contains(['\\', '\n', '\t']),
        "XScreenSaver cannot run {invocation}; move it to a plainer path"
    );
    let (list_program, list_config) = (as_latin1(&program), quoted_config.as_deref().map(as_latin1));
    let new_files: Vec<_> =
        [&places.desktop_entry, &places.xml].into_iter().filter(|file| !file.exists()).collect();
    let written = write_atomically(&places.xml, options_xml().as_bytes())
        .and_then(|()| places.write_desktop_entry(config))
        .and_then(|()| {
            places.edit_list(|list| program_list::add(list, &list_program, list_config.as_deref()))
        });
    if let Err(error) = written {
        for file in new_files {
            _ = remove_with_folder(file);
        }
        return Err(error.context("nothing was installed"));
    }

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
    report += &format!("\nFor swayidle or hypridle, the command is:\n  {invocation} screensaver\n");
    Ok(report + &format!("\nWith none of these:\n  {invocation} screensaver install --after 3"))
}

pub fn uninstall() -> Result<String> {
    let places = Places::find()?;
    let program = as_latin1(&quoted(&program_path()?)?);
    places.edit_list(|list| program_list::remove(list, &program))?;
    for file in [&places.desktop_entry, &places.xml] {
        remove_with_folder(file)?;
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

fn remove_with_folder(file: &Path) -> Result<()> {
    ignore_missing(fs::remove_file(file)).with_context(|| format!("cannot remove {}", file.display()))?;
    // This fails, rightly, if anything else is in the folder.
    _ = file.parent().map(fs::remove_dir);
    Ok(())
}

/// Each byte as one character, as the list is carried.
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
