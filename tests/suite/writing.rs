//! Titles, messages and the clock.

use bevy::prelude::*;
use matrix_rain::internals::{Cell, CellKind, Content, Field, PipedLine, WallClock, Writing};

use crate::support::{
    Home, LOGO,
    frame::{Renderer, is_magenta},
    simulation::Simulation,
};

const VIEW: UVec2 = UVec2::new(1920, 1080);

fn writing(settings: &str) -> Simulation {
    Simulation::writing(&format!("density=1 {settings}"), VIEW, |_| {})
}

fn cells(rain: &mut Simulation) -> Vec<Cell> {
    rain.each::<&Writing, _>(|writing| writing.cells.clone()).concat()
}

/// Those of the title, or of the message, each with its tile.
fn letters(rain: &mut Simulation, of_title: bool) -> Vec<(Cell, u16)> {
    let letter = |cell: Cell| match cell.kind {
        CellKind::Letter { tile, is_title, .. } if is_title == of_title => Some((cell, tile)),
        _ => None,
    };
    cells(rain).into_iter().filter_map(letter).collect()
}

fn spells(rain: &mut Simulation, of_title: bool, text: &str) -> bool {
    let glyphs = &mut rain.0.world_mut().resource_mut::<Content>().into_inner().glyphs;
    let wanted = glyphs.typeset([(text, false)], Vec2::splat(1e6), 1.0).letters;
    letters(rain, of_title).iter().map(|letter| letter.1).eq(wanted.iter().map(|letter| letter.tile))
}

fn area_of(letters: &[(Cell, u16)]) -> Option<Rect> {
    letters
        .iter()
        .map(|(cell, _)| Rect::from_center_size(cell.centre, Vec2::splat(cell.size * 0.8)))
        .reduce(|a, b| a.union(b))
}

#[test]
fn lines_take_turns_and_return_elsewhere() {
    let mut rain = writing("message=Wake~up\\nNeo");
    let (mut turns, mut was_blank, mut heads) = (Vec::new(), true, 0);
    rain.run(35.0, 20, |rain| {
        heads += cells(rain)
            .iter()
            .filter(|cell| matches!(cell.kind, CellKind::Rain { is_head: true, .. }))
            .count();
        was_blank |= letters(rain, false).is_empty();
        if let Some(text) = ["Wake up", "Neo"].into_iter().find(|text| was_blank && spells(rain, false, text))
        {
            was_blank = false;
            turns.push((text, letters(rain, false)[0].0.centre));
        }
    });
    assert_eq!(turns.iter().map(|turn| turn.0).collect::<Vec<_>>(), ["Wake up", "Neo", "Wake up", "Neo"]);
    assert!(turns[0].1.distance(turns[2].1) > 50.0 && heads > 100);
}

#[test]
fn a_line_holds_for_as_long_as_it_is_told() {
    let mut rain = writing("message=a\\nb message-hold=40");
    for (second, text) in [(39.0, "a"), (48.0, "b"), (86.0, "b"), (95.0, "a")] {
        rain.jump_to(second);
        assert!(spells(&mut rain, false, text), "{second}");
    }
}

#[test]
fn long_lines_wrap_and_stay_in_view() {
    for text in ["follow~the~white~rabbit~".repeat(20), "あ".repeat(500)] {
        for size in [VIEW, VIEW.yx(), UVec2::new(152, 112)] {
            for (setting, is_title) in [("message", false), ("title", true)] {
                let mut rain = Simulation::writing(&format!("density=1 {setting}={text}"), size, |_| {});
                assert!(spells(&mut rain, is_title, &text.replace('~', " ")));
                let area = area_of(&letters(&mut rain, is_title)).unwrap();
                assert!(
                    area.min.abs().max(area.max.abs()).cmplt(Field::new(7, size).half_extent()).all(),
                    "{area:?}"
                );
            }
        }
    }
}

#[test]
fn a_title_shrinks_before_it_splits_a_word() {
    let title = "density=1 title=Geschwindigkeitsbegrenzung~Jahreshauptversammlung";
    for size in [UVec2::new(640, 360), VIEW.yx()] {
        let letters = letters(&mut Simulation::writing(title, size, |_| {}), true);
        let lines = letters.chunk_by(|a, b| a.0.centre.x < b.0.centre.x).map(<[_]>::len);
        assert_eq!(lines.collect::<Vec<_>>(), [26, 22], "{size}");
    }
}

#[test]
fn text_art_keeps_its_shape() {
    let rows = ["  |", "|   |    |", "", " |"];
    let mut rain = writing(&format!("title={}", rows.join("\\n").replace(' ', "~")));
    let places: Vec<Vec2> = letters(&mut rain, true).iter().map(|letter| letter.0.centre).collect();
    let cell = Vec2::new((places[2].x - places[1].x) / 4.0, places[1].y - places[0].y);
    let grid: Vec<_> =
        places.iter().map(|place| ((place - places[1]) / cell * 10.0).round().to_array()).collect();
    assert_eq!(grid, [[20.0, -10.0], [0.0, 0.0], [40.0, 0.0], [90.0, 0.0], [10.0, 20.0]]);
}

#[test]
fn a_message_fills_in_its_placeholders() {
    let mut rain = writing("");
    rain.0
        .insert_resource(WallClock::default())
        .insert_resource(crate::support::settings("message=In~{Countdown} message-hold=60 countdown=5m"));
    rain.step(0.0);
    for (second, text) in [(10.0, "In 4:50"), (20.0, "In 4:40")] {
        rain.jump_to(second);
        assert!(spells(&mut rain, false, text) && letters(&mut rain, true).is_empty(), "{text}");
    }
}

#[test]
fn the_clock_spells_the_local_time_and_drifts() {
    for (format, pattern) in [("24h", "%H:%M"), ("12h", "%-I:%M %p")] {
        let now = |pattern: &str| jiff::ZonedDateTime::now().strftime(pattern).to_string();
        let both = || [now(pattern), now(&format!("%F {pattern}"))];
        let before = both();
        let mut rain = writing(&format!("clock=true clock-format={format} title={{date}}~{{clock}}"));
        assert!(
            [before, both()]
                .iter()
                .any(|[time, title]| spells(&mut rain, false, time) && spells(&mut rain, true, title))
        );
        let start = letters(&mut rain, false)[0].0.centre;
        rain.jump_to(5.0);
        assert!(letters(&mut rain, false)[0].0.centre.distance(start) > 10.0);
    }
}

#[test]
fn a_countdown_runs_with_an_exports_frames_and_its_title_keeps_still() {
    let mut rain = writing("");
    rain.0
        .insert_resource(WallClock::default())
        .insert_resource(crate::support::settings("title=In~{countdown} countdown=5m"));
    rain.step(0.0);
    let place = letters(&mut rain, true)[0].0.centre;
    for (second, text) in [(0.5, "In 5:00"), (1.0, "In 4:59"), (229.0, "In 1:11"), (400.0, "In 0:00")] {
        rain.jump_to(second);
        assert!(spells(&mut rain, true, text) && letters(&mut rain, true)[0].0.centre == place, "{text}");
    }
}

#[test]
fn in_an_intro_heads_fall_and_become_the_titles_letters() {
    let mut rain = writing("title=MATRIX intro=4");
    let (mut written, mut heads): (usize, Vec<Vec2>) = (0, Vec::new());
    let mut places: Vec<Vec2> = Vec::new();
    rain.run(4.0, 60, |rain| {
        for (cell, _) in letters(rain, true)
            .into_iter()
            .filter(|letter| !places.clone().contains(&letter.0.centre))
            .collect::<Vec<_>>()
        {
            assert!(
                heads
                    .iter()
                    .any(|head| head.x == cell.centre.x && (0.0..150.0).contains(&(cell.centre.y - head.y)))
            );
            assert!(rain.clock().elapsed.as_secs_f32() > 2.0, "the rain arrives first");
            places.push(cell.centre);
            written += 1;
        }
        let is_head = |cell: &Cell| matches!(cell.kind, CellKind::Rain { is_head: true, .. });
        heads = cells(rain).into_iter().filter(is_head).map(|cell| cell.centre).collect();
    });
    assert!(written == 6 && spells(&mut rain, true, "MATRIX"));
}

#[test]
fn messages_keep_clear_of_the_title_and_the_picture() {
    let home = Home::new();
    let logo = home.write("logo.svg", LOGO);
    for places in ["", "title-place=bottom picture-place=top-left", "title-place=left picture-place=right"] {
        let mut rain = writing(&format!(
            "title=Welcome~to~Acme message=Hello\\nPlease~sign~in~at~the~desk picture={} {places}",
            logo.display()
        ));
        let mut seen = 0;
        rain.run(200.0, 1, |rain| {
            let sheet = rain.each::<&Writing, _>(|writing| writing.picture.unwrap())[0];
            let picture = Rect::from_center_size(sheet.centre, vec2(sheet.side, sheet.side / 2.0));
            let title = area_of(&letters(rain, true)).unwrap();
            let message = area_of(&letters(rain, false)).inspect(|_| seen += 1).unwrap_or(Rect::EMPTY);
            assert!(
                [(title, picture), (message, title), (message, picture)]
                    .iter()
                    .all(|(a, b)| a.intersect(*b).is_empty()),
                "{places}"
            );
        });
        assert!(seen > 100);
    }
}

#[test]
fn a_piped_line_takes_the_messages_place_and_is_written_in_view() {
    let mut rain = writing("message=old");
    rain.0.insert_resource(PipedLine(Some("hi".into()))).update();
    assert!(letters(&mut rain, false).is_empty());
    rain.run(4.0, 10, |_| {});
    assert!(spells(&mut rain, false, "hi"));
}

#[test]
fn a_message_and_a_title_loop_exactly() {
    let mut rain =
        Simulation::writing("density=1 message=a\\nb title=Neo", VIEW, |clock| clock.period = Some(45.0));
    let [first, again] = [5.25, 50.25].map(|second| {
        rain.jump_to(second);
        cells(&mut rain)
    });
    assert!(first.len() > 10 && first.len() == again.len());
    assert!(
        first
            .iter()
            .zip(again)
            .all(|(a, b)| a.centre == b.centre && (a.brightness - b.brightness).abs() < 1e-4)
    );
}

#[test]
#[ignore = "needs a GPU"]
fn a_title_has_its_size_place_and_color_and_is_not_mirrored() {
    let mut renderer = Renderer::new("", 640, 360);
    let mut title = |more: &str| renderer.with(&format!("title=L title-color=magenta glow=0 {more}"));
    let frame = title("title-size=40 slant=180");
    let [left, top, width, height] = frame.bounds(is_magenta);
    assert!(
        (left + width / 2).abs_diff(320) < 8
            && (top + height / 2).abs_diff(180) < 8
            && (100..125).contains(&height)
    );
    let upper_half = |x| frame.crop(x, top, width / 2, height / 2).share(is_magenta);
    assert!(upper_half(left) > 0.3 && upper_half(left + width / 2) == 0.0);
    let [left, top, _, small] = title("title-place=bottom-right").bounds(is_magenta);
    assert!(left > 580 && top > 290 && small.abs_diff(height / 4) < 3);
}
