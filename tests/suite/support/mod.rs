//! What the tests share.

pub mod frame;
pub mod generated;
pub mod live;
pub mod panel;
pub mod portrait;
pub mod simulation;

use std::{
    fs,
    path::PathBuf,
    process::{Command, Output},
    sync::Arc,
};

use matrix_rain::internals::{Content, DiskFiles, Layers, Loader, Overrides, Preset, Setting, Settings};
use tempfile::TempDir;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_matrix-rain");

/// An L, twice as wide as it is tall: a magenta upright, and a black foot.
pub const LOGO: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 240 140">
    <path d="M20 20h50v100h-50z" fill="magenta"/><path d="M70 85h150v35h-150z"/></svg>"#;

/// A home and working folder of its own, with no display.
pub struct Home(TempDir, TempDir);

impl Home {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap(), TempDir::new().unwrap())
    }

    /// For sockets and locks.
    pub fn runtime(&self) -> &std::path::Path {
        self.1.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        path
    }

    /// Puts a shell script in the folder `bin`, to stand in for a program.
    #[cfg(unix)]
    pub fn write_program(&self, name: &str, script: &str) {
        use std::os::unix::fs::PermissionsExt;
        let path = self.write(&format!("bin/{name}"), format!("#!/bin/sh\n{script}\n"));
        fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn program(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).env("HOME", self.0.path());
        // Shared, so that shaders compile once.
        command.env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR")).env("XDG_RUNTIME_DIR", self.runtime());
        for name in [
            "DISPLAY",
            "WAYLAND_DISPLAY",
            "XDG_CONFIG_HOME",
            "XDG_DATA_HOME",
            "XDG_CURRENT_DESKTOP",
            "DBUS_SESSION_BUS_ADDRESS",
        ] {
            command.env_remove(name);
        }
        command
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = self.program(PROGRAM);
        command.args(words(line));
        command
    }

    /// Returns standard output.
    pub fn succeeds(&self, line: &str) -> String {
        success(&mut self.command(line))
    }

    /// Returns standard error.
    pub fn fails(&self, line: &str) -> String {
        failure(self.command(line).output().unwrap())
    }
}

/// Splits at spaces. A `~` stands for a space inside a word.
pub fn words(line: &str) -> impl Iterator<Item = String> {
    line.split_whitespace().map(|word| word.replace('~', " "))
}

#[track_caller]
pub fn success(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into_owned()
}

#[track_caller]
pub fn failure(output: Output) -> String {
    let errors = String::from_utf8_lossy(&output.stderr).into_owned();
    assert!(matches!(output.status.code(), Some(1 | 2)), "{}: {errors}", output.status);
    assert!(!errors.contains("panicked"), "{errors}");
    errors
}

#[track_caller]
pub fn assert_mentions(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in: {text}");
    }
}

/// From `name=value` words.
pub fn settings(line: &str) -> Settings {
    edited(Layers::default(), line).resolve()
}

pub fn edited(mut layers: Layers, line: &str) -> Layers {
    for word in words(line) {
        let (name, value) = word.split_once('=').unwrap();
        layers.edit(Setting::find(name).unwrap(), value).unwrap();
    }
    layers
}

/// As a run with these flags and the home's `settings.toml` starts.
pub fn started(home: &Home, flags: &str) -> Layers {
    let mut checked = Overrides::default();
    for word in words(flags) {
        let (name, value) = word.split_once('=').unwrap();
        checked.set(Setting::find(name).unwrap(), value).unwrap();
    }
    let mut layers = Layers::new(Some(home.path("settings.toml")), checked);
    layers.reload().unwrap();
    layers
}

/// The glyphs and the picture that these settings name.
pub fn load(settings: &Settings) -> anyhow::Result<Content> {
    Ok(load_with_warnings(settings)?.0)
}

pub fn load_with_warnings(settings: &Settings) -> anyhow::Result<(Content, Vec<String>)> {
    let mut loader = Loader::new(Arc::new(DiskFiles::InProcess));
    let content = loader.load_all(settings)?;
    Ok((content, loader.warnings(settings).into_iter().map(|warning| warning.text).collect()))
}

pub fn presets() -> Vec<String> {
    Preset::ALL.iter().map(Preset::to_string).collect()
}
