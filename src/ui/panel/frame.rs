//! The panel's tabs, page, status line and buttons.

use bevy::{
    input_focus::{AutoFocus, InputFocus, tab_navigation::TabGroup},
    picking::hover::Hovered,
    prelude::*,
    ui_widgets::{Activate, observe},
};
use strum::VariantArray;

use super::{
    ControlFor, Panel, Submit,
    controls::{Lit, button, row_of},
    looks,
    row::{self, Row},
};
use crate::{
    control::{apply::ContentError, notice::NoticeKind},
    settings::{Group, change::Change, layers::Layers, looks::LookName},
    surface::pacing::LeastFps,
    ui::{Large, Solid, theme},
};

const SIZE: Vec2 = Vec2::new(500.0, 634.0);
const KEYS: &str = "Tab moves, arrows adjust, Space chooses, Esc cancels.";
/// What three lines of the status hold.
const STATUS_CHARACTERS: usize = 180;

#[derive(Component)]
pub struct Root;

/// Holds the rows, and knows what they were made from: the group, the turn of the looks, and their names.
#[derive(Component)]
pub struct Page(Option<(Group, usize, Vec<LookName>)>);

#[derive(Component)]
pub struct Tab(Group);

#[derive(Component)]
pub struct Status;

pub fn spawn(commands: &mut Commands) {
    let column = Node { flex_direction: FlexDirection::Column, row_gap: px(6), ..default() };
    let card = Node {
        width: px(SIZE.x),
        height: px(SIZE.y),
        padding: px(18).all(),
        flex_shrink: 0.0,
        ..column.clone()
    };
    let root = commands
        .spawn((
            Root,
            Large,
            // Or the `fps` slider could not be dragged back from 1.
            LeastFps(20.0),
            theme::screen(JustifyContent::Start, AlignItems::Center),
            GlobalZIndex(i32::MAX),
        ))
        .id();
    commands.spawn((ChildOf(root), Solid, TabGroup::default(), theme::card(card))).with_children(|card| {
        card.spawn(theme::text("MATRIX RAIN", theme::ACCENT)).insert(TextFont::from_font_size(22.0));
        let tabs = Node {
            display: Display::Grid,
            grid_template_columns: RepeatedGridTrack::flex(5, 1.0),
            row_gap: px(6),
            column_gap: px(4),
            margin: UiRect::vertical(px(6)),
            ..default()
        };
        card.spawn(tabs).with_children(|tabs| {
            for &group in Group::VARIANTS {
                let turn_to = move |_: On<Activate>, mut panel: ResMut<Panel>| {
                    if panel.page != group {
                        (panel.page, panel.typing_errors, panel.notice) = (group, default(), None);
                    }
                };
                tabs.spawn((button(group.to_string()), Tab(group), observe(turn_to)))
                    .insert_if(AutoFocus, || group == Group::Looks);
            }
        });
        card.spawn((Page(None), Node { flex_grow: 1.0, ..column }));
        card.spawn((
            Status,
            theme::text(KEYS, theme::MUTED),
            Node { height: px(52), overflow: Overflow::clip(), ..default() },
        ))
        .insert((TextFont::from_font_size(14.0), TextLayout::linebreak(LineBreak::WordOrCharacter)));
        let submits = |change: Change| {
            observe(move |_: On<Activate>, mut commands: Commands| commands.trigger(Submit(change.clone())))
        };
        card.spawn(row_of(6.0)).with_children(|buttons| {
            buttons.spawn((button("Reset"), observe(reset)));
            buttons.spawn((button("Cancel"), submits(Change::CancelDraft)));
            buttons.spawn((button("Save"), submits(Change::Save))).insert(Lit(true));
        });
    });
}

fn reset(_: On<Activate>, mut commands: Commands, mut panel: ResMut<Panel>, mut page: Single<&mut Page>) {
    commands.trigger(Submit(Change::DraftDefaults));
    (panel.typing_errors, panel.notice, page.0) = (default(), None, None);
}

pub fn show_page(
    mut commands: Commands,
    page: Single<(Entity, &mut Page)>,
    mut tabs: Query<(&Tab, &mut Lit)>,
    panel: Res<Panel>,
    layers: Res<Layers>,
) {
    let (entity, mut page) = page.into_inner();
    let names = if panel.page == Group::Looks { layers.looks.names() } else { Vec::new() };
    let wanted = Some((panel.page, panel.look_page, names));
    if !page.reborrow().map_unchanged(|page| &mut page.0).set_if_neq(wanted) {
        return;
    }
    for (tab, mut lit) in &mut tabs {
        lit.0 = tab.0 == panel.page;
    }
    commands.entity(entity).despawn_children().with_children(|page| match panel.page {
        Group::Looks => looks::spawn(page, &layers.looks, panel.look_page),
        group => group.settings().for_each(|setting| row::spawn(page, setting)),
    });
}

/// Shows what is wrong or, if nothing is, the help for the row in use.
pub fn show_status(
    status: Single<(&mut Text, &mut TextColor), With<Status>>,
    rows: Query<(&ControlFor, &Hovered), With<Row>>,
    parents: Query<&ChildOf>,
    focus: Res<InputFocus>,
    panel: Res<Panel>,
    content_error: Res<ContentError>,
) {
    let focused = || parents.iter_ancestors(focus.get()?).find_map(|ancestor| rows.get(ancestor).ok());
    let row = rows.iter().find(|(_, hovered)| hovered.get()).or_else(focused);
    let (problem, news) = match &panel.notice {
        Some(notice) if notice.kind == NoticeKind::Problem => (Some(&notice.text), None),
        notice => (None, notice.as_ref()),
    };
    let (words, color) =
        match (panel.typing_errors.values().chain(problem).chain(&content_error.0).next(), news) {
            (Some(problem), _) => (shorten(problem), theme::WARNING),
            (None, Some(news)) => (shorten(&news.text), theme::TEXT),
            (None, None) => {
                (row.map_or(KEYS.into(), |(control, _)| format!("{}.", control.0.help())), theme::MUTED)
            }
        };
    let (mut text, mut text_color) = status.into_inner();
    text.set_if_neq(Text(words));
    text_color.set_if_neq(TextColor(color));
}

/// Cuts from the middle, where the paths are, since the cause comes last.
fn shorten(problem: &str) -> String {
    let characters: Vec<char> = problem.chars().collect();
    match characters.len().checked_sub(STATUS_CHARACTERS) {
        Some(excess) => characters[..40].iter().chain(&['…']).chain(&characters[42 + excess..]).collect(),
        None => problem.into(),
    }
}
