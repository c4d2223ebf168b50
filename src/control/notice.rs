//! What the user is told while the rain runs.

use bevy::prelude::*;

/// Text for the user. The modes that have captions show it as one.
#[derive(Message, Clone)]
pub struct Notice {
    pub text: String,
    pub kind: NoticeKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NoticeKind {
    /// Confirms a key press.
    Feedback,
    /// Something that the user needs to read, such as that a file was written.
    News,
    Problem,
}

impl Notice {
    pub fn feedback(text: impl Into<String>) -> Self {
        Self { text: text.into(), kind: NoticeKind::Feedback }
    }

    pub fn news(text: impl Into<String>) -> Self {
        Self { text: text.into(), kind: NoticeKind::News }
    }

    pub fn problem(text: impl Into<String>) -> Self {
        Self { text: text.into(), kind: NoticeKind::Problem }
    }

    pub fn from_error(cause: &anyhow::Error) -> Self {
        Self::problem(format!("{cause:#}"))
    }
}
