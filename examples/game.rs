//! A small game: a screen full of rain bounces round the window. Space shows the next preset.
//!
//!     cargo run --example game

use bevy::{
    camera::RenderTarget, input::common_conditions::input_just_pressed, prelude::*,
    render::render_resource::TextureFormat,
};
use matrix_rain::{MatrixRainPlugin, RainCamera, RainSettings};

const SCREEN_SIZE: UVec2 = UVec2::new(640, 400);
const PRESETS: [&str; 4] = ["classic", "neon", "crt", "film"];

/// In pixels a second.
#[derive(Component)]
struct Velocity(Vec2);

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, MatrixRainPlugin::default()))
        .add_systems(Startup, spawn_screen)
        .add_systems(FixedUpdate, bounce)
        .add_systems(Update, next_preset.run_if(input_just_pressed(KeyCode::Space)))
        .run();
}

fn spawn_screen(
    mut commands: Commands,
    mut images: ResMut<Assets<Image>>,
    mut rain: ResMut<RainSettings>,
) -> Result {
    let image = Image::new_target_texture(SCREEN_SIZE.x, SCREEN_SIZE.y, TextureFormat::Rgba8UnormSrgb, None);
    let image = images.add(image);
    commands.spawn((RainCamera { seed: 7 }, RenderTarget::Image(image.clone().into())));
    commands.spawn((Sprite::from_image(image), Velocity(Vec2::new(120.0, 70.0))));
    commands.spawn(Camera2d);
    rain.set("title", "Press Space")?;
    Ok(())
}

fn bounce(screen: Single<(&mut Transform, &mut Velocity)>, window: Single<&Window>, time: Res<Time>) {
    let (mut transform, mut velocity) = screen.into_inner();
    let limit = (window.size() - SCREEN_SIZE.as_vec2()).max(Vec2::ZERO) / 2.0;
    let moved = transform.translation.xy() + velocity.0 * time.delta_secs();
    velocity.0 = Vec2::select(moved.abs().cmpgt(limit), -velocity.0, velocity.0);
    transform.translation = moved.clamp(-limit, limit).extend(0.0);
}

fn next_preset(mut rain: ResMut<RainSettings>, mut index: Local<usize>) -> Result {
    *index = (*index + 1) % PRESETS.len();
    rain.set("preset", PRESETS[*index])?;
    Ok(())
}
