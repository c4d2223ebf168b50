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
};

use super::{OverlaySystems, Solid, theme};
use crate::{
    control::{Request, toggled},
    rain::{glyph::Head, streak::Streak},
    settings::{MAX_DENSITY, Settings},
    surface::rest::WakeInterval,
};
pub(super) use overlay_refresh::OverlayRefreshSystems;
use overlay_refresh::RefreshOverlay;

const FPS: DiagnosticPath = DiagnosticPath::const_new("FPS");
const DENSITY: DiagnosticPath = DiagnosticPath::const_new("Density");
const STREAKS: DiagnosticPath = DiagnosticPath::const_new("Streaks");
const HEADS: DiagnosticPath = DiagnosticPath::const_new("Heads");
const REFRESH: Duration = Duration::from_millis(500);

pub struct StatsPlugin;

impl Plugin for StatsPlugin {
    fn build(&self, app: &mut App) {
        let size = FontSize::Px(theme::TEXT_SIZE + 2.0);
        app.insert_resource(DiagnosticsOverlayStyle { title_font_size: size, item_font_size: size })
            .add_plugins((DiagnosticsOverlayPlugin, overlay_refresh::plugin))
            .register_diagnostic(Diagnostic::new(FPS))
            .register_diagnostic(Diagnostic::new(DENSITY).with_suffix("%"))
            .register_diagnostic(Diagnostic::new(STREAKS))
            .register_diagnostic(Diagnostic::new(HEADS))
            .add_systems(
                Update,
                (toggle_overlay.run_if(toggled(Request::ToggleStats)), dress_overlay, measure)
                    .chain()
                    .in_set(OverlaySystems),
            );
    }
}

/// Frames since the overlay last refreshed.
#[derive(Component)]
struct Tally {
    since: Instant,
    frames: u32,
}

fn toggle_overlay(
    mut commands: Commands,
    shown: Option<Single<Entity, With<DiagnosticsOverlay>>>,
    mut wake: ResMut<WakeInterval>,
) {
    wake.0 = shown.is_none().then_some(Duration::from_secs(1));
    if let Some(shown) = shown {
        commands.entity(*shown).despawn();
        return;
    }
    let item =
        |path| DiagnosticsOverlayItem { path, statistic: DiagnosticsOverlayStatistic::Value, precision: 0 };
    let overlay = DiagnosticsOverlay::new("Matrix Rain", [FPS, DENSITY, STREAKS, HEADS].map(item).into());
    commands.spawn((overlay, Solid, Tally { since: Instant::now(), frames: 0 }));
}

fn dress_overlay(
    overlay: Single<&Children, Added<DiagnosticsOverlay>>,
    mut parts: Query<(&mut Node, &mut BackgroundColor)>,
) {
    for (part, color) in overlay.iter().zip([theme::LINE, theme::SURFACE]) {
        if let Ok((mut node, mut background)) = parts.get_mut(part) {
            (node.padding, node.column_gap, background.0) = (UiRect::axes(px(14), px(8)), px(24), color);
        }
    }
}

fn measure(
    mut tally: Single<&mut Tally>,
    mut diagnostics: Diagnostics,
    mut refresh: ResMut<RefreshOverlay>,
    streaks: Query<(), With<Streak>>,
    heads: Query<(), With<Head>>,
    settings: Res<Settings>,
    time: Res<Time<Real>>,
) {
    tally.frames += 1;
    let elapsed = if tally.is_added() { time.delta() } else { tally.since.elapsed() };
    if tally.is_added() || elapsed >= REFRESH {
        diagnostics.add_measurement(&FPS, || f64::from(tally.frames) / elapsed.as_secs_f64());
        diagnostics.add_measurement(&DENSITY, || {
            f64::from(settings.density - 1) / f64::from(MAX_DENSITY - 1) * 100.0
        });
        diagnostics.add_measurement(&STREAKS, || streaks.count() as f64);
        diagnostics.add_measurement(&HEADS, || heads.count() as f64);
        **tally = Tally { since: Instant::now(), frames: 0 };
        refresh.0 = true;
    }
}
