//! Our entry in the `programs:` list of `~/.xscreensaver`. All else in the file stays as it is.
//!
//! The list is one value, continued over lines by backslashes, with `\n` after each entry.

use std::ops::Range;

const KEY: &str = "programs:";
const NAME: &str = "\"Matrix Rain\"";

/// Goes last, because `selected:` counts entries. One that is there keeps its place and options.
pub fn add(file: &str, command: &str) -> String {
    let entry = format!(" \\\n  {NAME} {command} \\n");
    let Some(list) = list_in(file) else {
        let gap = if file.is_empty() || file.ends_with('\n') { "" } else { "\n" };
        return format!("{file}{gap}{KEY}{entry}\n");
    };
    if let Some((_, ours)) = our_entry(file) {
        let options = file[ours.clone()].split_once("--root").map_or(" \\n", |(_, options)| options);
        return format!("{} \\\n  {NAME} {command}{options}{}", &file[..ours.start], &file[ours.end..]);
    }
    let used = file[list.clone()].trim_end_matches([' ', '\t', '\r', '\n', '\\']);
    let ending = if used.is_empty() || used.ends_with("\\n") { "" } else { " \\n" };
    let (before, after) = file.split_at(list.start + used.len());
    format!("{before}{ending}{entry}{after}")
}

pub fn remove(file: &str) -> String {
    let Some((index, ours)) = our_entry(file) else { return file.into() };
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

/// Its number in the list, and its place in the file.
fn our_entry(file: &str) -> Option<(usize, Range<usize>)> {
    let list = list_in(file)?;
    let mut end = list.start;
    file[list].split_inclusive("\\n").enumerate().find_map(|(index, entry)| {
        end += entry.len();
        entry.contains(NAME).then_some((index, end - entry.len()..end))
    })
}
