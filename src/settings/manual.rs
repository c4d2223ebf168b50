//! The table of settings, written out for people.

use super::{
    Group, Settings,
    kind::Kind,
    range::Unit,
    save::{to_toml, worth_storing},
};

/// A file that loads back as `settings`. What the preset gives is commented out, so that
/// changing the preset line still changes the look.
pub fn commented_file(settings: &Settings) -> String {
    let mut text = String::from("# matrix-rain settings. To change one, remove the # before its name.\n");
    for setting in Group::ALL.into_iter().flat_map(Group::settings) {
        let mark = if worth_storing(setting, settings).is_some() { "" } else { "# " };
        let value = to_toml(setting, &(setting.get)(settings));
        let (help, allowed) = (setting.help(), setting.kind.describe());
        text += &format!("\n# {help} ({allowed}).\n{mark}{} = {value}\n", setting.name());
    }
    text
}

/// The reference tables of `docs/settings.md`.
pub fn markdown() -> String {
    let defaults = Settings::default();
    let mut text = String::new();
    for group in Group::ALL {
        text += &format!(
            "\n### {group:?}\n\n| Setting | Values | Default | Meaning |\n| --- | --- | --- | --- |\n"
        );
        for setting in group.settings() {
            let unit = match setting.kind {
                Kind::Number(range) if !matches!(range.unit, Unit::Count | Unit::Level) => {
                    format!(" {}", range.unit.placeholder().to_lowercase().replace('_', " "))
                }
                _ => String::new(),
            };
            let default = to_toml(setting, &(setting.get)(&defaults));
            let (name, allowed, help) = (setting.name(), setting.kind.describe(), setting.help());
            text += &format!("| `{name}` | {allowed}{unit} | `{default}` | {help} |\n");
        }
    }
    text
}
