//! Statistics, as `Diagnostic`s in Bevy's own overlay.

mod overlay_refresh;

use std::time::{Duration, Instant};

use bevy::{
    dev_tools::diagnostics_overlay::{
        DiagnosticsOverlay, DiagnosticsOverlayItem, DiagnosticsOverlayPlugin, DiagnosticsOverlayStatistic,
        DiagnosticsOverlayStyle,
    },
    diagnostic::{Diagnostic, DiagnosticPath, Diagnostics, RegisterDiagnostic},
    prelude::*,
    ui::UiSystems,
};

use super::{
    TakesClicks, UpdateOverlays,
    theme::{self, TextTone, Tone},
};
use crate::{
    control::{Request, toggled},
    rain::{glyph::Head, streak::Streak},
    settings::{MAX_DENSITY, Settings},
    surface::rest::WakeInterval,
};
pub(super) use overlay_refresh::OverlayRefreshSystems;
use overlay_refresh::RefreshOverlay;

const FPS: DiagnosticPath = DiagnosticPath::const_new("FPS");
const FRAME_TIME: DiagnosticPath = DiagnosticPath::const_new("Frame time");
const LONGEST_FRAME: DiagnosticPath = DiagnosticPath::const_new("Longest");
const DENSITY: DiagnosticPath = DiagnosticPath::const_new("Density");
const STREAKS: DiagnosticPath = DiagnosticPath::const_new("Streaks");
const HEADS: DiagnosticPath = DiagnosticPath::const_new("Heads");
const REFRESH_INTERVAL: Duration = Duration::from_millis(500);

pub struct StatsPlugin;

impl Plugin for StatsPlugin {
    fn build(&self, app: &mut App) {
        let size = FontSize::Px(theme::TEXT_SIZE);
        app.insert_resource(DiagnosticsOverlayStyle { title_font_size: size, item_font_size: size })
            .add_plugins((DiagnosticsOverlayPlugin, overlay_refresh::plugin))
            .register_diagnostic(Diagnostic::new(FPS))
            .register_diagnostic(Diagnostic::new(FRAME_TIME).with_suffix(" ms"))
            .register_diagnostic(Diagnostic::new(LONGEST_FRAME).with_suffix(" ms"))
            .register_diagnostic(Diagnostic::new(DENSITY).with_suffix("%"))
            .register_diagnostic(Diagnostic::new(STREAKS))
            .register_diagnostic(Diagnostic::new(HEADS))
            .add_systems(
                UpdateOverlays,
                (toggle_overlay.run_if(toggled(Request::ToggleStats)), style_overlay, measure).chain(),
            )
            .add_systems(PostUpdate, style_text.in_set(UiSystems::Prepare));
    }
}

/// Counts and times the frames since the overlay last refreshed.
#[derive(Component)]
struct FrameTally {
    since: Instant,
    frames: u32,
    longest_frame: Duration,
}

impl FrameTally {
    fn new() -> Self {
        Self { since: Instant::now(), frames: 0, longest_frame: Duration::ZERO }
    }
}

fn toggle_overlay(
    mut commands: Commands,
    shown: Option<Single<Entity, With<DiagnosticsOverlay>>>,
    mut wake: ResMut<WakeInterval>,
) {
    if let Some(shown) = shown {
        wake.0 = None;
        commands.entity(*shown).despawn();
        return;
    }
    // Keeps the figures up to date while the rain is paused.
    wake.0 = Some(Duration::from_secs(1));
    let item = |(path, precision)| DiagnosticsOverlayItem {
        path,
        statistic: DiagnosticsOverlayStatistic::Value,
        precision,
    };
    let items = [(FPS, 0), (FRAME_TIME, 1), (LONGEST_FRAME, 1), (DENSITY, 0), (STREAKS, 0), (HEADS, 0)];
    let overlay = DiagnosticsOverlay::new("STATISTICS", items.map(item).into());
    commands.spawn((overlay, TakesClicks, FrameTally::new()));
}

/// Styles a new overlay as a card, like the panel. The overlay's children are its title and its table.
fn style_overlay(
    mut commands: Commands,
    overlay: Single<(Entity, &Children), Added<DiagnosticsOverlay>>,
    mut nodes: Query<&mut Node>,
) {
    let (overlay, parts) = *overlay;
    for part in parts.iter() {
        commands.entity(part).insert(BackgroundColor(Color::NONE));
        if let Ok(mut node) = nodes.get_mut(part) {
            node.padding = UiRect::vertical(px(4));
            node.column_gap = px(24);
        }
    }
    if let Ok(node) = nodes.get(overlay) {
        commands
            .entity(overlay)
            .insert(theme::card(Node { padding: UiRect::axes(px(16), px(10)), ..node.clone() }));
    }
}

/// Colors the overlay's text and right-aligns the values. Bevy respawns the text at each refresh, with
/// names in the first grid column and values in the second.
fn style_text(
    mut commands: Commands,
    overlay: Single<Entity, With<DiagnosticsOverlay>>,
    children: Query<&Children>,
    unstyled: Query<&ChildOf, (With<Text>, Without<TextTone>)>,
    mut cells: Query<&mut Node>,
) {
    for text in children.iter_descendants(*overlay) {
        let Ok(child_of) = unstyled.get(text) else { continue };
        let Ok(mut cell) = cells.get_mut(child_of.parent()) else { continue };
        let is_name = cell.grid_column.get_start() == Some(1);
        let is_value = cell.grid_column.get_start() == Some(2);
        if is_value {
            cell.justify_content = JustifyContent::End;
            cell.min_width = px(72);
        }
        commands.entity(text).insert(TextTone(if is_name { Tone::Text } else { Tone::Accent }));
    }
}

fn measure(
    mut tally: Single<&mut FrameTally>,
    mut diagnostics: Diagnostics,
    mut refresh: ResMut<RefreshOverlay>,
    streaks: Query<(), With<Streak>>,
    heads: Query<(), With<Head>>,
    settings: Res<Settings>,
    time: Res<Time<Real>>,
) {
    tally.frames += 1;
    tally.longest_frame = tally.longest_frame.max(time.delta());
    // A new overlay is filled at once, from the last frame alone.
    let elapsed = if tally.is_added() { time.delta() } else { tally.since.elapsed() };
    if tally.is_added() || elapsed >= REFRESH_INTERVAL {
        diagnostics.add_measurement(&FPS, || f64::from(tally.frames) / elapsed.as_secs_f64());
        diagnostics.add_measurement(&FRAME_TIME, || (elapsed / tally.frames).as_secs_f64() * 1000.0);
        diagnostics.add_measurement(&LONGEST_FRAME, || tally.longest_frame.as_secs_f64() * 1000.0);
        diagnostics.add_measurement(&DENSITY, || {
            f64::from(settings.density - 1) / f64::from(MAX_DENSITY - 1) * 100.0
        });
        diagnostics.add_measurement(&STREAKS, || streaks.count() as f64);
        diagnostics.add_measurement(&HEADS, || heads.count() as f64);
        **tally = FrameTally::new();
        refresh.0 = true;
    }
}
