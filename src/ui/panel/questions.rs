//! What the panel asks before it loses anything. Doing the same thing again is the answer "yes".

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
    /// Returns true if this has just been asked. Otherwise it asks now.
    pub(super) fn is_confirmed(&mut self, question: Question) -> bool {
        let was_asked = self.question.take().as_ref() == Some(&question);
        if !was_asked {
            self.question = Some(question);
        }
        was_asked
    }
}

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
    if panel.is_none_or(|mut panel| !has_unsaved || panel.is_confirmed(Question::CloseUnsaved)) {
        commands.write_message(Request::Quit);
    }
}
