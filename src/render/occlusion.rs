//! Leaves out hidden cells. In very dense rain, most cells lie behind so many others that none of their light
//! gets through.

use bevy::prelude::*;

use super::{camera::Projector, packing::Lists};
use crate::rain::field::Field;

/// Rain that covers its field fewer times over than this is drawn whole. The default rain covers it about
/// once.
const LEAST_OVERDRAW: f32 = 20.0;
/// The side of the grid squares in which overdraw is counted, in the field's units.
const SQUARE_SIDE: f32 = 48.0;
/// Fully bright cells, placed at random, leave almost no gap once they cover a square this many times over.
const OPAQUE_OVERDRAW: f32 = 18.0;
/// How fast a cell's backing weakens with its blur. It matches `shaders/cell.wgsl`.
const BLUR_WEAKENING: f32 = 6.0;

/// Removes the hidden cells from `lists.instances[start..]`, which is sorted from back to front.
/// `cell_area` is the total area of those cells on screen, in the field's units squared.
pub(super) fn drop_hidden(
    lists: &mut Lists,
    start: usize,
    cell_area: f32,
    field: &Field,
    projector: &Projector,
) {
    let extent = field.half_extent() * 2.0;
    if cell_area < LEAST_OVERDRAW * extent.element_product() {
        return;
    }
    let grid_size = (extent / SQUARE_SIDE).ceil().as_uvec2();
    let square_size = extent / grid_size.as_vec2();
    let mut overdraw_by_square = vec![0.0_f32; grid_size.element_product() as usize];
    // Go from front to back, so that each cell is tested against the cells in front of it.
    let mut cells = lists.instances.split_off(start);
    cells.reverse();
    cells.retain(|cell| {
        let column = &lists.columns[cell.column as usize];
        let position = Vec2::from(column.origin) + Vec2::Y * f32::from(cell.row) * column.cell;
        let projected = projector.project_at(position, column.distance);
        let square = ((projected.centre + extent / 2.0) / square_size).as_uvec2().min(grid_size - 1);
        let overdraw = &mut overdraw_by_square[(square.y * grid_size.x + square.x) as usize];
        let backing = f32::from(cell.fade) / f32::from(u16::MAX)
            * column.opacity
            * (1.0 - BLUR_WEAKENING * column.blur).max(0.0);
        let is_visible = *overdraw < OPAQUE_OVERDRAW;
        let is_inside_field = projected.centre.abs().cmplt(extent / 2.0).all();
        if is_inside_field {
            let share_of_square = (projected.height.powi(2) / square_size.element_product()).min(1.0);
            *overdraw += backing * share_of_square;
        }
        is_visible
    });
    lists.instances.extend(cells.iter().rev());
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        rain::{
            clock::RainClock,
            params::{FOCAL_LENGTH, Params},
        },
        render::instance::{Column, Instance},
        settings::Settings,
    };

    #[test]
    fn only_what_is_behind_many_bright_cells_is_dropped() {
        let field = Field::new(0, UVec2::new(1920, 1080));
        let params = Params::new(&field, &Settings::default());
        let at = |x, opacity| Column {
            origin: [x, 0.0],
            distance: FOCAL_LENGTH / 50.0,
            cell: 1.0,
            opacity,
            ..default()
        };
        // A deep pile, a pile as deep that has nearly faded out, and a cell by itself.
        let mut columns = vec![at(0.2, 1.0), at(4.0, 0.1), at(8.0, 1.0)];
        let piles = [(2, 1), (1, 100), (0, 100)].into_iter();
        let mut instances = piles
            .flat_map(|(column, count)| {
                (0..count).map(move |tile| Instance { column, tile, fade: u16::MAX, ..default() })
            })
            .collect();
        let lists = &mut Lists { columns: &mut columns, instances: &mut instances };
        drop_hidden(lists, 0, f32::MAX, &field, &Projector::new(&params, &RainClock::default()));
        let kept = |column| {
            instances.iter().filter(|cell| cell.column == column).map(|cell| cell.tile).collect::<Vec<_>>()
        };
        assert_eq!((kept(0), kept(1).len(), kept(2).len()), (Vec::from_iter(82..100), 100, 1));
    }
}
