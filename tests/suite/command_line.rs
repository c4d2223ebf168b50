//! Arguments, and the commands that need no GPU.

use matrix_rain::internals::{Cli, Command, Mode, SETTINGS, parse_command_line};
use proptest::prelude::*;

use crate::support::{Home, assert_mentions, generated::seeded, settings, words};

fn parse(line: &str) -> Result<Cli, clap::Error> {
    parse_command_line(words(line).map(Into::into).collect())
}

#[test]
fn help_lists_every_setting_and_version_answers() {
    let help = Home::new().succeeds("--help");
    assert!(
        SETTINGS
            .iter()
            .all(|setting| help.split([' ', '[']).any(|word| word == format!("--{}", setting.name())))
    );
    assert_eq!(Home::new().succeeds("--version").trim(), concat!("matrix-rain ", env!("CARGO_PKG_VERSION")));
}

#[test]
fn a_bad_flag_says_what_to_do() {
    for (line, advice) in [
        ("--density 0", "1 to 10"),
        ("--glow -5", "nearest is 0"),
        ("--color grene", "\"green\""),
        ("--size 100", "1280x720"),
        ("--size 0x10", "1280x720"),
        ("--size 99999x10", "at most 16384"),
        ("--color red,whte", "\"white\""),
        ("--color ,", "missing"),
        ("--color red,red,red,red,red,red,red,red,red", "limit of 8"),
        ("--background rainbow", "`color`"),
        ("install", "screensaver install"),
        ("a.mp4", "put `render` before"),
        ("--message Wake up", "needs quotes"),
        ("--fullscreen", "--no-windowed"),
        ("screensaver install --color amber", "not --color"),
        ("-c my.toml", "--config"),
        ("-s 1280x720", "--size"),
        ("-s 7", "--seed"),
        ("--title -LIVE-", "--title=-LIVE-"),
        ("wallpaper install --color amber", "not --color"),
        ("screensaver --after 0", "minutes"),
        ("status", "no rain is running"),
        ("pause --to wallpaper", "no rain is running as the wallpaper"),
        ("quit --to all", "wallpaper, window"),
        ("set color", "needs a value"),
        ("set colr red", "\"color\""),
        ("set speed 99", "0.1 to 10"),
        ("set glyphs katakanna", "\"katakana\""),
        ("pause --color red", "matrix-rain set"),
        ("-p film", "--preset"),
        ("-a foo", "--alpha"),
        ("--preset flim", "\"film\""),
        ("--fps 0.01", "nearest is 1"),
        ("render a.mp4 --duration 1:75", "1:30"),
        ("--densty 3", "--density"),
        ("--window-id banana", "not a window id"),
        ("/p 0", "not a window id"),
        ("render a.png --at -1", "from 0"),
        ("render a.jpg", ".png"),
        ("render a.png --config nowhere.toml", "no settings file"),
    ] {
        assert_mentions(&Home::new().fails(line), &[advice]);
    }
    assert!(!Home::new().fails("--preset 2").contains("did you mean"));
}

#[test]
fn switches_take_every_usual_spelling() {
    for flags in ["--no-mirror --clock", "--mirror=false --clock=on", "--mirror off --clock true"] {
        for line in
            [format!("m {flags}"), format!("m render {flags} a.png"), format!("m {flags} render a.png")]
        {
            assert_eq!(
                parse(&line).unwrap().layers().resolve(),
                settings("mirror=false clock=true"),
                "{line}"
            );
        }
    }
}

#[test]
fn every_spelling_of_the_scr_protocol_parses() {
    let meaning = |line: &str| {
        let cli = parse(line).unwrap();
        match cli.mode().unwrap() {
            Some(Mode::Settings(matrix_rain::internals::PanelUse::Dialog)) => "settings".into(),
            Some(Mode::Saver) => "run".into(),
            None if matches!(cli.command, Some(Command::Nothing)) => "nothing".into(),
            mode => format!("{:?}", mode.unwrap()),
        }
    };
    assert_eq!(["m.scr", "M.SCR", "m.exe"].map(meaning), ["settings", "settings", "App"]);
    let preview = "Hosted(Id(4294967295))";
    let table =
        [("c", "settings"), ("c:12", "settings"), ("c 12", "settings"), ("s", "run"), ("a 12", "nothing")];
    for (spelling, expected) in table
        .into_iter()
        .chain(["p 4294967295", "p:4294967295", "p4294967295"].map(|spelling| (spelling, preview)))
    {
        for prefix in ['/', '-'] {
            assert_eq!(meaning(&format!("m.scr {prefix}{spelling}")), expected);
            assert_eq!(meaning(&format!("m.exe {prefix}{}", spelling.to_uppercase())), expected);
        }
    }
    for line in ["m -root -window-id 0x1F", "m --root --window-id 31"] {
        assert_eq!(meaning(line), "Hosted(Id(31))");
    }
}

#[test]
fn every_command_line_in_the_manual_parses() {
    let pages = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let pages =
        pages.filter(|path| path.is_file()).chain([concat!(env!("CARGO_MANIFEST_DIR"), "/README.md").into()]);
    let text: String = pages.map(|path| std::fs::read_to_string(path).unwrap()).collect();
    let lines: Vec<_> = text.lines().filter(|line| line.starts_with("    matrix-rain ")).collect();
    assert!(lines.len() > 12);
    for line in lines {
        // Text in double quotes is one word.
        let parts = line.split(" # ").next().unwrap().split('"').enumerate();
        let words =
            parts.flat_map(
                |(index, part)| if index % 2 == 1 { vec![part] } else { part.split_whitespace().collect() },
            );
        parse_command_line(words.map(Into::into).collect()).unwrap_or_else(|error| panic!("{line}: {error}"));
    }
}

#[test]
fn config_shows_resets_and_reports_a_broken_file() {
    let home = Home::new();
    let shown = home.succeeds("config show --config mine.toml --color amber");
    home.write("mine.toml", &shown);
    assert_eq!(home.succeeds("config show --config mine.toml"), shown);
    assert_mentions(&shown, &["\ncolor = \"amber\"", "\n# density = 5"]);
    assert_mentions(&home.succeeds("config reset --config mine.toml"), &["mine.toml.bak"]);
    assert_eq!(home.read("mine.toml.bak"), shown);
    assert!(home.succeeds("config path").trim().ends_with("settings.toml"));

    home.write("mine.toml", "densty = 1");
    assert_mentions(&home.fails("config show --config mine.toml"), &["line 1", "density"]);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_arguments_parse_or_explain(line in "((render|config|settings|bench|screensaver|a\\.png|--|/[spca]:?|-[spca]|--(no-)?(size|at|seed|density|color|clock|glyphs|window-id|font)=?|-?[0-9]{1,12}|1e99|nan|4k|x|\\PC{1,3}) ?){0,6}") {
        match parse(&format!("m {line}")) {
            Ok(cli) => prop_assert!((1..=10).contains(&cli.layers().resolve().density)),
            Err(error) => prop_assert!(error.to_string().contains("help") || !error.use_stderr(), "{}", error),
        }
    }
}

#[test]
fn licenses_has_a_notice_for_every_library_that_is_linked() {
    let notices = Home::new().succeeds("licenses");
    let mut tree = std::process::Command::new(env!("CARGO"));
    tree.args("tree --frozen --edges normal,no-proc-macro --prefix none".split(' '))
        .current_dir(env!("CARGO_MANIFEST_DIR"));
    let tree = crate::support::success(&mut tree);
    for line in tree.lines().skip(1) {
        let library = line.split(' ').take(2).collect::<Vec<_>>().join(" ").replace(" v", " ");
        assert!(notices.contains(&format!("    {library}")), "{library} is missing; run tools/make-notices");
    }
    assert!(tree.lines().count() > 100 && notices.contains("SIL OPEN FONT LICENSE"));
}
