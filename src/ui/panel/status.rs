//! The status line: what is wrong or, if nothing is, the news, or else the help for the row in use.

use bevy::{input_focus::InputFocus, picking::hover::Hovered, prelude::*};

use super::{Panel, questions::Question};
use crate::{
    control::{notice::NoticeKind, problems::Problems},
    ui::theme::{self, Ink, Tone},
};

const KEYS: &str = "Tab and the arrows move, Space chooses, and Delete resets a slider. Page Up and Page Down change tabs. Ctrl+S saves, and Esc cancels.";
/// As many as fit in its three rows.
const MOST_CHARACTERS: usize = 200;
const KEPT_AT_START: usize = 50;

#[derive(Component)]
pub struct Status;

/// Shown while the pointer or the focus is within this node.
#[derive(Component)]
#[require(Hovered)]
pub struct Help(pub &'static str);

pub fn new() -> impl Bundle {
    (
        Status,
        theme::sized_text(KEYS, Tone::Muted, theme::SMALL_TEXT_SIZE),
        TextLayout::linebreak(LineBreak::WordOrCharacter),
        Node { height: px(51), flex_shrink: 0.0, overflow: Overflow::clip(), ..default() },
    )
}

pub fn refresh(
    status: Single<(&mut Text, &mut Ink), With<Status>>,
    helps: Query<(&Help, &Hovered)>,
    parents: Query<&ChildOf>,
    focus: Res<InputFocus>,
    panel: Res<Panel>,
    problems: Res<Problems>,
) {
    let focused = || parents.iter_ancestors(focus.get()?).find_map(|ancestor| helps.get(ancestor).ok());
    let help = helps.iter().find(|(_, hovered)| hovered.get()).or_else(focused);
    let (problem, news) = match &panel.notice {
        Some(notice) if notice.kind == NoticeKind::Problem => (Some(&notice.text), None),
        notice => (None, notice.as_ref()),
    };
    let question = panel.question.as_ref().map(Question::words);
    let warning = question.iter().chain(panel.typing_errors.values()).chain(problem).next();
    let (words, tone) = match (warning, problems.0.last(), news) {
        (Some(warning), ..) | (None, Some(warning), None) => (shorten(warning), Tone::Warning),
        // News, such as that the export is done, and a lasting problem must not hide each other.
        (None, Some(lasting), Some(news)) => (shorten(&format!("{} · {lasting}", news.text)), Tone::Warning),
        (None, None, Some(news)) => (shorten(&news.text), Tone::Text),
        (None, None, None) => (help.map_or(KEYS.into(), |(help, _)| format!("{}.", help.0)), Tone::Muted),
    };
    let (mut text, mut ink) = status.into_inner();
    text.set_if_neq(Text(words));
    ink.set_if_neq(Ink(tone));
}

/// Cuts from the middle, where the paths are, since the cause comes last.
fn shorten(text: &str) -> String {
    let mut characters: Vec<char> = text.split_whitespace().collect::<Vec<_>>().join(" ").chars().collect();
    if let Some(excess) = characters.len().checked_sub(MOST_CHARACTERS) {
        characters.splice(KEPT_AT_START..KEPT_AT_START + excess + 2, ['…']);
    }
    characters.into_iter().collect()
}
