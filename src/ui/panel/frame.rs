//! The panel's card: its tabs, its page and its buttons.

use bevy::{
    input_focus::{AutoFocus, FocusCause, InputFocus, tab_navigation::TabGroup},
    prelude::*,
    ui_widgets::{Activate, observe},
};
use strum::VariantArray;

use super::{
    Panel,
    controls::{Lit, Parent, button, column, row_of},
    export, gallery, row, scroller, status,
};
use crate::{
    config::change::Change,
    control::Request,
    settings::Group,
    surface::pacing::MinimumFps,
    ui::{
        NeedsRoom, TakesClicks,
        theme::{self, Tone},
    },
};

const SIZE: Vec2 = Vec2::new(560.0, 680.0);
/// The distance from the window's left edge to the panel's right edge, in logical pixels before `UiScale`.
pub const RIGHT_EDGE: f32 = theme::SCREEN_MARGIN + SIZE.x;
const TABS_ACROSS: u16 = 5;

#[derive(Component, Clone, Copy, PartialEq)]
pub enum Page {
    Settings(Group),
    Export,
}

#[derive(Component)]
pub struct Root;

/// The parent of the page's nodes, with the page that they were built for. `None` forces a rebuild.
#[derive(Component)]
pub struct PageHolder(Option<Page>);

impl Page {
    fn all() -> Vec<Self> {
        Group::VARIANTS.iter().copied().map(Self::Settings).chain([Self::Export]).collect()
    }

    /// The page that is this many tabs further on, wrapping around at either end.
    pub fn after(self, steps: isize) -> Self {
        let all = Self::all();
        let index = all.iter().position(|page| *page == self).unwrap_or(0);
        all[(index as isize + steps).rem_euclid(all.len() as isize) as usize]
    }

    fn label(self) -> String {
        match self {
            Self::Settings(group) => group.to_string(),
            Self::Export => "Export".into(),
        }
    }
}

pub fn spawn(commands: &mut Commands) {
    let card = Node {
        width: px(SIZE.x),
        height: px(SIZE.y),
        padding: UiRect::axes(px(18), px(16)),
        flex_shrink: 0.0,
        ..column(10.0)
    };
    let root = commands
        .spawn((
            Root,
            NeedsRoom,
            // At 1 frame a second, the `fps` slider could not be dragged back up.
            MinimumFps(20.0),
            theme::screen(JustifyContent::Start, AlignItems::Center),
            GlobalZIndex(i32::MAX),
        ))
        .id();
    commands.spawn((ChildOf(root), TakesClicks, TabGroup::default(), theme::card(card))).with_children(
        |card| {
            card.spawn(theme::sized_text("MATRIX RAIN", Tone::Accent, 22.0));
            spawn_tabs(card);
            card.spawn((
                PageHolder(None),
                Node { flex_grow: 1.0, flex_basis: px(0), min_height: px(0), ..column(8.0) },
            ));
            card.spawn(status::status_line());
            spawn_buttons(card);
        },
    );
}

fn spawn_tabs(card: &mut Parent) {
    let grid = Node {
        display: Display::Grid,
        grid_template_columns: RepeatedGridTrack::flex(TABS_ACROSS, 1.0),
        row_gap: px(4),
        column_gap: px(4),
        padding: UiRect::bottom(px(12)),
        border: UiRect::bottom(px(1)),
        flex_shrink: 0.0,
        ..default()
    };
    card.spawn((grid, theme::edge(Tone::Line))).with_children(|tabs| {
        for page in Page::all() {
            let open_page = move |_: On<Activate>, mut panel: ResMut<Panel>| panel.go_to_page(page);
            tabs.spawn((button(page.label()), page, observe(open_page)))
                .insert_if(AutoFocus, || page == Page::Settings(Group::Looks));
        }
    });
}

fn spawn_buttons(card: &mut Parent) {
    let cancel = |_: On<Activate>, mut requests: MessageWriter<Request>| {
        requests.write(Request::Change(Change::CancelDraft));
    };
    let save = |_: On<Activate>, mut panel: ResMut<Panel>| panel.save_and_close();
    card.spawn(row_of(6.0)).with_children(|buttons| {
        buttons.spawn((button("Reset"), observe(reset)));
        buttons.spawn((button("Cancel"), observe(cancel)));
        buttons.spawn((button("Save"), observe(save))).insert(Lit(true));
    });
}

fn reset(
    _: On<Activate>,
    mut requests: MessageWriter<Request>,
    mut panel: ResMut<Panel>,
    mut holder: Single<&mut PageHolder>,
) {
    requests.write(Request::Change(Change::DraftDefaults));
    panel.typing_errors.clear();
    panel.forget_last_answer();
    // Rebuilding the page discards any refused text in its fields.
    holder.0 = None;
}

pub fn show_page(
    mut commands: Commands,
    holder: Single<(Entity, &mut PageHolder)>,
    mut tabs: Query<(Entity, &Page, &mut Lit)>,
    mut focus: ResMut<InputFocus>,
    panel: Res<Panel>,
) {
    let (entity, mut holder) = holder.into_inner();
    let previous_page = holder.0.replace(panel.page);
    if previous_page == Some(panel.page) {
        return;
    }
    for (tab, page, mut lit) in &mut tabs {
        lit.0 = *page == panel.page;
        // The focus moves to the tab, since it may be on a control that is about to be despawned.
        if lit.0 && previous_page.is_some() {
            focus.set(tab, FocusCause::Navigated);
        }
    }
    commands.entity(entity).despawn_children().with_children(|page| match panel.page {
        Page::Settings(Group::Looks) => gallery::spawn(page),
        Page::Settings(group) => scroller::spawn(page, column(8.0), |rows| {
            for setting in group.settings() {
                row::spawn(rows, setting);
            }
        }),
        Page::Export => export::spawn(page),
    });
}
