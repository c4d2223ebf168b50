//! Runs `matrix-rain render` as a process of its own, so that nothing in an export can hold up or end the rain.

use std::{
    fs,
    io::{self, BufRead, BufReader, PipeReader},
    path::Path,
    process::Stdio,
};

use anyhow::{Context, Result, ensure};

use crate::{
    platform::{self, scratch::Scratch},
    settings::overrides::Overrides,
};

/// It stops, and leaves nothing, when the other end of `input` closes. `on_progress` is told the share that is done.
/// Returns the renderer's notices, such as what a loop leaves out.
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
    let errors = std::thread::spawn(move || io::read_to_string(errors));
    let mut notices = Vec::new();
    for line in BufReader::new(output).lines().map_while(Result::ok) {
        match line.parse() {
            Ok(done) => on_progress(done),
            Err(_) => notices.push(line),
        }
    }
    let (status, errors) = (child.wait()?, errors.join().ok().and_then(Result::ok).unwrap_or_default());
    ensure!(
        status.success(),
        errors
            .rsplit_once("matrix-rain: ")
            .map_or(format!("the renderer ended with {status}"), |(_, cause)| cause.trim().into())
    );
    Ok(notices)
}
