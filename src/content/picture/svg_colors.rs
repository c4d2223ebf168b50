//! Rewrites the newer CSS in an SVG as plain values, since resvg draws a fill that it cannot parse in black
//! (`convert_paint` in usvg's `src/parser/style.rs`). Tested by `colors_are_as_a_browser_shows_them`.
//!
//! The newer CSS is `var()`, `light-dark()`, and color functions such as `color(display-p3 ...)` and `oklch()`.
//! A variable is found in the `style` of the element or its ancestors, or else in any style sheet.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use quick_xml::{
    Reader,
    events::{BytesStart, Event},
};

use super::svg::{MAX_BYTES, MAX_DEPTH};

const COLOR_FUNCTIONS: [&str; 10] =
    ["color", "oklch", "oklab", "lch", "lab", "hwb", "rgb", "rgba", "hsl", "hsla"];
/// A limit is needed because variables may refer to each other, or to themselves.
const MAX_NESTED_CALLS: usize = 12;
const MAX_REWRITTEN_BYTES: usize = 4 * MAX_BYTES;

type Variables = HashMap<String, String>;

/// Returns the rewritten SVG. Also refuses elements that nest too deeply, before anything recurses into them.
pub fn made_plain(svg: &str) -> Result<String> {
    let mut from_sheets = Variables::new();
    for_each_piece(svg, |piece, _| {
        if let Piece::Sheet(css) = piece {
            from_sheets.extend(variables_in(&without_media_rules(css)));
        }
        Ok(())
    })?;

    let mut plain = String::with_capacity(svg.len());
    for_each_piece(svg, |piece, from_styles| {
        let value_of =
            |name: &str| from_styles.iter().rev().chain([&from_sheets]).find_map(|scope| scope.get(name));
        match piece {
            Piece::Tag(text) | Piece::Sheet(text) => {
                rewrite(text, &|name| value_of(name).cloned(), 0, &mut plain)?
            }
            Piece::Other(text) => plain += text,
        }
        Ok(())
    })?;
    Ok(plain)
}

/// A stretch of the SVG's text, as it is written.
enum Piece<'a> {
    Tag(&'a str),
    Sheet(&'a str),
    Other(&'a str),
}

/// Calls `visit` on each piece in turn, with the variables in the `style` of each open element, outermost first.
fn for_each_piece(svg: &str, mut visit: impl FnMut(Piece, &[Variables]) -> Result<()>) -> Result<()> {
    let mut reader = Reader::from_str(svg);
    let mut scopes = Vec::new();
    loop {
        let start = reader.buffer_position() as usize;
        let event = reader.read_event().context("it is damaged")?;
        let is_sheet = matches!(&event, Event::Start(tag) if tag.local_name().as_ref() == b"style");
        if let Event::Start(tag) = &event
            && is_sheet
        {
            reader.read_to_end(tag.name()).context("it is damaged")?;
        }
        let text = svg.get(start..reader.buffer_position() as usize).context("it is damaged")?;
        match &event {
            _ if is_sheet => visit(Piece::Sheet(text), &scopes)?,
            Event::Start(tag) | Event::Empty(tag) => {
                scopes.push(variables_of(tag));
                ensure!(
                    scopes.len() <= MAX_DEPTH,
                    "its elements nest past an SVG's limit of {MAX_DEPTH} levels"
                );
                visit(Piece::Tag(text), &scopes)?;
            }
            Event::Eof => return Ok(()),
            _ => visit(Piece::Other(text), &scopes)?,
        }
        if matches!(event, Event::End(_) | Event::Empty(_)) {
            scopes.pop();
        }
    }
}

fn variables_of(tag: &BytesStart) -> Variables {
    let style = tag.try_get_attribute("style").ok().flatten();
    style.map(|style| variables_in(&String::from_utf8_lossy(&style.value))).unwrap_or_default()
}

/// The variables that `css` declares. A value with quotes or markup is skipped: it is not a color, and could
/// break the tag that it is put in.
fn variables_in(css: &str) -> Variables {
    let declarations = css.split([';', '{', '}']).filter_map(|declaration| declaration.split_once(':'));
    let variable = |(before, value): (&str, &str)| {
        let name = before.trim_end().rsplit(|c: char| !is_name_character(c)).next()?;
        let is_plain = name.starts_with("--") && !value.contains(['"', '\'', '<', '&']);
        is_plain.then(|| (name.into(), value.trim().trim_end_matches("!important").into()))
    };
    declarations.filter_map(variable).collect()
}

/// Leaves out blocks such as `@media (prefers-color-scheme: dark)`, which resvg ignores too.
fn without_media_rules(css: &str) -> String {
    let mut kept = String::new();
    let mut rest = css;
    while let Some((before, rule)) = rest.split_once("@media") {
        kept += before;
        let block = rule.split_once('{').map_or("", |(_, block)| block);
        rest = split_at_closing(block, ['{', '}']).map_or("", |(_, after)| after);
    }
    kept + rest
}

/// Adds `text` to `plain`, with each call that resvg does not know replaced by its value.
fn rewrite(
    text: &str,
    variable: &dyn Fn(&str) -> Option<String>,
    depth: usize,
    plain: &mut String,
) -> Result<()> {
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('(') {
        let lead = before.trim_end_matches(is_name_character);
        let name = before[lead.len()..].to_ascii_lowercase();
        let needs_rewriting =
            ["var", "light-dark"].contains(&name.as_str()) || COLOR_FUNCTIONS.contains(&name.as_str());
        let call = if needs_rewriting && depth < MAX_NESTED_CALLS {
            split_at_closing(after, ['(', ')'])
        } else {
            None
        };
        let Some((arguments, after_call)) = call else {
            // Copy the text unchanged, up to and including the bracket.
            *plain += &rest[..=before.len()];
            rest = after;
            continue;
        };
        *plain += lead;
        let (first, others) = split_at_comma(arguments);
        match name.as_str() {
            // A browser treats an unknown variable as if nothing were set.
            "var" => {
                let value = variable(first.trim());
                let replacement = value.as_deref().or(others).unwrap_or("inherit");
                rewrite(replacement.trim(), variable, depth + 1, plain)?;
            }
            "light-dark" => rewrite(first.trim(), variable, depth + 1, plain)?,
            _ => {
                let mut call = format!("{name}(");
                rewrite(arguments, variable, depth + 1, &mut call)?;
                *plain += &as_hex(call + ")");
            }
        }
        ensure!(plain.len() <= MAX_REWRITTEN_BYTES, "its variables make it too large");
        rest = after_call;
    }
    *plain += rest;
    Ok(())
}

/// Converts a color function to hex. A call that cannot be read as a color is returned unchanged.
fn as_hex(call: String) -> String {
    csscolorparser::parse(&call).map_or(call, |color| color.clamp().to_css_hex().to_string())
}

fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || character == '-' || character == '_'
}

/// `text` starts just inside an open bracket. Returns the text before and after the matching closing bracket.
fn split_at_closing(text: &str, [open, close]: [char; 2]) -> Option<(&str, &str)> {
    let at = find_outside(text, [open, close], close)?;
    Some((&text[..at], &text[at + 1..]))
}

fn split_at_comma(arguments: &str) -> (&str, Option<&str>) {
    match find_outside(arguments, ['(', ')'], ',') {
        Some(at) => (&arguments[..at], Some(&arguments[at + 1..])),
        None => (arguments, None),
    }
}

/// The byte offset of the first `wanted` that is outside any pair of these brackets.
fn find_outside(text: &str, [open, close]: [char; 2], wanted: char) -> Option<usize> {
    let mut depth = 0;
    for (at, character) in text.char_indices() {
        if character == wanted && depth == 0 {
            return Some(at);
        }
        depth += i32::from(character == open) - i32::from(character == close);
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn newer_css_becomes_plain_values() {
        let sheet =
            "<style>:root{--a:#f60;--b:var(--a)}@media (prefers-color-scheme:dark){:root{--a:#000}}</style>";
        for (written, plain) in [
            ("var(--b)", "#f60"),
            ("var(--near)", "blue"),
            ("var(--none, rgb(255 0 0 / 50%))", "#ff000080"),
            ("var(--none)", "inherit"),
            ("light-dark(rgb(1, 2, 3), var(--a, #fff))", "#010203"),
            ("color(display-p3 1 0 0)", "#ff0000"),
            ("url(#color) rotate(3) my-var(--a) rgb(", "url(#color) rotate(3) my-var(--a) rgb("),
        ] {
            let svg = |fill: &str| {
                format!(
                    "<svg>{sheet}<g style='--near:blue'><g style='--near:red'/><path fill='{fill}'/>var(--a)</g></svg>"
                )
            };
            assert_eq!(made_plain(&svg(written)).unwrap(), svg(plain).replace("--b:var(--a)", "--b:#f60"));
        }
    }
}
