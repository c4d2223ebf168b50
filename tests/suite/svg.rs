//! SVGs as design tools save them, and as nobody should.

use std::io::Write;

use matrix_rain::internals::Settings;
use proptest::prelude::*;

use crate::support::{Home, LOGO, assert_mentions, failure, generated::seeded};

fn svg(body: &str) -> String {
    format!(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">{body}</svg>"#)
}

/// The picture, and the warnings about it.
fn load(bytes: impl AsRef<[u8]>) -> Result<(image::RgbaImage, String), String> {
    let home = Home::new();
    let settings =
        Settings { picture: home.write("a.svg", bytes).display().to_string(), ..Settings::default() };
    let (content, warnings) =
        crate::support::load_with_warnings(&settings).map_err(|error| error.to_string())?;
    Ok((content.picture.unwrap().mips[0].clone(), warnings.concat()))
}

/// Through the real program, which limits the work. Returns why it was refused, if it was.
fn refusal_by_program(text: &str) -> Option<String> {
    let home = Home::new();
    home.write("a.svg", text);
    let output = home.command("config show --picture a.svg").output().unwrap();
    (!output.status.success()).then(|| failure(output))
}

#[test]
fn colors_are_as_a_browser_shows_them() {
    for (sheet, paint, expected) in [
        ("", r##"style="fill:#0f0;fill:color(display-p3 0.8 0.2 0.6)""##, [222, 24, 156]),
        ("", r#"fill="oklch(62.8% 0.2577 29.23)""#, [255, 0, 0]),
        ("", r#"style="fill: light-dark(#dae8fc, var(--dark, #121212))""#, [218, 232, 252]),
        (":root{--brand:#ff6a00}", r#"fill="var(--brand)""#, [255, 106, 0]),
        ("<![CDATA[svg{--brand:#ff6a00} .a{fill:var(--brand, red)}]]>", r#"class="a""#, [255, 106, 0]),
    ] {
        let (image, _) =
            load(svg(&format!(r#"<style>{sheet}</style><circle cx="50" cy="50" r="40" {paint}/>"#))).unwrap();
        let middle = image[(image.width() / 2, image.height() / 2)];
        assert!(
            (0..3).all(|channel| middle[channel].abs_diff(expected[channel]) <= 3),
            "{paint}: {middle:?}"
        );
    }
}

#[test]
fn a_gzipped_one_and_one_with_a_prologue_give_the_same_picture() {
    let gzip = |text: &str| {
        let mut packer = flate2::write::GzEncoder::new(Vec::new(), Default::default());
        packer.write_all(text.as_bytes()).unwrap();
        packer.finish().unwrap()
    };
    let prologue = "\u{feff}<?xml version='1.0'?><!-- é --><!DOCTYPE svg [<!ENTITY pink 'magenta'>]>";
    assert!(load(gzip(LOGO)) == load(LOGO));
    assert!(load(prologue.to_owned() + &LOGO.replace("magenta", "&pink;")) == load(LOGO));
    assert_mentions(&load(gzip(&(LOGO.to_owned() + &" ".repeat(64 << 20)))).unwrap_err(), &["2 MiB"]);
}

#[test]
fn an_image_that_is_left_out_is_named() {
    let image = |link: &str| format!(r#"<image href="{link}" width="9" height="9"/>"#);
    let beside_shapes = |link| load(LOGO.replace("</svg>", &(image(link) + "</svg>"))).unwrap().1;
    assert_mentions(&beside_shapes("photo.jpg"), &["photo.jpg", "embed"]);
    assert_mentions(&beside_shapes("data:image/avif;base64,AAAA"), &["image/avif"]);
    assert_mentions(&load(svg(&image("photo.jpg"))).unwrap_err(), &["photo.jpg", "embed"]);
}

#[test]
fn deep_nesting_is_drawn_up_to_its_limit_and_refused_past_it() {
    let nested = |depth| svg(&format!("{}<circle r='40'/>{}", "<g>".repeat(depth), "</g>".repeat(depth)));
    assert!(load(nested(190)).is_ok());
    for depth in [500, 200_000] {
        assert_mentions(&load(nested(depth)).unwrap_err(), &["limit of 200 levels"]);
    }
}

#[test]
fn one_that_would_take_minutes_is_refused_with_the_limit() {
    let filter = r#"<filter id="f" filterUnits="userSpaceOnUse"><feGaussianBlur stdDeviation="9"/></filter>"#;
    let circles = r#"<circle cx="50" cy="50" r="40" filter="url(#f)"/>"#.repeat(20_000);
    assert_mentions(
        &refusal_by_program(&svg(&format!("{filter}{circles}"))).unwrap(),
        &["a.svg", "4 seconds"],
    );
}

const DEFINITIONS: &str = r##"<defs>
    <filter id="blur"><feGaussianBlur stdDeviation="2"/></filter>
    <filter id="wide" x="-99" y="-99" width="999" height="999"><feOffset dx="1e9"/></filter>
    <filter id="noise"><feTurbulence baseFrequency="1e30" numOctaves="2"/><feTile/></filter>
    <filter id="self"><feImage href="#part0"/></filter>
    <mask id="mask"><use href="#part1"/></mask>
    <pattern id="tiles" width="1e-9" height="3"><use href="#part0"/></pattern>
    <marker id="mark"><use href="#part1"/></marker></defs>"##;

/// Shapes, groups with effects, and uses of the document's parts, which may lead round in a circle.
fn any_element() -> impl Strategy<Value = String> {
    let effect = || {
        prop::sample::select(vec![
            "",
            "opacity='0.9'",
            "filter='url(#blur)'",
            "filter='url(#wide)'",
            "filter='url(#noise)'",
            "filter='url(#self)'",
            "mask='url(#mask)'",
            "fill='url(#tiles)'",
            "marker-mid='url(#mark)'",
            "transform='scale(1e20 1e-20)'",
            "stroke='red' stroke-dasharray='1e-3'",
            "style='--a:var(--a)var(--a);fill:var(--a)'",
        ])
    };
    let leaf = prop_oneof![
        effect().prop_map(|effect| format!("<path d='M2 2 9 3 5 9z' {effect}/>")),
        (0..3, 1..4usize).prop_map(|(part, count)| format!("<use href='#part{part}'/>").repeat(count)),
    ];
    leaf.prop_recursive(3, 8, 3, move |inner| {
        let depth = prop::sample::select(vec![1, 1, 1, 1, 2, 60, 3000]);
        (prop::collection::vec(inner, 1..3), effect(), depth).prop_map(|(children, effect, depth)| {
            format!(
                "<g {effect}>{}{}{}</g>",
                "<g>".repeat(depth - 1),
                children.concat(),
                "</g>".repeat(depth - 1)
            )
        })
    })
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn any_svg_is_drawn_or_refused_with_a_cause(parts in prop::collection::vec(any_element(), 3)) {
        let parts: String = (0..).zip(parts).map(|(index, part)| format!("<g id='part{index}'>{part}</g>")).collect();
        if let Some(refusal) = refusal_by_program(&svg(&format!("{DEFINITIONS}{parts}"))) {
            let has_cause = ["limit", "transparent", "too complex"].iter().any(|cause| refusal.contains(cause));
            prop_assert!(refusal.contains("a.svg") && has_cause, "{}", refusal);
        }
    }
}
