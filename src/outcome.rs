//! How systems reach the user: a line on the terminal, a caption, or an error that ends the program.

use std::{
    fmt::Display,
    io::{self, Write},
    sync::{Arc, Mutex},
};

use bevy::prelude::*;

/// Writes a line to standard error. Losing it is no reason to stop.
pub fn tell(line: impl Display) {
    _ = writeln!(io::stderr(), "{line}");
}

pub fn complain(problem: impl Display) {
    tell(format_args!("matrix-rain: {problem}"));
}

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

    pub fn problem(cause: &anyhow::Error) -> Self {
        Self { text: format!("{cause:#}"), kind: NoticeKind::Problem }
    }
}

/// Carries the reason for an exit out of the app, which `run` consumes.
#[derive(Resource, Clone, Default)]
pub struct Failure(Arc<Mutex<Option<anyhow::Error>>>);

impl Failure {
    pub fn end(world: &mut World, cause: anyhow::Error) {
        if let Ok(mut slot) = world.resource::<Self>().0.lock() {
            slot.get_or_insert(cause);
        }
        world.write_message(AppExit::error());
    }

    pub fn check(&self) -> anyhow::Result<()> {
        self.0.lock().ok().and_then(|mut slot| slot.take()).map_or(Ok(()), Err)
    }
}
