//! The picture: its formats, its limits, and whether it can be made out.

use bevy::prelude::default;
use image::{DynamicImage, ImageFormat, Rgb, RgbImage, Rgba, RgbaImage};
use matrix_rain::internals::{Setting, Settings};
use proptest::prelude::*;

use crate::support::{
    Home, LOGO, assert_mentions,
    frame::{Frame, Renderer, is_magenta},
    generated::seeded,
    presets,
};

const FORMATS: [ImageFormat; 6] = [
    ImageFormat::Png,
    ImageFormat::Jpeg,
    ImageFormat::WebP,
    ImageFormat::Gif,
    ImageFormat::Bmp,
    ImageFormat::Tiff,
];

fn encoded(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// Redder to the right, and bluer below.
fn photograph() -> RgbImage {
    RgbImage::from_fn(120, 80, |x, y| Rgb([2 * x as u8, 40, 3 * y as u8]))
}

/// [`LOGO`], on a surround of this color.
fn logo_on(surround: [u8; 4]) -> RgbaImage {
    RgbaImage::from_fn(240, 140, |x, y| match (x, y) {
        (20..70, 20..120) => Rgba([255, 0, 255, 255]),
        (70..220, 85..120) => Rgba([0, 0, 0, 255]),
        _ => Rgba(surround),
    })
}

fn load(home: &Home, bytes: impl AsRef<[u8]>) -> Result<Frame, String> {
    let picture = home.write("named.jpg", bytes).display().to_string();
    let content =
        crate::support::load(&Settings { picture, ..default() }).map_err(|cause| format!("{cause:#}"))?;
    Ok(Frame(DynamicImage::from(content.picture.unwrap().mips[0].clone()).into_rgb8()))
}

/// At 640x360 and the default size, the L's upright, its foot, and the corner that it leaves empty.
fn parts_of(frame: &Frame) -> [Frame; 3] {
    [frame.crop(182, 114, 60, 132), frame.crop(256, 208, 200, 38), frame.crop(256, 114, 200, 80)]
}

#[test]
fn every_format_gives_the_same_picture_whatever_its_name() {
    let home = Home::new();
    let pictures = FORMATS.map(|format| load(&home, encoded(photograph(), format)).unwrap());
    assert!(
        pictures[0].light() > 80.0 && pictures.iter().all(|picture| picture.difference(&pictures[0]) < 4.0)
    );
}

#[test]
fn an_icon_and_deep_colors_keep_their_transparency() {
    let (home, logo) = (Home::new(), DynamicImage::from(logo_on([0, 255, 0, 0])));
    let plain = load(&home, encoded(logo.clone(), ImageFormat::Png)).unwrap();
    for bytes in [
        encoded(logo.clone(), ImageFormat::Ico),
        encoded(logo.to_rgba16(), ImageFormat::Png),
        encoded(logo.to_rgba32f(), ImageFormat::Tiff),
    ] {
        assert!(load(&home, bytes).unwrap().difference(&plain) < 0.5);
    }
}

#[test]
fn a_jpeg_that_is_cut_short_is_refused_even_if_its_thumbnail_is_whole() {
    let (home, mut bytes) = (Home::new(), encoded(photograph(), ImageFormat::Jpeg));
    bytes.splice(2..2, *b"\xff\xe1\0\x06\xff\xd8\xff\xd9");
    assert!(load(&home, [&bytes[..], b"and a motion photo's video"].concat()).is_ok());
    assert_mentions(&load(&home, &bytes[..bytes.len() * 3 / 4]).err().unwrap(), &["cut short"]);
}

#[test]
fn a_file_address_is_that_file_and_any_other_is_refused() {
    let home = Home::new();
    let path = home.write("cover art #1.png", encoded(photograph(), ImageFormat::Png));
    let address = url::Url::from_file_path(&path).unwrap();
    let parse = |typed: &str| Setting::find("picture").unwrap().parse_typed(typed, ".".as_ref());
    for typed in [address.to_string(), address.as_str().replace("%23", "#").replace("file:", "FILE:")] {
        assert_eq!(parse(&typed).unwrap(), path.to_str().unwrap());
    }
    for address in ["https://example.com/a.png", "data:image/png;base64,AAAA"] {
        assert_mentions(&home.fails(&format!("config show --picture {address}")), &["nothing is fetched"]);
    }
}

#[test]
fn a_photograph_that_was_taken_sideways_is_upright() {
    let home = Home::new();
    let mut bytes = encoded(image::imageops::rotate270(&photograph()), ImageFormat::Jpeg);
    // An Exif segment with one tag: orientation 6.
    bytes.splice(
        2..2,
        *b"\xff\xe1\0\x22Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0",
    );
    assert!(
        load(&home, bytes)
            .unwrap()
            .difference(&load(&home, encoded(photograph(), ImageFormat::Png)).unwrap())
            < 4.0
    );
}

#[test]
fn an_svg_reads_no_other_file() {
    let home = Home::new();
    let other = home.write("other.png", encoded(photograph(), ImageFormat::Png)).display().to_string();
    let plain = load(&home, LOGO).unwrap();
    for link in [&other, "other.png", &format!("file://{other}")] {
        let linking =
            LOGO.replace("</svg>", &format!(r#"<image href="{link}" width="240" height="140"/></svg>"#));
        assert!(load(&home, linking).unwrap() == plain, "{link}");
    }
}

#[test]
#[ignore = "needs Debian's DejaVu fonts"]
fn an_svgs_text_shows_even_if_its_family_is_not_installed() {
    let text = r#"<text y="99" font-size="60" font-family="No Such" fill="red">Acme</text></svg>"#;
    assert!(load(&Home::new(), format!("{}{text}", LOGO.lines().next().unwrap())).unwrap().bright() > 0.1);
}

#[test]
fn what_is_past_a_limit_or_no_picture_is_refused_with_the_cause() {
    let home = Home::new();
    for (bytes, cause) in [
        (encoded(RgbImage::new(8193, 1), ImageFormat::Png), "8192"),
        (vec![0; 33 << 20], "limit of 32"),
        (format!("{LOGO}{}", " ".repeat(2 << 20)).into(), "2 MiB"),
        (LOGO[..100].into(), "damaged"),
        ("words".into(), "not a PNG, JPEG, WebP, GIF, SVG, ICO, BMP or TIFF"),
        (b"\0\0\0\x1cftypavif\0\0\0\0".into(), "AVIF, which cannot be read; save it as a PNG"),
        (b"\0\0\0\x18ftypheic\0\0\0\0".into(), "HEIC, which cannot be read; save it as a PNG"),
        (encoded(RgbaImage::new(9, 9), ImageFormat::Png), "transparent, so there is nothing to show"),
    ] {
        assert_mentions(&load(&home, bytes).err().unwrap(), &["named.jpg", cause]);
    }
}

#[test]
#[ignore = "needs a GPU"]
fn a_logo_keeps_its_colors_and_its_black_takes_the_rains_on_any_plain_surround() {
    let home = Home::new();
    let files = [
        LOGO.into(),
        encoded(logo_on([0; 4]), ImageFormat::Png),
        encoded(logo_on([255; 4]), ImageFormat::WebP),
    ];
    let mut renderer = Renderer::new("", 640, 360);
    for (index, bytes) in files.into_iter().enumerate() {
        let setting = format!("picture={}", home.write(&index.to_string(), bytes).display());
        let [upright, foot, corner] = parts_of(&renderer.with(&setting));
        assert!(upright.share(|[red, green, _]| red > 2 * green.min(100)) > 0.95, "{index}");
        assert!(foot.share(|[red, green, _]| green > 50 && green > red) > 0.95, "{index}");
        assert!(foot.light() > 2.0 * corner.light(), "{index}: {} {}", foot.light(), corner.light());
        assert_eq!(renderer.with(&format!("{setting} picture-color=rain")).count(is_magenta), 0);
    }
}

#[test]
#[ignore = "needs a GPU"]
fn a_logo_stands_out_in_every_preset() {
    let home = Home::new();
    let path = home.write("logo.svg", LOGO);
    for preset in presets() {
        let frame =
            Renderer::new(&format!("preset={preset} picture={}", path.display()), 640, 360).rain_at(0.0);
        let [upright, foot, corner] = parts_of(&frame).map(|part| part.light());
        assert!(upright.min(foot) > 1.7 * corner, "{preset}: {upright} {foot} {corner}");
    }
}

#[test]
#[ignore = "needs a GPU"]
fn it_has_a_size_and_a_place_and_a_photograph_keeps_its_tones() {
    let home = Home::new();
    let mut renderer = Renderer::new("", 640, 360);
    let logo = format!("picture={} glow=0", home.write("logo.svg", LOGO).display());
    let mut upright = |more: &str| renderer.with(&format!("{logo} {more}")).bounds(is_magenta);
    let ([.., usual], [left, top, _, small]) =
        (upright(""), upright("picture-size=25 picture-place=top-left"));
    assert!(
        usual.abs_diff(144) < 6 && small.abs_diff(80) < 6 && left.max(top) < 24,
        "{usual} {small} {left} {top}"
    );

    let path = home.write("photo.png", encoded(photograph(), ImageFormat::Png));
    let frame = renderer.with(&format!("picture={} picture-size=90", path.display()));
    let mean = |x, y, channel: usize| {
        frame.crop(x, y, 60, 60).pixels().map(|pixel| u32::from(pixel[channel])).sum::<u32>() / 3600
    };
    assert!(
        mean(490, 30, 0) > 3 * mean(90, 30, 0)
            && mean(90, 270, 2) > 3 * mean(90, 30, 2)
            && mean(490, 30, 0) > 130
    );
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn a_damaged_picture_loads_or_is_named(damage in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 1..6), kind in 0..=FORMATS.len()) {
        let mut bytes = FORMATS.get(kind).map_or(LOGO.into(), |&format| encoded(photograph(), format));
        let length = bytes.len();
        for (place, byte) in damage {
            bytes[place.index(length)] = byte;
        }
        match load(&Home::new(), bytes) {
            Ok(picture) => prop_assert!(picture.0.width() > 0),
            Err(error) => prop_assert!(error.contains("named.jpg"), "{}", error),
        }
    }
}
