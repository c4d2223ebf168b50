//! Steady frames. About 150 of the engine's systems matter only when a window, a camera, an asset or an
//! overlay changes, and even with nothing to do they cost more than the rain. So while nothing but the rain
//! moves, a frame only runs `Update`, packs the rain, and draws it. Any other frame is **full**.
//!
//! Tested by `frames_are_the_same_with_power_saving_on_and_off`.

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
            prepare_windows, screenshot::Screenshot,
        },
    },
    window::WindowEvent,
};
use bevy_hanabi::ParticleEffect;

use super::steady_draw::{run_cameras, submit_and_present};
use crate::{
    content::Content,
    control::{Request, notice::Notice},
    platform,
    render::{
        GlowReuse,
        extract::{extract_views, prepare_buffers},
        progress::{Progress, count_complete_frames},
        view::{Route, View},
    },
    settings::Settings,
    surface::wind_down::WindDown,
    ui::{Overlay, OverlaySystems},
};

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(FullFrames::AT_START)
        .configure_sets(Update, OverlaySystems.run_if(overlays_have_work));
    drop_unused_schedules(app.world_mut());
    gate_main_schedules(app);
    let render_app = app.sub_app_mut(RenderApp);
    render_app.insert_resource(FullFrames::AT_START);
    gate_extraction(render_app);
    gate_rendering(render_app);
}

/// Whether this frame is full. The render world has a copy.
#[derive(Resource, Clone, Copy)]
pub struct FullFrames {
    /// Runs while frames are full.
    full: WindDown,
    /// Runs after a change to anything but the rain, its particles or an overlay. The glow is not reused
    /// meanwhile.
    changing: WindDown,
}

impl FullFrames {
    const AT_START: Self = Self { full: WindDown::RUNNING, changing: WindDown::RUNNING };

    pub fn is_steady(self) -> bool {
        !self.full.is_running()
    }
}

/// Takes the place of one of the engine's schedules, and runs the original only in a full frame.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct Gated(InternedScheduleLabel);

impl Gated {
    /// Replaces `schedule` in `order` with its gated label, and returns that label.
    fn in_place_of(schedule: impl ScheduleLabel, order: &mut [InternedScheduleLabel]) -> Self {
        let gated = Self(schedule.intern());
        for label in order.iter_mut().filter(|label| **label == gated.0) {
            *label = gated.intern();
        }
        gated
    }

    /// A system that runs the engine's own schedule.
    fn original(&self) -> impl FnMut(&mut World) + use<> {
        let label = self.0;
        move |world| world.run_schedule(label)
    }
}

fn is_full(frames: Res<FullFrames>) -> bool {
    !frames.is_steady()
}

fn drop_unused_schedules(world: &mut World) {
    let unused = [RunFixedMainLoop.intern(), SpawnScene.intern()];
    world.resource_mut::<MainScheduleOrder>().labels.retain(|label| !unused.contains(label));
    // By default Bevy drops old messages only after the fixed loop has run, which it now never does.
    world.resource_mut::<MessageRegistry>().should_update = ShouldUpdateMessages::Always;
}

fn gate_main_schedules(app: &mut App) {
    let mut order = app.world_mut().resource_mut::<MainScheduleOrder>();
    let pre_update = Gated::in_place_of(PreUpdate, &mut order.labels);
    let post_update = Gated::in_place_of(PostUpdate, &mut order.labels);
    app.add_systems(pre_update.clone(), (notice_input, pre_update.original().run_if(is_full)).chain())
        .add_systems(post_update.clone(), (notice_changes, post_update.original().run_if(is_full)).chain());
}

/// Bevy always runs the schedule named `ExtractSchedule`, so a steady frame swaps in one that extracts only
/// the rain.
fn gate_extraction(render_app: &mut SubApp) {
    let mut extract = render_app.take_extract().expect("the render plugin set one");
    // This holds whichever of the two schedules is not in use, which at the start is the steady frame's.
    let mut spare_schedule = Schedule::new(ExtractSchedule);
    spare_schedule.add_systems(extract_views);
    render_app.set_extract(move |main_world, render_world| {
        let frames = *main_world.resource::<FullFrames>();
        if frames.is_steady() != render_world.resource::<FullFrames>().is_steady() {
            let mut schedules = render_world.resource_mut::<Schedules>();
            let in_use = schedules.get_mut(ExtractSchedule).expect("the render plugin made this schedule");
            std::mem::swap(in_use, &mut spare_schedule);
        }
        *render_world.resource_mut::<FullFrames>() = frames;
        extract(main_world, render_world);
    });
}

/// A steady frame runs these few systems in place of Bevy's whole `Render` schedule.
fn gate_rendering(render_app: &mut SubApp) {
    let mut order = render_app.world_mut().resource_mut::<RenderScheduleOrder>();
    let render = Gated::in_place_of(Render, &mut order.labels);
    let prepare_targets = (
        release_images,
        clear_view_attachments,
        prepare_windows,
        prepare_view_attachments,
        prepare_view_targets,
    );
    let draw = (prepare_buffers, run_cameras, submit_and_present);
    let clean_up = (count_complete_frames, update_texture_cache_system);
    let steady_frame = (prepare_targets.chain(), draw.chain(), clean_up).chain();
    render_app
        .add_systems(render.clone(), (render.original().run_if(is_full), steady_frame.run_if(not(is_full))));
}

/// Input and open overlays make a frame full. So in a steady frame, only a request or a notice can give the
/// UI work.
fn overlays_have_work(
    frames: Res<FullFrames>,
    mut requests: MessageReader<Request>,
    mut notices: MessageReader<Notice>,
) -> bool {
    let messages = requests.read().count() + notices.read().count();
    messages > 0 || !frames.is_steady()
}

fn notice_input(mut frames: ResMut<FullFrames>, mut events: MessageReader<WindowEvent>) {
    // Raw mouse motion is reported from anywhere on the desktop, so it does not count.
    let inputs = events.read().filter(|event| !matches!(event, WindowEvent::MouseMotion(_)));
    // Unlike `any`, `count` reads every event, so that none is left for the next frame.
    if inputs.count() > 0 {
        frames.full.tick(true);
    }
}

/// How many views there are, and how many of those are in sight.
#[derive(Clone, Copy, Default, PartialEq)]
struct ViewCounts {
    all: usize,
    active: usize,
}

/// Decides whether the rest of this frame is full, and whether it may reuse the glow.
fn notice_changes(
    mut frames: ResMut<FullFrames>,
    glow_reuse: Option<ResMut<GlowReuse>>,
    changed: Query<(), Or<(Changed<View>, Changed<Route>, Changed<Bloom>, Changed<Window>)>>,
    needing_full_frames: Query<(), Or<(With<Overlay>, With<Screenshot>, With<ParticleEffect>)>>,
    views: Query<&Camera, With<View>>,
    settings: Res<Settings>,
    content: Res<Content>,
    progress: Res<Progress>,
    mut last_counts: Local<ViewCounts>,
) {
    let counts =
        ViewCounts { all: views.count(), active: views.iter().filter(|camera| camera.is_active).count() };
    let has_changed = counts != *last_counts
        || !changed.is_empty()
        || settings.is_changed()
        || content.is_changed()
        || progress.complete_frames() == 0;
    *last_counts = counts;

    let was_steady = frames.is_steady();
    frames.changing.tick(has_changed);
    frames.full.tick(has_changed || !needing_full_frames.is_empty());
    if let Some(mut glow_reuse) = glow_reuse {
        glow_reuse.is_allowed = !frames.changing.is_running();
    }
    // Compiling shaders and loading content leave much freed memory behind. Release it once frames are
    // steady, or at once if no view is in sight, since then no frame is steady.
    let has_settled = frames.is_steady() && !was_steady;
    if has_settled || (counts.active == 0 && content.is_changed()) {
        platform::release_free_memory();
    }
}

/// Lets go of each swap-chain image that has been presented. Bevy's `extract_windows` does this in a full
/// frame.
fn release_images(mut windows: ResMut<ExtractedWindows>) {
    for window in windows.values_mut().filter(|window| window.swap_chain_texture.is_none()) {
        window.swap_chain_texture_view = None;
    }
}
