//! If a new surface cannot be set up, as when the driver resets again at once, Bevy still asks it for
//! an image, and wgpu panics. So it is hidden for its first frame, by the end of which the error has
//! stopped the renderer. No upstream issue is known.
//!
//! Tested by `endless_loss_of_the_gpu_ends_with_a_message`.

use bevy::{
    prelude::*,
    render::{
        Render, RenderApp, RenderSystems,
        view::{
            ExtractedWindows, WindowSurfaces, create_surfaces, need_surface_configuration, prepare_windows,
        },
    },
};

pub fn plugin(app: &mut App) {
    let systems = (
        expect_new.run_if(need_surface_configuration).before(create_surfaces),
        hide.after(create_surfaces).before(prepare_windows),
        bring_back.after(prepare_windows),
    );
    app.sub_app_mut(RenderApp)
        .init_resource::<Hidden>()
        .add_systems(Render, systems.in_set(RenderSystems::PrepareViews));
}

/// `Some` in a frame that makes a surface.
#[derive(Resource, Default)]
struct Hidden(Option<WindowSurfaces>);

fn expect_new(windows: Res<ExtractedWindows>, mut hidden: ResMut<Hidden>) {
    let is_only_a_change = windows.values().any(|window| window.size_changed || window.present_mode_changed);
    hidden.0 = (!is_only_a_change).then(default);
}

fn hide(mut surfaces: ResMut<WindowSurfaces>, mut hidden: ResMut<Hidden>) {
    if let Some(hidden) = &mut hidden.0 {
        *hidden = std::mem::take(&mut surfaces);
    }
}

fn bring_back(mut surfaces: ResMut<WindowSurfaces>, mut hidden: ResMut<Hidden>) {
    if let Some(hidden) = hidden.0.take() {
        *surfaces = hidden;
    }
}
