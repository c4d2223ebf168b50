//! What the user is told while the rain runs.

use bevy::prelude::*;

/// A caption to show, in modes that have any.
#[derive(Message, Clone)]
pub struct Notice {
    pub text: String,
    pub kind: NoticeKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NoticeKind {
    /// Confirms a key press.
    Feedback,
    /// Has to be read.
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
