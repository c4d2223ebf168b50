//! The first page: the install switches, a thumbnail for each look, and Save as.

use bevy::{
    input::keyboard::{Key, KeyboardInput},
    input_focus::FocusedInput,
    picking::hover::Hovered,
    prelude::*,
    text::{EditableText, TextEdit},
    ui_widgets::{Activate, Button, ScrollIntoView, observe},
};

use super::{
    Edit, Panel,
    controls::{Lit, Parent, column, focusable, narrow_button, row_of},
    install_switches,
    questions::Question,
    scroller,
    status::Help,
    text_field,
    thumbnails::{self, ThumbnailKey, Thumbnails},
};
use crate::{
    config::{change::Change, layers::Layers},
    control::{apply::Applied, background::Background},
    settings::{Setting, Settings, look_name::LookName},
    ui::theme::{self, Tone},
};

const LOOKS_ACROSS: u16 = 4;
const NAME_HELP: &str = "Keeps what is on screen as a look of your own, which joins the gallery";

/// The gallery's grid, with the looks that it currently has cards for.
#[derive(Component, Default)]
pub struct Grid(Vec<(LookName, ThumbnailKey)>);

/// The button that chooses this look.
#[derive(Component)]
pub struct Card(LookName);

/// The node that shows this thumbnail, once the thumbnail is ready.
#[derive(Component)]
pub struct ThumbnailOf(ThumbnailKey);

/// The text field that holds the name for Save as.
#[derive(Component)]
pub struct NameField;

pub fn spawn(page: &mut Parent) {
    install_switches::spawn(page);
    let grid = Node {
        display: Display::Grid,
        grid_template_columns: RepeatedGridTrack::minmax(
            LOOKS_ACROSS,
            MinTrackSizingFunction::Px(0.0),
            MaxTrackSizingFunction::Fraction(1.0),
        ),
        row_gap: px(6),
        column_gap: px(6),
        flex_shrink: 0.0,
        ..default()
    };
    scroller::spawn(page, column(0.0), |area| {
        area.spawn((Grid::default(), grid));
    });

    let on_click = |_: On<Activate>, mut commands: Commands| commands.run_system_cached(save_as);
    let on_key = |key: On<FocusedInput<KeyboardInput>>, mut commands: Commands| {
        if key.input.logical_key == Key::Enter && key.input.state.is_pressed() && !key.input.repeat {
            commands.run_system_cached(save_as);
        }
    };
    page.spawn((
        row_of(8.0),
        Help(NAME_HELP),
        children![
            theme::text("Name this look", Tone::Text),
            (text_field::blank(false), NameField, observe(on_key)),
            (narrow_button("Save as", 100.0), observe(on_click)),
        ],
    ));
}

fn save_as(mut panel: ResMut<Panel>, field: Single<&EditableText, With<NameField>>, layers: Res<Layers>) {
    let name = field.value().to_string();
    if let Ok(look) = name.parse::<LookName>()
        && layers.looks.names().contains(&look)
        && !panel.confirm(Question::ReplaceLook(look))
    {
        return;
    }
    panel.question = None;
    panel.pending_save = Some(Change::SaveAs { name });
}

/// Empties the name field after Save as, so that the next look does not replace this one by accident.
pub fn clear_used_name(
    mut applied: MessageReader<Applied>,
    mut field: Single<&mut EditableText, With<NameField>>,
) {
    if applied.read().any(|applied| matches!(applied.0, Change::SaveAs { .. })) {
        field.editor_mut().set_text("");
        field.queue_edit(TextEdit::TextEnd(false));
    }
}

/// Rebuilds the cards whenever the list of looks, or the values of a look, have changed.
pub fn fill(
    mut commands: Commands,
    grid: Single<(Entity, &mut Grid)>,
    mut thumbnails: ResMut<Thumbnails>,
    layers: Res<Layers>,
    background: Res<Background>,
) {
    let (entity, mut grid) = grid.into_inner();
    if !grid.0.is_empty() && !layers.is_changed() {
        return;
    }
    let mut looks = Vec::new();
    for name in layers.looks.names() {
        let key = thumbnails::key_of(&name, &layers.looks);
        looks.push((name, key));
    }
    if looks != grid.0 {
        thumbnails.make_for(&looks, &layers.looks, &background);
        commands.entity(entity).despawn_children().with_children(|grid| {
            for (name, key) in &looks {
                grid.spawn(card(name.clone(), *key));
            }
        });
        grid.0 = looks;
    }
}

fn card(name: LookName, key: ThumbnailKey) -> impl Bundle {
    let value = name.to_string();
    let label = Setting::preset().in_words(&name.to_string());
    let choose = move |_: On<Activate>, mut commands: Commands| {
        commands.trigger(Edit(Setting::preset(), value.clone()))
    };
    let node = Node {
        padding: px(2).all(),
        border_radius: BorderRadius::all(px(5)),
        overflow: Overflow::clip(),
        ..column(0.0)
    };
    let picture =
        Node { width: percent(100), height: px(69), border_radius: BorderRadius::top(px(3)), ..default() };
    let caption = Node { margin: UiRect::axes(px(5), px(2)), ..default() };
    (
        (Card(name), Button, Lit(false), Hovered::default(), focusable(), observe(choose)),
        (node, theme::fill(Tone::Button)),
        children![
            (ThumbnailOf(key), picture, BackgroundColor(Color::BLACK), Pickable::IGNORE),
            (theme::sized_text(label, Tone::Text, theme::SMALL_TEXT_SIZE), TextLayout::no_wrap(), caption),
        ],
    )
}

pub fn refresh(
    mut commands: Commands,
    mut cards: Query<(Entity, &Card, &mut Lit, &ComputedNode)>,
    blanks: Query<(Entity, &ThumbnailOf), Without<ImageNode>>,
    thumbnails: Res<Thumbnails>,
    settings: Res<Settings>,
) {
    for (entity, card, mut lit, node) in &mut cards {
        // A card cannot be scrolled into view until it has been laid out.
        if node.is_empty() {
            continue;
        }
        let is_chosen = card.0 == settings.preset;
        let has_changed = lit.set_if_neq(Lit(is_chosen));
        if has_changed && is_chosen {
            commands.trigger(ScrollIntoView { entity });
        }
    }
    for (entity, &ThumbnailOf(key)) in &blanks {
        if let Some(image) = thumbnails.get(key) {
            commands.entity(entity).insert(ImageNode::new(image).with_mode(NodeImageMode::Stretch));
        }
    }
}
