//! Glyph sets, fonts and the shaping of text.

use bevy::prelude::*;
use matrix_rain::internals::{BUILT_IN, Content, GlyphSet, Letter, Settings};
use proptest::prelude::*;

use crate::support::{
    Home, assert_mentions, frame::Renderer, generated::seeded, settings, simulation::Simulation,
};

/// No font has this, since it is not a character yet.
const UNDRAWABLE: char = '\u{50000}';

fn refusal(settings: &Settings) -> String {
    format!("{:#}", crate::support::load(settings).err().unwrap())
}

fn warnings(line: &str) -> String {
    crate::support::load_with_warnings(&settings(line)).unwrap().1.join("\n")
}

struct Typist(Content);

impl Typist {
    fn new(line: &str) -> Self {
        Self(crate::support::load(&settings(line)).unwrap())
    }

    /// From left to right.
    fn letters(&mut self, text: &str) -> Vec<Letter> {
        let mut letters = self.0.glyphs.typeset([(text, false)], Vec2::splat(1e6), 1.0).letters;
        letters.sort_by(|a, b| a.centre.x.total_cmp(&b.centre.x));
        letters
    }

    fn tiles(&mut self, text: &str) -> Vec<u16> {
        self.letters(text).iter().map(|letter| letter.tile).collect()
    }

    fn width(&mut self, text: &str) -> f32 {
        self.0.glyphs.typeset([(text, false)], Vec2::splat(1e6), 1.0).size.x
    }
}

#[test]
fn each_glyph_set_falls_in_full() {
    let sets = [
        ("matrix", 133),
        ("film", 68),
        ("Katakana", 71),
        ("latin", 62),
        ("binary", 2),
        ("hex", 16),
        ("dna", 4),
    ];
    for (set, count) in sets.into_iter().chain([("katakana,binary", 73), ("ｶﾞ~é", 2), ("x", 1)]) {
        let seen: std::collections::HashSet<u16> =
            Simulation::new(&format!("glyphs={set}")).cells().iter().map(|cell| cell.1).collect();
        assert_eq!(seen.len(), count, "{set}");
    }
}

#[test]
#[ignore = "needs Debian's Noto fonts"]
fn every_named_script_is_drawn_whole() {
    for set in GlyphSet::names().into_iter().filter(|name| !["font", "film"].contains(name)).chain([
        "ᚠᚢᚦ",
        "黑客帝国",
        "japanese",
        "russian",
        "emoji",
        "persian",
        "vietnamese",
        "U+2C80-U+2CB1",
    ]) {
        let settings = settings(&format!("glyphs={set}"));
        let drawn = crate::support::load(&settings).unwrap().glyphs.atlas.rain_tiles;
        assert_eq!(usize::from(drawn), settings.glyphs.characters().len(), "{set}");
    }
}

#[test]
#[ignore = "needs Debian's Noto fonts"]
fn a_script_falls_as_far_as_the_fonts_have_it_with_no_warning() {
    for script in ["coptic", "georgian", "tamil", "cherokee"] {
        let line = format!("glyphs={script}");
        assert!(Typist::new(&line).0.glyphs.atlas.rain_tiles > 40 && warnings(&line).is_empty(), "{script}");
    }
}

#[test]
fn a_glyph_that_is_typed_nine_times_falls_nine_times_as_often() {
    let tiles = Typist::new("glyphs=0000000001").0.glyphs.rain;
    let cells = Simulation::new("glyphs=0000000001").cells();
    let ones = cells.iter().filter(|cell| tiles[usize::from(cell.1)] == 2).count();
    assert!((0.08..0.12).contains(&(ones as f32 / cells.len() as f32)), "{ones} of {}", cells.len());
}

#[test]
fn the_command_line_says_that_a_word_is_no_set_and_refuses_a_pictures_name() {
    let home = Home::new();
    let said = |glyphs: &str| {
        let output = home.command(&format!("config show --glyphs {glyphs}")).output().unwrap();
        assert!(output.status.success());
        String::from_utf8(output.stderr).unwrap()
    };
    assert_mentions(&said("NEO"), &["\"NEO\" is not a set", "--help"]);
    assert_mentions(&said("hex,japanse"), &["\"japanese\""]);
    assert_eq!([said("N~E~O"), said("a-z"), said("russian")], [""; 3]);
    assert_mentions(&home.fails("config show --glyphs Logo.PNG"), &["picture setting"]);
}

#[test]
fn katakana_are_as_wide_as_hiragana_in_text() {
    let mut typist = Typist::new("");
    assert_eq!(typist.width("チャンネル"), typist.width("ちゃんねる"));
}

#[test]
fn a_word_in_braces_that_is_no_placeholder_is_named() {
    for setting in ["title", "message"] {
        assert_mentions(&warnings(&format!("{setting}=At~{{tiem}}")), &["{tiem}", "{clock}"]);
        assert_eq!(warnings(&format!("{setting}={{Clock}}~{{}}~{{~o_o")), "");
    }
}

#[test]
#[ignore = "needs Debian's DejaVu and Inter fonts"]
fn a_font_may_be_a_generic_family_or_name_its_weight() {
    let mut monospace = Typist::new("font=Monospace");
    assert_eq!(monospace.width("iii"), monospace.width("WWW"));
    assert_ne!(monospace.width("iii"), Typist::new("").width("iii"));
    let stems = ["Inter~Thin", "inter~semi~bold", "Inter", "Inter-Black"]
        .map(|font| Typist::new(&format!("font={font}")).letters("l")[0].ink_width);
    assert!(stems.is_sorted_by(|thinner, thicker| thinner < thicker), "{stems:?}");
    assert_mentions(&refusal(&settings("font=Inter~Blak")), &["no such family"]);
}

#[test]
#[ignore = "needs Debian's Inter font"]
fn a_line_that_tells_the_time_keeps_still_in_a_font_with_uneven_digits() {
    let home = Home::new();
    // Inter's digits are uneven unless its `tnum` feature is asked for, so that is renamed.
    let mut bytes = std::fs::read("/usr/share/fonts/truetype/inter-vf/Inter-roman.var.ttf").unwrap();
    while let Some(at) = bytes.windows(4).position(|tag| tag == b"tnum") {
        bytes[at + 3] = b'x';
    }
    let mut typist = Typist::new(&format!("font={}", home.write("uneven.ttf", bytes).display()));
    assert!(typist.width("111") < 0.9 * typist.width("000"));
    let [one, other] = ["Back in 1:11 sharp", "Back in 4:07 sharp"]
        .map(|line| typist.0.glyphs.typeset([(line, true)], Vec2::new(300.0, 300.0), 100.0));
    assert_eq!(one.size, other.size);
    let pairs = || one.letters.iter().zip(&other.letters);
    assert!(pairs().all(|(a, b)| (a.centre.x - b.centre.x).abs() < 1e-4));
    assert_eq!(pairs().filter(|(a, b)| a.tile != b.tile).count(), 3);
}

#[test]
#[ignore = "needs a GPU and Debian's Noto fonts"]
fn a_square_glyph_falls_square() {
    let mut portrait = crate::support::portrait::Portrait::new("glyphs=口 glow=0", 60.0, 90);
    let [.., width, height] = portrait.of(0).bounds(|pixel| pixel[1] > 128);
    assert!(width.abs_diff(height) < 6 && (30..45).contains(&width), "{width}x{height}");
}

#[test]
#[ignore = "needs a GPU and strace"]
fn the_built_in_font_serves_europe_and_kana_with_no_font_scan() {
    let home = Home::new();
    let scans = |text: &str| {
        let mut strace = home.program("strace");
        strace.args([
            "-f",
            "-e",
            "trace=file",
            "-o",
            "trace",
            crate::support::PROGRAM,
            "render",
            "a.png",
            "--force",
        ]);
        crate::support::success(strace.args(["--size", "64x64", "--title", text]));
        home.read("trace").contains("/fonts")
    };
    assert!(!scans("àçéñøßŁőșțžİ Καλημέρα·ςΐ Приветёіїєґ ひらがなカタカナヴー") && scans("你好"));
}

#[test]
#[ignore = "needs Debian's Noto fonts"]
fn installed_fonts_draw_what_the_built_in_one_lacks() {
    for (text, letters) in
        [("你好", 2), ("Việt", 4), ("♪~宇多田~™", 5), ("❤️~🎵", 2), ("1️⃣🇩🇪", 3), ("\x1b[1;31mred\x1b[0m", 3)]
    {
        let line = format!("message={text}");
        assert_eq!(Typist::new("").tiles(&settings(&line).message).len(), letters, "{text}");
        assert_eq!(warnings(&line), "");
    }
}

#[test]
#[ignore = "needs Debian's Noto fonts"]
fn hebrew_runs_right_to_left_and_arabic_joins() {
    let mut typist = Typist::new("");
    let one_by_one: Vec<u16> =
        "שלום".chars().rev().flat_map(|letter| typist.tiles(&letter.to_string())).collect();
    assert_eq!(typist.tiles("שלום"), one_by_one);
    let (word, alone) = (typist.tiles("سلم"), ["س", "ل", "م"].map(|letter| typist.tiles(letter)[0]));
    assert!(word.len() == 3 && word.iter().all(|tile| !alone.contains(tile)));
    // A zero-width joiner asks for the form that starts a word.
    assert_eq!(word[2], typist.tiles("س\u{200d}")[0]);
}

#[test]
fn built_in_greek_and_cyrillic_are_set_as_closely_as_latin() {
    let mut typist = Typist::new("");
    let latin = typist.width("Kalimera");
    assert!(["Καλημέρα", "Проснись"].iter().all(|word| (0.8..1.25).contains(&(typist.width(word) / latin))));
}

#[test]
fn a_character_that_no_font_has_is_named_and_left_out() {
    for setting in ["glyphs", "message", "title"] {
        assert_mentions(&warnings(&format!("{setting}=a{UNDRAWABLE}b")), &["U+50000", "font"]);
    }
    let mut typist = Typist::new("");
    assert_eq!(typist.letters(&format!("a{UNDRAWABLE}b")), typist.letters("ab"));
    assert_mentions(&refusal(&settings(&format!("glyphs={UNDRAWABLE}"))), &["U+50000"]);
}

#[test]
fn a_countdown_with_no_end_is_pointed_out() {
    assert_mentions(&warnings("title={countdown}"), &["0:00", "5m"]);
    assert_eq!(warnings("title={countdown} countdown=5m"), "");
}

#[test]
fn a_slip_in_a_sets_name_is_refused_as_a_flag_but_opens_from_a_file() {
    let home = Home::new();
    assert_mentions(&home.fails("config show --glyphs katakanna"), &["\"katakana\"", "k a t a k a n n a"]);
    home.write("old.toml", "glyphs = 'katakanna'");
    assert_mentions(&home.succeeds("config show --config old.toml"), &["glyphs = \"katakanna\""]);
    assert_mentions(&warnings("glyphs=katakanna"), &["\"katakana\""]);
}

#[test]
#[ignore = "needs Debian's DejaVu fonts"]
fn a_family_is_found_by_name_and_keeps_its_own_spacing() {
    let mut typist = Typist::new("font=dejavu~sans");
    assert!(typist.width("WWW") > 3.0 * typist.width("iii"));
    assert!(typist.width("AV") < typist.width("A") + typist.width("V") - 0.02, "kerning");
    assert_mentions(&refusal(&settings("font=DejaVu~Snas")), &["no such family", "DejaVu Sans"]);
}

#[test]
#[ignore = "needs a GPU and Debian's fonts-inter-variable"]
fn a_variable_font_is_bold() {
    let mut renderer = Renderer::new("", 640, 360);
    let mut stem = |font: &str| {
        let frame = renderer.with(&format!("font={font} title=l title-color=magenta title-size=40 glow=0"));
        frame.bounds(crate::support::frame::is_magenta)[2]
    };
    // Its default weight is regular, where this stem is 12 pixels wide.
    assert!((19..26).contains(&stem("/usr/share/fonts/truetype/inter-vf/Inter-roman.var.ttf")));
}

#[test]
#[ignore = "needs Debian's Noto fonts"]
fn a_font_of_other_glyphs_brings_advice_that_works_and_leaves_the_clock_readable() {
    assert_mentions(&warnings("font=Noto~Sans~Runic"), &["glyphs = \"font\""]);
    for explained in ["glyphs=font", "message=ᚠᚢᚦ"] {
        assert_eq!(warnings(&format!("font=Noto~Sans~Runic {explained}")), "");
    }
    assert!((80..100).contains(&Typist::new("font=Noto~Sans~Runic glyphs=font").0.glyphs.atlas.rain_tiles));
    let time = |line| Typist::new(line).0.glyphs.typeset([("12:30", true)], Vec2::splat(1e6), 1.0).size;
    assert_eq!(time("font=Noto~Sans~Runic"), time(""));
}

#[test]
fn a_file_that_is_no_usable_font_is_refused_with_the_cause() {
    let home = Home::new();
    home.write("web.woff2", "wOF2 and so on");
    home.write("text.ttf", "words");
    home.write("fixed.bdf", "STARTFONT 2.1");
    std::fs::File::create(home.path("huge.ttf")).unwrap().set_len(65 << 20).unwrap();
    for (name, cause) in [
        ("web.woff2", "WOFF2"),
        ("text.ttf", "TrueType"),
        ("fixed.bdf", "bitmap font"),
        ("huge.ttf", "limit of 64"),
        (".", "plain file"),
        ("gone.ttf", "gone.ttf"),
    ] {
        assert_mentions(
            &refusal(&Settings { font: home.path(name).display().to_string(), ..default() }),
            &[cause],
        );
    }
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn a_damaged_font_loads_or_is_named(damage in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 1..400)) {
        let mut bytes = BUILT_IN.to_vec();
        for (place, byte) in damage {
            bytes[place.index(BUILT_IN.len())] = byte;
        }
        let home = Home::new();
        let font = home.write("damaged.ttf", bytes).display().to_string();
        match crate::support::load(&Settings { font, ..default() }) {
            Ok(content) => prop_assert!(Typist(content).tiles("Wake up, Neo").len() > 5),
            Err(error) => prop_assert!(error.to_string().contains("damaged.ttf"), "{}", error),
        }
    }
}
