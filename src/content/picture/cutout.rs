//! Separates a picture's subject from its surround, which is a background of one plain color.
//! Pixels are premultiplied.

use image::{Rgba, RgbaImage, imageops};

/// A color within this [`distance`] of the surround's color is background.
const BACKGROUND_WITHIN: f32 = 20.0;
/// A color beyond this distance from the surround's color is wholly subject.
const SUBJECT_BEYOND: f32 = 48.0;
/// The share of the edge that must be one color, for that to be a plain surround.
const PLAIN_SHARE: f32 = 0.92;
/// A color within this distance of black, or of white, cannot be seen against that background.
const LOST_WITHIN: f32 = 76.0;
/// A logo has at least `LOGO_SHARE` of its pixels in `LOGO_COLORS` colors.
const LOGO_SHARE: f32 = 0.85;
const LOGO_COLORS: usize = 8;
/// The alpha that separates opaque pixels from translucent ones.
const OPAQUE_ALPHA: u8 = 240;
/// A pixel with no more alpha than this counts as clear.
const CLEAR_ALPHA: u8 = 8;

/// Clears a plain surround, and trims the clear margins. Returns `None` if the whole image is clear.
pub fn subject_of(image: RgbaImage) -> Option<RgbaImage> {
    let cut_out = surround_of(&image).and_then(|surround| trimmed(&cleared(&image, surround)));
    cut_out.or_else(|| trimmed(&image))
}

pub fn is_logo(image: &RgbaImage) -> bool {
    // A histogram of the most opaque pixels, with 4 bits for each channel. A whole picture may be translucent.
    let highest_alpha = image.pixels().map(|pixel| pixel[3]).max().unwrap_or(u8::MAX);
    let solid_alpha = highest_alpha.saturating_sub(u8::MAX - OPAQUE_ALPHA);
    let mut counts = vec![0; 1 << 12];
    for Rgba([red, green, blue, _]) in image.pixels().filter(|pixel| pixel[3] > solid_alpha) {
        counts[usize::from(red >> 4) << 8 | usize::from(green >> 4) << 4 | usize::from(blue >> 4)] += 1;
    }
    counts.sort_unstable();
    let total = |counts: &[u32]| counts.iter().sum::<u32>() as f32;
    let has_outline = image.pixels().any(|pixel| pixel[3] < 128);
    // A grey photograph has few colors too, so a picture that fills its frame is allowed only half as many.
    let colors = if has_outline { LOGO_COLORS } else { LOGO_COLORS / 2 };
    let commonest = &counts[counts.len() - colors..];
    total(commonest) >= LOGO_SHARE * total(&counts)
}

/// Clears the parts of a logo that match the background and that other colors enclose, such as the lettering
/// on a badge. They show well as holes. Other parts that match the background are drawn in the rain's color.
pub fn punch_out_enclosed(logo: &mut RgbaImage, is_on_light: bool) {
    let background = Rgba([if is_on_light { 255 } else { 0 }; 4]);
    let is_lost = |pixel: Rgba<u8>| pixel[3] < OPAQUE_ALPHA || distance(pixel, background) < LOST_WITHIN;
    let (width, height) = logo.dimensions();
    let is_outside = |&(x, y, pixel): &(u32, u32, &Rgba<u8>)| {
        pixel[3] < OPAQUE_ALPHA || x == 0 || y == 0 || x + 1 == width || y + 1 == height
    };
    // A flood fill from the outside, through lost pixels. The lost pixels that it does not reach are enclosed.
    let mut to_visit: Vec<_> = logo.enumerate_pixels().filter(is_outside).map(|(x, y, _)| (x, y)).collect();
    let mut reached = image::GrayImage::new(width, height);
    while let Some((x, y)) = to_visit.pop() {
        if logo.get_pixel_checked(x, y).is_some_and(|&pixel| is_lost(pixel)) && reached[(x, y)][0] == 0 {
            reached[(x, y)][0] = 1;
            to_visit.extend([(x + 1, y), (x.wrapping_sub(1), y), (x, y + 1), (x, y.wrapping_sub(1))]);
        }
    }
    for (pixel, &was_reached) in logo.pixels_mut().zip(reached.iter()) {
        if was_reached == 0 && is_lost(*pixel) {
            *pixel = Rgba([0; 4]);
        }
    }
}

/// Brightens a photograph until its 98th percentile is at full scale, but by no more than about four times.
pub fn stretch_levels(image: &mut RgbaImage) {
    let mut peaks: Vec<u8> = image.pixels().map(|pixel| pixel[0].max(pixel[1]).max(pixel[2])).collect();
    let rank = (peaks.len() - 1) * 98 / 100;
    let (_, percentile, _) = peaks.select_nth_unstable(rank);
    let gain = 255.0 / f32::from(*percentile).max(64.0);
    for Rgba([red, green, blue, alpha]) in image.pixels_mut() {
        for level in [red, green, blue] {
            *level = ((f32::from(*level) * gain) as u8).min(*alpha);
        }
    }
}

/// The surround's color, if the image is opaque and nearly all of its edge is one color.
fn surround_of(image: &RgbaImage) -> Option<Rgba<u8>> {
    let (width, height) = image.dimensions();
    let is_edge = |&(x, y, _): &(u32, u32, &Rgba<u8>)| x == 0 || y == 0 || x + 1 == width || y + 1 == height;
    let mut edge: Vec<Rgba<u8>> =
        image.enumerate_pixels().filter(is_edge).map(|(.., pixel)| *pixel).collect();
    edge.sort_unstable_by_key(|pixel| pixel.0);
    let median = edge[edge.len() / 2];
    let alike = edge.iter().filter(|pixel| distance(**pixel, median) < BACKGROUND_WITHIN).count();
    let is_opaque = image.pixels().all(|pixel| pixel[3] > OPAQUE_ALPHA);
    (is_opaque && alike as f32 >= PLAIN_SHARE * edge.len() as f32).then_some(median)
}

/// Makes the surround clear. A pixel on the subject's outline is a blend of subject and surround. It takes the
/// color of the neighbour that is least like the surround, and its share of that color becomes its alpha.
fn cleared(image: &RgbaImage, surround: Rgba<u8>) -> RgbaImage {
    RgbaImage::from_fn(image.width(), image.height(), |x, y| {
        let own_distance = distance(image[(x, y)], surround);
        if own_distance < BACKGROUND_WITHIN {
            return Rgba([0; 4]);
        }
        let neighbours = [(x + 2, y), (x.wrapping_sub(2), y), (x, y + 2), (x, y.wrapping_sub(2))]
            .map(|(x, y)| image.get_pixel_checked(x, y).copied());
        let is_on_outline = neighbours
            .into_iter()
            .flatten()
            .any(|neighbour| distance(neighbour, surround) < BACKGROUND_WITHIN);
        let mut color = image[(x, y)];
        let mut color_distance = own_distance;
        if is_on_outline {
            for neighbour in neighbours.into_iter().flatten() {
                let neighbour_distance = distance(neighbour, surround);
                if neighbour_distance > color_distance {
                    color = neighbour;
                    color_distance = neighbour_distance;
                }
            }
        }
        let share = own_distance / color_distance.max(1.0);
        let opacity =
            ((color_distance - BACKGROUND_WITHIN) / (SUBJECT_BEYOND - BACKGROUND_WITHIN)).clamp(0.0, 1.0);
        let alpha = share * opacity;
        Rgba([color[0], color[1], color[2], 255].map(|level| (f32::from(level) * alpha) as u8))
    })
}

/// Crops the image to its visible pixels. Returns `None` if there are none.
fn trimmed(image: &RgbaImage) -> Option<RgbaImage> {
    let visible = image.enumerate_pixels().filter(|(.., pixel)| pixel[3] > CLEAR_ALPHA);
    // Each pixel is a rectangle of left, top, right and bottom, and the bounds are their union.
    let rectangles = visible.map(|(x, y, _)| [x, y, x, y]);
    let [left, top, right, bottom] =
        rectangles.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])])?;
    Some(imageops::crop_imm(image, left, top, right + 1 - left, bottom + 1 - top).to_image())
}

/// The greatest difference in any color channel, from 0 to 255.
fn distance(a: Rgba<u8>, b: Rgba<u8>) -> f32 {
    f32::from((0..3).map(|channel| a[channel].abs_diff(b[channel])).max().unwrap_or(0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_translucent_photograph_is_no_logo() {
        let photograph = RgbaImage::from_fn(200, 200, |x, y| Rgba([x as u8, y as u8, 90, 200]));
        assert!(!is_logo(&photograph));
        assert!(is_logo(&RgbaImage::from_pixel(20, 20, Rgba([0, 90, 200, 200]))));
    }

    #[test]
    fn a_plain_surround_and_the_holes_of_its_color_are_background() {
        let is_ring = |x: u32, y: u32| {
            (10..30).contains(&x.max(y))
                && x.min(y) >= 10
                && !((16..24).contains(&x) && (16..24).contains(&y))
        };
        let image = RgbaImage::from_fn(50, 40, |x, y| {
            Rgba(if is_ring(x, y) { [0, 0, 90, 255] } else { [250, 250, 250, 255] })
        });
        let subject = subject_of(image).unwrap();
        assert_eq!(
            (subject.dimensions(), subject[(0, 0)].0, subject[(10, 10)].0),
            ((20, 20), [0, 0, 90, 255], [0; 4])
        );
        assert!(is_logo(&subject));
    }

    #[test]
    fn lettering_on_a_badge_becomes_a_hole_and_the_same_color_beside_it_stays() {
        for (lettering, is_on_light) in [(Rgba([0, 0, 0, 255]), false), (Rgba([255; 4]), true)] {
            let is_lettering = |x: u32, y: u32| x >= 20 || (x / 5, y / 5) == (1, 1);
            let mut logo = RgbaImage::from_fn(30, 15, |x, y| {
                if is_lettering(x, y) { lettering } else { Rgba([0, 160, 60, 255]) }
            });
            punch_out_enclosed(&mut logo, is_on_light);
            assert_eq!([(7, 7), (25, 7), (2, 2)].map(|place| logo[place][3]), [0, 255, 255]);
        }
    }

    #[test]
    fn a_photograph_and_a_plain_color_stay_whole() {
        let photograph = RgbaImage::from_fn(60, 60, |x, y| Rgba([4 * x as u8, 4 * y as u8, 90, 255]));
        assert!(subject_of(photograph.clone()).unwrap() == photograph && !is_logo(&photograph));
        assert_eq!(subject_of(RgbaImage::from_pixel(9, 9, Rgba([255; 4]))).unwrap().dimensions(), (9, 9));
        assert!(subject_of(RgbaImage::new(9, 9)).is_none());
    }
}
