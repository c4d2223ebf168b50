//! Hanabi's particles: sparks shed by near heads, and dust that drifts past with the zoom.

mod effects;

use bevy::{
    camera::{SubCameraView, visibility::RenderLayers},
    prelude::*,
};
use bevy_hanabi::prelude::*;

use super::{ViewSystems, camera::Projector, colors::Colors, packing::tint_of, view::View};
use crate::{
    rain::{
        clock::RainClock,
        field::{Field, Streaks},
        opening::Opening,
        params::{FOCAL_LENGTH, Params},
        streak::Streak,
        trail::Trail,
        zoom::Depth,
    },
    settings::{
        Settings,
        choices::{ColorBy, Layout},
    },
};

/// Converts from the rain's world, where y is down and z is ahead, to Bevy's. It is its own inverse.
const TO_BEVY: Mat3 = Mat3::from_diagonal(Vec3::new(1.0, -1.0, -1.0));
/// Only heads nearer than this depth shed sparks.
const SPARKING_DEPTH: f32 = 45.0;

pub(super) fn add_systems(app: &mut App) {
    app.init_resource::<Effects>().add_systems(
        Update,
        (place_emitters, (steer_emitters, aim_cameras).run_if(any_with_component::<EmitterOf>))
            .chain()
            .in_set(ViewSystems),
    );
}

#[derive(Component)]
#[relationship(relationship_target = Emitters)]
struct EmitterOf(Entity);

#[derive(Component)]
#[relationship_target(relationship = EmitterOf, linked_spawn)]
struct Emitters(Vec<Entity>);

#[derive(Resource)]
struct Effects {
    assets: [Handle<EffectAsset>; 2],
    soft_point: Handle<Image>,
}

impl FromWorld for Effects {
    fn from_world(world: &mut World) -> Self {
        let assets = [effects::sparks(), effects::dust()].map(|effect| world.add_asset(effect));
        Self { assets, soft_point: world.add_asset(effects::soft_point()) }
    }
}

/// Gives each field its emitters while particles are on, and despawns them when particles are off.
fn place_emitters(
    mut commands: Commands,
    fields: Query<(Entity, &Field, Has<Emitters>)>,
    views: Query<(Entity, &View), Changed<View>>,
    effects: Res<Effects>,
    settings: Res<Settings>,
) {
    // Each field has its own `RenderLayers`, which keeps its particles off the other monitors.
    let render_layer = |field: Entity| RenderLayers::none().with(1 + field.index_u32() as usize);
    for (entity, view) in &views {
        if fields.contains(view.field) {
            commands.entity(entity).insert(render_layer(view.field));
        }
    }
    for (entity, field, has_emitters) in &fields {
        if settings.particles && !has_emitters {
            for handle in effects.assets.clone() {
                let effect = ParticleEffect { handle, prng_seed: Some(field.seed as u32) };
                let material = EffectMaterial { images: vec![effects.soft_point.clone()] };
                commands.spawn((
                    effect,
                    material,
                    EffectProperties::default(),
                    EmitterOf(entity),
                    render_layer(entity),
                ));
            }
        } else if has_emitters && !settings.particles {
            commands.entity(entity).despawn_related::<Emitters>();
        }
    }
}

/// Gives Bevy's camera the rain's own perspective.
fn aim_cameras(
    mut views: Query<(&View, &mut Camera, &mut Projection, &mut Transform)>,
    fields: Query<(&Field, &Params)>,
    clock: Res<RainClock>,
) {
    for (view, mut camera, mut projection, mut transform) in &mut views {
        let Ok((field, params)) = fields.get(view.field) else { continue };
        let fov = 2.0 * (field.half_extent().y / FOCAL_LENGTH).atan();
        *projection = PerspectiveProjection { fov, ..default() }.into();
        let part = SubCameraView {
            full_size: field.size.as_uvec2(),
            offset: view.area.min.as_vec2(),
            size: view.area.size(),
        };
        camera.sub_camera_view = if part.size.min_element() > 0 { Some(part) } else { None };
        transform.rotation =
            Quat::from_mat3(&(TO_BEVY * Projector::new(params, &clock).camera_to_world * TO_BEVY));
    }
}

/// Sets each emitter's properties. Sparks come from a different near head in each frame, so one emitter
/// serves all the heads.
fn steer_emitters(
    mut emitters: Query<(&EmitterOf, &mut EffectProperties)>,
    fields: Query<(&Field, &Params, &Streaks)>,
    streaks: Query<(&Streak, &Depth, &Trail)>,
    settings: Res<Settings>,
    clock: Res<RainClock>,
    mut time: ResMut<Time<EffectSimulation>>,
    opening: Res<Opening>,
    mut frame_count: Local<usize>,
    mut was_paused: Local<bool>,
) {
    // Hanabi's speed is set only when the pause changes, since the app's other effects share Hanabi's clock.
    if clock.paused != *was_paused {
        *was_paused = clock.paused;
        time.set_relative_speed(if clock.paused { 0.0 } else { 1.0 });
    }
    *frame_count = frame_count.wrapping_add(1);
    let colors = Colors::new(&settings, clock.color_phase());
    for (owner, mut properties) in &mut emitters {
        let Ok((field, params, members)) = fields.get(owner.0) else { continue };
        let has_near_head =
            |(_, depth, trail): &(&Streak, &Depth, &Trail)| depth.0 < SPARKING_DEPTH && trail.has_head();
        let sparking: Vec<_> = streaks.iter_many(members.iter()).filter(has_near_head).collect();
        let projector = Projector::new(params, &clock);
        let (head, palette_place) = if sparking.is_empty() {
            // With no near head, sparks are born behind the eye, where they cannot be seen.
            (Vec3::NEG_Z, 0.5)
        } else {
            let (streak, &depth, trail) = sparking[*frame_count % sparking.len()];
            let position = streak.position_of(trail.end_row - 1, params);
            let place = match settings.color_by {
                ColorBy::Brightness => 0.8,
                ColorBy::Across => {
                    projector.project(position, depth).centre.x / field.half_extent().x / 2.0 + 0.5
                }
                ColorBy::Streak | ColorBy::Depth => tint_of(streak, depth, &settings),
            };
            (position.extend(params.distance(depth.0)), place.clamp(0.0, 1.0))
        };
        let color = colors.along(palette_place).mix(&colors.head, 0.15);
        let strength = settings.brightness / 100.0 * opening.intro * opening.writing_brightness();
        let shown = colors.background.mix(&color, strength);
        // Particles are blended by addition, so their light leaves out the background's.
        let light = LinearRgba::from(shown).to_vec3() - LinearRgba::from(colors.background).to_vec3();

        let axes = TO_BEVY
            * projector.camera_to_world
            * Mat3::from_diagonal((field.half_extent() / FOCAL_LENGTH).extend(1.0));
        for (name, vector) in
            [("head", TO_BEVY * head), ("right", axes.x_axis), ("up", axes.y_axis), ("ahead", axes.z_axis)]
        {
            properties.set(name, vector.into());
        }
        // The flat grid does not zoom. A shorter eye distance puts the dust in front of the grid.
        let (zoom, eye) = if params.layout == Layout::Flat {
            (0.0, params.eye_distance / 4.0)
        } else {
            (settings.zoom, params.eye_distance)
        };
        for (name, scalar) in [("zoom", zoom), ("eye", eye), ("cell", params.cell)] {
            properties.set(name, scalar.into());
        }
        properties.set("tint", light.extend(1.0).into());
    }
}
