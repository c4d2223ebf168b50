//! What happens when something changes while the rain runs.

use std::sync::Arc;

use matrix_rain::internals::{
    BUILT_IN,
    Change::{self, *},
    Content, Layers, MirroredDraft, RainClock, WindowPlan, Workers,
};

use crate::support::{
    Home, assert_mentions, edited,
    live::{FILE, Live},
    settings,
};

fn draft(name: &str, value: &str) -> Change {
    Draft { name: name.into(), value: value.into() }
}

fn choose(look: &str) -> Change {
    Set { name: "preset".into(), value: look.into() }
}

/// Writes a picture of this length, and returns the word that sets it.
fn picture(home: &Home, name: &str, length: usize) -> String {
    format!("picture={}", home.write(name, vec![0; length]).display())
}

#[test]
fn a_file_that_is_asked_for_again_is_read_again() {
    let home = Home::new();
    home.write("looks/cover.toml", "picture = '../cover.png'");
    let mut live = Live::new(&home, "");
    for length in [3, 4] {
        live.set(&picture(&home, "cover.png", length)).unwrap();
        assert_eq!(live.picture(), Some(length));
    }
    for (length, change) in
        [(5, draft("picture", home.path("cover.png").to_str().unwrap())), (6, choose("cover"))]
    {
        picture(&home, "cover.png", length);
        live.change(change);
        assert_eq!(live.picture(), Some(length));
    }
    std::fs::remove_file(home.path("cover.png")).unwrap();
    live.set("background=white title=hi").unwrap();
    assert_eq!(live.picture(), Some(6), "nothing else reads it again");

    let font = format!("font={}", home.write("a.ttf", BUILT_IN).display());
    live.set(&font).unwrap();
    home.write("a.ttf", "no longer a font");
    assert_mentions(&live.set(&font).unwrap_err(), &["a.ttf", "TrueType"]);
    assert!(live.settings().font.ends_with("a.ttf") && live.problems().is_empty());
}

#[test]
fn the_last_picture_wins_and_those_that_it_overtakes_never_show() {
    let home = Home::new();
    let mut live = Live::new(&home, "");
    let replies: Vec<_> =
        (2..14).map(|length| live.begin_set(&picture(&home, &format!("{length}.png"), length))).collect();
    for _overtaken_and_newest in 0..2 {
        assert_eq!((live.loads_under_way(), live.picture()), (1, None));
        live.finish_load(0);
    }
    assert_eq!((live.loads_under_way(), live.picture()), (0, Some(13)));
    assert!(replies.iter().all(|reply| reply.get() == Some(Ok(Vec::new()))));
}

#[test]
fn a_picture_that_is_refused_overtakes_nothing() {
    let home = Home::new();
    let mut live = Live::new(&home, "");
    let slow = live.begin_set(&format!("color=red {}", picture(&home, "slow.png", 7)));
    let missing = live.begin_set("color=blue picture=/missing.png");
    live.settle();
    assert!(slow.get().unwrap().is_ok() && missing.get().unwrap().is_err());
    assert_eq!((live.picture(), &live.settings().color), (Some(7), &settings("color=red").color));
}

#[test]
fn a_slow_picture_holds_up_only_the_change_that_named_it() {
    let home = Home::new();
    home.write("looks/slow.toml", "glow = 5\npicture = '../slow.png'");
    let mut live = Live::new(&home, "");
    let slow = live.begin_set(&format!("color=red speed=2 {}", picture(&home, "slow.png", 7)));
    live.begin(Denser);
    assert!(live.begin_set("speed=3").get().is_some() && slow.get().is_none());
    let text = live.begin_set("title=hi");
    live.finish_load(1);
    assert!(text.get().is_some());
    assert_eq!(*live.settings(), settings("density=6 speed=3 title=hi"));
    live.settle();
    assert_eq!((live.picture(), live.settings().speed), (Some(7), 3.0), "the later speed stays");

    live.begin(choose("slow"));
    assert_eq!(live.settings().glow, 100.0, "a look changes all at once");
    live.begin(Denser);
    assert_eq!((live.settings().glow, live.settings().density), (5.0, 6), "but a later key does not wait");
}

#[test]
fn with_no_threads_a_change_loads_within_its_frame() {
    let home = Home::new();
    let mut live = Live::new(&home, "");
    live.app.insert_resource(Workers(Arc::new(|job| job())));
    let reply = live.begin_set(&format!("glyphs=hex title=hi {}", picture(&home, "a.png", 9)));
    assert_eq!((reply.get(), live.picture()), (Some(Ok(Vec::new())), Some(9)));
    assert_eq!(live.app.world().resource::<Content>().glyphs.atlas.rain_tiles, 16);
}

#[test]
fn what_cannot_be_used_costs_only_itself_and_returns_once_it_can() {
    let home = Home::new();
    home.write(FILE, "picture = 'gone.png'\nfont = 'gone.ttf'\nglyphs = 'binary'\n");
    let mut live = Live::new(&home, "");
    assert_eq!(*live.settings(), settings("glyphs=binary"));
    assert_mentions(&live.problems(), &["gone.png", "gone.ttf"]);
    assert_mentions(&live.notices(), &["gone.png", "gone.ttf"]);
    live.set("glyphs=hex").unwrap();
    live.change(Save);
    assert_eq!(home.read(FILE), "picture = 'gone.png'\nfont = 'gone.ttf'\nglyphs = \"hex\"\n");

    picture(&home, "gone.png", 4);
    home.write("gone.ttf", BUILT_IN);
    live.change(Reload);
    assert_eq!((live.picture(), live.problems().as_str()), (Some(4), ""));
}

#[test]
fn a_countdown_restarts_when_it_is_asked_for_again_and_only_then() {
    let home = Home::new();
    home.write("looks/soon.toml", "countdown = '5m'");
    home.write("looks/later.toml", "countdown = '9m'");
    let mut live = Live::new(&home, "");
    for _twice in 0..2 {
        live.set("countdown=5m").unwrap();
        assert_eq!(live.title(), "5:00");
        live.wait(8);
    }
    for _twice in 0..2 {
        live.change(choose("soon"));
        assert_eq!(live.title(), "5:00");
        live.wait(8);
    }
    for drafted in
        [draft("countdown", "1m"), draft("countdown", "5m"), draft("preset", "later"), DraftDefaults]
    {
        live.change(drafted.clone());
        live.change(CancelDraft);
        assert_eq!(live.title(), "4:52", "{drafted:?}");
    }
    for change in [Denser, Save, Reload, SaveAs { name: "mine".into() }, Save, Revert] {
        live.change(change.clone());
        assert_eq!(live.title(), "4:52", "{change:?}");
    }
    live.change(draft("countdown", "2m"));
    live.wait(8);
    live.change(Save);
    assert_eq!(live.title(), "1:52");
}

#[test]
fn a_countdown_that_the_trays_panel_saves_runs_on() {
    let home = Home::new();
    let mut live = Live::new(&home, "");
    let draft = edited(Layers::default(), "countdown=2m").edits;
    live.change(MirrorDraft(MirroredDraft { draft: draft.clone(), is_reset: false, is_saved: false }));
    live.wait(8);
    home.write(FILE, "countdown = '2m'");
    live.change(MirrorDraft(MirroredDraft { draft, is_reset: false, is_saved: true }));
    live.change(Reload);
    assert_eq!(live.title(), "1:52");
}

#[test]
fn the_window_and_the_intro_obey_even_a_value_that_they_already_have() {
    let mut live = Live::new(&Home::new(), "intro=2");
    let state = |live: &Live| {
        let world = live.app.world();
        (world.resource::<WindowPlan>().is_windowed, world.resource::<RainClock>().intro_start)
    };
    live.wait(8);
    live.set("color=red").unwrap();
    assert_eq!(state(&live), (true, 0.0));
    live.set("windowed=false intro=2").unwrap();
    assert_eq!(state(&live), (false, 8.0));
}

#[test]
fn a_look_with_its_own_title_undoes_edits_to_the_title_and_keeps_the_other_text() {
    let home = Home::new();
    home.write(FILE, "title-place = 'top'");
    home.write("looks/brb.toml", "title = 'Be right back'");
    for look in [choose("brb"), draft("preset", "brb")] {
        let mut live = Live::new(&home, "title-color=red");
        live.set("countdown=5m title-size=20 message=hi speed=2").unwrap();
        live.change(choose("calm"));
        assert_eq!(live.title(), "5:00");
        live.change(look);
        let expected = settings("title=Be~right~back title-place=top title-color=red message=hi");
        assert_eq!(
            *live.settings(),
            matrix_rain::internals::Settings { preset: "brb".parse().unwrap(), ..expected }
        );
    }
}

#[test]
fn a_typo_in_the_look_or_the_file_is_reported_and_takes_nothing_away() {
    for (name, start) in [("looks/mine.toml", "preset = 'mine'"), (FILE, "")] {
        let home = Home::new();
        picture(&home, "looks/logo.png", 4);
        picture(&home, "logo.png", 4);
        home.write(FILE, start);
        let good = "color = 'red'\ntitle = 'Acme'\npicture = 'logo.png'\n";
        home.write(name, good);
        let mut live = Live::new(&home, "");
        let before = live.settings().clone();
        for typo in ["colr = 'red'", "color = 'rde'", "color = red", "color 'red'"] {
            home.write(name, good.replace("color = 'red'", typo));
            live.change(Reload);
            assert_eq!((live.settings(), live.picture()), (&before, Some(4)), "{typo}");
            assert_mentions(&live.problems(), &[name.rsplit('/').next().unwrap(), "line 1"]);

            let next_login = Live::new(&home, "");
            assert_eq!((next_login.title().as_str(), next_login.picture()), ("Acme", Some(4)), "{typo}");
            assert_eq!(next_login.problems(), live.problems());
        }
        home.write(name, "title = 'Acme'");
        live.change(Reload);
        assert_eq!((live.picture(), live.problems().as_str()), (None, ""));
    }
}

#[test]
fn the_good_lines_of_a_broken_file_are_used() {
    let home = Home::new();
    let lines: [&[u8]; 8] = [
        b"message = [\n  'a',\n  'b = c',\n]",
        b"title = ['open',",
        b"speed = 2\nnonsense",
        b"[rain]\nzoom = 1",
        b"zoom = 3",
        b"font = 'caf\xe9'",
        b"density = 99",
        b"glow = 5",
    ];
    home.write(FILE, lines.join(&b'\n'));
    assert_eq!(*Live::new(&home, "").settings(), settings("message=a\\nb~=~c speed=2 zoom=1 glow=5"));
}

#[test]
fn a_script_is_warned_of_a_slip_each_time_that_it_makes_it() {
    let mut live = Live::new(&Home::new(), "");
    for _twice in 0..2 {
        assert_mentions(&live.set("title={tiem}").unwrap().concat(), &["{tiem}", "{clock}"]);
        assert_eq!(live.set("color=red"), Ok(Vec::new()));
    }
}
