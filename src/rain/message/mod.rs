//! Rain that spells things: the `message` and the `clock`.

mod programme;
mod showing;

use bevy::prelude::*;

use super::{RainSystems, clock::RainClock, field::Field};
use crate::settings::Settings;
pub use programme::{CLOCK_CHARACTERS, Programme};

pub(super) fn plugin(app: &mut App) {
    app.register_required_components::<Field, Inscription>()
        .add_systems(Update, inscribe_fields.in_set(RainSystems::Age));
}

/// What is being spelled in a field just now, in drawing order.
#[derive(Component, Default)]
pub struct Inscription(pub Vec<Mark>);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mark {
    pub centre: Vec2,
    pub cell: f32,
    pub brightness: f32,
    pub kind: MarkKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MarkKind {
    /// Darkens the rain behind a letter.
    Shade,
    /// Part of a streak that writes or washes. `glyph` indexes the `glyphs` setting.
    Rain {
        glyph: u16,
        is_head: bool,
    },
    Letter(char),
}

fn inscribe_fields(
    mut fields: Query<(&Field, &mut Inscription)>,
    settings: Res<Settings>,
    clock: Res<RainClock>,
    mut current: Local<(Programme, f64)>,
) {
    let (programme, started) = &mut *current;
    let now = clock.now().seconds;
    if settings.is_changed() && *programme != Programme::new(&settings) {
        (*programme, *started) = (Programme::new(&settings), now);
    }
    let turn = programme.turn_at(now - *started, clock.period);
    for (field, mut inscription) in &mut fields {
        inscription.0.clear();
        if let Some(turn) = &turn {
            showing::draw(turn, field, &settings, &mut inscription.0);
        }
    }
}
