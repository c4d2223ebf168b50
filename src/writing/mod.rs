//! What the rain writes: the title, the picture, and messages that take turns.
//!
//! Like the rain, all of it follows from the clock, so any moment can be drawn by itself.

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
use arrangement::Arrangement;
use message_cycle::{MessageCycle, PipedLine};
use wall_clock::WallClock;

/// The part of an intro in which the picture is written.
const PICTURE_STARTS: f32 = 0.4;
/// With more than this share of a field behind the panel, there is no room to move to.
const MOST_OBSCURED: f32 = 0.6;

pub fn plugin(app: &mut App) {
    let has_writing = |settings: Res<Settings>, piped: Res<PipedLine>| {
        let Settings { title, message, picture, clock, .. } = &*settings;
        settings.is_changed()
            || *clock
            || piped.0.is_some()
            || [title, message, picture].iter().any(|text| !text.is_empty())
            || wall_clock::counts_down(&settings)
    };
    app.register_required_components::<Field, Writing>()
        .init_resource::<PipedLine>()
        .init_resource::<WallClock>()
        .init_resource::<MessageCycle>()
        .add_systems(
            Update,
            (wall_clock::follow_settings, message_cycle::follow_settings, write_fields)
                .chain()
                .run_if(has_writing)
                .in_set(WritingSystems),
        )
        .configure_sets(Update, WritingSystems.after(RainSystems::All));
}

#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct WritingSystems;

/// Makes the title and the picture drift, for a mode that stays on screen for hours.
#[derive(Resource)]
pub struct Drifting;

/// This many pixels at a field's left are behind the panel, so the writing keeps to the rest.
#[derive(Component, Clone, Copy, Default, PartialEq)]
pub struct Obscured(pub f32);

/// What is written in a field just now. Lengths are in the field's units.
#[derive(Component, Default)]
#[require(Obscured)]
pub struct Writing {
    /// In drawing order: shades, streaks, and then letters.
    pub cells: Vec<Cell>,
    pub picture: Option<Sheet>,
    /// How many of the cells go under the picture.
    pub under_picture: usize,
    title: title::Title,
    message: Option<message::Placed>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sheet {
    pub centre: Vec2,
    /// Of the picture's longer side.
    pub side: f32,
    /// From 0 to 1: how much of it has been written, and how brightly it shows.
    pub written: f32,
    pub brightness: f32,
}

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
    /// Part of a streak that writes or washes. `glyph` is one of the simulation's choices.
    Rain { glyph: u16, is_head: bool },
    /// `heat` is 1 when a head has just become it, and cools to 0.
    Letter { tile: u16, heat: f32, is_title: bool },
}

impl Cell {
    fn is_letter(&self) -> bool {
        matches!(self.kind, CellKind::Letter { .. })
    }
}

/// A block of text where it stands.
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
        let size = (self.block.letters[index].size + 1.3) * self.em;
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
    glyphs.make_room();
    let (now, title_lines) = (clock.elapsed.as_secs_f64(), wall_clock.title_lines(&settings, &clock));
    let turn = cycle.turn_at(&clock, |line| wall_clock.fill(line, &settings, &clock));
    for (whole, &Obscured(hidden), mut writing) in &mut fields {
        let hidden = if hidden < whole.size.x * MOST_OBSCURED { hidden } else { 0.0 };
        let field = &Field { size: whole.size - Vec2::X * hidden, ..*whole };
        let shift = Vec2::X * hidden / whole.scale / 2.0;
        let Writing { cells, picture: sheet, under_picture, title, message } = &mut *writing;
        cells.clear();
        let arrangement = Arrangement::new(
            field,
            &settings,
            picture.as_ref().map(|picture| picture.shape),
            !title_lines.is_empty(),
            drifting.is_some(),
        );
        let title_size = title.typeset(&title_lines, arrangement.title_room(), &settings, &clock, glyphs);
        let places = |seconds: f64| arrangement.places(title_size, seconds);

        let [title_area, picture_area] = places(now);
        *sheet = picture_area.map(|area| Sheet {
            centre: area.center() + shift,
            side: area.size().max_element(),
            written: ((opening.intro - PICTURE_STARTS) / (1.0 - PICTURE_STARTS)).max(0.0),
            brightness: opening.writing_left(),
        });
        if let Some(area) = title_area {
            title.draw(area.center(), field, &settings, &clock, cells);
        }
        if let Some(turn) = &turn {
            // Keeps clear of where the title and the picture drift in the turn's first minute.
            let times =
                [0.0, 0.5, 1.0].map(|share| now + f64::from(turn.length.min(60.0) * share - turn.age));
            let swept =
                |part: usize| times.iter().filter_map(|&time| places(time)[part]).reduce(|a, b| a.union(b));
            message::draw(message, turn, field, [swept(0), swept(1)], &settings, glyphs, cells);
        }
        cells.sort_by_key(|cell| (cell.is_letter(), cell.kind != CellKind::Shade));
        cells.iter_mut().for_each(|cell| cell.brightness *= opening.writing_left());
        cells.retain(|cell| cell.brightness > 0.0);
        // Letters that have to lie over the picture need their shades there too.
        let is_over_picture =
            |cell: &Cell| cell.is_letter() && picture_area.is_some_and(|area| area.contains(cell.centre));
        *under_picture = if cells.iter().any(is_over_picture) {
            0
        } else {
            cells.partition_point(|cell| !cell.is_letter())
        };
        cells.iter_mut().for_each(|cell| cell.centre += shift);
    }
    if atlas_state(&content) != atlas_before {
        content.set_changed();
    }
}
