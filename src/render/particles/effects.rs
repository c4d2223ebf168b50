//! How sparks and dust move and shine. They are in Bevy's world, where y is up and the zoom goes along -z.

use bevy::{
    asset::RenderAssetUsages,
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};
use bevy_hanabi::{Gradient, prelude::*};

const SPARKS_PER_SECOND: f32 = 80.0;
const MOTES_PER_SECOND: f32 = 45.0;
/// Particles fade out over this distance as they pass depth 0, which is the nearest that a streak comes.
const NEAR_FADE: f32 = 6.0;

pub fn sparks() -> EffectAsset {
    let (writer, eye) = new_writer();
    let head = vector_property(&writer, "head");
    let cell = scalar_property(&writer, "cell");
    let random_offset = |reach: Vec3| writer.lit(-reach).uniform(writer.lit(reach)) * cell.clone();
    let birth = Birth {
        position: head + random_offset(Vec3::new(0.5, 1.2, 0.5)) + writer.lit(Vec3::Y) * cell.clone(),
        // Sparks drift in the direction that the rain falls.
        velocity: random_offset(Vec3::new(2.4, 1.8, 1.5)) + writer.lit(Vec3::NEG_Y * 1.5) * cell.clone(),
        lifetime: writer.lit(0.7).uniform(writer.lit(2.2)),
        size: writer.lit(0.3).uniform(writer.lit(0.65)) * cell,
    };
    let light = Gradient::from_keys([(0.0, 0.0), (0.06, 5.0), (0.4, 1.5), (1.0, 0.0)].map(grey));
    effect("sparks", SPARKS_PER_SECOND, writer, eye, birth, light)
}

pub fn dust() -> EffectAsset {
    let (writer, eye) = new_writer();
    let [ahead, right, up] = ["ahead", "right", "up"].map(|name| vector_property(&writer, name));
    let random_signed = || writer.lit(-1.0).uniform(writer.lit(1.0));
    let distance = eye.clone() + writer.lit(10.0).uniform(writer.lit(55.0));
    let birth = Birth {
        position: (ahead + right * random_signed() + up * random_signed()) * distance,
        velocity: writer.lit(Vec3::new(-0.2, -0.35, 0.0)).uniform(writer.lit(Vec3::new(0.2, 0.05, 0.0))),
        lifetime: writer.lit(4.0).uniform(writer.lit(8.0)),
        size: writer.lit(0.25).uniform(writer.lit(0.6)),
    };
    let light = Gradient::from_keys([(0.0, 0.0), (0.3, 0.55), (0.7, 0.45), (1.0, 0.0)].map(grey));
    effect("dust", MOTES_PER_SECOND, writer, eye, birth, light)
}

/// A bright point in a wide, faint halo.
pub fn soft_point() -> Image {
    const SIDE: u32 = 64;
    let texel = |index: u32| {
        let centred = (UVec2::new(index % SIDE, index / SIDE).as_vec2() + 0.5) / SIDE as f32 * 2.0 - 1.0;
        let radius_squared = centred.length_squared();
        let light = (0.85 * (-radius_squared * 22.0).exp() + 0.15 * (-radius_squared * 4.0).exp())
            * (1.0 - radius_squared).max(0.0).powi(2);
        Srgba::from(LinearRgba::rgb(light, light, light)).to_u8_array()
    };
    let size = Extent3d { width: SIDE, height: SIDE, depth_or_array_layers: 1 };
    let texels = (0..SIDE * SIDE).flat_map(texel).collect();
    Image::new(
        size,
        TextureDimension::D2,
        texels,
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::default(),
    )
}

/// A particle's attributes at its birth.
struct Birth {
    position: WriterExpr,
    velocity: WriterExpr,
    lifetime: WriterExpr,
    size: WriterExpr,
}

/// Builds what sparks and dust share. `light` is a particle's brightness over its lifetime.
fn effect(
    name: &str,
    per_second: f32,
    writer: ExprWriter,
    eye: WriterExpr,
    birth: Birth,
    light: Gradient<Vec4>,
) -> EffectAsset {
    let set = |attribute, value: WriterExpr| SetAttributeModifier::new(attribute, value.expr());
    let tint = writer.prop(writer.add_property("tint", Vec4::ONE.into()));
    let at_birth = [
        set(Attribute::POSITION, birth.position),
        set(Attribute::VELOCITY, birth.velocity),
        set(Attribute::AGE, writer.lit(0.0)),
        set(Attribute::LIFETIME, birth.lifetime),
        set(Attribute::SIZE, birth.size),
        set(Attribute::F32X4_0, tint),
    ];
    let position = writer.attr(Attribute::POSITION);
    let zoomed =
        position.clone() + writer.lit(Vec3::Z) * scalar_property(&writer, "zoom") * writer.delta_time();
    let clearance = (writer.lit(NEAR_FADE / 2.0) - eye - position.z()) / writer.lit(NEAR_FADE);
    let each_frame = [
        set(Attribute::POSITION, zoomed),
        set(Attribute::HDR_COLOR, writer.attr(Attribute::F32X4_0) * clearance.saturate()),
    ];
    let shape = ParticleTextureModifier::new(writer.lit(0u32).expr());
    let mut module = writer.finish();
    module.add_texture_slot("soft_point");
    let mut effect = EffectAsset::new(1024, SpawnerSettings::rate(per_second.into()), module)
        .with_name(name)
        .with_alpha_mode(bevy_hanabi::AlphaMode::Add)
        .render(ColorOverLifetimeModifier {
            blend: ColorBlendMode::Modulate,
            ..ColorOverLifetimeModifier::new(light)
        })
        .render(OrientModifier::new(OrientMode::ParallelCameraDepthPlane))
        .render(shape);
    for modifier in at_birth {
        effect = effect.init(modifier);
    }
    for modifier in each_frame {
        effect = effect.update(modifier);
    }
    effect
}

/// Returns a writer and its `eye` property, the distance from the eye to depth 0, which every effect needs.
fn new_writer() -> (ExprWriter, WriterExpr) {
    let writer = ExprWriter::new();
    let eye = scalar_property(&writer, "eye");
    (writer, eye)
}

/// Makes a gradient key from a share of the lifetime and a brightness.
fn grey((time, level): (f32, f32)) -> (f32, Vec4) {
    (time, Vec3::splat(level).extend(1.0))
}

fn scalar_property(writer: &ExprWriter, name: &str) -> WriterExpr {
    writer.prop(writer.add_property(name, 0.0.into()))
}

fn vector_property(writer: &ExprWriter, name: &str) -> WriterExpr {
    writer.prop(writer.add_property(name, Vec3::ZERO.into()))
}
