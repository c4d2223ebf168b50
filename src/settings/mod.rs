//! Plain data: the one table of settings, the kinds of value that they take, and the presets.

pub mod choices;
pub mod countdown;
pub mod extensions;
pub mod frame_rate;
mod glyph_names;
pub mod glyph_set;
pub mod kind;
pub mod label;
pub mod look_name;
pub mod overrides;
pub mod paint;
pub mod palette;
mod presets;
pub mod range;
pub mod spelling;
pub mod stamps;
mod table;
pub mod text;
pub mod text_art;

use anyhow::{Context, Result};
use strum::{Display, VariantArray};

use kind::Kind;
use label::Label;
use spelling::did_you_mean;
pub use table::{MAX_DENSITY, MAX_ZOOM, SETTINGS, Settings};

/// One row of the table. Values travel as text, so flags, the file and the panel share one parser.
pub struct Setting {
    /// The name of the field in [`Settings`]. The flag and the file's key come from it: see
    /// [`Setting::name`].
    pub field: &'static str,
    help: &'static str,
    pub group: Group,
    pub kind: Kind,
    pub label: Label,
    /// Returns the setting's value as text, in its standard spelling.
    pub get: fn(&Settings) -> String,
    /// Parses text into the field. It does not check limits: [`Setting::parse`] does.
    set: fn(&mut Settings, &str) -> Result<()>,
}

/// A tab of the panel and a section of the manual.
#[derive(Clone, Copy, Debug, Display, PartialEq, Eq, VariantArray)]
pub enum Group {
    Looks,
    Rain,
    Color,
    Effects,
    Camera,
    Content,
    Title,
    Picture,
    System,
}

impl Group {
    /// Whether the group is part of the rain's appearance, all of which is replaced when a look is chosen.
    pub fn is_look(self) -> bool {
        !matches!(self, Self::Content | Self::Title | Self::Picture | Self::System)
    }

    pub fn settings(self) -> impl Iterator<Item = &'static Setting> {
        SETTINGS.iter().filter(move |setting| setting.group == self)
    }
}

impl Setting {
    /// The setting that names the look. It is first in the table.
    pub fn preset() -> &'static Self {
        &SETTINGS[0]
    }

    /// The setting with exactly this field name. It panics if there is none, so use [`Self::find`] for a name
    /// that a user typed.
    pub fn named(field: &'static str) -> &'static Self {
        SETTINGS.iter().find(|setting| setting.field == field).expect("the table has it")
    }

    /// Finds a setting by its name in any letter case, with `-`, `_` or spaces.
    pub fn find(name: &str) -> Result<&'static Self> {
        let field = name.trim().to_lowercase().replace(['-', ' '], "_").replace("colour", "color");
        SETTINGS.iter().find(|setting| setting.field == field).with_context(|| {
            let meant = did_you_mean(&field, SETTINGS.iter().map(|setting| setting.field));
            format!("there is no setting {name:?}{meant}")
        })
    }

    /// The name that users see, with `-` between words.
    pub fn name(&self) -> String {
        self.field.replace('_', "-")
    }

    pub fn help(&self) -> &'static str {
        self.help.trim()
    }

    pub fn default_value(&self) -> String {
        (self.get)(&Settings::default())
    }

    /// Gives this setting its default value in `settings`.
    pub fn reset(&self, settings: &mut Settings) {
        (self.set)(settings, &self.default_value()).expect("a default reads back");
    }

    /// Checks a value and returns its standard spelling.
    pub fn parse(&self, text: &str) -> Result<String> {
        let mut scratch = Settings::default();
        (self.set)(&mut scratch, &self.kind.tidy(text)?)?;
        Ok((self.get)(&scratch))
    }
}

impl std::fmt::Debug for Setting {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(self.field)
    }
}

impl PartialEq for Setting {
    fn eq(&self, other: &Self) -> bool {
        self.field == other.field
    }
}
