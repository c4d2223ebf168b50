//! Writes settings as TOML. Edits to a document keep its comments and order.

use std::path::Path;

use toml_edit::{DocumentMut, Item, RawString, Value};

use crate::settings::{Setting, kind::Kind, overrides::Overrides};

impl Overrides {
    /// The text of a file at `path` that sets these.
    pub fn to_file_text(&self, path: &Path) -> String {
        let line = |(setting, value): (&Setting, &str)| {
            format!("{} = {}\n", setting.name(), to_toml(setting, &setting.as_saved(value, path)))
        };
        self.iter().map(line).collect()
    }
}

pub fn to_toml(setting: &Setting, text: &str) -> Value {
    match setting.kind {
        Kind::Number(_) | Kind::Switch => text.parse().unwrap_or_else(|_| text.into()),
        kind if kind.has_lines() && text.contains('\n') => text.lines().collect(),
        _ => text.into(),
    }
}

pub fn replace(document: &mut DocumentMut, name: &str, mut value: Value) {
    if let Some(old) = document.get_mut(name).and_then(Item::as_value_mut) {
        *value.decor_mut() = old.decor().clone();
        *old = value;
    } else {
        document[name] = Item::Value(value);
        // Comments that ended the file stay where they were, above the new line.
        let ending = text_of(Some(document.trailing()));
        document.set_trailing("");
        prepend_comments(document, Some(name), &ending);
    }
}

/// TOML ties comments to their entry, so they move to the next one.
pub fn remove(document: &mut DocumentMut, name: &str) {
    let next = document.iter().skip_while(|(key, _)| *key != name).nth(1).map(|(key, _)| key.to_owned());
    let Some((key, item)) = document.remove_entry(name) else { return };
    let beside = text_of(item.as_value().and_then(|value| value.decor().suffix()));
    let comments = text_of(key.leaf_decor().prefix()) + beside.trim();
    prepend_comments(document, next.as_deref(), &comments);
}

/// Puts comments above the named entry, or else at the end of the file.
fn prepend_comments(document: &mut DocumentMut, name: Option<&str>, comments: &str) {
    let line_end = if comments.is_empty() || comments.ends_with('\n') { "" } else { "\n" };
    if let Some(mut key) = name.and_then(|name| document.key_mut(name)) {
        let above = text_of(key.leaf_decor().prefix());
        key.leaf_decor_mut().set_prefix(format!("{comments}{line_end}{above}"));
    } else {
        let ending = text_of(Some(document.trailing()));
        document.set_trailing(format!("{comments}{line_end}{ending}"));
    }
}

fn text_of(raw: Option<&RawString>) -> String {
    raw.and_then(RawString::as_str).unwrap_or_default().into()
}
