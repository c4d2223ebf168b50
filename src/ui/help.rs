//! The overlay that lists the hotkeys and what each does.

use bevy::prelude::*;

use super::{
    NeedsRoom, TakesClicks, UpdateOverlays,
    theme::{self, Tone},
};
use crate::control::{Request, bindings::BINDINGS, toggled};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(UpdateOverlays, toggle_help.run_if(toggled(Request::ToggleHelp)));
}

#[derive(Component)]
pub(super) struct KeyList;

fn toggle_help(mut commands: Commands, shown: Option<Single<Entity, With<KeyList>>>) {
    if let Some(shown) = shown {
        commands.entity(*shown).despawn();
        return;
    }
    let table = Node {
        display: Display::Grid,
        grid_template_columns: RepeatedGridTrack::auto(2),
        column_gap: px(32),
        row_gap: px(10),
        padding: px(28).all(),
        ..default()
    };
    let cells =
        BINDINGS.iter().flat_map(|binding| [(binding.label, Tone::Accent), (binding.help, Tone::Text)]);
    let cells = Children::spawn(SpawnIter(cells.map(|(words, tone)| theme::text(words, tone))));
    commands.spawn((
        KeyList,
        NeedsRoom,
        theme::screen(JustifyContent::Center, AlignItems::Center),
        children![(TakesClicks, theme::card(table), cells)],
    ));
}
