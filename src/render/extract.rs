//! Carries each view's instances and look over to the render world, and on to the GPU.

use std::ops::Range;

use bevy::{
    camera::RenderTarget,
    prelude::*,
    render::{
        Extract, GpuResourceAppExt, Render, RenderApp, RenderSystems,
        render_resource::{BufferUsages, DynamicUniformBuffer, RawBufferVec, ShaderType},
        renderer::{RenderDevice, RenderQueue},
        sync_world::RenderEntity,
    },
};

use super::{
    glow::{GlowCamera, GlowOf},
    instance::Instance,
    packing::Rain,
    view::{Route, View},
};
use crate::rain::clock::RainClock;

/// The share of a glyph's light that `glow` at 100 adds around it.
const GLOW_GAIN: f32 = 0.36;
/// In the field's units.
const SCANLINE_PERIOD: f32 = 4.0;

pub(super) fn plugin(app: &mut App) {
    app.sub_app_mut(RenderApp)
        .init_gpu_resource::<FrameData>()
        .add_systems(ExtractSchedule, extract_views)
        .add_systems(Render, prepare_buffers.in_set(RenderSystems::PrepareResources));
}

/// `Look` in `shaders/look.wgsl`.
#[derive(ShaderType)]
pub(super) struct Look {
    color: Vec3,
    bleach: f32,
    head_color: Vec3,
    glow: f32,
    size: Vec2,
    glow_view_size: Vec2,
    scanlines: f32,
    scanline_period: f32,
    curvature: f32,
    vignette: f32,
}

pub(super) struct ViewData {
    /// Render-world entities.
    pub camera: Entity,
    pub glow_camera: Option<Entity>,
    pub route: Route,
    pub instances: Range<u32>,
    pub look_offset: u32,
}

/// The buffers last from frame to frame, and only ever grow.
#[derive(Resource)]
pub(super) struct FrameData {
    pub views: Vec<ViewData>,
    pub instances: RawBufferVec<Instance>,
    pub looks: DynamicUniformBuffer<Look>,
}

impl Default for FrameData {
    fn default() -> Self {
        let (mut instances, mut looks) =
            (RawBufferVec::new(BufferUsages::VERTEX), DynamicUniformBuffer::default());
        instances.set_label(Some("glyph_instances"));
        looks.set_label(Some("rain_looks"));
        Self { views: Vec::new(), instances, looks }
    }
}

fn extract_views(
    mut frame: ResMut<FrameData>,
    views: Extract<Query<(RenderEntity, &View, &Camera, &Route, Option<&GlowCamera>)>>,
    glows: Extract<Query<(RenderEntity, &RenderTarget), With<GlowOf>>>,
    rain: Extract<Rain>,
    clock: Extract<Res<RainClock>>,
) {
    let FrameData { views: extracted, instances, looks } = &mut *frame;
    extracted.clear();
    instances.clear();
    looks.clear();
    let settings = &rain.settings;
    for (camera, view, _, &route, glow) in views.iter().filter(|(_, _, camera, ..)| camera.is_active) {
        let scale = rain.fields.get(view.field).map_or(1.0, |(field, ..)| field.scale);
        let glow = glow.and_then(|glow| glows.get(glow.entity()).ok());
        let look = Look {
            color: settings.color.at(clock.color_phase()).to_vec3(),
            bleach: settings.bleach / 100.0,
            head_color: settings.head_color.at(clock.color_phase()).to_vec3(),
            glow: GLOW_GAIN * settings.glow / 100.0,
            size: view.area.size().as_vec2(),
            glow_view_size: match glow {
                Some((_, RenderTarget::None { size })) => size.as_vec2(),
                _ => Vec2::ONE,
            },
            scanlines: settings.scanlines / 100.0,
            scanline_period: (SCANLINE_PERIOD * scale).round(),
            curvature: settings.curvature / 100.0,
            vignette: settings.vignette / 100.0,
        };
        let first = instances.len() as u32;
        rain.pack(view, instances.values_mut());
        extracted.push(ViewData {
            camera,
            glow_camera: glow.map(|(entity, _)| entity),
            route,
            instances: first..instances.len() as u32,
            look_offset: looks.push(&look),
        });
    }
}

fn prepare_buffers(mut frame: ResMut<FrameData>, device: Res<RenderDevice>, queue: Res<RenderQueue>) {
    let room = frame.instances.len().next_power_of_two();
    frame.instances.reserve(room, &device);
    frame.instances.write_buffer(&device, &queue);
    frame.looks.write_buffer(&device, &queue);
}
