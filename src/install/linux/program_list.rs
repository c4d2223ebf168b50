//! Our entry in the `programs:` list of `~/.xscreensaver`. All else in the file stays as it is.
//!
//! The list is one value, continued over lines by backslashes, with `\n` after each entry.

use std::ops::Range;

use super::command_line::{find_program, set_config};

const KEY: &str = "programs:";
const NAME: &str = "\"Matrix Rain\"";

/// Goes last, because `selected:` counts entries. One that is there keeps its place, its name, its
/// options and whether it is switched off. `program` and `config` are quoted.
pub fn add(file: &str, program: &str, config: Option<&str>) -> String {
    if let Some((_, ours)) = our_entry(file, program) {
        return [&file[..ours.start], &point_at(&file[ours.clone()], program, config), &file[ours.end..]]
            .concat();
    }
    let entry = point_at(&format!(" \\\n  {NAME} matrix-rain --root \\n"), program, config);
    let Some(list) = list_in(file) else {
        let gap = if file.is_empty() || file.ends_with('\n') { "" } else { "\n" };
        return format!("{file}{gap}{KEY}{entry}\n");
    };
    let used = file[list.clone()].trim_end_matches([' ', '\t', '\r', '\n', '\\']);
    let ending = if used.is_empty() || used.ends_with("\\n") { "" } else { " \\n" };
    let (before, after) = file.split_at(list.start + used.len());
    format!("{before}{ending}{entry}{after}")
}

/// An entry that runs a script of the user's own stays as it is.
fn point_at(entry: &str, program: &str, config: Option<&str>) -> String {
    let Some(old) = find_program(entry, program) else { return entry.into() };
    let (mut entry, before) = (entry.to_owned(), entry[..old.start].trim_end());
    config.inspect(|config| set_config(&mut entry, old.clone(), config));
    // XScreenSaver looks for the first word as it stands, quotes and all.
    let needs_launcher = program.contains(['\'', '"']) && !before.ends_with("env");
    entry.replace_range(old, &format!("{}{program}", if needs_launcher { "env " } else { "" }));
    entry
}

pub fn remove(file: &str, program: &str) -> String {
    let Some((index, ours)) = our_entry(file, program) else { return file.into() };
    let rest = [&file[..ours.start], &file[ours.end..]].concat();
    let renumbered = |line: &str| match line
        .strip_prefix("selected:")
        .and_then(|number| number.trim().parse::<usize>().ok())
    {
        Some(selected) if selected == index => "selected:\t-1\n".into(),
        Some(selected) if selected > index => format!("selected:\t{}\n", selected - 1),
        _ => line.to_owned(),
    };
    rest.split_inclusive('\n').filter(|line| line.trim_end() != KEY).map(renumbered).collect()
}

fn list_in(file: &str) -> Option<Range<usize>> {
    let (start, _) = file
        .match_indices(KEY)
        .find(|(at, _)| file[..*at].rsplit('\n').next().is_some_and(|lead| lead.trim().is_empty()))?;
    let ends = |(at, _): &(usize, &str)| *at > start && !file[..*at].trim_end_matches('\r').ends_with('\\');
    Some(start + KEY.len()..file.match_indices('\n').find(ends).map_or(file.len(), |(at, _)| at))
}

/// Its number in the list, and its place in the file. The user may have renamed it.
pub fn our_entry(file: &str, program: &str) -> Option<(usize, Range<usize>)> {
    let list = list_in(file)?;
    let find = |is_ours: &dyn Fn(&str) -> bool| {
        let mut end = list.start;
        file[list.clone()].split_inclusive("\\n").enumerate().find_map(|(index, entry)| {
            end += entry.len();
            is_ours(entry).then_some((index, end - entry.len()..end))
        })
    };
    find(&|entry| entry.contains(NAME)).or_else(|| find(&|entry| find_program(entry, program).is_some()))
}
