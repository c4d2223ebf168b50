//! Rain that spells things: the `message` and the `clock`.

mod layout;
mod playlist;

use bevy::prelude::*;

use super::{RainSystems, clock::RainClock, field::Field};
use crate::settings::Settings;
pub use playlist::{CLOCK_CHARACTERS, Playlist};

pub(super) fn plugin(app: &mut App) {
    app.register_required_components::<Field, MessageCells>()
        .add_systems(Update, spell_messages.in_set(RainSystems::Age));
}

/// What is being spelled in a field just now, in drawing order.
#[derive(Component, Default)]
pub struct MessageCells(pub Vec<MessageCell>);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MessageCell {
    pub centre: Vec2,
    pub cell: f32,
    pub brightness: f32,
    pub kind: CellKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CellKind {
    /// Darkens the rain behind a letter.
    Shade,
    /// Part of a streak that writes or washes. `glyph` indexes the `glyphs` setting.
    Rain {
        glyph: u16,
        is_head: bool,
    },
    Letter(char),
}

fn spell_messages(
    mut fields: Query<(&Field, &mut MessageCells)>,
    settings: Res<Settings>,
    mut clock: ResMut<RainClock>,
    mut playlist: Local<Option<Playlist>>,
) {
    let now = clock.elapsed.as_secs_f64();
    if settings.is_changed()
        && playlist.replace(Playlist::new(&settings)).is_some_and(|old| Some(old) != *playlist)
    {
        clock.message_start = now;
    }
    let turn =
        playlist.as_ref().and_then(|playlist| playlist.turn_at(now - clock.message_start, clock.period));
    for (field, mut message) in &mut fields {
        message.0.clear();
        if let Some(turn) = &turn {
            layout::draw(turn, field, &settings, &mut message.0);
        }
    }
}
