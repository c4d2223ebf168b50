//! What the rain writes: the title, the picture, and messages that take turns.
//!
//! Like the rain, the writing follows from the clock, so any moment can be drawn by itself.

pub mod arrangement;
mod message;
pub mod message_cycle;
mod title;
pub mod wall_clock;

use bevy::prelude::*;

use crate::{
    content::{Content, text::Block},
    rain::{RainSystems, clock::RainClock, field::Field, opening::Opening},
    settings::Settings,
};
use arrangement::{Areas, Arrangement};
use message_cycle::{MessageCycle, PipedLine, Turn};
use wall_clock::WallClock;

/// The share of an intro that passes before the picture starts to be written.
const PICTURE_STARTS: f32 = 0.4;
/// If the panel hides this share of a field or more, the writing has no room to move aside, and stays put.
const MOST_OBSCURED: f32 = 0.6;
/// A message keeps clear of where the title and the picture drift in this many seconds of its turn.
const DRIFT_LOOKAHEAD_SECONDS: f32 = 60.0;
/// How much larger than its letter a shade is, in ems.
const SHADE_MARGIN: f32 = 1.3;

pub fn plugin(app: &mut App) {
    app.register_required_components::<Field, Writing>()
        .init_resource::<PipedLine>()
        .init_resource::<WallClock>()
        .init_resource::<MessageCycle>()
        .add_systems(
            Update,
            (wall_clock::follow_settings, message_cycle::follow_settings, write_fields)
                .chain()
                .run_if(needs_writing)
                .in_set(WritingSystems),
        )
        .configure_sets(Update, WritingSystems.after(RainSystems::All));
}

/// Whether there is anything to write, or a change may have removed what was written.
fn needs_writing(settings: Res<Settings>, piped: Res<PipedLine>) -> bool {
    let Settings { title, message, picture, clock, .. } = &*settings;
    settings.is_changed()
        || piped.is_changed()
        || *clock
        || piped.0.is_some()
        || [title, message, picture].iter().any(|text| !text.is_empty())
        || wall_clock::counts_down(&settings)
}

#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct WritingSystems;

/// Makes the title and the picture drift, for a mode that stays on screen for hours.
#[derive(Resource)]
pub struct Drifting;

/// How many pixels at a field's left are behind the panel. The writing keeps to the rest of the field.
#[derive(Component, Clone, Copy, Default, PartialEq)]
pub struct Obscured(pub f32);

/// What is written in a field in this frame. Lengths are in the field's units.
#[derive(Component, Default)]
#[require(Obscured)]
pub struct Writing {
    /// In drawing order: shades, streaks, and then letters.
    pub cells: Vec<Cell>,
    pub picture: Option<PlacedPicture>,
    /// How many cells, from the start of `cells`, are drawn under the picture.
    pub under_picture: usize,
    title: title::Title,
    message: Option<message::PlacedLine>,
}

impl Writing {
    /// Puts the cells in drawing order, dims them by `brightness`, and moves them by `shift`.
    fn finish_cells(&mut self, brightness: f32, picture_area: Option<Rect>, shift: Vec2) {
        self.cells.sort_by_key(|cell| (cell.is_letter(), cell.kind != CellKind::Shade));
        for cell in &mut self.cells {
            cell.brightness *= brightness;
        }
        self.cells.retain(|cell| cell.brightness > 0.0);
        // If any letter lies over the picture, the shades must be drawn over the picture too.
        let is_over_picture =
            |cell: &Cell| cell.is_letter() && picture_area.is_some_and(|area| area.contains(cell.centre));
        self.under_picture = if self.cells.iter().any(is_over_picture) {
            0
        } else {
            self.cells.partition_point(|cell| !cell.is_letter())
        };
        for cell in &mut self.cells {
            cell.centre += shift;
        }
    }
}

/// Where and how the picture is drawn, as a sheet of small glyphs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlacedPicture {
    pub centre: Vec2,
    /// The length of the picture's longer side.
    pub side: f32,
    /// How much of the picture has been written, from 0 to 1.
    pub written: f32,
    /// From 0 to 1.
    pub brightness: f32,
}

/// One quad of the writing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cell {
    pub centre: Vec2,
    pub size: f32,
    pub brightness: f32,
    pub kind: CellKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CellKind {
    /// Darkens the rain behind a letter.
    Shade,
    /// Part of a streak that writes letters or washes them away. `glyph` is an index into the `glyphs`
    /// setting's characters.
    Rain { glyph: u16, is_head: bool },
    /// `tile` is in the atlas. `heat` is 1 when a head has just turned into the letter, and cools to 0.
    Letter { tile: u16, heat: f32, is_title: bool },
}

impl Cell {
    fn is_letter(&self) -> bool {
        matches!(self.kind, CellKind::Letter { .. })
    }
}

/// A block of text with its position and its em, in the field's units.
struct PlacedText<'a> {
    block: &'a Block,
    centre: Vec2,
    em: f32,
}

impl PlacedText<'_> {
    fn position_of(&self, index: usize) -> Vec2 {
        self.centre + self.block.letters[index].centre * self.em
    }

    fn letter(&self, index: usize, heat: f32, is_title: bool) -> Cell {
        let letter = self.block.letters[index];
        Cell {
            centre: self.position_of(index),
            size: letter.size * self.em,
            brightness: 1.0,
            kind: CellKind::Letter { tile: letter.tile, heat, is_title },
        }
    }

    fn shade(&self, index: usize, strength: f32) -> Cell {
        let size = (self.block.letters[index].size + SHADE_MARGIN) * self.em;
        Cell {
            centre: self.position_of(index),
            size,
            brightness: strength.clamp(0.0, 1.0),
            kind: CellKind::Shade,
        }
    }
}

fn write_fields(
    mut fields: Query<(&Field, &Obscured, &mut Writing)>,
    mut content: ResMut<Content>,
    settings: Res<Settings>,
    clock: Res<RainClock>,
    wall_clock: Res<WallClock>,
    cycle: Res<MessageCycle>,
    opening: Res<Opening>,
    drifting: Option<Res<Drifting>>,
) {
    let atlas_state = |content: &Content| (content.glyphs.atlas.edition, content.glyphs.atlas.tiles.len());
    let atlas_before = atlas_state(&content);
    let Content { glyphs, picture } = content.bypass_change_detection();
    glyphs.drop_letters_if_full();
    let now = clock.elapsed.as_secs_f64();
    let title_lines = wall_clock.title_lines(&settings, &clock);
    let turn = cycle.turn_at(&clock, |line| wall_clock.fill(line, &settings, &clock));
    for (whole_field, &obscured, mut writing) in &mut fields {
        let (field, shift) = unobscured_part(whole_field, obscured);
        let writing = &mut *writing;
        writing.cells.clear();
        let arrangement = Arrangement::new(
            &field,
            &settings,
            picture.as_ref().map(|picture| picture.shape),
            !title_lines.is_empty(),
            drifting.is_some(),
        );
        let title_size =
            writing.title.typeset(&title_lines, arrangement.title_room(), &settings, &clock, glyphs);
        let areas = arrangement.areas(title_size, now);
        writing.picture = areas.picture.map(|area| PlacedPicture {
            centre: area.center() + shift,
            side: area.size().max_element(),
            written: ((opening.intro - PICTURE_STARTS) / (1.0 - PICTURE_STARTS)).max(0.0),
            brightness: opening.writing_brightness(),
        });
        if let Some(area) = areas.title {
            writing.title.draw(area.center(), &field, &settings, &clock, &mut writing.cells);
        }
        if let Some(turn) = &turn {
            let taken = areas_during(turn, &arrangement, title_size, now);
            message::draw(&mut writing.message, turn, &field, taken, &settings, glyphs, &mut writing.cells);
        }
        writing.finish_cells(opening.writing_brightness(), areas.picture, shift);
    }
    // `Content` counts as changed only if typesetting has altered the atlas.
    if atlas_state(&content) != atlas_before {
        content.set_changed();
    }
}

/// The part of a field that the panel leaves for writing, and the offset of that part's centre in the
/// field's units.
fn unobscured_part(whole: &Field, Obscured(pixels): Obscured) -> (Field, Vec2) {
    let hidden = if pixels < whole.size.x * MOST_OBSCURED { pixels } else { 0.0 };
    let part = Field { size: whole.size - Vec2::X * hidden, ..*whole };
    let shift = Vec2::X * hidden / whole.scale / 2.0;
    (part, shift)
}

/// The areas that the title and the picture cover as they drift during a message's turn.
fn areas_during(turn: &Turn, arrangement: &Arrangement, title_size: Option<Vec2>, now: f64) -> Areas {
    let lookahead = turn.length.min(DRIFT_LOOKAHEAD_SECONDS);
    let samples = [0.0, 0.5, 1.0].map(|share: f32| {
        let seconds = now + f64::from(lookahead * share - turn.age);
        arrangement.areas(title_size, seconds)
    });
    Areas {
        title: samples.iter().filter_map(|areas| areas.title).reduce(|a, b| a.union(b)),
        picture: samples.iter().filter_map(|areas| areas.picture).reduce(|a, b| a.union(b)),
    }
}
