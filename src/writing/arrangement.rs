//! Where the title and the picture stand, and what room they leave for messages.

use std::f64::consts::TAU;

use bevy::prelude::*;

use crate::{
    rain::field::Field,
    settings::{Settings, choices::Place},
};

/// Kept clear at each edge, and between things, as shares of the view's shorter side.
const MARGIN: f32 = 0.05;
const GAP: f32 = 0.03;
/// Drifting takes this long there and back, across and down.
const DRIFT_SECONDS: [f64; 2] = [193.0, 137.0];
/// How far something drifts each way, as a share of its size: enough to uncover its own middle.
const DRIFT_REACH: f32 = 0.62;

pub struct Arrangement {
    /// The view, less its margin.
    safe: Rect,
    gap: f32,
    largest_em: f32,
    title_place: Place,
    picture_place: Place,
    picture: Option<Vec2>,
    drifts: bool,
}

impl Arrangement {
    pub fn new(field: &Field, settings: &Settings, picture_shape: Option<Vec2>, drifts: bool) -> Self {
        let extent = field.half_extent() * 2.0;
        Self {
            safe: safe_area(field),
            gap: GAP * extent.min_element(),
            largest_em: extent.min_element() * settings.title_size / 100.0,
            title_place: settings.title_place,
            picture_place: settings.picture_place,
            picture: picture_shape
                .map(|shape| shape * (extent / shape).min_element() * settings.picture_size / 100.0),
            drifts,
        }
    }

    /// The most that the title may cover, and the largest that its em may be.
    pub fn title_room(&self) -> (Vec2, f32) {
        let (safe, side) = (self.safe, Vec2::from(self.title_place.side()));
        let room = match self.picture {
            None => safe.size(),
            Some(picture) if self.is_stacked() => safe.size() - Vec2::Y * (picture.y + self.gap),
            Some(picture) => {
                let (anchor, taken) =
                    (side * safe.max, self.stand(picture, self.picture_place, 0.0).inflate(self.gap));
                // Along an axis on which it is centred, it reaches equally far each way.
                let reach = |area: &Rect| {
                    Vec2::select(side.cmpeq(Vec2::ZERO), 2.0 * area.max.min(-area.min), area.size())
                };
                let free = free_areas(safe, [taken].into_iter());
                let rooms = free.iter().filter(|area| area.contains(anchor)).map(reach);
                rooms
                    .max_by(|a, b| a.element_product().total_cmp(&b.element_product()))
                    .unwrap_or(safe.size())
            }
        };
        (room.max(safe.size() / 5.0), self.largest_em)
    }

    /// The title's area and the picture's. If both ask for one place, the picture stands over the title.
    pub fn places(&self, title: Option<Vec2>, seconds: f64) -> [Option<Rect>; 2] {
        match title.zip(self.picture).filter(|_| self.is_stacked()) {
            Some((title, picture)) => {
                let size = Vec2::new(
                    title.x.max(picture.x),
                    (title.y + self.gap + picture.y).min(self.safe.height()),
                );
                let group = self.stand(size, self.title_place, seconds);
                let at =
                    |y: f32, size: Vec2| Some(Rect::from_center_size(Vec2::new(group.center().x, y), size));
                [at(group.max.y - title.y / 2.0, title), at(group.min.y + picture.y / 2.0, picture)]
            }
            None => [(title, self.title_place), (self.picture, self.picture_place)]
                .map(|(size, place)| Some(self.stand(size?, place, seconds))),
        }
    }

    fn is_stacked(&self) -> bool {
        self.title_place == self.picture_place
    }

    fn stand(&self, size: Vec2, place: Place, seconds: f64) -> Rect {
        let room = ((self.safe.size() - size) / 2.0).max(Vec2::ZERO);
        let reach = if self.drifts {
            (size.max(Vec2::splat(self.gap * 6.0)) * DRIFT_REACH).min(room)
        } else {
            Vec2::ZERO
        };
        let sway = Vec2::from(DRIFT_SECONDS.map(|cycle| (seconds / cycle * TAU).sin() as f32));
        Rect::from_center_size(Vec2::from(place.side()) * (room - reach) + reach * sway, size)
    }
}

pub(super) fn safe_area(field: &Field) -> Rect {
    Rect::from_center_half_size(
        Vec2::ZERO,
        field.half_extent() - 2.0 * MARGIN * field.half_extent().min_element(),
    )
}

/// The largest rectangles of `area` that touch none of `taken`.
pub(super) fn free_areas(area: Rect, taken: impl Iterator<Item = Rect>) -> Vec<Rect> {
    taken.fold(vec![area], |free, taken| {
        let around = |area: Rect| match area.intersect(taken).is_empty() {
            true => vec![area],
            false => vec![
                Rect { max: area.max.with_y(taken.min.y), ..area },
                Rect { min: area.min.with_y(taken.max.y), ..area },
                Rect { max: area.max.with_x(taken.min.x), ..area },
                Rect { min: area.min.with_x(taken.max.x), ..area },
            ],
        };
        free.into_iter().flat_map(around).filter(|area| !area.is_empty()).collect()
    })
}

#[cfg(test)]
mod tests {
    use strum::VariantNames;

    use super::*;

    fn arrangement(title_place: Place, picture_place: Place, drifts: bool) -> Arrangement {
        let settings = Settings { title_place, picture_place, ..default() };
        Arrangement::new(&Field::new(1, UVec2::new(1920, 1080)), &settings, Some(Vec2::ONE), drifts)
    }

    #[test]
    fn each_place_is_where_its_name_says_and_drifting_stays_in_view() {
        for name in Place::VARIANTS {
            let place = name.parse().unwrap();
            let [title, picture] =
                arrangement(place, place, false).places(Some(vec2(600.0, 100.0)), 0.0).map(Option::unwrap);
            assert!(picture.max.y < title.min.y && picture.center().x == title.center().x);
            let middle = title.union(picture).center();
            let sides = [middle.x < -1.0, middle.x > 1.0, middle.y < -1.0, middle.y > 1.0];
            assert_eq!(sides, ["left", "right", "top", "bottom"].map(|side| name.contains(side)), "{name}");
            for second in 0..600 {
                let areas =
                    arrangement(place, Place::Center, true).places(Some(vec2(600.0, 100.0)), second.into());
                assert!(
                    areas.iter().flatten().all(|area| area
                        .min
                        .abs()
                        .max(area.max.abs())
                        .cmplt(vec2(960.0, 540.0))
                        .all())
                );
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
