//! The hotkeys that act on the window.

use bevy::prelude::*;

use crate::{
    display::{DisplayMode, quit},
    input::{Action, toggled},
    settings::Settings,
    tuning::TuningSystems,
};

pub(super) fn plugin(app: &mut App) {
    let systems = (
        quit.run_if(|mut actions: MessageReader<Action>| {
            actions.read().any(|action| *action == Action::Quit)
        }),
        toggle_mode.run_if(toggled(Action::ToggleFullScreen)),
        follow_setting.run_if(resource_changed::<Settings>),
    );
    app.add_systems(Update, systems.in_set(TuningSystems::Edit));
}

fn toggle_mode(mut mode: ResMut<DisplayMode>) {
    *mode = DisplayMode::new(*mode == DisplayMode::FullScreen);
}

/// Only a change of the setting counts, so that it does not undo Alt+Enter.
fn follow_setting(settings: Res<Settings>, mut mode: ResMut<DisplayMode>, mut seen: Local<Option<bool>>) {
    if seen.replace(settings.windowed) == Some(!settings.windowed) {
        *mode = DisplayMode::new(settings.windowed);
    }
}
