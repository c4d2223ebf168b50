//! Steady frames. About 150 of the engine's systems matter only when a window, a camera, an asset or
//! an overlay changes, and even with nothing to do they cost more than the rain. So while nothing
//! but the rain moves, a frame runs `Update`, packs the rain, and draws it into the targets it has.

mod draw;

use bevy::{
    app::MainScheduleOrder,
    ecs::{
        message::{MessageRegistry, ShouldUpdateMessages},
        schedule::{InternedScheduleLabel, ScheduleLabel},
    },
    post_process::bloom::Bloom,
    prelude::*,
    render::{
        Render, RenderApp, RenderScheduleOrder,
        texture::update_texture_cache_system,
        view::{
            ExtractedWindows, clear_view_attachments, prepare_view_attachments, prepare_view_targets,
            prepare_windows,
        },
    },
    window::WindowEvent,
};

use super::{
    extract::{extract_views, prepare_buffers},
    progress::{Progress, count_complete_frames},
    view::{Route, View},
    wind_down::WindDown,
};
use crate::{content::Content, platform, settings::Settings};

pub(super) fn plugin(app: &mut App) {
    let is_full = |frames: Res<FullFrames>| !frames.is_steady();
    let [pre, post] = [PreUpdate.intern(), PostUpdate.intern()].map(InFullFrames);
    replace(&mut app.world_mut().resource_mut::<MainScheduleOrder>().labels, [&pre, &post]);
    let unused = [RunFixedMainLoop.intern(), SpawnScene.intern()];
    app.world_mut().resource_mut::<MainScheduleOrder>().labels.retain(|label| !unused.contains(label));
    // Otherwise the fixed loop would be what tells Bevy to drop old messages.
    app.world_mut().resource_mut::<MessageRegistry>().should_update = ShouldUpdateMessages::Always;
    let frames = FullFrames { full: WindDown::RUNNING, changing: WindDown::RUNNING };
    app.insert_resource(frames)
        .add_systems(pre.clone(), (notice_input, run(pre.0).run_if(is_full)).chain())
        .add_systems(post.clone(), (notice_changes, run(post.0).run_if(is_full)).chain());

    let render_app = app.sub_app_mut(RenderApp);
    render_app.insert_resource(frames);
    let render = InFullFrames(Render.intern());
    replace(&mut render_app.world_mut().resource_mut::<RenderScheduleOrder>().labels, [&render]);
    let steady = (
        (
            release_images,
            clear_view_attachments,
            prepare_windows,
            prepare_view_attachments,
            prepare_view_targets,
        )
            .chain(),
        (prepare_buffers, draw::run_cameras, draw::submit_and_present).chain(),
        (count_complete_frames, update_texture_cache_system),
    );
    render_app
        .add_systems(render, (run(Render.intern()).run_if(is_full), steady.chain().run_if(not(is_full))));

    let mut extract = render_app.take_extract().expect("the render plugin set one");
    let mut other = Some(Schedule::new(ExtractSchedule));
    other.iter_mut().for_each(|steady| _ = steady.add_systems(extract_views));
    let mut was_steady = false;
    render_app.set_extract(move |main_world, render_world| {
        let frames = *main_world.resource::<FullFrames>();
        if std::mem::replace(&mut was_steady, frames.is_steady()) != frames.is_steady() {
            other =
                other.take().and_then(|schedule| render_world.resource_mut::<Schedules>().insert(schedule));
        }
        *render_world.resource_mut() = frames;
        extract(main_world, render_world);
    });
}

/// While an entity has this, the whole engine runs in every frame.
#[derive(Component, Default)]
pub struct NeedsEngine;

#[derive(Resource, Clone, Copy)]
pub struct FullFrames {
    full: WindDown,
    /// Something other than the rain, its particles or an overlay has changed.
    changing: WindDown,
}

impl FullFrames {
    pub fn is_steady(self) -> bool {
        !self.full.is_running()
    }

    /// Makes this frame and the next few full.
    pub fn keep_full(&mut self) {
        self.full.tick(true);
    }

    pub(super) fn is_changing(self) -> bool {
        self.changing.is_running()
    }
}

/// Stands in for one of the engine's schedules.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct InFullFrames(InternedScheduleLabel);

fn replace<const N: usize>(order: &mut [InternedScheduleLabel], stand_ins: [&InFullFrames; N]) {
    for label in order {
        *label = stand_ins
            .iter()
            .find(|stand_in| stand_in.0 == *label)
            .map_or(*label, |stand_in| stand_in.intern());
    }
}

fn run(label: InternedScheduleLabel) -> impl FnMut(&mut World) {
    move |world| world.run_schedule(label)
}

fn notice_input(mut frames: ResMut<FullFrames>, mut events: MessageReader<WindowEvent>) {
    // Raw motion comes from anywhere on the desktop.
    if events.read().filter(|event| !matches!(event, WindowEvent::MouseMotion(_))).count() > 0 {
        frames.keep_full();
    }
}

fn notice_changes(
    mut frames: ResMut<FullFrames>,
    changed: Query<(), Or<(Changed<View>, Changed<Route>, Changed<Bloom>, Changed<Window>)>>,
    needy: Query<(), With<NeedsEngine>>,
    views: Query<&Camera, With<View>>,
    settings: Res<Settings>,
    content: Res<Content>,
    progress: Res<Progress>,
    mut last_counts: Local<(usize, usize)>,
) {
    let active = views.iter().filter(|camera| camera.is_active).count();
    let counts = (views.count(), active);
    let has_changed = std::mem::replace(&mut *last_counts, counts) != counts
        || !changed.is_empty()
        || settings.is_changed()
        || content.is_changed()
        || progress.complete_frames() == 0;
    let was_steady = frames.is_steady();
    frames.changing.tick(has_changed);
    frames.full.tick(has_changed || !needy.is_empty());
    // Compiling shaders and loading content leave much behind. With nothing in sight, no frame is steady.
    if (frames.is_steady() && !was_steady) || (active == 0 && content.is_changed()) {
        platform::release_free_memory();
    }
}

/// Bevy's `extract_windows` does this in a full frame.
fn release_images(mut windows: ResMut<ExtractedWindows>) {
    for window in windows.values_mut().filter(|window| window.swap_chain_texture.is_none()) {
        window.swap_chain_texture_view = None;
    }
}
