//! The table of settings, written out for people.

use strum::VariantArray;

use super::{document::to_toml, layers::Layers, looks::Looks};
use crate::settings::{Group, SETTINGS, Settings, kind::Kind, range::Unit};

/// The text of a settings file that loads back as the settings in force. Values that the look or the
/// defaults give are commented out, so that changing the `preset` line still changes the look.
pub fn commented_file(layers: &Layers) -> String {
    let settings = layers.resolve();
    let mut text = String::from("# matrix-rain settings. To change one, remove the # before its name.\n");
    for setting in SETTINGS {
        let mark = if layers.worth_storing(setting, &settings).is_some() { "" } else { "# " };
        let value = to_toml(setting, &(setting.get)(&settings));
        let help = setting.help();
        let allowed = setting.kind.describe();
        text += &format!("\n# {help} ({allowed}).\n{mark}{} = {value}\n", setting.name());
    }
    text
}

/// A line for each look: its name, and where it comes from or what is wrong with it.
pub fn list_looks(looks: &Looks) -> String {
    let names = looks.names();
    let width = names.iter().map(|name| name.to_string().chars().count()).max().unwrap_or(0);
    let line = |name| match looks.own(name) {
        None => format!("{name:width$}  built in\n"),
        Some(own) => match &own.mistake {
            None => format!("{name:width$}  {}\n", own.path.display()),
            Some(mistake) => format!("{name:width$}  broken: {mistake}\n"),
        },
    };
    names.iter().map(line).collect()
}

/// The reference tables of `docs/settings.md`.
pub fn markdown() -> String {
    let defaults = Settings::default();
    let mut text = String::new();
    for group in Group::VARIANTS {
        text += &format!(
            "\n### {group}\n\n| Setting | Values | Default | Meaning |\n| --- | --- | --- | --- |\n"
        );
        for setting in group.settings() {
            let unit = match setting.kind {
                Kind::Number(range) if !matches!(range.unit, Unit::FramesPerSecond | Unit::Level) => {
                    format!(" {}", range.unit.placeholder().to_lowercase().replace('_', " "))
                }
                _ => String::new(),
            };
            let default = to_toml(setting, &(setting.get)(&defaults));
            let name = setting.name();
            let allowed = setting.kind.describe();
            let help = setting.help();
            text += &format!("| `{name}` | {allowed}{unit} | `{default}` | {help} |\n");
        }
    }
    text
}
