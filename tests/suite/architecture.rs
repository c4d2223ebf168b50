//! The tree is as `docs/architecture.md` says.

use std::{fs, path::Path};

fn sources_in(folder: &Path) -> Vec<(String, String)> {
    let read = |entry: std::io::Result<fs::DirEntry>| match entry.unwrap().path() {
        path if path.is_dir() => sources_in(&path),
        path => vec![(path.display().to_string(), fs::read_to_string(path).unwrap())],
    };
    fs::read_dir(folder).unwrap().flat_map(read).collect()
}

/// The top-level modules that follow each `crate::`, braces included.
fn modules_used_by(source: &str) -> Vec<String> {
    let (mut names, mut depth) = (Vec::new(), 0);
    for rest in source.split("crate::").skip(1) {
        names.push(String::new());
        for character in rest.chars() {
            match character {
                '{' => depth += 1,
                '}' => depth -= 1,
                ',' if depth == 1 => names.push(String::new()),
                _ if !character.is_whitespace() => names.last_mut().unwrap().push(character),
                _ => {}
            }
            if depth == 0 && !character.is_alphabetic() {
                break;
            }
        }
    }
    names
        .iter()
        .map(|path| path.chars().take_while(char::is_ascii_alphabetic).collect::<String>())
        .filter(|name| !name.is_empty())
        .collect()
}

#[test]
fn each_module_is_listed_and_uses_only_those_above_it() {
    let page = include_str!("../../docs/architecture.md");
    let table = page.split("## Modules").nth(1).unwrap().split("\n## ").next().unwrap();
    let listed: Vec<&str> =
        table.lines().filter_map(|line| line.strip_prefix("| `")?.split('`').next()).collect();
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    assert_eq!(
        fs::read_dir(&root).unwrap().count(),
        listed.len() + ["internals.rs", "lib.rs", "main.rs"].len()
    );
    for (rank, module) in listed.iter().enumerate() {
        for (path, source) in sources_in(&root.join(module)) {
            for used in modules_used_by(&source) {
                assert!(listed[..=rank].contains(&used.as_str()), "{path} uses {used}");
            }
            let may_differ_by_system = ["platform", "install"].contains(module);
            let source = source.replace("cfg(test)", "").replace("cfg(feature", "");
            assert!(
                may_differ_by_system || !(source.contains("unsafe ") || source.contains("#[cfg")),
                "{path}"
            );
        }
    }
    assert_eq!(modules_used_by("use crate::{a::{x, y}, b};\nuse crate::c::D;"), ["a", "b", "c"]);
}
