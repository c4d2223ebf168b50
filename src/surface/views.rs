//! Gives each surface its view, and each view its field.

use std::collections::VecDeque;

use bevy::{camera::RenderTarget, prelude::*, window::WindowRef};
use serde::{Deserialize, Serialize};

use super::{DrawsInto, Surface, SurfaceSystems};
use crate::{
    rain::{births::Births, field::Field, params::Params},
    render::view::View,
    settings::{Settings, choices::Monitors},
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<FieldSupply>().add_systems(
        Update,
        (add_views, fit_views, drop_unseen_fields).chain().in_set(SurfaceSystems::Views),
    );
}

/// Where the next fields come from.
#[derive(Resource, Clone, Default, Serialize, Deserialize)]
pub struct FieldSupply {
    next_seed: u64,
    /// An earlier process's, the primary surface's first.
    grown: VecDeque<(Field, Params, Births)>,
}

impl FieldSupply {
    pub fn new(seed: u64) -> Self {
        Self { next_seed: seed, grown: VecDeque::new() }
    }

    /// A supply that would give another process the fields that are on show in this one.
    pub fn capture(world: &mut World) -> Self {
        let mut surfaces: Vec<_> = world.query::<(&Surface, &ShownView)>().iter(world).collect();
        surfaces.sort_by_key(|(surface, _)| order_of(surface));
        let mut fields: Vec<_> =
            surfaces.iter().filter_map(|(_, shown)| Some(world.get::<View>(shown.0)?.field)).collect();
        fields.dedup();
        let mut supply = world.resource::<Self>().clone();
        let mut parts = world.query::<(&Field, &Params, &Births)>();
        supply.grown.extend(
            parts.iter_many(world, fields).map(|(field, params, births)| (*field, *params, births.clone())),
        );
        supply
    }

    fn spawn(&mut self, commands: &mut Commands, shaped: impl Fn(u64) -> Field) -> Entity {
        if let Some((field, params, births)) = self.grown.pop_front() {
            return commands.spawn((shaped(field.seed), params, births)).id();
        }
        let seed = self.next_seed;
        self.next_seed = seed.wrapping_add(1);
        commands.spawn(shaped(seed)).id()
    }
}

#[derive(Component)]
#[relationship(relationship_target = ShownView)]
pub(super) struct ViewOf(pub Entity);

#[derive(Component)]
#[relationship_target(relationship = ViewOf, linked_spawn)]
pub(super) struct ShownView(Entity);

fn add_views(
    mut commands: Commands,
    bare: Query<(Entity, Option<&DrawsInto>), (With<Surface>, Without<ShownView>)>,
) {
    for (surface, target) in &bare {
        let target =
            target.map_or(RenderTarget::Window(WindowRef::Entity(surface)), |target| target.0.clone());
        commands.spawn((View::whole(Entity::PLACEHOLDER, UVec2::ONE), ViewOf(surface), target));
    }
}

fn fit_views(
    mut commands: Commands,
    surfaces: Query<(&Surface, &ShownView)>,
    mut views: Query<&mut View>,
    mut fields: Query<&mut Field>,
    settings: Res<Settings>,
    mut supply: ResMut<FieldSupply>,
) {
    let mut surfaces: Vec<_> = surfaces.iter().collect();
    surfaces.sort_by_key(|(surface, _)| order_of(surface));
    let span = surfaces.iter().map(|(surface, _)| surface.area).reduce(|a, b| a.union(b));

    let mut claimed: Vec<Entity> = Vec::new();
    for (surface, shown) in surfaces {
        let Ok(mut view) = views.get_mut(shown.0) else { continue };
        let own = surface.area;
        let whole = span.filter(|_| settings.monitors == Monitors::Span).unwrap_or(own);
        let shaped = |seed| Field::spanning(seed, whole.size().as_uvec2(), own.size().as_uvec2());
        let field = match (settings.monitors, claimed.first(), fields.get_mut(view.field)) {
            (Monitors::Primary, ..) if !surface.is_primary => Entity::PLACEHOLDER,
            (Monitors::Span, Some(&shared), _) => shared,
            // Windows gives a minimised window no size. Its rain stays as it was.
            _ if own.is_empty() => view.field,
            (.., Ok(mut field)) if !claimed.contains(&view.field) => {
                field.set_if_neq(shaped(field.seed));
                view.field
            }
            _ => supply.spawn(&mut commands, shaped),
        };
        claimed.push(field);
        let area = IRect::from_corners(own.min - whole.min, own.max - whole.min).as_urect();
        view.set_if_neq(View { field, area });
    }
    if !claimed.is_empty() {
        // The rest were for monitors that have gone.
        supply.grown.clear();
    }
}

fn order_of(surface: &Surface) -> impl Ord + use<> {
    (!surface.is_primary, surface.area.min.to_array())
}

fn drop_unseen_fields(mut commands: Commands, fields: Query<Entity, With<Field>>, views: Query<&View>) {
    for field in fields.iter().filter(|&field| views.iter().all(|view| view.field != field)) {
        commands.entity(field).despawn();
    }
}
