//! The name of a look, which is also the name of its file.

use std::{fmt, str::FromStr};

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::{choices::Preset, spelling::standard_word};

const MAX_NAME_CHARS: usize = 60;

/// A look's name, in lower case with `-` between words.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct LookName(String);

impl From<Preset> for LookName {
    fn from(preset: Preset) -> Self {
        Self(preset.to_string())
    }
}

impl FromStr for LookName {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let name = standard_word(text);
        ensure!(
            (1..=MAX_NAME_CHARS).contains(&name.chars().count()),
            "a look's name has 1 to {MAX_NAME_CHARS} characters"
        );
        ensure!(
            !name.starts_with(['.', '-'])
                && !name.contains(|c: char| c.is_control() || r#"<>:"/\|?*"#.contains(c)),
            r#"{text:?} is not a look's name, which has none of <>:"/\|?* and starts with no . or -"#
        );
        Ok(Self(name))
    }
}

impl fmt::Display for LookName {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(&self.0)
    }
}

impl LookName {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_has_one_spelling_and_is_never_a_path() {
        assert_eq!(" My  Cafe\u{301}_Look ".parse::<LookName>().unwrap().to_string(), "my-café-look");
        for name in ["", "../up", "a/b", r"a\b", "c:", ".hidden", "-flag", &"a".repeat(61)] {
            assert!(name.parse::<LookName>().is_err(), "{name}");
        }
    }
}
