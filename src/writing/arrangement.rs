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
/// As shares of the view: the most that a picture over a title takes, and the least room that is of use to a title.
const MOST_STACKED_HEIGHT: f32 = 0.7;
const LEAST_ROOM: f32 = 0.15;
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
    pub fn new(
        field: &Field,
        settings: &Settings,
        picture_shape: Option<Vec2>,
        has_title: bool,
        drifts: bool,
    ) -> Self {
        let (extent, safe) = (field.half_extent() * 2.0, safe_area(field));
        let is_stacked = has_title && settings.title_place == settings.picture_place;
        let tallest = if is_stacked { safe.height() * MOST_STACKED_HEIGHT } else { extent.y };
        let room = (extent * settings.picture_size / 100.0).min(extent.with_y(tallest));
        Self {
            safe,
            gap: GAP * extent.min_element(),
            largest_em: extent.min_element() * settings.title_size / 100.0,
            title_place: settings.title_place,
            picture_place: settings.picture_place,
            picture: picture_shape.map(|shape| shape * (room / shape).min_element()),
            drifts,
        }
    }

    /// The most that the title may cover, and the largest that its em may be.
    pub fn title_room(&self) -> (Vec2, f32) {
        let room = match self.picture.filter(|_| self.is_stacked()) {
            Some(picture) => self.safe.size() - Vec2::Y * (picture.y + self.gap),
            None => self.beside_picture().size(),
        };
        (room.max(self.safe.size() * LEAST_ROOM), self.largest_em)
    }

    /// The title's area and the picture's. If both ask for one place, the picture stands over the title.
    pub fn places(&self, title: Option<Vec2>, seconds: f64) -> [Option<Rect>; 2] {
        if let Some((title, picture)) = title.zip(self.picture).filter(|_| self.is_stacked()) {
            let group = self.drifted(
                self.stand(
                    Vec2::new(title.x.max(picture.x), title.y + self.gap + picture.y),
                    self.title_place,
                ),
                seconds,
            );
            let at = |y: f32, size: Vec2| Some(Rect::from_center_size(Vec2::new(group.center().x, y), size));
            return [at(group.max.y - title.y / 2.0, title), at(group.min.y + picture.y / 2.0, picture)];
        }
        let title = title.map(|size| kept_in(self.stand(size, self.title_place), self.beside_picture()));
        [title, self.picture.map(|size| self.stand(size, self.picture_place))]
            .map(|area| Some(self.drifted(area?, seconds)))
    }

    /// The free area that best suits the title's place. If the picture leaves none, the title goes over it.
    fn beside_picture(&self) -> Rect {
        let taken = self.picture.map(|size| self.stand(size, self.picture_place).inflate(self.gap));
        let wish = Vec2::from(self.title_place.side()) * self.safe.max;
        let worth = |area: &Rect| {
            let off = (wish.clamp(area.min, area.max) - wish).length() / self.safe.max.min_element();
            // Lines of text are wide.
            area.width().min(4.0 * area.height()) / (1.0 + 4.0 * off)
        };
        let mut free = free_areas(self.safe, taken.into_iter());
        free.retain(|area| area.size().cmpge(self.safe.size() * LEAST_ROOM).all());
        free.into_iter().max_by(|a, b| worth(a).total_cmp(&worth(b))).unwrap_or(self.safe)
    }

    fn is_stacked(&self) -> bool {
        self.title_place == self.picture_place
    }

    fn stand(&self, size: Vec2, place: Place) -> Rect {
        Rect::from_center_size(Vec2::from(place.side()) * self.slack_for(size), size)
    }

    fn drifted(&self, area: Rect, seconds: f64) -> Rect {
        if !self.drifts {
            return area;
        }
        let (size, slack) = (area.size(), self.slack_for(area.size()));
        let reach = (size.max(Vec2::splat(self.gap * 6.0)) * DRIFT_REACH).min(slack);
        let sway = Vec2::from(DRIFT_SECONDS.map(|cycle| (seconds / cycle * TAU).sin() as f32));
        Rect::from_center_size(area.center().clamp(reach - slack, slack - reach) + reach * sway, size)
    }

    /// How far from the middle something of this size can be.
    fn slack_for(&self, size: Vec2) -> Vec2 {
        ((self.safe.size() - size) / 2.0).max(Vec2::ZERO)
    }
}

fn kept_in(area: Rect, bounds: Rect) -> Rect {
    let slack = (bounds.half_size() - area.half_size()).max(Vec2::ZERO);
    Rect::from_center_size(area.center().clamp(bounds.center() - slack, bounds.center() + slack), area.size())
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
        Arrangement::new(&Field::new(1, UVec2::new(1920, 1080)), &settings, Some(Vec2::ONE), true, drifts)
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
                    * (arrangement.title_room().0 / vec2(900.0, 270.0)).min_element().min(1.0);
                let [title, picture] = arrangement.places(Some(size), 0.0).map(Option::unwrap);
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
