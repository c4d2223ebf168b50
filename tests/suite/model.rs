//! Whatever is done to a running rain, and however slowly things load, it ends as the manual says.

use std::collections::BTreeMap;

use matrix_rain::internals::{Change, Content, Setting};
use proptest::prelude::*;

use crate::support::{
    Home,
    generated::seeded,
    live::{FILE, Live},
};

type Value = (&'static str, &'static str);
type Values = BTreeMap<&'static str, &'static str>;

const DEFAULTS: [Value; 8] = [
    ("preset", "classic"),
    ("color", "green"),
    ("glyphs", "matrix"),
    ("title", ""),
    ("countdown", ""),
    ("picture", ""),
    ("picture-size", "45"),
    ("message", ""),
];
const LOOKS: [(&str, &[Value]); 5] = [
    ("plain", &[("color", "amber")]),
    ("brb", &[("title", "brb"), ("glyphs", "dna")]),
    ("soon", &[("countdown", "9m"), ("color", "blue")]),
    ("logo", &[("picture", "look.png")]),
    ("lost", &[("picture", "gone.png"), ("message", "lost")]),
];
/// Each is as long as its name, by which the picture on show is known.
const PICTURES: [&str; 3] = ["a.png", "big.png", "look.png"];
/// Only `set` names this one, so it must never be in force.
const REFUSED: &str = "never.png";

#[derive(Clone, Debug)]
enum Step {
    Set(Vec<Value>),
    /// By a key or the tray.
    ChooseLook(&'static str),
    Revert,
    /// In an editor. `None` removes the line.
    EditFile(&'static str, Option<&'static str>),
    MisspellLine(&'static str),
    /// Adds a bad line to a look, or takes it out again.
    ToggleTypoInLook(&'static str),
    FinishLoad(usize),
}

/// The manual's rules, with every change taking effect at once.
#[derive(Default)]
struct Model {
    flags: Values,
    /// As last read.
    file: Values,
    edits: Values,
    broken_looks: Vec<&'static str>,
}

fn look(name: Option<&&str>) -> Values {
    LOOKS.iter().filter(|(own, _)| Some(own) == name).flat_map(|(_, values)| values.iter().copied()).collect()
}

fn is_replaced_by(look: &Values, name: &str) -> bool {
    ["preset", "color"].contains(&name) || look.contains_key(name)
}

impl Model {
    fn look_in_force(&self) -> Values {
        look(self.edits.get("preset").or(self.file.get("preset")))
    }

    fn undo_edits_for(&mut self, look: &Values) {
        let has_title = look.contains_key("title") || look.contains_key("countdown");
        self.edits.retain(|&name, _| {
            let goes_with_its_own = match name {
                "title" | "countdown" => has_title,
                "picture-size" => look.contains_key("picture"),
                _ => false,
            };
            !is_replaced_by(look, name) && !goes_with_its_own
        });
    }

    fn edit(&mut self, (name, value): Value) {
        if name == "preset" {
            self.undo_edits_for(&look(Some(&value)));
        }
        self.edits.insert(name, value);
    }

    fn read_file(&mut self, good_lines: &Values, has_mistake: bool) {
        let mut file = if has_mistake { self.file.clone() } else { Values::new() };
        file.extend(good_lines);
        let changed =
            DEFAULTS.iter().map(|(name, _)| *name).filter(|name| file.get(name) != self.file.get(name));
        let changed: Vec<_> = changed.collect();
        if changed.iter().any(|name| is_replaced_by(&self.look_in_force(), name)) {
            self.edits.remove("preset");
        }
        if changed.contains(&"preset") {
            self.undo_edits_for(&look(file.get("preset")));
        }
        self.edits.retain(|name, _| !changed.contains(name));
        self.file = file;
    }

    fn wanted(&self) -> Values {
        let (look, mut file) = (self.look_in_force(), self.file.clone());
        file.retain(|name, _| !(self.edits.contains_key("preset") && is_replaced_by(&look, name)));
        DEFAULTS
            .into_iter()
            .chain(look)
            .chain(file)
            .chain(self.flags.clone())
            .chain(self.edits.clone())
            .collect()
    }
}

/// The settings file, as its user has left it.
#[derive(Default)]
struct TypedFile {
    lines: Values,
    misspelt: Vec<&'static str>,
}

impl TypedFile {
    fn take(&mut self, step: &Step) {
        match *step {
            Step::EditFile(name, value) => {
                self.misspelt.clear();
                self.lines.remove(name);
                self.lines.extend(value.map(|value| (name, value)));
            }
            Step::MisspellLine(name) => self.misspelt.push(name),
            _ => {}
        }
    }

    fn good_lines(&self) -> Values {
        self.lines.clone().into_iter().filter(|(name, _)| !self.misspelt.contains(name)).collect()
    }
}

fn whole(home: &Home, (name, value): Value) -> String {
    if name == "picture" && !value.is_empty() { home.path(value).display().to_string() } else { value.into() }
}

fn write_file(home: &Home, path: &str, lines: Values, typos: &[&str]) {
    let typos = typos.iter().map(|name| format!("{name}x = 1\n"));
    let lines = lines.into_iter().map(|line| format!("{} = '{}'\n", line.0, whole(home, line)));
    home.write(path, typos.chain(lines).collect::<String>());
}

fn toggle(list: &mut Vec<&'static str>, name: &'static str) {
    if list.extract_if(.., |listed| *listed == name).count() == 0 {
        list.push(name);
    }
}

fn any_step() -> impl Strategy<Value = Step> {
    let look = || prop::sample::select(LOOKS.map(|(name, _)| name).to_vec());
    let value = |missing_picture| {
        let values = vec![
            ("color", "red"),
            ("color", "blue"),
            ("glyphs", "binary"),
            ("glyphs", "hex"),
            ("title", "one"),
            ("title", "two"),
            ("countdown", "5m"),
            ("message", "hi"),
            ("picture-size", "20"),
            ("picture", "a.png"),
            ("picture", "big.png"),
            ("picture", ""),
            ("picture", missing_picture),
        ];
        prop_oneof![4 => prop::sample::select(values), 1 => look().prop_map(|name| ("preset", name))]
    };
    prop_oneof![
        8 => prop::collection::vec(value(REFUSED), 1..4).prop_map(Step::Set),
        2 => look().prop_map(Step::ChooseLook),
        1 => Just(Step::Revert),
        3 => value("gone.png").prop_map(|(name, value)| Step::EditFile(name, Some(value))),
        1 => value("gone.png").prop_map(|(name, _)| Step::EditFile(name, None)),
        1 => value("gone.png").prop_map(|(name, _)| Step::MisspellLine(name)),
        1 => look().prop_map(Step::ToggleTypoInLook),
        5 => (0..2usize).prop_map(Step::FinishLoad),
    ]
}

/// Returns whether each `set` succeeded.
fn act_out(steps: &[Step], home: &Home, live: &mut Live) -> Vec<bool> {
    let (mut file, mut broken_looks, mut replies) = (TypedFile::default(), Vec::new(), Vec::new());
    for step in steps {
        match *step {
            Step::Set(ref values) => {
                let words: Vec<_> =
                    values.iter().map(|&value| format!("{}={}", value.0, whole(home, value))).collect();
                replies.push(live.begin_set(&words.join(" ")));
            }
            Step::ChooseLook(name) => live.begin(Change::Set { name: "preset".into(), value: name.into() }),
            Step::Revert => live.begin(Change::Revert),
            Step::EditFile(..) | Step::MisspellLine(_) => {
                file.take(step);
                write_file(home, FILE, file.good_lines(), &file.misspelt);
                live.begin(Change::Reload);
            }
            Step::ToggleTypoInLook(name) => {
                toggle(&mut broken_looks, name);
                let typos = if broken_looks.contains(&name) { &["color"][..] } else { &[] };
                write_file(home, &format!("looks/{name}.toml"), look(Some(&name)), typos);
                live.begin(Change::Reload);
            }
            Step::FinishLoad(index) => live.finish_load(index),
        }
        assert!(live.loads_under_way() <= 2, "one for pictures, and one for the rest");
    }
    live.settle();
    replies.iter().map(|reply| reply.get().expect("every set is answered").is_ok()).collect()
}

fn predict(steps: &[Step], flags: Values, mut succeeded: impl Iterator<Item = bool>) -> (Model, TypedFile) {
    let (mut model, mut file) = (Model { flags, ..Model::default() }, TypedFile::default());
    let is_ever_broken =
        |name| steps.iter().any(|step| matches!(step, Step::ToggleTypoInLook(own) if *own == name));
    for step in steps {
        match *step {
            Step::Set(ref values) if succeeded.next().unwrap() => {
                values.iter().for_each(|&value| model.edit(value))
            }
            Step::Set(ref values) => {
                let is_bad = |&(name, value): &Value| {
                    value == REFUSED || (name == "preset" && (value == "lost" || is_ever_broken(value)))
                };
                assert!(values.iter().any(is_bad), "{values:?} was refused for no reason");
            }
            Step::ChooseLook(name) if !model.broken_looks.contains(&name) => model.edit(("preset", name)),
            Step::Revert => (model.edits, model.flags) = Default::default(),
            Step::EditFile(..) | Step::MisspellLine(_) => {
                file.take(step);
                model.read_file(&file.good_lines(), !file.misspelt.is_empty());
            }
            Step::ToggleTypoInLook(name) => toggle(&mut model.broken_looks, name),
            Step::ChooseLook(_) | Step::FinishLoad(_) => {}
        }
    }
    (model, file)
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn the_rain_ends_as_the_manual_says(
        steps in prop::collection::vec(any_step(), 1..24),
        flag in prop::sample::select(vec![("glyphs", "binary"), ("color", "red"), ("title", "flag")]),
    ) {
        let home = Home::new();
        for name in PICTURES {
            home.write(name, name);
        }
        for (name, _) in LOOKS {
            write_file(&home, &format!("looks/{name}.toml"), look(Some(&name)), &[]);
        }
        let mut live = Live::new(&home, &format!("{}={}", flag.0, flag.1));
        let succeeded = act_out(&steps, &home, &mut live);
        let (model, file) = predict(&steps, [flag].into(), succeeded.into_iter());

        let mut expected = model.wanted();
        prop_assert_ne!(expected["picture"], REFUSED);
        let is_missing = expected["picture"] == "gone.png";
        if is_missing {
            expected.insert("picture", "");
        }
        for (&name, &value) in &expected {
            let shown = (Setting::find(name).unwrap().get)(live.settings());
            prop_assert_eq!(shown, whole(&home, (name, value)), "{}", name);
        }
        prop_assert_eq!(live.picture().unwrap_or(0), expected["picture"].len());
        let drawn = live.app.world().resource::<Content>().glyphs.atlas.rain_tiles;
        prop_assert_eq!(usize::from(drawn), live.settings().glyphs.characters().len());

        let has_mistake = !file.misspelt.is_empty() || model.broken_looks.contains(&expected["preset"]);
        let problems = live.problems();
        prop_assert_eq!((problems.contains("gone.png"), problems.contains("no setting")), (is_missing, has_mistake));
    }
}
