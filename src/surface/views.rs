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

/// Where new fields come from: first those that an earlier process handed over, then fresh seeds.
#[derive(Resource, Clone, Default, Serialize, Deserialize)]
pub struct FieldSupply {
    next_seed: u64,
    /// Fields that an earlier process handed over. The primary surface's field comes first.
    grown: VecDeque<(Field, Params, Births)>,
}

impl FieldSupply {
    pub fn new(seed: u64) -> Self {
        Self { next_seed: seed, grown: VecDeque::new() }
    }

    /// A supply that would give another process the fields that this process is showing.
    pub fn capture(world: &mut World) -> Self {
        let mut surfaces: Vec<_> = world.query::<(&Surface, &ShownView)>().iter(world).collect();
        surfaces.sort_by_key(|(surface, _)| order_of(surface));
        let views = surfaces.iter().filter_map(|(_, shown)| world.get::<View>(shown.0));
        let mut fields: Vec<_> = views.map(|view| view.field).collect();
        // The views of a span share one field.
        fields.dedup();
        let mut supply = world.resource::<Self>().clone();
        let mut parts = world.query::<(&Field, &Params, &Births)>();
        for (field, params, births) in parts.iter_many(world, fields) {
            supply.grown.push_back((*field, *params, births.clone()));
        }
        supply
    }

    /// Spawns the next field. `field_with_seed` makes a field of the wanted size.
    fn spawn(&mut self, commands: &mut Commands, field_with_seed: impl Fn(u64) -> Field) -> Entity {
        if let Some((field, params, births)) = self.grown.pop_front() {
            return commands.spawn((field_with_seed(field.seed), params, births)).id();
        }
        let seed = self.next_seed;
        self.next_seed = seed.wrapping_add(1);
        commands.spawn(field_with_seed(seed)).id()
    }
}

/// On a view: the surface that it draws on.
#[derive(Component)]
#[relationship(relationship_target = ShownView)]
pub(super) struct ViewOf(pub Entity);

/// On a surface: the view that draws on it. The view is despawned with the surface.
#[derive(Component)]
#[relationship_target(relationship = ViewOf, linked_spawn)]
pub(super) struct ShownView(Entity);

fn add_views(
    mut commands: Commands,
    new_surfaces: Query<(Entity, Option<&DrawsInto>), (With<Surface>, Without<ShownView>)>,
) {
    for (surface, draws_into) in &new_surfaces {
        let target = match draws_into {
            Some(DrawsInto(target)) => target.clone(),
            None => RenderTarget::Window(WindowRef::Entity(surface)),
        };
        commands.spawn((View::whole(Entity::PLACEHOLDER, UVec2::ONE), ViewOf(surface), target));
    }
}

/// Gives each view a field of the right size, and the rectangle of that field to show.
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
    let is_span = settings.monitors == Monitors::Span;

    let mut claimed: Vec<Entity> = Vec::new();
    for (surface, shown) in surfaces {
        let Ok(mut view) = views.get_mut(shown.0) else { continue };
        let own = surface.area;
        let whole = if is_span { span.unwrap_or(own) } else { own };
        let field_with_seed = |seed| Field::spanning(seed, whole.size().as_uvec2(), own.size().as_uvec2());
        let field = if settings.monitors == Monitors::Primary && !surface.is_primary {
            // A view with no field shows no rain.
            Entity::PLACEHOLDER
        } else if is_span && let Some(&shared) = claimed.first() {
            shared
        } else if own.is_empty() {
            // Windows gives a minimised window no size. Its rain stays as it was.
            view.field
        } else if let Ok(mut field) = fields.get_mut(view.field)
            && !claimed.contains(&view.field)
        {
            field.set_if_neq(field_with_seed(field.seed));
            view.field
        } else {
            supply.spawn(&mut commands, field_with_seed)
        };
        claimed.push(field);
        let area = IRect::from_corners(own.min - whole.min, own.max - whole.min).as_urect();
        view.set_if_neq(View { field, area });
    }
    if !claimed.is_empty() {
        // Any handed-over fields that are left belonged to monitors that have gone.
        supply.grown.clear();
    }
}

/// A sort key: the primary surface first, then from left to right.
fn order_of(surface: &Surface) -> impl Ord + use<> {
    (!surface.is_primary, surface.area.min.to_array())
}

fn drop_unseen_fields(mut commands: Commands, fields: Query<Entity, With<Field>>, views: Query<&View>) {
    for field in &fields {
        if views.iter().all(|view| view.field != field) {
            commands.entity(field).despawn();
        }
    }
}
