//! The `keep-awake` setting. While it is off, the app does not prevent the screensaver, the lock or sleep.

use bevy::{ecs::system::NonSendMarker, prelude::*, window::RawHandleWrapper, winit::WINIT_WINDOWS};

use crate::{control::notice::Notice, platform, settings::Settings};

pub(super) fn plugin(app: &mut App) {
    app.init_non_send::<Inhibitor>()
        .add_systems(PostUpdate, (follow_setting.run_if(resource_changed::<Settings>), gate_screensaver));
}

/// A non-send resource, because Windows ties the request to the thread that made it.
#[derive(Default)]
struct Inhibitor {
    is_wanted: bool,
    /// Keeps the display awake until it is dropped.
    granted: Option<keepawake::KeepAwake>,
}

fn follow_setting(
    settings: Res<Settings>,
    mut inhibitor: NonSendMut<Inhibitor>,
    mut notices: MessageWriter<Notice>,
) {
    if inhibitor.is_wanted == settings.keep_awake {
        return;
    }
    inhibitor.is_wanted = settings.keep_awake;
    inhibitor.granted = None;
    if settings.keep_awake {
        let granted = keepawake::Builder::default()
            .display(true)
            .idle(platform::SLEEPS_WITH_DISPLAY_ON)
            .app_name("matrix-rain")
            .reason("keep-awake is set")
            .create();
        match granted {
            Ok(granted) => inhibitor.granted = Some(granted),
            Err(cause) => {
                warn!("keep-awake: {cause}");
                notices.write(Notice::problem("this desktop would not keep the display awake"));
            }
        }
    }
}

/// Tells each window whether to let the screensaver start, when the window is new or the settings change.
fn gate_screensaver(
    windows: Query<(Entity, Ref<RawHandleWrapper>)>,
    settings: Res<Settings>,
    _main_thread: NonSendMarker,
) {
    for (entity, handle) in &windows {
        if handle.is_added() || settings.is_changed() {
            WINIT_WINDOWS.with_borrow(|winit_windows| {
                if let Some(window) = winit_windows.get_window(entity) {
                    platform::allow_screensaver(window, !settings.keep_awake);
                }
            });
        }
    }
}
