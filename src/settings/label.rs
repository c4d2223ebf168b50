//! The words that the panel shows for a setting and its values, and when it shows the setting at all.

use super::{Setting, Settings, kind::Kind};

#[derive(Clone, Copy)]
pub struct Label {
    pub text: &'static str,
    /// Pairs of a value and the words to show for it. For a color, the panel offers these as buttons.
    pub named_values: &'static [(&'static str, &'static str)],
    /// Whether the setting has any effect, given the other settings. The panel hides it if not.
    pub applies: fn(&Settings) -> bool,
}

pub(super) const fn label(text: &'static str) -> Label {
    Label { text, named_values: &[], applies: |_| true }
}

impl Label {
    pub(super) const fn naming(self, named_values: &'static [(&'static str, &'static str)]) -> Self {
        Self { named_values, ..self }
    }

    pub(super) const fn only_if(self, applies: fn(&Settings) -> bool) -> Self {
        Self { applies, ..self }
    }
}

impl Setting {
    /// A value as the panel shows it, such as "150%" or "Top left".
    pub fn in_words(&self, value: &str) -> String {
        if let Some(&(_, words)) = self.label.named_values.iter().find(|(named, _)| *named == value) {
            return words.into();
        }
        if let Kind::Number(range) = self.kind {
            return format!("{value}{}", range.unit.suffix());
        }
        let (first, rest) = value.split_at(value.ceil_char_boundary(1));
        first.to_uppercase() + &rest.replace('-', " ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::SETTINGS;

    #[test]
    fn values_are_said_in_words() {
        for (name, value, words) in [
            ("fps", "0", "Follow the display"),
            ("fps", "30", "30 a second"),
            ("glow", "150", "150%"),
            ("title-place", "top-left", "Top left"),
            ("preset", "été-2", "Été 2"),
        ] {
            assert_eq!(Setting::find(name).unwrap().in_words(value), words);
        }
    }

    #[test]
    fn each_named_value_is_one_that_its_setting_gives_back() {
        for setting in SETTINGS {
            for (value, _) in setting.label.named_values {
                assert_eq!(setting.parse(value).unwrap(), *value, "{}", setting.name());
            }
        }
    }
}
