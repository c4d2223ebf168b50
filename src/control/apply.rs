//! Carries out requests, and keeps [`Settings`] true to its [`Layers`].

use bevy::prelude::*;

use super::{ControlSystems, Request, notice::Notice};
use crate::{
    content::{Content, with_content_of},
    rain::clock::RainClock,
    render::ShowFadeTimes,
    settings::{Settings, change::Change, layers::Layers},
    surface::window::WindowPlan,
    writing::playlist::PipedLine,
};

pub(super) fn plugin(app: &mut App) {
    let systems = (carry_out, resolve_layers.run_if(resource_changed::<Layers>));
    app.init_resource::<ContentError>()
        .add_message::<Applied>()
        .add_systems(Update, systems.chain().in_set(ControlSystems::Apply));
}

/// A change that has taken effect.
#[derive(Message)]
pub struct Applied(pub Change);

/// Why the content that [`Layers`] asks for is not in force, if it is not.
#[derive(Resource, Default)]
pub struct ContentError(pub Option<String>);

fn carry_out(
    mut commands: Commands,
    mut requests: MessageReader<Request>,
    mut layers: ResMut<Layers>,
    mut clock: ResMut<RainClock>,
    mut fade_times: ResMut<ShowFadeTimes>,
    mut plan: Option<ResMut<WindowPlan>>,
    mut piped: ResMut<PipedLine>,
    mut content: ResMut<Content>,
    mut notices: MessageWriter<Notice>,
) {
    for request in requests.read() {
        match request {
            Request::Change(change) => match layers.apply(change) {
                Ok(caption) => {
                    let is_saved = matches!(change, Change::Save | Change::SaveAs { .. });
                    notices.write_batch(caption.map(if is_saved { Notice::news } else { Notice::feedback }));
                    commands.write_message(Applied(change.clone()));
                }
                Err(error) => _ = notices.write(Notice::problem(&error)),
            },
            Request::Spell(line) => {
                notices.write_batch(content.glyphs.left_out(line, "").map(Notice::warning));
                piped.0 = Some(line.clone());
            }
            Request::TogglePause => clock.paused ^= true,
            Request::SetPaused(is_paused) => clock.paused = *is_paused,
            Request::ToggleFadeTimes => fade_times.0 ^= true,
            Request::ToggleFullScreen => plan.iter_mut().for_each(|plan| plan.is_windowed ^= true),
            Request::Quit => _ = commands.write_message(AppExit::Success),
            // The UI answers these, in the modes that have one.
            Request::ToggleStats
            | Request::ToggleHelp
            | Request::OpenPanel
            | Request::Screenshot
            | Request::Back => {}
        }
    }
}

fn resolve_layers(
    layers: Res<Layers>,
    mut settings: ResMut<Settings>,
    mut content: ResMut<Content>,
    mut content_error: ResMut<ContentError>,
    plan: Option<ResMut<WindowPlan>>,
    mut notices: MessageWriter<Notice>,
    mut warned: Local<Vec<String>>,
) {
    let mut wanted = layers.resolve();
    match content.update(&wanted) {
        Ok(()) => content_error.0 = None,
        Err(error) => {
            // The content stays as it was, and everything else still applies.
            wanted = with_content_of(settings.clone(), wanted);
            let notice = Notice::problem(&error);
            if content_error.0.replace(notice.text.clone()).as_ref() != Some(&notice.text) {
                notices.write(notice);
            }
        }
    }
    let warnings = content.warnings(&wanted);
    notices.write_batch(warnings.iter().filter(|warning| !warned.contains(warning)).map(Notice::warning));
    *warned = warnings;
    // Only a change of the setting counts, so that it does not undo Alt+Enter.
    if let Some(mut plan) = plan.filter(|_| wanted.windowed != settings.windowed) {
        plan.is_windowed = wanted.windowed;
    }
    settings.set_if_neq(wanted);
}
