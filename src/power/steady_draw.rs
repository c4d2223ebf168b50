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

/// Runs the passes of each glow camera, if a glow is due, and then those of each view's camera.
pub(super) fn run_cameras(world: &mut World) {
    let frame = world.resource::<FrameData>();
    let mut cameras = Vec::new();
    if frame.is_glow_due {
        let glow_cameras = frame.views.iter().filter_map(|view| view.glow_camera);
        cameras.extend(glow_cameras.map(|camera| (camera, GlowPasses.intern())));
    }
    cameras.extend(frame.views.iter().map(|view| (view.camera, ScenePasses.intern())));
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
    for (target, camera) in &views {
        if target.needs_present()
            && let Some(NormalizedRenderTarget::Window(window)) = &camera.target
            && let Some(window) = windows.get_mut(&window.entity())
        {
            window.present();
        }
    }
}
