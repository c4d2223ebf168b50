//! Extracts each view's columns, instances and uniforms to the render world, and uploads them to the GPU.

use std::time::Duration;

use bevy::{
    prelude::*,
    render::{
        Extract, Render, RenderApp, RenderSystems,
        renderer::{RenderDevice, RenderQueue},
        sync_world::RenderEntity,
    },
};

use super::{
    colors::Colors,
    glow::{GlowCamera, GlowOf, GlowReuse},
    packing::{Lists, Rain, Sections},
    uniforms::Uniforms,
    upload::Upload,
    view::{Route, View},
};

pub(super) fn plugin(app: &mut App) {
    app.sub_app_mut(RenderApp)
        .init_resource::<FrameData>()
        .add_systems(ExtractSchedule, extract_views)
        .add_systems(Render, prepare_buffers.in_set(RenderSystems::PrepareResources));
}

/// What the render world needs to draw one active view.
#[derive(Clone)]
pub struct ViewData {
    /// The view's camera and its glow camera, as entities of the render world.
    pub camera: Entity,
    pub glow_camera: Option<Entity>,
    /// The view's field, as an entity of the main world.
    field: Entity,
    pub route: Route,
    pub sections: Sections,
    pub has_picture: bool,
    pub uniforms_offset: u64,
    pub background: LinearRgba,
}

#[derive(Resource, Default)]
pub struct FrameData {
    pub views: Vec<ViewData>,
    pub upload: Upload,
    /// Whether this frame draws a new glow, instead of reusing the last one.
    pub is_glow_due: bool,
    /// The time on the rain's clock when the glow was last drawn.
    last_glow: Duration,
}

pub fn extract_views(
    mut frame: ResMut<FrameData>,
    views: Extract<Query<(RenderEntity, &View, &Camera, &Route, Option<&GlowCamera>)>>,
    glows: Extract<Query<RenderEntity, With<GlowOf>>>,
    rain: Extract<Rain>,
    glow_reuse: Extract<Option<Res<GlowReuse>>>,
) {
    let FrameData { views: extracted, upload, is_glow_due, last_glow } = &mut *frame;
    extracted.clear();
    upload.clear();
    let may_reuse = glow_reuse.as_ref().is_some_and(|reuse| reuse.is_allowed) && !rain.clock.paused;
    *is_glow_due = !may_reuse || rain.clock.elapsed.abs_diff(*last_glow) >= GlowReuse::LONGEST;
    if *is_glow_due {
        *last_glow = rain.clock.elapsed;
    }
    let colors = Colors::new(&rain.settings, rain.clock.color_phase());
    for (camera, view, main_camera, &route, glow) in views.iter() {
        if !main_camera.is_active {
            continue;
        }
        // Monitors that span one field share its columns and instances.
        let shared = extracted.iter().find(|other| other.field == view.field).map(|other| other.sections);
        let sections = shared.unwrap_or_else(|| {
            let mut lists = Lists { columns: &mut upload.columns, instances: &mut upload.instances };
            rain.pack(view.field, &mut lists)
        });
        let uniforms = Uniforms::new(view, &rain, &colors);
        extracted.push(ViewData {
            camera,
            glow_camera: glow.and_then(|glow| glows.get(glow.entity()).ok()),
            field: view.field,
            route,
            sections,
            has_picture: uniforms.has_sheet(),
            uniforms_offset: upload.push_uniforms(&uniforms),
            background: LinearRgba::from_vec3(uniforms.background_light)
                .with_alpha(if rain.transparent.is_some() { 0.0 } else { 1.0 }),
        });
    }
}

pub fn prepare_buffers(mut frame: ResMut<FrameData>, device: Res<RenderDevice>, queue: Res<RenderQueue>) {
    frame.upload.write(&device, &queue);
}
