//! A steady frame's drawing. Bevy's `render_system` would run the whole render graph, and submit twice.

use bevy::{
    camera::NormalizedRenderTarget,
    ecs::schedule::ScheduleLabel,
    prelude::*,
    render::{
        camera::ExtractedCamera,
        renderer::{CurrentView, FlushCommands},
        view::{ExtractedWindows, ViewTarget},
    },
};

use crate::render::{GlowPasses, ScenePasses, extract::FrameData};

pub(super) fn run_cameras(world: &mut World) {
    let frame = world.resource::<FrameData>();
    let glows = frame.views.iter().filter_map(|view| view.glow_camera).filter(|_| frame.is_glow_due);
    let scenes = frame.views.iter().map(|view| (view.camera, ScenePasses.intern()));
    let cameras: Vec<_> = glows.map(|camera| (camera, GlowPasses.intern())).chain(scenes).collect();
    for (camera, passes) in cameras {
        world.insert_resource(CurrentView(camera));
        world.run_schedule(passes);
    }
}

pub(super) fn submit_and_present(
    mut pending: FlushCommands,
    mut windows: ResMut<ExtractedWindows>,
    views: Query<(&ViewTarget, &ExtractedCamera)>,
) {
    pending.flush();
    for (_, camera) in views.iter().filter(|(target, _)| target.needs_present()) {
        if let Some(NormalizedRenderTarget::Window(window)) = &camera.target
            && let Some(window) = windows.get_mut(&window.entity())
        {
            window.present();
        }
    }
}
