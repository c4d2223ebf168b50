//! Shows a notice as a caption at the bottom of the window, which then fades away.

use bevy::{prelude::*, window::RequestRedraw};

use super::{
    TakesClicks, UpdateOverlays,
    panel::{Panel, close_when_done},
    theme::{self, Tone},
};
use crate::control::notice::{Notice, NoticeKind};

const FADE_SECONDS: f32 = 0.4;
/// Captions are cut to this length, since an error can quote any amount of text from a file.
const MAX_CHARACTERS: usize = 400;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(UpdateOverlays, (show_notices, fade_captions).chain().after(close_when_done));
}

#[derive(Component)]
struct Caption {
    seconds_left: f32,
}

fn show_notices(
    mut commands: Commands,
    mut notices: MessageReader<Notice>,
    old_captions: Query<Entity, With<Caption>>,
    panel: Option<Res<Panel>>,
) {
    // Of this frame's notices, show the last problem or, if there is no problem, the last notice.
    let Some(notice) = notices.read().max_by_key(|notice| notice.kind == NoticeKind::Problem) else { return };
    for caption in &old_captions {
        commands.entity(caption).despawn();
    }
    // While the panel is open, its status line shows the notices.
    if panel.is_some() {
        return;
    }
    let (seconds, tone) = match notice.kind {
        NoticeKind::Feedback => (1.0, Tone::Text),
        NoticeKind::News => (4.0, Tone::Text),
        NoticeKind::Problem => (12.0, Tone::Warning),
    };
    let words: String = notice.text.chars().take(MAX_CHARACTERS).collect();
    commands.spawn((
        Caption { seconds_left: seconds + FADE_SECONDS },
        theme::screen(JustifyContent::Center, AlignItems::End),
        children![(
            TakesClicks,
            theme::card(Node { padding: UiRect::axes(px(16), px(9)), max_width: percent(100), ..default() }),
            children![(
                theme::text(words, tone),
                TextLayout::new(Justify::Center, LineBreak::WordOrCharacter)
            )],
        )],
    ));
}

fn fade_captions(
    mut commands: Commands,
    caption: Single<(Entity, &mut Caption)>,
    children: Query<&Children>,
    mut cards: Query<(&mut BackgroundColor, &mut BorderColor), With<TakesClicks>>,
    mut texts: Query<&mut TextColor>,
    time: Res<Time>,
    mut redraw: MessageWriter<RequestRedraw>,
) {
    let (root, mut caption) = caption.into_inner();
    redraw.write(RequestRedraw);
    caption.seconds_left -= time.delta_secs();
    let opacity = (caption.seconds_left / FADE_SECONDS).min(1.0);
    if opacity <= 0.0 {
        commands.entity(root).despawn();
        return;
    }
    for part in children.iter_descendants(root) {
        if let Ok((mut background, mut border)) = cards.get_mut(part) {
            background.0.set_alpha(opacity);
            *border = BorderColor::all(border.top.with_alpha(opacity));
        }
        if let Ok(mut text) = texts.get_mut(part) {
            text.0.set_alpha(opacity);
        }
    }
}
