//! Keeps [`Settings`] true to its sources while the rain runs: hotkeys, the panel and the file.

pub mod hotkeys;
pub mod reload;

use bevy::prelude::*;

use crate::{
    artwork::{Artwork, with_content_of},
    outcome::Notice,
    rain::RainSystems,
    settings::{Settings, layers::Layers},
};

pub fn plugin(app: &mut App) {
    use TuningSystems::*;
    app.init_resource::<Refusal>()
        .configure_sets(Update, (Edit, Apply).chain().before(RainSystems::All))
        .add_systems(Update, apply_layers.run_if(resource_changed::<Layers>).in_set(Apply));
}

#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TuningSystems {
    /// Changes [`Layers`].
    Edit,
    Apply,
}

/// Why the content that [`Layers`] asks for is not in force, if it is not.
#[derive(Resource, Default)]
pub struct Refusal(pub Option<String>);

fn apply_layers(
    layers: Res<Layers>,
    mut settings: ResMut<Settings>,
    mut artwork: ResMut<Artwork>,
    mut refusal: ResMut<Refusal>,
    mut notices: MessageWriter<Notice>,
) {
    let mut wanted = layers.resolve();
    match artwork.updated(&wanted) {
        Ok(updated) => (*artwork, refusal.0) = (updated, None),
        Err(cause) => {
            // The content stays as it was, and everything else still applies.
            wanted = with_content_of(settings.clone(), wanted);
            let notice = Notice::problem(&cause);
            if refusal.0.replace(notice.text.clone()).as_ref() != Some(&notice.text) {
                notices.write(notice);
            }
        }
    }
    settings.set_if_neq(wanted);
}
