//! Our entry in the `programs:` list of `~/.xscreensaver`. The rest of the file is left as it is.
//!
//! The list is one value, continued over lines by backslashes, with `\n` after each entry.

use std::ops::Range;

use super::command_line::{find_program, set_config};

const KEY: &str = "programs:";
const NAME: &str = "\"Matrix Rain\"";

/// Where an entry is.
pub struct EntryPosition {
    /// The entry's number in the list, from 0, as `selected:` counts.
    index: usize,
    /// The entry's bytes in the file.
    range: Range<usize>,
}

/// Returns `file` with our entry in it. `program` and `config` are already quoted.
///
/// A new entry goes last, because `selected:` refers to an entry by its number. An existing entry keeps
/// its position, its name, its options and whether it is switched off.
pub fn add(file: &str, program: &str, config: Option<&str>) -> String {
    if let Some(EntryPosition { range, .. }) = our_entry(file, program) {
        let entry = point_at(&file[range.clone()], program, config);
        return [&file[..range.start], entry.as_str(), &file[range.end..]].concat();
    }
    let entry = point_at(&format!(" \\\n  {NAME} matrix-rain --root \\n"), program, config);
    let Some(list) = find_list(file) else {
        let gap = if file.is_empty() || file.ends_with('\n') { "" } else { "\n" };
        return format!("{file}{gap}{KEY}{entry}\n");
    };
    let entries = file[list.clone()].trim_end_matches([' ', '\t', '\r', '\n', '\\']);
    let ending = if entries.is_empty() || entries.ends_with("\\n") { "" } else { " \\n" };
    let (before, after) = file.split_at(list.start + entries.len());
    format!("{before}{ending}{entry}{after}")
}

/// Returns `entry`, changed to run `program` with `config`. An entry that runs the user's own script is unchanged.
fn point_at(entry: &str, program: &str, config: Option<&str>) -> String {
    let Some(old_program) = find_program(entry, program) else { return entry.into() };
    // XScreenSaver looks up the first word without removing its quotes, so `env` has to start a quoted program.
    let has_env = entry[..old_program.start].trim_end().ends_with("env");
    let launcher = if program.contains(['\'', '"']) && !has_env { "env " } else { "" };

    let mut entry = entry.to_owned();
    if let Some(config) = config {
        set_config(&mut entry, old_program.clone(), config);
    }
    entry.replace_range(old_program, &format!("{launcher}{program}"));
    entry
}

/// Returns `file` without our entry, and without the `programs:` line if the list is then empty.
pub fn remove(file: &str, program: &str) -> String {
    let Some(EntryPosition { index, range }) = our_entry(file, program) else { return file.into() };
    let rest = [&file[..range.start], &file[range.end..]].concat();
    let lines = rest.split_inclusive('\n').filter(|line| line.trim_end() != KEY);
    lines.map(|line| renumber_selected(line, index)).collect()
}

/// Corrects a `selected:` line for the removal of entry number `removed`. Any other line is returned unchanged.
fn renumber_selected(line: &str, removed: usize) -> String {
    let selected = line.strip_prefix("selected:").and_then(|number| number.trim().parse::<usize>().ok());
    match selected {
        Some(selected) if selected == removed => "selected:\t-1\n".into(),
        Some(selected) if selected > removed => format!("selected:\t{}\n", selected - 1),
        _ => line.to_owned(),
    }
}

/// The byte range of the list: from just after `programs:` to the end of the first line that is not continued.
fn find_list(file: &str) -> Option<Range<usize>> {
    let starts_line = |at: usize| file[..at].rsplit('\n').next().is_some_and(|lead| lead.trim().is_empty());
    let is_continued = |newline: usize| file[..newline].trim_end_matches('\r').ends_with('\\');

    let key_start = file.match_indices(KEY).map(|(at, _)| at).find(|&at| starts_line(at))?;
    let mut newlines = file.match_indices('\n').map(|(at, _)| at);
    let end = newlines.find(|&at| at > key_start && !is_continued(at)).unwrap_or(file.len());
    Some(key_start + KEY.len()..end)
}

/// Finds our entry by its name or, since the user may have renamed it, by the program that it runs.
pub fn our_entry(file: &str, program: &str) -> Option<EntryPosition> {
    find_entry(file, |entry| entry.contains(NAME))
        .or_else(|| find_entry(file, |entry| find_program(entry, program).is_some()))
}

fn find_entry(file: &str, is_wanted: impl Fn(&str) -> bool) -> Option<EntryPosition> {
    let list = find_list(file)?;
    let mut start = list.start;
    for (index, entry) in file[list].split_inclusive("\\n").enumerate() {
        let end = start + entry.len();
        if is_wanted(entry) {
            return Some(EntryPosition { index, range: start..end });
        }
        start = end;
    }
    None
}
