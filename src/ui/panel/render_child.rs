//! Runs `matrix-rain render` as a process of its own, so that an export cannot stall or crash the rain.

use std::{
    fs,
    io::{self, BufRead, BufReader, PipeReader},
    path::Path,
    process::Stdio,
};

use anyhow::{Context, Result, bail};

use crate::{
    platform::{self, scratch::Scratch},
    settings::overrides::Overrides,
};

/// Renders to `out`, and returns the renderer's notices, such as what a loop leaves out.
///
/// The renderer stops, and leaves no file, when the other end of `input` closes. `on_progress` is given
/// the fraction that is done, from 0 to 1.
pub fn run(
    settings: &Overrides,
    out: &Path,
    options: &[String],
    input: PipeReader,
    mut on_progress: impl FnMut(f32),
) -> Result<Vec<String>> {
    let scratch = Scratch::in_temporary_folder()?;
    let file = scratch.path().join("settings.toml");
    fs::write(&file, settings.to_file_text(&file))?;
    let mut child = platform::own_program()?
        .args(["render", "--supervised", "--config"])
        .args([&file, out])
        .args(options)
        .stdin(input)
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .context("cannot start the renderer")?;
    let (output, errors) =
        child.stdout.take().zip(child.stderr.take()).context("the renderer has no pipes")?;
    // Standard error is read on its own thread, so that neither pipe can fill up and block the renderer.
    let error_reader = std::thread::spawn(move || io::read_to_string(errors));
    let mut notices = Vec::new();
    for line in BufReader::new(output).lines().map_while(Result::ok) {
        match line.parse() {
            Ok(done) => on_progress(done),
            Err(_) => notices.push(line),
        }
    }
    let status = child.wait()?;
    let error_text = error_reader.join().ok().and_then(Result::ok).unwrap_or_default();
    if !status.success() {
        match error_text.rsplit_once("matrix-rain: ") {
            Some((_, cause)) => bail!("{}", cause.trim()),
            None => bail!("the renderer ended with {status}"),
        }
    }
    Ok(notices)
}
