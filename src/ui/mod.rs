//! Everything drawn over the rain.

mod camera;
mod caption;
mod corner_buttons;
mod dropped_files;
mod help;
pub mod panel;
mod pointer;
mod screenshot;
mod stats;
mod theme;

use bevy::{
    dev_tools::diagnostics_overlay::DiagnosticsOverlay,
    ecs::schedule::ScheduleLabel,
    input_focus::{InputDispatchPlugin, InputFocusPlugin},
    picking::DefaultPickingPlugins,
    prelude::*,
    render::RenderApp,
    sprite_render::{SpriteAssetEvents, extract_sprite_events},
    text::TextPlugin,
    ui::UiPlugin,
    ui_render::UiRenderPlugin,
    ui_widgets::{
        ButtonPlugin, CheckboxPlugin, EditableTextInputPlugin, ScrollAreaPlugin, ScrollbarPlugin,
        SliderPlugin,
    },
};

use crate::{
    config::change::Change,
    control::{ControlSystems, Request, input::PanelOpen},
    render::{ShowFadeTimes, ViewSystems},
    surface::window::drag::BlocksDrag,
};
use help::KeyList;
use stats::OverlayRefreshSystems;

pub fn plugin(app: &mut App) {
    let update_overlays = |world: &mut World| world.run_schedule(UpdateOverlays);
    // All that the UI needs of the sprite renderer.
    app.sub_app_mut(RenderApp)
        .init_resource::<SpriteAssetEvents>()
        .add_systems(ExtractSchedule, extract_sprite_events);
    app.add_plugins((InputFocusPlugin, InputDispatchPlugin, DefaultPickingPlugins))
        .add_plugins((bevy::image::TextureAtlasPlugin, TextPlugin, UiPlugin, UiRenderPlugin))
        .add_plugins((ButtonPlugin, CheckboxPlugin, SliderPlugin, EditableTextInputPlugin))
        .add_plugins((ScrollAreaPlugin, ScrollbarPlugin))
        .add_plugins((
            camera::plugin,
            theme::plugin,
            caption::plugin,
            help::plugin,
            stats::StatsPlugin,
            panel::plugin,
        ))
        .add_systems(Update, go_back.in_set(ControlSystems::Ask))
        .add_plugins((pointer::plugin, corner_buttons::plugin, dropped_files::plugin, screenshot::plugin))
        .add_systems(
            Update,
            update_overlays.in_set(OverlaySystems).after(ViewSystems).before(OverlayRefreshSystems),
        );
}

/// What a fresh process needs to be asked, to show the overlays that this one does.
pub fn requests_to_reopen(world: &mut World) -> Vec<Request> {
    let shown = [
        (Request::ToggleStats, world.query::<&DiagnosticsOverlay>().iter(world).len() > 0),
        (Request::ToggleHelp, world.query::<&KeyList>().iter(world).len() > 0),
        (Request::ToggleFadeTimes, world.resource::<ShowFadeTimes>().0),
        (Request::OpenPanel, world.contains_resource::<panel::Panel>()),
    ];
    shown.into_iter().filter_map(|(request, is_shown)| is_shown.then_some(request)).collect()
}

fn go_back(
    mut commands: Commands,
    mut requests: MessageReader<Request>,
    panel: Res<PanelOpen>,
    lists: Query<(), With<KeyList>>,
) {
    let open = [(Request::Change(Change::CancelDraft), panel.0), (Request::ToggleHelp, !lists.is_empty())];
    let mut closers = open.into_iter().filter_map(|(closer, is_open)| is_open.then_some(closer));
    for _ in requests.read().filter(|request| **request == Request::Back) {
        commands.write_message(closers.next().unwrap_or(Request::Quit));
    }
}

/// Runs all the overlays' systems. A frame with no input, request, notice or open overlay may skip it.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct OverlaySystems;

/// A schedule, and not a set, because Bevy runs the conditions of each system even in a set that it skips.
#[derive(ScheduleLabel, Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct UpdateOverlays;

/// The root of something on screen.
#[derive(Component, Default)]
pub struct Overlay;

/// A press on it does not drag the window.
#[derive(Component)]
#[require(Overlay, BlocksDrag)]
struct TakesClicks;

/// Shrinks the UI in a window too small to hold it.
#[derive(Component)]
struct NeedsRoom;
