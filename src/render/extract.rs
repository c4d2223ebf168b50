//! Carries each view's lists and look over to the render world, and on to the GPU.

use bevy::{
    prelude::*,
    render::{
        Extract, Render, RenderApp, RenderSystems,
        render_resource::{BufferUsages, DynamicUniformBuffer, RawBufferVec},
        renderer::{RenderDevice, RenderQueue},
        sync_world::RenderEntity,
    },
};

use super::{
    colors::Colors,
    glow::{GlowCamera, GlowOf},
    instance::{Column, Instance},
    look::Look,
    packing::{Layers, Lists, Rain},
    view::{Route, View},
};

pub(super) fn plugin(app: &mut App) {
    app.sub_app_mut(RenderApp)
        .init_resource::<FrameData>()
        .add_systems(ExtractSchedule, extract_views)
        .add_systems(Render, prepare_buffers.in_set(RenderSystems::PrepareResources));
}

#[derive(Clone)]
pub(super) struct ViewData {
    /// Render-world entities.
    pub camera: Entity,
    pub glow_camera: Option<Entity>,
    field: Entity,
    pub route: Route,
    pub layers: Layers,
    pub has_picture: bool,
    pub look_offset: u32,
    pub background: LinearRgba,
}

/// The buffers last from frame to frame, and only ever grow.
#[derive(Resource)]
pub(super) struct FrameData {
    pub views: Vec<ViewData>,
    pub columns: RawBufferVec<Column>,
    pub instances: RawBufferVec<Instance>,
    pub looks: DynamicUniformBuffer<Look>,
}

impl Default for FrameData {
    fn default() -> Self {
        let mut frame = Self {
            views: Vec::new(),
            columns: RawBufferVec::new(BufferUsages::STORAGE),
            instances: RawBufferVec::new(BufferUsages::VERTEX),
            looks: DynamicUniformBuffer::default(),
        };
        frame.columns.set_label(Some("rain_columns"));
        frame.instances.set_label(Some("glyph_instances"));
        frame.looks.set_label(Some("rain_looks"));
        frame
    }
}

pub(super) fn extract_views(
    mut frame: ResMut<FrameData>,
    views: Extract<Query<(RenderEntity, &View, &Camera, &Route, Option<&GlowCamera>)>>,
    glows: Extract<Query<RenderEntity, With<GlowOf>>>,
    rain: Extract<Rain>,
) {
    let FrameData { views: extracted, columns, instances, looks } = &mut *frame;
    extracted.clear();
    columns.clear();
    instances.clear();
    looks.clear();
    let mut lists = Lists { columns: columns.values_mut(), instances: instances.values_mut() };
    let colors = Colors::new(&rain.settings, rain.clock.color_phase());
    for (camera, view, _, &route, glow) in views.iter().filter(|(_, _, camera, ..)| camera.is_active) {
        // Monitors that span one field share its lists.
        let shared = extracted.iter().find(|other| other.field == view.field).map(|other| other.layers);
        let layers = shared.unwrap_or_else(|| rain.pack(view.field, &mut lists));
        let look = Look::new(view, &rain, &colors);
        extracted.push(ViewData {
            camera,
            glow_camera: glow.and_then(|glow| glows.get(glow.entity()).ok()),
            field: view.field,
            route,
            layers,
            has_picture: look.has_sheet(),
            look_offset: looks.push(&look),
            background: LinearRgba::from_vec3(look.background_light)
                .with_alpha(if rain.transparent.is_some() { 0.0 } else { 1.0 }),
        });
    }
}

pub(super) fn prepare_buffers(
    mut frame: ResMut<FrameData>,
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
) {
    let FrameData { columns, instances, looks, .. } = &mut *frame;
    columns.reserve(columns.len().next_power_of_two(), &device);
    instances.reserve(instances.len().next_power_of_two(), &device);
    columns.write_buffer(&device, &queue);
    instances.write_buffer(&device, &queue);
    looks.write_buffer(&device, &queue);
}
