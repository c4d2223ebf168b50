//! The hotkeys that change the rain. They last for this run only.

use bevy::prelude::*;

use super::TuningSystems;
use crate::{
    input::{Action, toggled},
    outcome::Notice,
    rain::clock::RainClock,
    render::{ShowFadeTimes, recovery::Recovery},
    settings::{MAX_DENSITY, Setting, layers::Layers},
};

pub fn plugin(app: &mut App) {
    let toggles = (
        toggle_pause.run_if(toggled(Action::TogglePause)),
        (|mut shown: ResMut<ShowFadeTimes>| shown.0 ^= true).run_if(toggled(Action::ToggleFadeTimes)),
    );
    app.add_systems(Update, (edit_settings, toggles).in_set(TuningSystems::Edit));
}

fn toggle_pause(mut clock: ResMut<RainClock>) {
    clock.paused ^= true;
}

fn edit_settings(
    mut actions: MessageReader<Action>,
    mut layers: ResMut<Layers>,
    recovery: Option<Res<Recovery>>,
    mut notices: MessageWriter<Notice>,
) -> Result {
    for action in actions.read() {
        let now = layers.resolve();
        let density =
            |level: u32| ("density", level.to_string(), format!("Density {level} of {MAX_DENSITY}"));
        let (name, value, caption) = match action {
            Action::Denser => density((now.density + 1).min(MAX_DENSITY)),
            Action::Sparser => density((now.density - 1).max(1)),
            Action::NextColor => {
                let color = now.color.next_scheme();
                ("color", color.to_string(), format!("Color: {color}"))
            }
            Action::ChoosePreset(preset) => ("preset", preset.to_string(), format!("Preset: {preset}")),
            Action::ToggleParticles if recovery.is_some() => {
                notices.write(Notice::news("The GPU was reset, so particles are off until the next start"));
                continue;
            }
            Action::ToggleParticles => {
                let state = if now.particles { "off" } else { "on" };
                ("particles", state.into(), format!("Particles {state}"))
            }
            _ => continue,
        };
        layers.edit(Setting::find(name)?, &value)?;
        notices.write(Notice::feedback(caption));
    }
    Ok(())
}
