//! The panel's status line. It shows the first of these that exists: a warning, the latest news, the help
//! for the row in use, or the keyboard help.

use bevy::{input_focus::InputFocus, picking::hover::Hovered, prelude::*};

use super::{Panel, questions::Question};
use crate::{
    control::{notice::NoticeKind, problems::Problems},
    ui::theme::{self, TextTone, Tone},
};

const KEYBOARD_HELP: &str = "Tab and the arrows move, Space chooses, and Delete resets a slider. Page Up and Page Down change tabs. Ctrl+S saves, and Esc cancels.";
/// The number of characters that fit in the status line's three rows of text.
const MAX_CHARACTERS: usize = 200;
/// How many characters [`shorten`] keeps before the cut.
const KEPT_AT_START: usize = 50;

#[derive(Component)]
pub struct StatusLine;

/// Help that the status line shows while the pointer or the focus is within this node.
#[derive(Component)]
#[require(Hovered)]
pub struct Help(pub &'static str);

pub fn status_line() -> impl Bundle {
    (
        StatusLine,
        theme::sized_text(KEYBOARD_HELP, Tone::Muted, theme::SMALL_TEXT_SIZE),
        TextLayout::linebreak(LineBreak::WordOrCharacter),
        Node { height: px(51), flex_shrink: 0.0, overflow: Overflow::clip(), ..default() },
    )
}

pub fn refresh(
    status: Single<(&mut Text, &mut TextTone), With<StatusLine>>,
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
    let lasting_problem = problems.0.last();
    let (words, tone) = match (warning, lasting_problem, news) {
        (Some(warning), ..) | (None, Some(warning), None) => (shorten(warning), Tone::Warning),
        // News, such as that the export is done, and a lasting problem must not hide each other.
        (None, Some(lasting), Some(news)) => (shorten(&format!("{} · {lasting}", news.text)), Tone::Warning),
        (None, None, Some(news)) => (shorten(&news.text), Tone::Text),
        (None, None, None) => {
            (help.map_or(KEYBOARD_HELP.into(), |(help, _)| format!("{}.", help.0)), Tone::Muted)
        }
    };
    let (mut text, mut text_tone) = status.into_inner();
    text.set_if_neq(Text(words));
    text_tone.set_if_neq(TextTone(tone));
}

/// Fits text into the status line. The cut is in the middle, where an error has its paths, since the
/// error's cause comes last.
fn shorten(text: &str) -> String {
    let words: Vec<&str> = text.split_whitespace().collect();
    let mut characters: Vec<char> = words.join(" ").chars().collect();
    if characters.len() > MAX_CHARACTERS {
        let excess = characters.len() - MAX_CHARACTERS;
        characters.splice(KEPT_AT_START..KEPT_AT_START + excess + 2, ['…']);
    }
    characters.into_iter().collect()
}
