//! Where the title and the picture stand, and what room they leave for messages.

use std::f64::consts::TAU;

use bevy::prelude::*;

use crate::{
    rain::field::Field,
    settings::{Settings, choices::Place},
};

/// The space kept clear at each edge, as a share of the view's shorter side.
const MARGIN: f32 = 0.05;
/// The space between the title and the picture, as a share of the view's shorter side.
const GAP: f32 = 0.03;
/// The greatest share of the safe area's height that a picture may take when it stands above the title.
const MOST_STACKED_HEIGHT: f32 = 0.7;
/// The smallest room that is of use to a title, as a share of the safe area's width and height.
const LEAST_ROOM: f32 = 0.15;
/// The periods of the horizontal and the vertical drift.
const DRIFT_SECONDS: [f64; 2] = [193.0, 137.0];
/// How far the title or the picture drifts each way, as a share of its size: enough to uncover its middle.
const DRIFT_REACH: f32 = 0.62;

/// Lengths are in the field's units.
pub struct Arrangement {
    /// The view without its margin.
    safe: Rect,
    gap: f32,
    largest_em: f32,
    title_place: Place,
    picture_place: Place,
    picture_size: Option<Vec2>,
    drifts: bool,
}

/// The limits within which the title is typeset.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct TitleRoom {
    pub size: Vec2,
    pub largest_em: f32,
}

/// The rectangles that the title and the picture cover. Each is `None` if there is nothing to show.
#[derive(Clone, Copy)]
pub struct Areas {
    pub title: Option<Rect>,
    pub picture: Option<Rect>,
}

impl Arrangement {
    pub fn new(
        field: &Field,
        settings: &Settings,
        picture_shape: Option<Vec2>,
        has_title: bool,
        drifts: bool,
    ) -> Self {
        let extent = field.half_extent() * 2.0;
        let safe = safe_area(field);
        let is_stacked = has_title && settings.title_place == settings.picture_place;
        let tallest = if is_stacked { safe.height() * MOST_STACKED_HEIGHT } else { extent.y };
        let room = (extent * settings.picture_size / 100.0).min(extent.with_y(tallest));
        Self {
            safe,
            gap: GAP * extent.min_element(),
            largest_em: extent.min_element() * settings.title_size / 100.0,
            title_place: settings.title_place,
            picture_place: settings.picture_place,
            picture_size: picture_shape.map(|shape| shape * (room / shape).min_element()),
            drifts,
        }
    }

    pub fn title_room(&self) -> TitleRoom {
        let size = match self.picture_size {
            Some(picture) if self.is_stacked() => self.safe.size() - Vec2::Y * (picture.y + self.gap),
            _ => self.beside_picture().size(),
        };
        TitleRoom { size: size.max(self.safe.size() * LEAST_ROOM), largest_em: self.largest_em }
    }

    /// Where the title and the picture are when the clock reads `seconds`.
    pub fn areas(&self, title_size: Option<Vec2>, seconds: f64) -> Areas {
        if self.is_stacked()
            && let Some(title) = title_size
            && let Some(picture) = self.picture_size
        {
            return self.stacked_areas(title, picture, seconds);
        }
        let title =
            title_size.map(|size| kept_in(self.area_at(size, self.title_place), self.beside_picture()));
        let picture = self.picture_size.map(|size| self.area_at(size, self.picture_place));
        Areas {
            title: title.map(|area| self.drifted(area, seconds)),
            picture: picture.map(|area| self.drifted(area, seconds)),
        }
    }

    /// Puts a picture and a title of these sizes in one place, with the picture above. They drift together.
    fn stacked_areas(&self, title: Vec2, picture: Vec2, seconds: f64) -> Areas {
        let stack_size = Vec2::new(title.x.max(picture.x), title.y + self.gap + picture.y);
        let stack = self.drifted(self.area_at(stack_size, self.title_place), seconds);
        let centred_at = |y: f32, size: Vec2| Rect::from_center_size(Vec2::new(stack.center().x, y), size);
        Areas {
            title: Some(centred_at(stack.max.y - title.y / 2.0, title)),
            picture: Some(centred_at(stack.min.y + picture.y / 2.0, picture)),
        }
    }

    /// The free area that best suits the title's place. If the picture leaves no room, this is the whole
    /// safe area, and the title overlaps the picture.
    fn beside_picture(&self) -> Rect {
        let taken = self.picture_size.map(|size| self.area_at(size, self.picture_place).inflate(self.gap));
        let wanted_point = Vec2::from(self.title_place.side()) * self.safe.max;
        let score = |area: &Rect| {
            let nearest_point = wanted_point.clamp(area.min, area.max);
            let distance = (nearest_point - wanted_point).length() / self.safe.max.min_element();
            // Lines of text are wide, so an area needs only a quarter as much height as width.
            let usable_width = area.width().min(4.0 * area.height());
            usable_width / (1.0 + 4.0 * distance)
        };
        let mut free = free_areas(self.safe, taken.into_iter());
        free.retain(|area| area.size().cmpge(self.safe.size() * LEAST_ROOM).all());
        free.into_iter().max_by(|a, b| score(a).total_cmp(&score(b))).unwrap_or(self.safe)
    }

    fn is_stacked(&self) -> bool {
        self.title_place == self.picture_place
    }

    /// A rectangle of `size` at `place` in the safe area.
    fn area_at(&self, size: Vec2, place: Place) -> Rect {
        Rect::from_center_size(Vec2::from(place.side()) * self.slack_for(size), size)
    }

    fn drifted(&self, area: Rect, seconds: f64) -> Rect {
        if !self.drifts {
            return area;
        }
        let size = area.size();
        let slack = self.slack_for(size);
        let reach = (size.max(Vec2::splat(self.gap * 6.0)) * DRIFT_REACH).min(slack);
        let offset = reach * Vec2::from(DRIFT_SECONDS.map(|cycle| sway(seconds / cycle * TAU)));
        // Move the middle of the drift inwards, so that the whole drift stays in the safe area.
        let middle = area.center().clamp(reach - slack, slack - reach);
        Rect::from_center_size(middle + offset, size)
    }

    /// How far a rectangle of `size` can move from the view's centre and stay in the safe area.
    fn slack_for(&self, size: Vec2) -> Vec2 {
        ((self.safe.size() - size) / 2.0).max(Vec2::ZERO)
    }
}

/// From -1 to 1. A sine would linger at its ends, and light the pixels there for longer. This is a triangle wave
/// whose corners are rounded.
fn sway(angle: f64) -> f32 {
    const SHARPNESS: f64 = 0.98;
    ((SHARPNESS * angle.sin()).asin() / SHARPNESS.asin()) as f32
}

/// Moves `area` into `bounds`, or centres it there if it is too large.
fn kept_in(area: Rect, bounds: Rect) -> Rect {
    let slack = (bounds.half_size() - area.half_size()).max(Vec2::ZERO);
    Rect::from_center_size(area.center().clamp(bounds.center() - slack, bounds.center() + slack), area.size())
}

/// The view without its margin.
pub(super) fn safe_area(field: &Field) -> Rect {
    Rect::from_center_half_size(
        Vec2::ZERO,
        field.half_extent() - 2.0 * MARGIN * field.half_extent().min_element(),
    )
}

/// The largest rectangles of `area` that touch none of `taken`.
pub(super) fn free_areas(area: Rect, taken: impl Iterator<Item = Rect>) -> Vec<Rect> {
    let mut free = vec![area];
    for obstacle in taken {
        free = free.into_iter().flat_map(|area| parts_around(area, obstacle)).collect();
        free.retain(|area| !area.is_empty());
    }
    free
}

/// The parts of `area` above, below, left and right of `obstacle`. They overlap, and some may be empty.
fn parts_around(area: Rect, obstacle: Rect) -> Vec<Rect> {
    if area.intersect(obstacle).is_empty() {
        return vec![area];
    }
    vec![
        Rect { max: area.max.with_y(obstacle.min.y), ..area },
        Rect { min: area.min.with_y(obstacle.max.y), ..area },
        Rect { max: area.max.with_x(obstacle.min.x), ..area },
        Rect { min: area.min.with_x(obstacle.max.x), ..area },
    ]
}

#[cfg(test)]
mod tests {
    use strum::VariantNames;

    use super::*;

    fn arrangement(title_place: Place, picture_place: Place, drifts: bool) -> Arrangement {
        let settings = Settings { title_place, picture_place, ..default() };
        Arrangement::new(&Field::new(1, UVec2::new(1920, 1080)), &settings, Some(Vec2::ONE), true, drifts)
    }

    #[test]
    fn each_place_is_where_its_name_says_and_drifting_stays_in_view() {
        for name in Place::VARIANTS {
            let place = name.parse().unwrap();
            let areas = arrangement(place, place, false).areas(Some(vec2(600.0, 100.0)), 0.0);
            let title = areas.title.unwrap();
            let picture = areas.picture.unwrap();
            assert!(picture.max.y < title.min.y && picture.center().x == title.center().x);
            let middle = title.union(picture).center();
            let sides = [middle.x < -1.0, middle.x > 1.0, middle.y < -1.0, middle.y > 1.0];
            assert_eq!(sides, ["left", "right", "top", "bottom"].map(|side| name.contains(side)), "{name}");
            for second in 0..600 {
                let areas =
                    arrangement(place, Place::Center, true).areas(Some(vec2(600.0, 100.0)), second.into());
                for area in [areas.title, areas.picture].into_iter().flatten() {
                    let farthest = area.min.abs().max(area.max.abs());
                    assert!(farthest.cmplt(vec2(960.0, 540.0)).all());
                }
            }
        }
    }

    #[test]
    fn a_title_and_a_picture_keep_apart_and_in_view_wherever_they_are_put() {
        let places = || Place::VARIANTS.iter().map(|name| name.parse().unwrap());
        for (title_place, picture_place) in
            places().flat_map(|title| places().map(move |picture| (title, picture)))
        {
            let picture_size = if title_place == picture_place { 100.0 } else { 45.0 };
            let settings = Settings { title_place, picture_place, picture_size, ..default() };
            for shape in [vec2(1.0, 0.3), Vec2::ONE] {
                let arrangement = Arrangement::new(
                    &Field::new(1, UVec2::new(1920, 1080)),
                    &settings,
                    Some(shape),
                    true,
                    false,
                );
                let size = vec2(900.0, 270.0)
                    * (arrangement.title_room().size / vec2(900.0, 270.0)).min_element().min(1.0);
                let areas = arrangement.areas(Some(size), 0.0);
                let title = areas.title.unwrap();
                let picture = areas.picture.unwrap();
                let both = title.union(picture);
                assert!(
                    title.intersect(picture).is_empty() && size.x > 450.0,
                    "{title_place} {picture_place} {size}"
                );
                assert!(both.min.abs().max(both.max.abs()).cmple(vec2(960.1, 540.1)).all());
            }
        }
    }

    #[test]
    fn free_areas_touch_nothing_that_is_taken() {
        let taken = [Rect::new(-2.0, -2.0, 2.0, 2.0), Rect::new(5.0, 5.0, 12.0, 12.0)];
        let free = free_areas(Rect::new(-10.0, -10.0, 10.0, 10.0), taken.into_iter());
        assert!(free.contains(&Rect::new(-10.0, -10.0, 10.0, -2.0)));
        assert!(free.iter().all(|area| taken.iter().all(|taken| area.intersect(*taken).is_empty())));
    }
}
