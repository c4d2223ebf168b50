//! The files that list us in Linux screensaver hosts.

use std::path::Path;

use crate::settings::{MAX_DENSITY, SETTINGS, Setting, choices::Preset, palette::Palette};

/// xfce and MATE run only programs inside XScreenSaver's folder.
pub const HACK_PATH: &str = "/usr/libexec/xscreensaver/matrix-rain";
const SUMMARY: &str = "The falling code of The Matrix, in real 3D depth.";

/// Only menus and switches: xfce's dialog shows a text box as a checkbox, and leaves out a slider that is at 0.
pub fn options_xml() -> String {
    let presets: Vec<String> = Preset::ALL.iter().map(Preset::to_string).collect();
    let levels: Vec<String> = (1..=MAX_DENSITY).map(|level| level.to_string()).collect();
    let control = |setting: &Setting| {
        let (name, label) = (setting.name(), setting.label.text);
        let values: Vec<&str> = match name.as_str() {
            "preset" => presets.iter().map(String::as_str).collect(),
            "density" => levels.iter().map(String::as_str).collect(),
            "color" => Palette::NAMES.into(),
            "glow" => vec!["0", "50", "100", "200"],
            "clock" => {
                return format!("  <boolean id=\"{name}\" _label=\"{label}\" arg-set=\"--{name}\"/>\n");
            }
            _ => return String::new(),
        };
        let option = |value: &&str| {
            let words = setting.in_words(value);
            format!(
                "    <option id=\"{name}-{value}\" _label=\"{label}: {words}\" arg-set=\"--{name} {value}\"/>\n"
            )
        };
        let options: String = values.iter().map(option).collect();
        format!(
            "  <select id=\"{name}\">\n    <option id=\"saved\" _label=\"{label}: as saved\"/>\n{options}  </select>\n"
        )
    };
    let controls: String = SETTINGS.iter().map(control).collect();
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n\
         <screensaver name=\"matrix-rain\" _label=\"Matrix Rain\" gl=\"yes\">\n  <command arg=\"--root\"/>\n{controls}  \
         <_description>{SUMMARY} Run \"matrix-rain settings\" for every option.</_description>\n</screensaver>\n"
    )
}

/// These hosts strip `XDG_CONFIG_HOME`, so a user's entry names the settings file.
pub fn desktop_entry(settings: Option<&Path>) -> String {
    let config = settings
        .map_or(String::new(), |path| format!(" --config {}", desktop_quoted(&path.to_string_lossy())));
    format!(
        "[Desktop Entry]\nType=Application\nName=Matrix Rain\nComment={SUMMARY}\n\
         Exec={HACK_PATH} --root{config}\nTryExec={HACK_PATH}\nCategories=Screensaver;\nOnlyShowIn=MATE;XFCE;\n"
    )
}

/// An argument is quoted for the Exec line, and that line is escaped again as a string value.
pub(super) fn desktop_quoted(argument: &str) -> String {
    let escaped: String = (argument.chars())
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
        for (name, value) in
            xml.split("arg-set=\"--").skip(1).filter_map(|rest| rest.split('"').next()?.split_once(' '))
        {
            Setting::find(name).unwrap().parse(value).unwrap();
        }
    }
}
