//! The `keep-awake` setting.

use anyhow::anyhow;
use bevy::prelude::*;

use crate::{outcome::Notice, settings::Settings};

pub(super) fn plugin(app: &mut App) {
    app.init_non_send::<Request>()
        .add_systems(PostUpdate, follow_setting.run_if(resource_changed::<Settings>));
}

/// Windows ties the request to the thread that made it.
#[derive(Default)]
struct Request {
    is_wanted: bool,
    granted: Option<keepawake::KeepAwake>,
}

fn follow_setting(
    settings: Res<Settings>,
    mut request: NonSendMut<Request>,
    mut notices: MessageWriter<Notice>,
) {
    if std::mem::replace(&mut request.is_wanted, settings.keep_awake) == settings.keep_awake {
        return;
    }
    request.granted = None;
    if settings.keep_awake {
        let granted = keepawake::Builder::default()
            .display(true)
            .app_name("matrix-rain")
            .reason("keep-awake is set")
            .create();
        match granted {
            Ok(granted) => request.granted = Some(granted),
            Err(cause) => {
                warn!("keep-awake: {cause}");
                notices.write(Notice::problem(&anyhow!("this desktop would not keep the display awake")));
            }
        }
    }
}
