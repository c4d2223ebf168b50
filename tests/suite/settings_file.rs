//! Reading, layering and saving settings.

use matrix_rain::internals::{Change, Kind, Layers, SETTINGS, Setting, Settings, manual, reset};
use proptest::prelude::*;

use crate::support::{
    Home, assert_mentions, edited,
    generated::{any_edits, seeded},
    settings, started,
};

fn load(contents: impl AsRef<[u8]>) -> Result<Layers, String> {
    let home = Home::new();
    let mut layers = Layers::new(Some(home.write("settings.toml", contents)), Default::default());
    layers.reload().and_then(|()| layers.check_look()).map_err(|error| format!("{error:#}"))?;
    Ok(layers)
}

fn saved(before: &str, edits: &str) -> String {
    let home = Home::new();
    home.write("settings.toml", before);
    edited(started(&home, ""), edits).apply(&Change::Save).unwrap();
    assert_eq!(home.list(""), ["settings.toml"]);
    home.read("settings.toml")
}

#[test]
fn files_as_people_write_them_give_the_same_settings() {
    let clean = "glyph-size = 2.0\ncolor = \"blue\"\nhead-color = \"#ffa500\"\nmessage = [\"é\", \"ガ\"]\nclock = true\n";
    let expected = settings("glyph-size=2 color=blue head-color=orange message=é\\nガ clock=true");
    let utf16 = |to_bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{clean}").encode_utf16().flat_map(to_bytes).collect::<Vec<u8>>()
    };
    let forms = [
        clean.into(),
        format!("\u{feff}{}", clean.replace('\n', "\r\n\r\n")).into_bytes(),
        clean.replace('\n', "\r").into_bytes(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        "Glyph_Size = 2\nColour = ' Blue '\nHEAD_COLOR = 'FFA500'\nmessage = '''\r\ne\u{301}\r\n\r\nｶﾞ'''\nclock = 'Yes'".into(),
    ];
    for form in forms {
        assert_eq!(load(form).unwrap().resolve(), expected);
    }
    assert_eq!(load("color = ['Red', 'rgb(0, 0, 255)']").unwrap().resolve(), settings("color=red,#00f"));
    assert_eq!(
        load("message = 1.50\ncolor = 112233").unwrap().resolve(),
        settings("message=1.50 color=#112233")
    );
}

#[test]
fn mistakes_are_named_with_their_line_and_the_nearest_choice() {
    let too_long = format!("message = '{}'", "a".repeat(501));
    let too_many = format!("glyphs = '{}'", ('一'..).take(1025).collect::<String>());
    for (line, parts) in [
        ("densty = 3", &["\"densty\"", "\"density\""][..]),
        ("density = 11", &["density", "1 to 10", "nearest is 10"]),
        ("density = 2.5", &["whole number"]),
        ("speed = nan", &["not a number", "0.1 to 10"]),
        ("speed = inf", &["nearest is 10"]),
        ("speed = 1,5", &["point for decimals"]),
        ("preset = 'flim'", &["\"film\""]),
        ("color = 'gren'", &["\"green\""]),
        ("color = green", &["quotes"]),
        ("color = #00ff00", &["quotes"]),
        ("color = “red”", &["straight quotes"]),
        ("color\u{a0}= 'red'", &["no-break space"]),
        ("clock = True", &["small letters"]),
        ("glyphs = ' '", &["at least one"]),
        (r#"font = "C:\Users\me\a.ttf""#, &["single quotes"]),
        (r#"picture = "C:\temp\new.png""#, &["single quotes"]),
        ("glyph size = 2", &["no space", "glyph-size"]),
        ("density = 3;", &["semicolon"]),
        ("color = 'red'; # mine", &["semicolon"]),
        ("[rain]", &["no sections"]),
        ("Zoom = 2", &["twice"]),
        ("zoom = 2", &["twice"]),
        (&too_long, &["limit of 500"]),
        (&too_many, &["limit of 1024"]),
    ] {
        let error = load(format!("zoom = 1\n\n{line}\n")).unwrap_err();
        assert_mentions(&error, &[&["settings.toml, line 3"], parts].concat());
    }
    assert_mentions(&load(vec![b'#'; 70_000]).unwrap_err(), &["limit of 64"]);
    assert_mentions(&load(b"message = 'caf\xe9'").unwrap_err(), &["save it as UTF-8"]);
}

#[test]
fn later_layers_win_and_a_chosen_preset_beats_the_files_look() {
    let file = load("preset = 'crt'\nglow = 10\ndensity = 9\nmessage = 'hi'").unwrap();
    assert_eq!(file.resolve(), settings("preset=crt glow=10 density=9 message=hi"));
    let with_flags = |flags| Layers { flags: edited(Layers::default(), flags).edits, ..file.clone() };
    assert_eq!(with_flags("glow=20").resolve(), settings("preset=crt glow=20 density=9 message=hi"));
    assert_eq!(with_flags("preset=calm glow=20").resolve(), settings("preset=calm glow=20 message=hi"));
    assert_eq!(edited(file.clone(), "color=red preset=classic").resolve(), settings("message=hi"));
}

#[test]
fn a_change_in_the_file_beats_an_earlier_hotkey() {
    let home = Home::new();
    home.write("settings.toml", "density = 2");
    let mut layers = edited(started(&home, ""), "preset=film density=7 color=red");
    home.write("settings.toml", "density = 3");
    layers.reload().unwrap();
    assert_eq!(layers.resolve(), settings("density=3 color=red"));
    layers.apply(&Change::DraftDefaults).unwrap();
    home.write("settings.toml", "preset = 'film'");
    layers.reload().unwrap();
    assert_eq!(layers.resolve(), settings("preset=film"));
}

#[test]
fn paths_in_a_file_are_relative_to_it() {
    let home = Home::new();
    home.write("settings.toml", "picture = 'logo.png'");
    home.write("looks/mine.toml", "font = 'a.ttf'");
    let Settings { picture, font, .. } = started(&home, "preset=mine").resolve();
    assert_eq!(
        [picture, font].map(std::path::PathBuf::from),
        [home.path("logo.png"), home.path("looks").join("a.ttf")]
    );
}

#[test]
fn numbers_may_carry_the_units_that_the_panel_shows() {
    let typed =
        load("speed = '2x'\nfade = '2 s'\nglow = '50%'\nglyph-size = '1.5×'\nfps = '30000/1001'").unwrap();
    assert_eq!(typed.resolve(), settings("speed=2 fade=2 glow=50 glyph-size=1.5 fps=29.97"));
    assert_eq!(load("zoom = '3/s'\nfps = 1.002").unwrap().resolve(), settings("zoom=3 fps=1.002"));
    assert_mentions(&load("speed = '2s'").unwrap_err(), &["not a number"]);
}

#[test]
fn a_suggested_line_works_when_pasted() {
    for (line, meant) in [
        ("message = Don't panic", "message=Don't~panic"),
        ("message = We're #1, \"really\"; # mine", "message=We're~#1,~\"really\";"),
        ("color = red # mine", "color=red"),
        ("color = #00ff00 #mine", "color=#00ff00"),
        ("color = #f00, #00f # mine", "color=#f00,#00f"),
        ("speed = 2x", "speed=2"),
        ("clock = Yes", "clock=true"),
        ("preset = Film", "preset=film"),
    ] {
        let error = load(line).unwrap_err();
        let suggestion = &error[error.find(line.split('=').next().unwrap()).unwrap()..];
        let suggestion = suggestion.rsplit_once(": ").map_or(suggestion, |(_, line)| line);
        assert_eq!(load(suggestion).map(|layers| layers.resolve()), Ok(settings(meant)), "{error}");
        assert_eq!(line.ends_with("mine"), suggestion.ends_with("mine"));
    }
}

#[test]
fn saving_keeps_comments_order_and_spelling() {
    let before = "# mine\nGlyph_Size = 2 # big\n\n# why\nzoom = 1 # slow\ncolor = 'Orange'\n# the end\n";
    let after = "# mine\nGlyph_Size = 3 # big\n\n# why\n# slow\ncolor = 'Orange'\n# the end\ndensity = 7\n";
    assert_eq!(saved(before, "glyph-size=3 zoom=2 density=7"), after);
    assert_eq!(
        saved(&before.replace('\n', "\r\n"), "glyph-size=3 zoom=2 density=7"),
        after.replace('\n', "\r\n")
    );
    assert_eq!(saved(before, ""), before);
    assert_eq!(
        saved("density = 5\n", "zoom=1"),
        "density = 5\nzoom = 1\n",
        "a default that was written stays"
    );
}

#[test]
fn saving_writes_only_what_differs_from_the_preset() {
    assert_eq!(saved("", "preset=film zoom=0 glow=50"), "preset = \"film\"\nglow = 50\n");
}

#[test]
fn a_broken_file_is_never_overwritten() {
    let home = Home::new();
    let mut layers = edited(started(&home, ""), "zoom=1");
    home.write("settings.toml", "densty = 3");
    assert_mentions(&format!("{:#}", layers.apply(&Change::Save).unwrap_err()), &["left alone", "line 1"]);
    assert_eq!(home.read("settings.toml"), "densty = 3");
}

#[test]
fn each_reset_keeps_its_own_backup() {
    let home = Home::new();
    for contents in ["zoom = 1", "zoom = 3"] {
        reset(&home.write("settings.toml", contents)).unwrap();
    }
    assert_eq!(
        home.list("").iter().map(|name| home.read(name)).collect::<Vec<_>>(),
        ["zoom = 1", "zoom = 3"]
    );
}

#[test]
#[cfg(unix)]
fn saving_and_resetting_write_through_a_link() {
    let home = Home::new();
    std::os::unix::fs::symlink("dotfiles/rain.toml", home.path("settings.toml")).unwrap();
    edited(started(&home, ""), "zoom=1").apply(&Change::Save).unwrap();
    assert_eq!(home.read("dotfiles/rain.toml"), "zoom = 1\n");
    reset(&home.path("settings.toml")).unwrap();
    assert!(home.path("settings.toml").is_symlink());
    assert_eq!([home.read("dotfiles/rain.toml"), home.read("settings.toml.bak")], ["", "zoom = 1\n"]);
}

/// Every key of the first format, as Save wrote it. This file never changes.
#[test]
fn the_first_format_opens_whole() {
    let expected = settings(
        "preset=crt layout=flat density=7 streak-scale=1.5 speed=0.5 zoom=3.5 trail=12 fade=2.5 mutation=0.25 glyph-size=1.25 \
         color=#ff8800 head-color=cycle brightness=80 bleach=15 glow=120 glow-size=2 depth-of-field=40 particles=true scanlines=30 \
         curvature=10 vignette=20 glyphs=01\"ア mirror=false message=Wake~up,~Neo\\nΓειά clock=true clock-format=12h \
         fps=30 quality=low gpu=high-performance monitors=span windowed=true keep-awake=true",
    );
    let opened = load(include_bytes!("../fixtures/format-1.toml")).unwrap().resolve();
    assert!(opened.picture.ends_with("logo.png") && opened.font.ends_with("kanji.otf"));
    assert_eq!(Settings { picture: String::new(), font: String::new(), ..opened }, expected);
}

/// Every key that has been added since, as Save and Save as wrote them. These files never change either.
#[test]
fn a_file_and_a_look_with_every_key_open_whole() {
    let (file, look) =
        (include_str!("../fixtures/every-key.toml"), include_str!("../fixtures/every-key-look.toml"));
    let home = Home::new();
    home.write("looks/every-key.toml", look);
    for (text, opened) in [(file, load(file).unwrap()), (look, started(&home, "preset=every-key"))] {
        opened.check_look().unwrap();
        let settings = opened.resolve();
        let document: toml_edit::DocumentMut = text.parse().unwrap();
        assert_eq!(document.len(), if text == file { 52 } else { 44 });
        for (name, item) in document.iter() {
            let shown = (Setting::find(name).unwrap().get)(&settings);
            let saved = match item.as_array() {
                Some(lines) => lines.iter().map(|line| line.as_str().unwrap()).collect::<Vec<_>>().join("\n"),
                None => item.as_str().map_or(item.to_string().trim().into(), String::from),
            };
            // On Windows, a path gains a drive.
            let is_path = saved.starts_with('/') && shown.replace('\\', "/").ends_with(&saved);
            assert!(shown == saved || is_path, "{name} = {saved} opened as {shown}");
        }
    }
}

#[test]
fn the_manual_has_the_generated_tables() {
    let page = include_str!("../../docs/settings.md").replace("\r\n", "\n");
    assert!(
        page.contains(&manual::markdown()),
        "paste in the output of `matrix-rain generate settings-tables`"
    );
}

#[test]
fn a_slider_stops_at_both_limits_and_the_default_and_only_on_valid_values() {
    for setting in SETTINGS {
        let Kind::Number(range) = setting.kind else { continue };
        let notches = range.notches();
        let default: f32 = (setting.get)(&settings("")).parse().unwrap();
        assert!(
            [range.min, default, range.max].iter().all(|value| notches.contains(value)),
            "{}",
            setting.name()
        );
        assert!(notches.is_sorted() && notches.iter().all(|notch| setting.parse(&notch.to_string()).is_ok()));
    }
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn settings_survive_save_and_show(layers in any_edits()) {
        let home = Home::new();
        Layers { path: Some(home.path("new/settings.toml")), ..layers.clone() }.apply(&Change::Save).unwrap();
        prop_assert_eq!(load(home.read("new/settings.toml")).unwrap().resolve(), layers.resolve());
        prop_assert_eq!(load(manual::commented_file(&layers)).unwrap().resolve(), layers.resolve());
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn any_file_loads_or_names_a_line(text in "((density|color|message|font|glyphs|zoom|a\\.b|\\[|\\PC{0,3}) ?=? ?([\"'\\[\\]{}\\\\#,]|-?[0-9]{1,3}|nan|1e99|\\PC){0,5}\r?\n){0,3}") {
        match load(&text) {
            Ok(layers) => prop_assert!((1..=10).contains(&layers.resolve().density)),
            Err(error) => prop_assert!(error.contains(", line "), "{}", error),
        }
    }
}
