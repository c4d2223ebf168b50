//! What the output's name asks for.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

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
    let name = pattern.file_name()?.to_str()?;
    name.match_indices('%').find_map(|(start, _)| {
        let (digits, after) = name[start + 1..].split_once('d')?;
        let width = match digits.as_bytes() {
            [] => 0,
            [b'0', width @ b'1'..=b'9'] | [width @ b'1'..=b'9'] => usize::from(width - b'0'),
            _ => return None,
        };
        Some(pattern.with_file_name(format!("{}{number:0width$}{after}", &name[..start])))
    })
}
