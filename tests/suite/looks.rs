//! People's own looks, and that no saved value is ever lost.

use std::fs;

use matrix_rain::internals::{
    Change::{self, *},
    Layers, MirroredDraft, Overrides, Preset, Setting, file,
};
use proptest::prelude::*;

use crate::support::{Home, assert_mentions, edited, generated::seeded, settings, started};

const FILE: &str = "settings.toml";

fn draft(name: &str, value: &str) -> Change {
    Draft { name: name.into(), value: value.into() }
}

fn save_as(name: &str) -> Change {
    SaveAs { name: name.into() }
}

/// Returns the last caption.
fn apply(layers: &mut Layers, changes: impl IntoIterator<Item = Change>) -> String {
    changes.into_iter().map(|change| layers.apply(&change).unwrap()).last().unwrap().unwrap_or_default()
}

#[test]
fn a_save_that_replaces_the_users_look_keeps_it_and_says_where() {
    let home = Home::new();
    for _twice in 0..2 {
        home.write(FILE, "color = \"purple\"\nmessage = 'hi'\nfps = 30\n");
        let caption =
            apply(&mut started(&home, ""), [ChoosePreset(Preset::Film), ChoosePreset(Preset::Classic), Save]);
        assert_mentions(&caption, &["kept as", "previous.toml"]);
        assert_eq!(home.read(FILE), "message = 'hi'\nfps = 30\n");
        assert_eq!(home.list("looks"), ["previous.toml"]);
        assert_eq!(started(&home, "preset=previous").resolve().color, settings("color=purple").color);
    }
    home.write(FILE, "glow = 10");
    assert_mentions(&apply(&mut started(&home, ""), [DraftDefaults, Save]), &["previous-2.toml"]);
    assert!(!apply(&mut started(&home, ""), [draft("glow", "20"), Save]).contains("kept"));
}

#[test]
fn cancel_takes_back_only_the_panels_own_changes() {
    let home = Home::new();
    let mut layers = started(&home, "");
    apply(&mut layers, [ChoosePreset(Preset::Crt), Save, NextColor, draft("zoom", "9")]);
    home.write(FILE, home.read(FILE) + "glow = 10\nmessage = 'hi'\n");
    apply(&mut layers, [Reload, Set { name: "speed".into(), value: "2".into() }, CancelDraft, Save]);
    assert_eq!(started(&home, "").resolve(), settings("preset=crt color=green glow=10 message=hi speed=2"));
}

#[test]
fn reset_leaves_the_content_and_the_window_alone() {
    let home = Home::new();
    home.write(FILE, "color = 'red'\nmessage = 'hi'\n");
    let mut layers = started(&home, "windowed=true glow=0");
    apply(&mut layers, [DraftDefaults]);
    assert_eq!(layers.resolve(), settings("message=hi windowed=true"));
    apply(&mut layers, [Save]);
    assert_eq!(
        (home.read(FILE).as_str(), layers.resolve()),
        ("message = 'hi'\n", settings("message=hi windowed=true"))
    );
}

#[test]
fn a_chosen_looks_keys_beat_the_files_and_an_own_look_beats_a_built_in_one() {
    let home = Home::new();
    home.write(FILE, "color = 'red'\nmessage = 'file'\nclock = true\n");
    home.write("looks/My Party.TOML", "preset = 'crt'\nmessage = 'look'\nglow = 5");
    home.write("looks/film.toml.txt", "zoom = 7");
    home.write("looks/classic.toml", "zoom = 9");
    let of = |flags| started(&home, flags).resolve();
    let party = of("preset=my_party");
    assert_eq!(party.preset.to_string(), "my-party");
    assert_eq!(party.scanlines, settings("preset=crt").scanlines);
    assert_eq!((party.message.as_str(), party.glow, party.clock), ("look", 5.0, true));
    assert_eq!((of("preset=film").zoom, of("preset=film").layout), (7.0, settings("").layout));
    assert_eq!((of("preset=classic").zoom, of("").zoom), (9.0, 2.0), "unnamed, the default is the spec's");

    home.write(FILE, "preset = 'my party'\nglow = 50");
    assert_eq!(
        (of("").glow, of("").message.as_str()),
        (50.0, "look"),
        "the file refines a look that it names"
    );
}

#[test]
fn save_as_writes_what_is_on_screen_and_keeps_a_look_that_it_replaces() {
    let home = Home::new();
    let mut layers = started(&home, "density=2 fps=30");
    apply(&mut layers, [Denser, draft("color", "red"), save_as("Night Shift")]);
    assert_eq!(home.read("looks/night-shift.toml"), "density = 3\ncolor = \"red\"\n");
    assert_eq!((layers.resolve().density, layers.resolve().preset.to_string().as_str()), (3, "night-shift"));
    assert_mentions(
        &apply(&mut layers, [draft("color", "blue"), save_as("night-shift")]),
        &["night-shift.toml.bak"],
    );
    assert_mentions(&home.read("looks/night-shift.toml.bak"), &["red"]);
    apply(&mut layers, [Save]);
    assert_eq!(home.read(FILE), "preset = \"night-shift\"\n");
    for name in ["", "../escape", "NUL", "com1.x"] {
        assert!(layers.apply(&save_as(name)).is_err(), "{name}");
    }
    assert_eq!(home.list("looks").len(), 2);
}

#[test]
fn a_path_within_a_files_own_folder_is_saved_relative() {
    let home = Home::new();
    home.write("looks/acme.toml", "picture = 'logo.svg'");
    let font = home.path("a.ttf").display().to_string();
    apply(&mut started(&home, "preset=acme"), [draft("glow", "5"), save_as("acme-nyc")]);
    apply(&mut started(&home, ""), [draft("font", &font), Save]);
    assert_eq!(home.read("looks/acme-nyc.toml"), "glow = 5\npicture = \"logo.svg\"\n");
    assert_eq!(home.read(FILE), "font = \"a.ttf\"\n");
}

#[test]
fn page_keys_step_through_every_usable_look_and_zero_returns() {
    let home = Home::new();
    home.write(FILE, "color = 'red'");
    home.write("looks/mine.toml", "zoom = 0");
    home.write("looks/broken.toml", "zoom");
    let mut layers = started(&home, "windowed=true color=blue");
    let expected: Vec<_> = (Preset::ALL[1..].iter().map(Preset::to_string))
        .chain(["mine".into(), "classic".into()])
        .map(|name| format!("Look: {name}"))
        .collect();
    assert_eq!(expected.iter().map(|_| apply(&mut layers, [NextLook])).collect::<Vec<_>>(), expected);
    assert_eq!(apply(&mut layers, [PreviousLook]), "Look: mine");
    apply(&mut layers, [Denser, Revert]);
    assert_eq!(layers.resolve(), settings("color=red windowed=true"));
}

#[test]
fn looks_are_listed_and_a_bad_one_is_named_with_its_line() {
    let home = Home::new();
    home.write("looks/mine.toml", "zoom = 0");
    home.write("looks/fast.toml", "\nfps = 30");
    home.write("looks/nested.toml", "preset = 'mine'");
    home.write("looks/slip.toml", "preset = 'flim'");
    assert_mentions(
        &home.succeeds("looks --config settings.toml"),
        &["classic", "built in", "mine.toml", "broken"],
    );
    for (name, parts) in [
        ("fast", &["fast.toml, line 2", "fps belongs in the settings file"][..]),
        ("nested", &["nested.toml, line 1", "built-in"]),
        ("slip", &["slip.toml, line 1", "\"flim\"", "did you mean \"film\""]),
        ("mien", &["no look", "\"mine\""]),
    ] {
        assert_mentions(&home.fails(&format!("config show --config settings.toml --preset {name}")), parts);
    }
}

#[test]
fn a_look_that_has_gone_leaves_the_rest_of_the_file_in_force() {
    let home = Home::new();
    home.write(FILE, "preset = 'gone'\ncolor = 'red'\n");
    let mut layers = started(&home, "");
    assert_eq!(layers.resolve().color, settings("color=red").color);
    apply(&mut layers, [Denser, Save]);
    assert_eq!(home.read(FILE), "preset = 'gone'\ncolor = 'red'\ndensity = 6\n");
}

#[derive(Clone, Debug)]
enum Step {
    Request(Change),
    /// A line is added or changed in an editor, and the app has not yet noticed.
    Outside(&'static str, &'static str),
}

fn any_step() -> impl Strategy<Value = Step> {
    let value = || {
        prop::sample::select(vec![
            ("color", "#800080"),
            ("color", "amber"),
            ("density", "5"),
            ("density", "8"),
            ("zoom", "0"),
            ("slant", "-3"),
            ("glow", "60"),
            ("message", "hi"),
            ("message", "bye"),
            ("glyphs", "hex"),
            ("mirror", "true"),
            ("fps", "30"),
            ("preset", "crt"),
            ("preset", "mine"),
        ])
    };
    let keys = [
        Denser,
        NextColor,
        ToggleParticles,
        NextLook,
        PreviousLook,
        Revert,
        ChoosePreset(Preset::Film),
        ChoosePreset(Preset::Classic),
    ];
    let buttons = [DraftDefaults, CancelDraft, Reload, Save, Save, Save, save_as("mine"), save_as("film")];
    prop_oneof![
        prop::sample::select([keys, buttons].concat()).prop_map(Step::Request),
        prop::sample::select(vec![Save, Reload, CancelDraft]).prop_map(Step::Request),
        value().prop_map(|(name, value)| Step::Request(draft(name, value))),
        value().prop_map(|(name, value)| Step::Outside(name, value)),
    ]
}

/// The settings that a change gives a value by name.
fn named_by(change: &Change) -> &str {
    match change {
        Draft { name, .. } => name,
        Denser => "density",
        NextColor => "color",
        ToggleParticles => "particles",
        NextLook | PreviousLook | ChoosePreset(_) | DraftDefaults | SaveAs { .. } => "preset",
        _ => "",
    }
}

fn saved_looks(home: &Home) -> Vec<Overrides> {
    let files = fs::read_dir(home.path("looks")).unwrap();
    files.map(|entry| file::load(&entry.unwrap().path()).unwrap()).collect()
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn no_sequence_loses_a_saved_value_that_the_user_did_not_change(
        steps in prop::collection::vec(any_step(), 1..30),
        flags in prop::sample::select(vec!["", "preset=calm", "color=red windowed=true"]),
    ) {
        let home = Home::new();
        home.write(FILE, "color = 'orange'\nspeed = 2\nmessage = 'mine'\nkeep-awake = true\n");
        home.write("looks/mine.toml", "fade = 1\nmessage = 'look'");
        let mut layers = started(&home, flags);
        let mut changed_by_user = Vec::<String>::new();
        for step in steps {
            let (file_before, looks_before) = (file::load(&home.path(FILE)).unwrap(), saved_looks(&home));
            let change = match step {
                Step::Request(change) => change,
                Step::Outside(name, value) => {
                    let text = home.read(FILE);
                    let others = text.lines().filter(|line| !line.starts_with(&format!("{name} =")));
                    home.write(FILE, others.map(|line| format!("{line}\n")).collect::<String>() + &format!("{name} = '{value}'\n"));
                    continue;
                }
            };
            changed_by_user.push(named_by(&change).into());
            let is_current = file_before == layers.file;
            let shown = layers.resolve();
            layers.apply(&change).unwrap();

            let (file, looks) = (file::load(&home.path(FILE)).unwrap(), saved_looks(&home));
            prop_assert!(looks_before.iter().all(|look| looks.contains(look)), "{:?} lost a look", change);
            for (setting, value) in file_before.iter().filter(|(setting, value)| file.get(setting) != Some(value)) {
                let is_kept = looks.iter().any(|look| look.get(setting) == Some(value));
                prop_assert!(change == Save, "{:?} wrote the file", change);
                prop_assert!(is_kept || changed_by_user.contains(&setting.name()), "{} = {} is gone", setting.name(), value);
            }
            if change == Save {
                prop_assert!(!is_current || layers.resolve() == shown, "Save changed the picture");
                prop_assert!(!flags.is_empty() || started(&home, "").resolve() == layers.resolve(), "Save missed something");
                changed_by_user.retain(|name| layers.edits.has(Setting::find(name).unwrap_or(Setting::preset())));
            }
        }
    }
}

#[test]
fn a_scripts_change_holds_over_a_drafted_look_and_after_cancel() {
    let mut layers = Layers::default();
    apply(&mut layers, [draft("preset", "film"), Set { name: "density".into(), value: "9".into() }]);
    assert_eq!(layers.resolve(), settings("preset=film density=9"));
    apply(&mut layers, [CancelDraft]);
    assert_eq!(layers.resolve(), settings("density=9"));
}

#[test]
fn only_the_names_of_windows_devices_are_refused_for_a_look() {
    let home = Home::new();
    for (name, is_allowed) in [("com", true), ("aux1", true), ("com1", false), ("nul.old", false)] {
        assert_eq!(started(&home, "").apply(&save_as(name)).is_ok(), is_allowed, "{name}");
    }
}

#[test]
fn changes_survive_being_sent_as_text() {
    let layers = edited(Layers::default(), "preset=film message=a\\nb speed=0.3");
    assert_eq!(serde_json::from_str::<Layers>(&serde_json::to_string(&layers).unwrap()).unwrap(), layers);
    let mirrored = MirroredDraft { draft: layers.edits, is_reset: true, is_saved: false };
    for change in [draft("color", "red"), ChoosePreset(Preset::Crt), Save, Zoom(-1), MirrorDraft(mirrored)] {
        assert_eq!(serde_json::from_str::<Change>(&serde_json::to_string(&change).unwrap()).unwrap(), change);
    }
}
