//! Detects a JPEG that is cut short, whose missing rows the decoder would silently fill with grey. The `image`
//! crate turns zune-jpeg's strict mode off (`new_zune_decoder` in its `src/codecs/jpeg/decoder.rs`).
//!
//! Tested by `a_jpeg_that_is_cut_short_is_refused_even_if_its_thumbnail_is_whole`.

const START_OF_SCAN: u8 = 0xda;
const END_OF_IMAGE: [u8; 2] = [0xff, 0xd9];

/// Whether the picture's data reaches its end mark. The headers are stepped over, since a thumbnail in
/// them has an end mark of its own. Headers that make no sense are for the decoder to judge.
pub fn is_whole(bytes: &[u8]) -> bool {
    let mut rest = bytes.get(2..).unwrap_or_default();
    loop {
        rest = match *rest {
            // Padding.
            [0xff, 0xff, ..] => &rest[1..],
            // A header: its marker, and then its length.
            [0xff, marker, high, low, ..] if marker != START_OF_SCAN => {
                rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default()
            }
            _ => return rest.windows(2).any(|pair| pair == END_OF_IMAGE),
        };
    }
}
