//! Glyph sets, fonts, messages, the clock and the picture.

use bevy::prelude::*;
use matrix_rain::{
    content::{Content, font::BUILT_IN},
    rain::{
        field::Field,
        message::{CellKind, MessageCell, MessageCells},
    },
    settings::Settings,
};
use proptest::prelude::*;

use crate::support::{
    Home, assert_mentions,
    frame::{Frame, Renderer},
    generated::seeded,
    settings,
    simulation::Simulation,
};

fn cells(rain: &mut Simulation) -> Vec<MessageCell> {
    rain.each::<&MessageCells, _>(|message| message.0.clone()).concat()
}

fn letters(rain: &mut Simulation) -> Vec<(MessageCell, char)> {
    let mut letters: Vec<_> = cells(rain)
        .into_iter()
        .filter_map(|mark| if let CellKind::Letter(letter) = mark.kind { Some((mark, letter)) } else { None })
        .collect();
    letters.sort_by(|a, b| a.0.centre.y.total_cmp(&b.0.centre.y).then(a.0.centre.x.total_cmp(&b.0.centre.x)));
    letters
}

fn spelled(rain: &mut Simulation) -> String {
    letters(rain).iter().map(|(_, letter)| letter).collect()
}

fn load(settings: &Settings) -> Result<Content, String> {
    Content::default().updated(settings).map_err(|cause| format!("{cause:#}"))
}

fn png(image: impl Into<image::DynamicImage>) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

#[test]
fn each_glyph_set_falls_in_full() {
    for (set, count) in [
        ("matrix", 133),
        ("film", 68),
        ("Katakana", 71),
        ("latin", 62),
        ("binary", 2),
        ("hex", 16),
        ("dna", 4),
        ("hexx", 3),
        ("ｶﾞ~é", 2),
        ("x", 1),
    ] {
        let seen: std::collections::HashSet<u16> =
            Simulation::new(&format!("glyphs={set}")).cells().iter().map(|cell| cell.1).collect();
        assert_eq!(seen.len(), count, "{set}");
    }
}

#[test]
fn the_built_in_font_has_accents_greek_cyrillic_and_kana() {
    load(&settings("message=àçéñøßŁőșțžİ~Καλημέρα·ςΐ~Приветёіїєґ~ひらがなカタカナヴー")).unwrap();
}

#[test]
fn a_character_that_no_font_has_is_named() {
    for line in ["glyphs=a漢", "message=漢"] {
        assert_mentions(&load(&settings(line)).err().unwrap(), &["'漢'", "U+6F22", "font"]);
    }
}

#[test]
#[ignore = "needs a GPU and Debian's fonts-morisawa-bizud-gothic"]
fn a_font_file_adds_characters_and_replaces_shapes() {
    let font = "font=/usr/share/fonts/truetype/bizud-gothic/BIZUDGothic-Regular.ttf";
    let mut renderer = Renderer::new("", 640, 360);
    assert!(renderer.with(&format!("{font} glyphs=漢字")).light() > 5.0);
    assert!(
        renderer.with(&format!("{font} glyphs=latin")).light() < 0.9 * renderer.with("glyphs=latin").light(),
        "it is a thinner weight"
    );
}

#[test]
fn lines_take_turns_and_return_elsewhere() {
    let mut rain = Simulation::new("density=1 message=Wake~up\\nNeo");
    let mut turns = vec![(spelled(&mut rain), letters(&mut rain)[0].0.centre)];
    let (mut was_blank, mut heads) = (false, 0);
    rain.run(32.0, 20, |rain| {
        let text = spelled(rain);
        heads += cells(rain)
            .iter()
            .filter(|mark| matches!(mark.kind, CellKind::Rain { is_head: true, .. }))
            .count();
        was_blank |= text.is_empty();
        if was_blank && ["Wakeup", "Neo"].contains(&text.as_str()) {
            was_blank = false;
            turns.push((text, letters(rain)[0].0.centre));
        }
    });
    assert_eq!(
        turns.iter().map(|turn| turn.0.as_str()).collect::<Vec<_>>(),
        ["Wakeup", "Neo", "Wakeup", "Neo"]
    );
    assert!(turns[0].1.distance(turns[2].1) > 50.0 && heads > 100);
}

#[test]
fn long_lines_wrap_and_stay_in_view() {
    for text in ["follow~the~white~rabbit~".repeat(20), "あ".repeat(500)] {
        for (width, height) in [(1920, 1080), (1080, 1920), (152, 112)] {
            let field = Field::new(7, UVec2::new(width, height));
            let mut rain = Simulation::with(&format!("density=1 message={text}"), field, |_| {});
            assert_eq!(spelled(&mut rain), text.replace('~', ""));
            assert!(
                letters(&mut rain)
                    .iter()
                    .all(|(mark, _)| (mark.centre.abs() + mark.cell / 2.0).cmplt(field.half_extent()).all())
            );
        }
    }
}

#[test]
fn the_clock_spells_the_local_time_and_drifts() {
    for (format, pattern) in [("24h", "%H:%M"), ("12h", "%-I:%M%p")] {
        let now = || jiff::ZonedDateTime::now().strftime(pattern).to_string();
        let before = now();
        let mut rain = Simulation::new(&format!("density=1 clock=true clock-format={format}"));
        assert!([before, now()].contains(&spelled(&mut rain)));
        let start = letters(&mut rain)[0].0.centre;
        rain.jump_to(5.0);
        assert!(letters(&mut rain)[0].0.centre.distance(start) > 10.0);
    }
}

#[test]
fn a_message_loops_exactly() {
    let mut rain =
        Simulation::with("density=1 message=a\\nb", Field::new(7, UVec2::new(1920, 1080)), |clock| {
            clock.period = Some(45.0)
        });
    rain.jump_to(5.0);
    let first = cells(&mut rain);
    rain.jump_to(50.0);
    assert!(!first.is_empty() && cells(&mut rain) == first);
}

#[test]
#[ignore = "needs a GPU"]
fn message_letters_are_not_mirrored() {
    let mut renderer = Renderer::new("message=L glow=0", 1280, 720);
    let frame = renderer.at(0.0);
    let world = renderer.0.app.world_mut();
    let letter = *world.query::<&MessageCells>().single(world).unwrap().0.last().unwrap();
    let (centre, reach) =
        ((letter.centre / 1.5 + Vec2::new(640.0, 360.0)).as_uvec2(), (letter.cell / 4.0) as u32);
    let half = |x| frame.crop(x, centre.y - reach, reach, reach).bright();
    assert!(half(centre.x - reach) > 0.3 && half(centre.x) < 0.05);
}

#[test]
#[ignore = "needs a GPU"]
fn a_picture_shows_through_as_brightness() {
    let home = Home::new();
    let white_left = image::GrayImage::from_fn(160, 90, |x, _| image::Luma([if x < 80 { 255 } else { 0 }]));
    white_left.save(home.path("photo.jpg")).unwrap();
    home.write(
        "dark-logo.png",
        png(image::GrayAlphaImage::from_fn(160, 90, |x, y| image::LumaA([0, white_left[(x, y)][0]]))),
    );
    for picture in ["photo.jpg", "dark-logo.png"] {
        home.succeeds(&format!("render out.png --force --size 720p --seed 1 --picture {picture}"));
        let frame = Frame::open(home.path("out.png"));
        assert!(frame.crop(0, 0, 620, 720).light() > 4.0 * frame.crop(660, 0, 620, 720).light(), "{picture}");
    }
}

#[test]
fn oversized_and_missing_files_are_refused() {
    let home = Home::new();
    let path = |name: &str| home.path(name).display().to_string();
    home.write("wide.png", png(image::GrayImage::new(8193, 1)));
    std::fs::File::create(home.path("huge")).unwrap().set_len(65 << 20).unwrap();
    for (picture, font, cause) in [
        ("wide.png", "", "8192"),
        ("huge", "", "limit of 32"),
        ("gone.png", "", "gone.png"),
        ("", "huge", "limit of 64"),
        ("", "wide.png", "TrueType"),
        ("", ".", "plain file"),
    ] {
        let [picture, font] =
            [picture, font].map(|name| if name.is_empty() { String::new() } else { path(name) });
        assert_mentions(&load(&Settings { picture, font, ..default() }).err().unwrap(), &[cause]);
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn damaged_fonts_and_pictures_load_or_are_named(damage in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 1..400), kind in 0..3) {
        let home = Home::new();
        let gradient = image::GrayImage::from_fn(64, 64, |x, y| image::Luma([(x * y) as u8]));
        gradient.save(home.path("whole.jpg")).unwrap();
        let mut bytes = [BUILT_IN.to_vec(), png(gradient), std::fs::read(home.path("whole.jpg")).unwrap()][kind as usize].clone();
        let length = bytes.len();
        for (place, byte) in damage.into_iter().take(1 + length / 200) {
            bytes[place.index(length)] = byte;
        }
        let path = home.write("damaged", bytes).display().to_string();
        let settings = if kind == 0 { Settings { font: path, ..default() } } else { Settings { picture: path, ..default() } };
        match load(&settings) {
            Ok(content) => prop_assert!(content.atlas.tiles.len() >= 133),
            Err(error) => prop_assert!(error.contains("damaged"), "{}", error),
        }
    }
}
