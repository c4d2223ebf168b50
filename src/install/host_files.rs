//! The contents of the files that make Linux screensaver hosts list this program.

use std::path::Path;

use crate::settings::{MAX_DENSITY, SETTINGS, Setting, choices::Preset, palette::Palette};

/// The program's path in XScreenSaver's folder of savers ("hacks"). xfce and MATE run only programs in that
/// folder.
pub const HACK_PATH: &str = "/usr/libexec/xscreensaver/matrix-rain";
const SUMMARY: &str = "The falling code of The Matrix, in real 3D depth.";

/// The XML that describes a host's options dialog. It has only menus and switches, because xfce's dialog
/// shows a text box as a checkbox, and leaves out a slider that is at 0.
pub fn options_xml() -> String {
    let controls: String = SETTINGS.iter().filter_map(control_xml).collect();
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n\
         <screensaver name=\"matrix-rain\" _label=\"Matrix Rain\" gl=\"yes\">\n  <command arg=\"--root\"/>\n{controls}  \
         <_description>{SUMMARY} Run \"matrix-rain settings\" for every option.</_description>\n</screensaver>\n"
    )
}

/// The dialog's control for `setting`, or `None` if the dialog does not offer that setting.
fn control_xml(setting: &Setting) -> Option<String> {
    let name = setting.name();
    let label = setting.label.text;
    let values: Vec<String> = match name.as_str() {
        "preset" => Preset::ALL.iter().map(Preset::to_string).collect(),
        "density" => (1..=MAX_DENSITY).map(|level| level.to_string()).collect(),
        "color" => Palette::NAMES.map(String::from).into(),
        "glow" => ["0", "50", "100", "200"].map(String::from).into(),
        "clock" => {
            return Some(format!("  <boolean id=\"{name}\" _label=\"{label}\" arg-set=\"--{name}\"/>\n"));
        }
        _ => return None,
    };
    let mut options = String::new();
    for value in &values {
        let words = setting.in_words(value);
        options += &format!(
            "    <option id=\"{name}-{value}\" _label=\"{label}: {words}\" arg-set=\"--{name} {value}\"/>\n"
        );
    }
    Some(format!(
        "  <select id=\"{name}\">\n    <option id=\"saved\" _label=\"{label}: as saved\"/>\n{options}  </select>\n"
    ))
}

/// The desktop entry for xfce and MATE. They strip `XDG_CONFIG_HOME` from the environment, so an entry for
/// one user names that user's `settings` file.
pub fn desktop_entry(settings: Option<&Path>) -> String {
    let config = match settings {
        Some(path) => format!(" --config {}", desktop_quoted(&path.to_string_lossy())),
        None => String::new(),
    };
    format!(
        "[Desktop Entry]\nType=Application\nName=Matrix Rain\nComment={SUMMARY}\n\
         Exec={HACK_PATH} --root{config}\nTryExec={HACK_PATH}\nCategories=Screensaver;\nOnlyShowIn=MATE;XFCE;\n"
    )
}

/// Quotes an argument for a desktop entry's Exec line. Backslashes are doubled twice: once for the quoting,
/// and again because the whole line is a string value with escapes of its own.
pub(super) fn desktop_quoted(argument: &str) -> String {
    let escaped: String = argument
        .chars()
        .map(|character| match character {
            '\\' => r"\\\\".into(),
            '"' | '`' | '$' => format!(r"\\{character}"),
            '%' => "%%".into(),
            '\n' => r"\n".into(),
            _ => character.to_string(),
        })
        .collect();
    format!("\"{escaped}\"")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_option_passes_a_whole_flag_that_xfce_cannot_mangle() {
        let xml = options_xml();
        assert!(
            xml.contains(r#"arg-set="--glow 0""#) && !xml.contains("<string") && !xml.contains("<number")
        );
        let flags = xml.split("arg-set=\"--").skip(1).filter_map(|rest| rest.split('"').next());
        for (name, value) in flags.filter_map(|flag| flag.split_once(' ')) {
            Setting::find(name).unwrap().parse(value).unwrap();
        }
    }
}
