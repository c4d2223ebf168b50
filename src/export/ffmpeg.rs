//! Video, through the user's ffmpeg.

use std::{
    ffi::OsString,
    io::{Read, Write},
    path::Path,
    process::{Command, Stdio},
    thread,
    time::Duration,
};

use anyhow::{Context, Result, anyhow, ensure};
use image::RgbaImage;

use super::{format::Codec, interrupt, plan::Plan, stinger};
use crate::platform;

/// BT.709 is tagged both on the frames and on the stream, since versions of ffmpeg differ in which they heed.
const TO_BT709: &str = "scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd+full_chroma_int+area,\
                        setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=bt709";
const BT709_TAGS: &str = "-colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range tv";

/// The bit rate for an encoder that has no quality option. Dim trails need this many bits.
const BITS_PER_PIXEL: f64 = 0.3;

impl Codec {
    /// The encoders for this codec, best first.
    /// Fedora's ffmpeg has no libx264, nor do some builds for Windows and macOS.
    fn encoders(self) -> &'static [&'static str] {
        match self {
            Self::H264 => &["libx264", "libopenh264", "h264_mf", "h264_videotoolbox"],
            Self::Vp9 => &["libvpx-vp9"],
            Self::ProRes => &["prores_ks"],
            Self::Gif => &["gif"],
        }
    }
}

#[derive(Clone, Copy)]
pub struct Encoder {
    codec: Codec,
    /// The name that ffmpeg lists the encoder under.
    name: &'static str,
}

pub fn find_encoder(codec: Codec) -> Result<Encoder> {
    let advice = format!("{}. PNG needs nothing: try frames/%05d.png", platform::FFMPEG_ADVICE);
    let listed = ffmpeg("-encoders")
        .output()
        .map_err(|cause| anyhow!("video needs ffmpeg, which did not start ({cause}). {advice}"))?;
    ensure!(
        listed.status.success(),
        "ffmpeg does not run: {}",
        String::from_utf8_lossy(&listed.stderr).trim()
    );
    let listed = String::from_utf8_lossy(&listed.stdout);
    let is_listed = |name: &str| listed.lines().any(|line| line.split_whitespace().nth(1) == Some(name));
    let name = codec.encoders().iter().copied().find(|&name| is_listed(name)).with_context(|| {
        format!(
            "this ffmpeg has no {} encoder, so a fuller build is needed. {advice}",
            codec.encoders().join(" or ")
        )
    })?;
    Ok(Encoder { codec, name })
}

pub fn encode(
    plan: &Plan,
    encoder: Encoder,
    out: &Path,
    frames: impl Iterator<Item = RgbaImage>,
) -> Result<()> {
    let size = plan.job.size;
    let mut command = ffmpeg(&format!(
        "-f rawvideo -pix_fmt rgba -s {}x{} -framerate {} -i pipe:0",
        size.x,
        size.y,
        plan.fps.ratio()
    ));
    // Dark-biased quantisers and low rate factors keep dim trails from turning to blocks.
    let options = match (encoder.codec, plan.job.alpha) {
        (Codec::H264, _) if encoder.name != "libx264" => {
            let bits = size.as_dvec2().element_product() * plan.fps.per_second() * BITS_PER_PIXEL;
            &format!("-pix_fmt yuv420p -b:v {bits:.0} -movflags +faststart -f mp4")
        }
        (Codec::H264, _) => {
            "-pix_fmt yuv420p -crf 15 -x264-params aq-mode=3:chroma-qp-offset=-2 -movflags +faststart -f mp4"
        }
        (Codec::Vp9, false) => "-pix_fmt yuv420p -crf 20 -b:v 0 -cpu-used 4 -row-mt 1 -f webm",
        (Codec::Vp9, true) => {
            "-pix_fmt yuva420p -crf 15 -b:v 0 -cpu-used 4 -row-mt 1 -auto-alt-ref 0 -f webm"
        }
        (Codec::ProRes, false) => "-pix_fmt yuv422p10le -profile:v hq -qscale:v 4 -vendor apl0 -f mov",
        (Codec::ProRes, true) => "-pix_fmt yuva444p10le -profile:v 4444 -qscale:v 4 -vendor apl0 -f mov",
        (Codec::Gif, _) => return encode_gif(command, out, frames),
    };
    command
        .args(["-vf", TO_BT709, "-c:v", encoder.name])
        .args(BT709_TAGS.split(' '))
        .args(options.split(' '));
    if plan.job.stinger {
        // Unless these two are key frames, VP9 carries specks of earlier frames' alpha into them.
        let [opaque, clear] = stinger::opaque_and_clear_frames(plan.frames);
        command.args(["-force_key_frames", &format!("expr:eq(n,{opaque})+eq(n,{clear})")]);
    }
    run(command.arg(file_url(out)), frames)
}

/// A GIF takes two passes, since its palette is known only after the last frame. Meanwhile the frames are kept
/// on disk, not in memory.
fn encode_gif(mut first_pass: Command, out: &Path, frames: impl Iterator<Item = RgbaImage>) -> Result<()> {
    let [lossless, palette] = ["mkv", "png"].map(|extension| file_url(&out.with_extension(extension)));
    first_pass.args("-c:v ffv1 -pix_fmt bgr0".split(' ')).arg(&lossless);
    first_pass.args("-vf palettegen=max_colors=128 -c:v png -f image2pipe".split(' ')).arg(&palette);
    run(&mut first_pass, frames)?;
    // The palette uses ffmpeg's pipe formats, because its usual image format
    // reads a % in the path as a frame number.
    let mut second_pass = ffmpeg("-i");
    second_pass
        .arg(lossless)
        .args(["-f", "png_pipe", "-i"])
        .arg(palette)
        .args("-lavfi paletteuse=dither=none -loop 0 -f gif".split(' '));
    run(second_pass.arg(file_url(out)), std::iter::empty())
}

fn ffmpeg(arguments: &str) -> Command {
    let mut command = platform::ffmpeg();
    // Without -xerror, some versions exit with success after a full disk.
    command
        .args(["-hide_banner", "-nostdin", "-xerror", "-loglevel", "level+error"])
        .args(arguments.split(' '));
    command
}

/// Keeps a colon or a leading dash from meaning anything to ffmpeg.
fn file_url(path: &Path) -> OsString {
    ["file:".as_ref(), path.as_os_str()].into_iter().collect()
}

/// Runs ffmpeg to its end, with `frames` as its standard input.
fn run(command: &mut Command, mut frames: impl Iterator<Item = RgbaImage>) -> Result<()> {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .context("cannot start ffmpeg")?;
    let mut input = child.stdin.take().context("ffmpeg has no pipes")?;
    let mut errors = child.stderr.take().context("ffmpeg has no pipes")?;
    let complaints = thread::spawn(move || {
        let mut bytes = Vec::new();
        // If reading fails, what was read until then is still used.
        errors.read_to_end(&mut bytes).ok();
        String::from_utf8_lossy(&bytes).into_owned()
    });
    let fed = frames.try_for_each(|frame| input.write_all(&frame));
    drop(input);
    let status = loop {
        if interrupt::check().is_err() {
            child.kill()?;
        }
        match child.try_wait()? {
            Some(status) => break status,
            None => thread::sleep(Duration::from_millis(20)),
        }
    };
    let complaints = complaints.join().unwrap_or_default();
    // Libraries and wrappers print harmless warnings to standard error too, without ffmpeg's tags.
    let is_error = |line: &str| line.contains("[error]") || line.contains("[fatal]");
    let has_erred = complaints.lines().any(is_error);
    let relevant_lines = complaints.lines().filter(|line| !has_erred || is_error(line));
    let gist = relevant_lines.take(4).collect::<Vec<_>>().join("; ");
    ensure!(status.success() && fed.is_ok() && !has_erred, "ffmpeg failed ({status}): {gist}");
    Ok(())
}
