//! Confirmations that the panel asks for before it discards anything. The user confirms by repeating
//! the action.

use bevy::prelude::*;

use super::Panel;
use crate::{config::layers::Layers, control::Request, settings::look_name::LookName};

#[derive(Clone, PartialEq)]
pub enum Question {
    ReplaceLook(LookName),
    CloseUnsaved,
}

impl Question {
    pub fn words(&self) -> String {
        match self {
            Self::ReplaceLook(name) => {
                format!(
                    "There is already a look named {name}. Press Save as again to replace it, or change the name."
                )
            }
            Self::CloseUnsaved => {
                "Your changes are not saved. Press Save to keep them, or close the window again to drop them."
                    .into()
            }
        }
    }
}

impl Panel {
    /// Returns true if `question` is already showing, so the user has repeated the action. Otherwise shows
    /// the question and returns false.
    pub(super) fn confirm(&mut self, question: Question) -> bool {
        let was_asked = self.question.take().as_ref() == Some(&question);
        if !was_asked {
            self.question = Some(question);
        }
        was_asked
    }
}

/// Quits on `Request::Close`, but first asks if the panel has unsaved changes.
pub fn close_on_request(
    mut commands: Commands,
    mut requests: MessageReader<Request>,
    panel: Option<ResMut<Panel>>,
    layers: Res<Layers>,
) {
    if requests.read().filter(|request| **request == Request::Close).count() == 0 {
        return;
    }
    let has_unsaved = layers.resolve() != layers.without_draft().resolve();
    if let Some(mut panel) = panel
        && has_unsaved
        && !panel.confirm(Question::CloseUnsaved)
    {
        return;
    }
    commands.write_message(Request::Quit);
}
