//! The panel's card: its tabs, its page and its buttons.

use bevy::{
    input_focus::{AutoFocus, FocusCause, InputFocus, tab_navigation::TabGroup},
    prelude::*,
    ui_widgets::{Activate, observe},
};
use strum::VariantArray;

use super::{
    Panel,
    controls::{Lit, button, column, row_of},
    export, gallery, row, scroller, status,
};
use crate::{
    config::change::Change,
    control::Request,
    settings::Group,
    surface::pacing::LeastFps,
    ui::{
        NeedsRoom, TakesClicks,
        theme::{self, Tone},
    },
};

const SIZE: Vec2 = Vec2::new(560.0, 680.0);
pub const RIGHT_EDGE: f32 = theme::SCREEN_MARGIN + SIZE.x;
const TABS_ACROSS: u16 = 5;

#[derive(Component, Clone, Copy, PartialEq)]
pub enum Page {
    Settings(Group),
    Export,
}

#[derive(Component)]
pub struct Root;

/// Holds the page that it names.
#[derive(Component)]
pub struct Shown(Option<Page>);

impl Page {
    fn all() -> Vec<Self> {
        Group::VARIANTS.iter().copied().map(Self::Settings).chain([Self::Export]).collect()
    }

    /// The page that is this many tabs further on, going round.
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
            // Or the `fps` slider could not be dragged back from 1.
            LeastFps(20.0),
            theme::screen(JustifyContent::Start, AlignItems::Center),
            GlobalZIndex(i32::MAX),
        ))
        .id();
    commands.spawn((ChildOf(root), TakesClicks, TabGroup::default(), theme::card(card))).with_children(
        |card| {
            card.spawn(theme::sized_text("MATRIX RAIN", Tone::Accent, 22.0));
            let tabs = Node {
                display: Display::Grid,
                grid_template_columns: RepeatedGridTrack::flex(TABS_ACROSS, 1.0),
                row_gap: px(4),
                column_gap: px(4),
                padding: UiRect::bottom(px(12)),
                border: UiRect::bottom(px(1)),
                flex_shrink: 0.0,
                ..default()
            };
            card.spawn((tabs, theme::edge(Tone::Line))).with_children(|tabs| {
                for page in Page::all() {
                    let turn = move |_: On<Activate>, mut panel: ResMut<Panel>| panel.turn_to(page);
                    tabs.spawn((button(page.label()), page, observe(turn)))
                        .insert_if(AutoFocus, || page == Page::Settings(Group::Looks));
                }
            });
            card.spawn((
                Shown(None),
                Node { flex_grow: 1.0, flex_basis: px(0), min_height: px(0), ..column(8.0) },
            ));
            card.spawn(status::new());
            let cancel = |_: On<Activate>, mut requests: MessageWriter<Request>| {
                _ = requests.write(Request::Change(Change::CancelDraft))
            };
            let save = |_: On<Activate>, mut panel: ResMut<Panel>| panel.save_and_close();
            card.spawn(row_of(6.0)).with_children(|buttons| {
                buttons.spawn((button("Reset"), observe(reset)));
                buttons.spawn((button("Cancel"), observe(cancel)));
                buttons.spawn((button("Save"), observe(save))).insert(Lit(true));
            });
        },
    );
}

fn reset(
    _: On<Activate>,
    mut requests: MessageWriter<Request>,
    mut panel: ResMut<Panel>,
    mut shown: Single<&mut Shown>,
) {
    requests.write(Request::Change(Change::DraftDefaults));
    panel.typing_errors.clear();
    panel.forget_last_answer();
    shown.0 = None;
}

pub fn show_page(
    mut commands: Commands,
    shown: Single<(Entity, &mut Shown)>,
    mut tabs: Query<(Entity, &Page, &mut Lit)>,
    mut focus: ResMut<InputFocus>,
    panel: Res<Panel>,
) {
    let (holder, mut shown) = shown.into_inner();
    let before = shown.0.replace(panel.page);
    if before == Some(panel.page) {
        return;
    }
    for (tab, page, mut lit) in &mut tabs {
        lit.0 = *page == panel.page;
        // The focus may have been on the page that goes.
        if lit.0 && before.is_some() {
            focus.set(tab, FocusCause::Navigated);
        }
    }
    commands.entity(holder).despawn_children().with_children(|page| match panel.page {
        Page::Settings(Group::Looks) => gallery::spawn(page),
        Page::Settings(group) => scroller::spawn(page, column(8.0), |rows| {
            group.settings().for_each(|setting| row::spawn(rows, setting))
        }),
        Page::Export => export::spawn(page),
    });
}
