//! The files that list us in Linux screensaver hosts.

use std::path::Path;

use crate::settings::{SETTINGS, choices::Preset, kind::Kind, palette::Palette};

/// xfce and MATE run only programs inside XScreenSaver's folder.
pub const HACK_PATH: &str = "/usr/libexec/xscreensaver/matrix-rain";
const SUMMARY: &str = "The falling code of The Matrix, in real 3D depth.";

/// XScreenSaver passes a flag only for what differs from the defaults given here.
pub fn options_xml() -> String {
    let select = |name: &str, values: &[&str]| {
        let options: String = values
            .iter()
            .map(|value| {
                format!("    <option id=\"{value}\" _label=\"{value}\" arg-set=\"--{name} {value}\"/>\n")
            })
            .collect();
        format!(
            "  <select id=\"{name}\">\n    <option id=\"saved\" _label=\"Saved {name}\"/>\n{options}  </select>\n"
        )
    };
    let presets: Vec<String> = Preset::ALL.iter().map(Preset::to_string).collect();
    let mut controls = select("preset", &presets.iter().map(String::as_str).collect::<Vec<_>>())
        + &select("color", &Palette::NAMES);
    for setting in SETTINGS {
        let (name, default) = (setting.name(), setting.default_value());
        let labelled = format!("id=\"{name}\" _label=\"{name}\"");
        controls += &match (name.as_str(), setting.kind) {
            ("density" | "glow", Kind::Number(range)) => format!(
                "  <number {labelled} type=\"slider\" arg=\"--{name} %\" _low-label=\"Less\" _high-label=\"More\" low=\"{}\" high=\"{}\" default=\"{default}\"/>\n",
                range.min, range.max
            ),
            ("clock", _) => format!("  <boolean {labelled} arg-set=\"--{name}\"/>\n"),
            ("message", _) => format!("  <string {labelled} arg=\"--{name} %\"/>\n"),
            _ => continue,
        };
    }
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
