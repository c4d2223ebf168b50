//! The real panel, laid out in a 1280x720 window that no display or GPU backs.

use bevy::{
    a11y::AccessibilityPlugin,
    camera::CameraPlugin,
    core_pipeline::CorePipelinePlugin,
    diagnostic::{DiagnosticsPlugin, FrameCountPlugin},
    input::{
        ButtonState::{Pressed, Released},
        keyboard::{Key, KeyboardInput},
        mouse::MouseButtonInput,
    },
    mesh::MeshPlugin,
    prelude::*,
    render::{RenderPlugin, settings::WgpuSettings},
    time::TimePlugin,
    window::{PrimaryWindow, WindowEvent},
};
use matrix_rain::internals::{InputPlugin, PanelOpen, Request, WakeInterval, ui_plugin};

use super::{Home, live::Live};

pub struct Panel(pub Live);

impl Panel {
    pub fn open(home: &Home, flags: &str) -> Self {
        let no_gpu = WgpuSettings { backends: None, ..default() };
        let mut panel = Self(Live::with(home, flags, |app| {
            app.init_resource::<WakeInterval>()
                .add_plugins((TaskPoolPlugin::default(), FrameCountPlugin, TimePlugin, TransformPlugin))
                .add_plugins((DiagnosticsPlugin, bevy::input::InputPlugin, WindowPlugin::default()))
                .add_plugins((AccessibilityPlugin, AssetPlugin::default()))
                .add_plugins(RenderPlugin { render_creation: no_gpu.into(), ..default() })
                .add_plugins((ImagePlugin::default(), MeshPlugin, CameraPlugin, CorePipelinePlugin))
                .add_plugins((InputPlugin, ui_plugin));
        }));
        panel.request(Request::OpenPanel);
        panel
    }

    pub fn request(&mut self, request: Request) {
        self.0.app.world_mut().write_message(request);
        self.settle();
    }

    pub fn is_open(&self) -> bool {
        self.0.app.world().resource::<PanelOpen>().0
    }

    /// All the words on show, one text to a line.
    pub fn words(&mut self) -> String {
        self.texts().into_iter().map(|(text, _)| text).collect::<Vec<_>>().join("\n")
    }

    /// Clicks the topmost button or tab with this label.
    #[track_caller]
    pub fn press(&mut self, label: &str) {
        let centre = self.centres_of(label)[0];
        self.click(centre.x, centre.y);
    }

    /// Clicks in the lowest row with this label, `x` pixels from the window's left.
    #[track_caller]
    pub fn click_in_row(&mut self, label: &str, x: f32) {
        let centre = *self.centres_of(label).last().unwrap();
        self.click(x, centre.y);
    }

    pub fn click(&mut self, x: f32, y: f32) {
        let (window, position) = (self.window(), Vec2::new(x, y));
        self.send(CursorMoved { window, position, delta: None });
        for state in [Pressed, Released] {
            self.send(MouseButtonInput { button: MouseButton::Left, state, window });
        }
    }

    pub fn type_text(&mut self, text: &str) {
        let window = self.window();
        for character in text.chars().map(String::from) {
            for state in [Pressed, Released] {
                self.send(KeyboardInput {
                    key_code: KeyCode::KeyX,
                    logical_key: Key::Character(character.as_str().into()),
                    state,
                    text: Some(character.as_str().into()),
                    repeat: false,
                    window,
                });
            }
        }
    }

    /// The fill of the button with this label, in sRGB.
    pub fn fill_of(&mut self, label: &str) -> [u8; 3] {
        let world = self.0.app.world_mut();
        let mut labels = world.query::<(&Text, &ChildOf)>();
        let (_, child_of) = labels.iter(world).find(|(text, _)| text.0 == label).unwrap();
        world.get::<BackgroundColor>(child_of.parent()).unwrap().0.to_srgba().to_u8_array_no_alpha()
    }

    /// As winit's backend does, it sends each event twice: by its own type, and as a `WindowEvent`.
    fn send(&mut self, event: impl Message + Clone + Into<WindowEvent>) {
        let world = self.0.app.world_mut();
        world.write_message(event.clone());
        world.write_message(event.into());
        self.settle();
    }

    /// Lets an input become a request, its loads end, and the panel be laid out again.
    pub fn settle(&mut self) {
        for _ in 0..4 {
            self.0.app.update();
            self.0.settle();
        }
    }

    fn window(&mut self) -> Entity {
        let world = self.0.app.world_mut();
        world.query_filtered::<Entity, With<PrimaryWindow>>().single(world).unwrap()
    }

    /// From the top down.
    #[track_caller]
    fn centres_of(&mut self, label: &str) -> Vec<Vec2> {
        let texts = self.texts();
        let centres: Vec<_> =
            texts.iter().filter(|(text, _)| text == label).map(|(_, centre)| *centre).collect();
        assert!(!centres.is_empty(), "{label:?} is not among {texts:?}");
        centres
    }

    fn texts(&mut self) -> Vec<(String, Vec2)> {
        let world = self.0.app.world_mut();
        let mut texts: Vec<_> = (world.query::<(&Text, &ComputedNode, &UiGlobalTransform)>().iter(world))
            .filter(|(_, node, _)| !node.is_empty())
            .map(|(text, _, place)| (text.0.clone(), place.translation))
            .collect();
        texts.sort_by(|(_, a), (_, b)| a.y.total_cmp(&b.y));
        texts
    }
}
