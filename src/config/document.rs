//! Writes settings as TOML. Edits to a document keep its comments and order.

use std::path::Path;

use toml_edit::{DocumentMut, Item, RawString, Value};

use crate::settings::{Setting, kind::Kind, overrides::Overrides};

impl Overrides {
    /// These values as the text of a TOML file that will be saved at `path`.
    pub fn to_file_text(&self, path: &Path) -> String {
        let mut text = String::new();
        for (setting, value) in self.iter() {
            text += &format!("{} = {}\n", setting.name(), to_toml(setting, &setting.as_saved(value, path)));
        }
        text
    }
}

/// Numbers and switches are written without quotes, and text of several lines becomes a list.
pub fn to_toml(setting: &Setting, text: &str) -> Value {
    match setting.kind {
        Kind::Number(_) | Kind::Switch => text.parse().unwrap_or_else(|_| text.into()),
        kind if kind.has_lines() && text.contains('\n') => text.lines().collect(),
        _ => text.into(),
    }
}

/// Sets an entry and keeps the comments around it. A new entry goes at the end of the file.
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

/// Removes an entry, but not its comments. `toml_edit` ties comments to an entry, so they move to the next
/// one.
pub fn remove(document: &mut DocumentMut, name: &str) {
    let next_entry = document.iter().skip_while(|(key, _)| *key != name).nth(1);
    let next_name = next_entry.map(|(key, _)| key.to_owned());
    let Some((key, item)) = document.remove_entry(name) else { return };
    let comment_beside = text_of(item.as_value().and_then(|value| value.decor().suffix()));
    let comments = text_of(key.leaf_decor().prefix()) + comment_beside.trim();
    prepend_comments(document, next_name.as_deref(), &comments);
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
