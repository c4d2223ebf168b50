//! Gives each window its view, and each view its field.

use bevy::{
    camera::RenderTarget,
    prelude::*,
    window::{PrimaryWindow, WindowRef},
};

use super::{DisplaySystems, desk::Placement};
use crate::{
    rain::field::Field,
    render::view::View,
    settings::{Settings, choices::Monitors},
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, (add_views, fit_views, drop_unseen_fields).chain().in_set(DisplaySystems::Views));
}

/// For the next field.
#[derive(Resource)]
pub(super) struct Seed(pub u64);

#[derive(Component)]
#[relationship(relationship_target = ShownView)]
pub(super) struct ViewIn(pub Entity);

#[derive(Component)]
#[relationship_target(relationship = ViewIn, linked_spawn)]
pub(super) struct ShownView(Entity);

fn add_views(mut commands: Commands, bare: Query<Entity, (With<Window>, Without<ShownView>)>) {
    for window in &bare {
        let nothing = View::whole(Entity::PLACEHOLDER, UVec2::ONE);
        commands.spawn((nothing, ViewIn(window), RenderTarget::Window(WindowRef::Entity(window))));
    }
}

fn fit_views(
    mut commands: Commands,
    windows: Query<(&Window, &Placement, &ShownView, Has<PrimaryWindow>)>,
    mut views: Query<&mut View>,
    mut fields: Query<&mut Field>,
    settings: Res<Settings>,
    mut seed: ResMut<Seed>,
) {
    let mut windows: Vec<_> = windows.iter().collect();
    windows.sort_by_key(|&(.., is_primary)| !is_primary);
    let area_of = |window: &Window, placement: &Placement| {
        let corner = match placement {
            Placement::Covering { area, .. } => area.min,
            Placement::Free => IVec2::ZERO,
        };
        IRect::from_corners(corner, corner + window.physical_size().as_ivec2())
    };
    let span =
        windows.iter().map(|(window, placement, ..)| area_of(window, placement)).reduce(|a, b| a.union(b));

    let mut claimed: Vec<Entity> = Vec::new();
    for (window, placement, shown, is_primary) in windows {
        let Ok(mut view) = views.get_mut(shown.0) else { continue };
        let own = area_of(window, placement);
        let whole = span.filter(|_| settings.monitors == Monitors::Span).unwrap_or(own);
        let field = match (settings.monitors, claimed.first()) {
            (Monitors::Primary, _) if !is_primary => Entity::PLACEHOLDER,
            (Monitors::Span, Some(&shared)) => shared,
            // Windows gives a minimised window no size. Its rain stays as it was.
            _ if own.is_empty() => view.field,
            _ => {
                let shaped = |seed| Field::spanning(seed, whole.size().as_uvec2(), own.size().as_uvec2());
                match fields.get_mut(view.field) {
                    Ok(mut field) if !claimed.contains(&view.field) => {
                        field.set_if_neq(shaped(field.seed));
                        view.field
                    }
                    _ => {
                        let field = commands.spawn(shaped(seed.0)).id();
                        seed.0 = seed.0.wrapping_add(1);
                        field
                    }
                }
            }
        };
        claimed.push(field);
        let area = IRect::from_corners(own.min - whole.min, own.max - whole.min).as_urect();
        view.set_if_neq(View { field, area });
    }
}

fn drop_unseen_fields(mut commands: Commands, fields: Query<Entity, With<Field>>, views: Query<&View>) {
    for field in fields.iter().filter(|&field| views.iter().all(|view| view.field != field)) {
        commands.entity(field).despawn();
    }
}
