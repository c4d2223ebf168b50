//! The format and the frame numbering that the output's file name asks for.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

const MAX_DIGITS: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Still,
    Sequence,
    Video(Codec),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Codec {
    H264,
    Vp9,
    ProRes,
    Gif,
}

impl Format {
    pub fn of(path: &Path) -> Result<Self> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        Ok(match extension.as_str() {
            "png" if numbered(path, 0).is_some() => Self::Sequence,
            "png" => Self::Still,
            "mp4" => Self::Video(Codec::H264),
            "webm" => Self::Video(Codec::Vp9),
            "mov" => Self::Video(Codec::ProRes),
            "gif" => Self::Video(Codec::Gif),
            _ => bail!(
                "cannot tell the format of {}; end the name in .png, .mp4, .webm, .mov or .gif",
                path.display()
            ),
        })
    }
}

/// `pattern` with its file name's `%d` or `%05d` filled in, if it has one.
pub fn numbered(pattern: &Path, number: u64) -> Option<PathBuf> {
    let (before, width, after) = split_pattern(pattern)?;
    Some(pattern.with_file_name(format!("{before}{number:0width$}{after}")))
}

/// The number that gives `pattern` this file name, if any does.
pub fn number_in(pattern: &Path, file_name: &str) -> Option<u64> {
    let (before, _, after) = split_pattern(pattern)?;
    let number = file_name.strip_prefix(before)?.strip_suffix(after)?.parse().ok()?;
    (numbered(pattern, number)?.file_name()? == file_name).then_some(number)
}

/// A file name's text before the number, the number's least width, and the text after it.
fn split_pattern(pattern: &Path) -> Option<(&str, usize, &str)> {
    let name = pattern.file_name()?.to_str()?;
    name.match_indices('%').find_map(|(start, _)| {
        let (digits, after) = name[start + 1..].split_once('d')?;
        let width = match digits.as_bytes() {
            // In `100%done` and `my%20dog`, the d starts a word.
            [] | [b'1'..=b'9', ..] if after.starts_with(char::is_alphabetic) => return None,
            [] => 0,
            [b'0'..=b'9', ..] => digits.parse().ok().filter(|width| *width <= MAX_DIGITS)?,
            _ => return None,
        };
        Some((&name[..start], width, after))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_real_pattern_is_numbered() {
        let seventh = |name: &str| numbered(Path::new(name), 7).map(|path| path.display().to_string());
        for (name, expected) in
            [("%d.png", "7.png"), ("a%010d.png", "a0000000007.png"), ("5%-%03dx.png", "5%-007x.png")]
        {
            assert_eq!(seventh(name).as_deref(), Some(expected));
            assert_eq!(number_in(Path::new(name), expected), Some(7));
        }
        assert_eq!(
            ["100%done.png", "my%20dog.png", "50%.png", "%0999d.png"].map(seventh),
            [const { None }; 4]
        );
    }
}
