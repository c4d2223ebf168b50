//! The public API, as a game uses it.

use std::time::Duration;

use bevy::{
    camera::{CameraOutputMode, RenderTarget},
    log::LogPlugin,
    prelude::*,
    render::{
        RenderPlugin,
        render_resource::{BlendState, TextureFormat},
        view::screenshot::{Screenshot, ScreenshotCaptured},
    },
    time::TimeUpdateStrategy,
    window::ExitCondition,
    winit::WinitPlugin,
};
use matrix_rain::{MatrixRainPlugin, RainCamera, RainSettings};

use crate::support::{
    LOGO, assert_mentions,
    frame::{Frame, is_magenta},
};

const STEP: Duration = Duration::from_millis(50);

struct Game {
    app: App,
    screen: Handle<Image>,
}

#[derive(Resource, Default)]
struct FixedSteps(u32);

#[derive(Resource)]
struct Captured(Frame);

impl Game {
    /// Has no camera yet.
    fn empty() -> Self {
        let plugins = DefaultPlugins
            .set(WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() })
            .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
            .disable::<WinitPlugin>()
            .disable::<LogPlugin>()
            .disable::<bevy::app::TerminalCtrlCHandlerPlugin>();
        let mut app = App::new();
        app.add_plugins((plugins, MatrixRainPlugin::default(), bevy_hanabi::HanabiPlugin))
            .insert_resource(TimeUpdateStrategy::ManualDuration(STEP))
            .insert_resource(Time::<Fixed>::from_duration(STEP))
            .insert_resource(ClearColor(Color::srgb(0.0, 0.0, 1.0)))
            .init_resource::<FixedSteps>()
            .add_systems(FixedUpdate, |mut steps: ResMut<FixedSteps>| steps.0 += 1);
        app.finish();
        app.cleanup();

        let screen = new_target(app.world_mut(), 800);
        Self { app, screen }
    }

    /// The rain is on a sprite that fills the left half of a blue screen.
    fn new() -> Self {
        let mut game = Self::empty();
        let world = game.app.world_mut();
        let rain = new_target(world, 400);
        world.spawn((RainCamera { seed: 7 }, RenderTarget::Image(rain.clone().into())));
        world.spawn((Sprite::from_image(rain), Transform::from_xyz(-200.0, 0.0, 0.0)));
        world.spawn((Camera2d, RenderTarget::Image(game.screen.clone().into())));
        game
    }

    fn rain(&mut self) -> Mut<'_, RainSettings> {
        self.app.world_mut().resource_mut()
    }

    fn run(&mut self, frames: u32) {
        for _ in 0..frames {
            self.app.update();
        }
    }

    /// The two halves of the screen, a few frames from now.
    fn halves(&mut self) -> [Frame; 2] {
        self.run(5);
        let keep = |shot: On<ScreenshotCaptured>, mut commands: Commands| {
            commands
                .insert_resource(Captured(Frame(shot.image.clone().try_into_dynamic().unwrap().into_rgb8())));
        };
        self.app.world_mut().spawn(Screenshot::image(self.screen.clone())).observe(keep);
        for _ in 0..1000 {
            self.app.update();
            if let Some(Captured(frame)) = self.app.world_mut().remove_resource() {
                return [0, 400].map(|left| frame.crop(left, 0, 400, 300));
            }
        }
        panic!("no screenshot came");
    }
}

fn new_target(world: &mut World, width: u32) -> Handle<Image> {
    world.add_asset(Image::new_target_texture(width, 300, TextureFormat::Rgba8UnormSrgb, None))
}

fn is_green([red, green, blue]: [u8; 3]) -> bool {
    green > 100 && green / 2 > red && green > blue
}

#[test]
#[ignore = "needs a GPU"]
fn a_game_shows_the_rain_on_a_sprite_and_keeps_its_own_schedules() {
    let mut game = Game::new();
    let [rain, rest] = game.halves();
    assert!(rain.count(is_green) > 1000, "{}", rain.count(is_green));
    assert!(rest.pixels().all(|pixel| pixel == [0, 0, 255]));
    assert!(game.halves()[0] != rain, "the rain stands still");

    let before = game.app.world().resource::<FixedSteps>().0;
    game.run(20);
    assert_eq!(game.app.world().resource::<FixedSteps>().0, before + 20);

    game.app.world_mut().resource_mut::<Time<Virtual>>().pause();
    assert!(game.halves()[0] == game.halves()[0], "the rain ignores the game's pause");
}

#[test]
#[ignore = "needs a GPU"]
fn a_game_changes_the_rain_and_hands_it_a_picture() {
    let mut game = Game::new();
    game.rain().set("color", "red").unwrap();
    let [rain, _] = game.halves();
    assert!(rain.count(is_green) == 0 && rain.count(|[red, green, _]| red > 100 && green < 50) > 1000);

    game.rain().set("picture", "logo").unwrap();
    assert_eq!(game.halves()[0].count(is_magenta), 0, "there is no such file yet");
    game.rain().add_file("logo", LOGO.as_bytes());
    game.run(60);
    assert!(game.halves()[0].count(is_magenta) > 100);
}

#[test]
#[ignore = "needs a GPU"]
fn a_games_camera_draws_over_the_rain_in_the_same_target() {
    let mut game = Game::empty();
    let target = RenderTarget::Image(game.screen.clone().into());
    let blend = CameraOutputMode::Write {
        blend_state: Some(BlendState::ALPHA_BLENDING),
        clear_color: ClearColorConfig::None,
    };
    let world = game.app.world_mut();
    world.spawn((RainCamera { seed: 7 }, target.clone()));
    world.spawn((
        Camera2d,
        Camera { clear_color: Color::NONE.into(), output_mode: blend, ..default() },
        target,
    ));
    world.spawn((
        Sprite::from_color(Color::WHITE, Vec2::new(400.0, 300.0)),
        Transform::from_xyz(200.0, 0.0, 0.0),
    ));
    for particles in [false, true] {
        game.rain().set("particles", particles).unwrap();
        let [rain, sprite] = game.halves();
        assert!(rain.count(is_green) > 1000 && sprite.pixels().all(|pixel| pixel == [255; 3]));
        assert!(game.app.should_exit().is_none());
    }
}

#[test]
fn settings_are_checked_and_a_preset_keeps_the_text() {
    let mut rain = RainSettings::default();
    assert_mentions(&rain.set("density", 99).unwrap_err().to_string(), &["density", "10"]);
    assert_mentions(&rain.set("densty", 5).unwrap_err().to_string(), &["density"]);
    assert_mentions(&rain.set("preset", "nosuch").unwrap_err().to_string(), &["nosuch"]);
    for (name, value) in [("color", "amber"), ("title", "Wake up"), ("preset", "classic")] {
        rain.set(name, value).unwrap();
        assert_eq!(rain.get(name).unwrap(), value);
    }
    assert_eq!([rain.get("color").unwrap(), rain.get("title").unwrap()], ["green", "Wake up"]);
    assert_eq!(rain.get("nosuch"), None);
}
