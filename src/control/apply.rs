//! Carries out requests.

use bevy::prelude::*;

use super::{ControlSystems, Request, load::Loading, notice::Notice};
use crate::{
    config::{change::Change, layers::Layers},
    content::loader::Loader,
    rain::clock::RainClock,
    render::ShowFadeTimes,
    surface::window::WindowPlan,
};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Applied>().add_systems(Update, carry_out.in_set(ControlSystems::Apply));
}

/// A change that has taken effect.
#[derive(Message)]
pub struct Applied(pub Change);

fn carry_out(
    mut commands: Commands,
    mut requests: MessageReader<Request>,
    mut layers: ResMut<Layers>,
    mut loading: ResMut<Loading>,
    mut loader: ResMut<Loader>,
    mut clock: ResMut<RainClock>,
    mut fade_times: ResMut<ShowFadeTimes>,
    mut window_plan: Option<ResMut<WindowPlan>>,
    mut notices: MessageWriter<Notice>,
) {
    for request in requests.read() {
        if matches!(request, Request::Change(Change::Reload | Change::Revert)) {
            // A file that was missing may be there by now.
            loader.retry_failures();
        }
        match request {
            Request::Change(change) => match layers.apply(change) {
                Ok(caption) => {
                    if let Some(caption) = caption {
                        let notice = if change.writes_a_file() {
                            Notice::news(caption)
                        } else {
                            Notice::feedback(caption)
                        };
                        notices.write(notice);
                    }
                    commands.write_message(Applied(change.clone()));
                }
                Err(error) => {
                    notices.write(Notice::from_error(&error));
                }
            },
            Request::ShowPipedLine(line) => loading.piped_line = Some(line.clone()),
            Request::TogglePause => clock.paused = !clock.paused,
            Request::SetPaused(is_paused) => clock.paused = *is_paused,
            Request::ToggleFadeTimes => fade_times.0 = !fade_times.0,
            Request::ToggleFullScreen => {
                if let Some(plan) = &mut window_plan {
                    plan.is_windowed = !plan.is_windowed;
                }
            }
            Request::Quit => {
                commands.write_message(AppExit::Success);
            }
            // The UI handles these requests, in the modes that have a UI.
            Request::ToggleStats
            | Request::ToggleHelp
            | Request::OpenPanel
            | Request::Screenshot
            | Request::Back
            | Request::Close => {}
        }
    }
}
