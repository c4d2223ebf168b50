//! Bevy takes plugins only before an app runs. Extraction is the one moment at which both worlds are at hand
//! and no schedule is running, so a plugin that is needed later is added then, through an app that borrows them.

use std::mem::swap;

use bevy::{prelude::*, render::RenderApp};

/// Adds `plugin` at once if it `is_needed`, and otherwise in the first frame in which it is.
pub fn add_when_needed(app: &mut App, is_needed: fn(&World) -> bool, plugin: fn(&mut App)) {
    if is_needed(app.world()) {
        return plugin(app);
    }
    let render_app = app.sub_app_mut(RenderApp);
    let mut extract = render_app.take_extract().expect("the render plugin set one");
    let mut waiting = Some(plugin);
    render_app.set_extract(move |main_world, render_world| {
        if let Some(plugin) = waiting.take_if(|_| is_needed(main_world)) {
            let mut borrower = App::empty();
            borrower.insert_sub_app(RenderApp, SubApp::new());
            let mut swap_worlds = |app: &mut App| {
                swap(app.world_mut(), main_world);
                swap(app.sub_app_mut(RenderApp).world_mut(), render_world);
            };
            swap_worlds(&mut borrower);
            plugin(&mut borrower);
            borrower.finish();
            swap_worlds(&mut borrower);
        }
        extract(main_world, render_world);
    });
}
