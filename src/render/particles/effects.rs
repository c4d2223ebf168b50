//! How sparks and dust move and shine, in the field's units.

use bevy::prelude::*;
use bevy_hanabi::{Gradient, prelude::*};

const SPARKS_PER_SECOND: f32 = 150.0;
const MOTES_PER_SECOND: f32 = 70.0;

pub fn sparks() -> EffectAsset {
    let writer = ExprWriter::new();
    let head = writer.prop(writer.add_property("head", Vec3::ZERO.into()));
    let between = |low: Vec2, high: Vec2| writer.lit(low.extend(0.0)).uniform(writer.lit(high.extend(0.0)));
    let motion = Motion {
        position: head + between(Vec2::splat(-7.0), Vec2::splat(7.0)),
        velocity: between(Vec2::new(-45.0, -60.0), Vec2::new(45.0, 35.0)),
        drift: writer.attr(Attribute::VELOCITY) + writer.lit(Vec3::NEG_Y * 110.0) * writer.delta_time(),
        lifetime: writer.lit(0.4).uniform(writer.lit(1.3)),
        size: writer.lit(1.6).uniform(writer.lit(3.2)),
    };
    let light = Gradient::linear(Vec4::new(2.5, 2.5, 2.5, 1.0), Vec4::ZERO);
    effect("sparks", SPARKS_PER_SECOND, writer, motion, light)
}

pub fn dust() -> EffectAsset {
    /// Dust hangs this far from the eye, which sets how fast the zoom spreads it.
    const DISTANCE: f32 = 30.0;
    let writer = ExprWriter::new();
    let reach = writer.prop(writer.add_property("reach", Vec3::ONE.into()));
    let zoom = writer.prop(writer.add_property("zoom", 0.0.into()));
    let motion = Motion {
        position: reach * writer.lit(Vec3::NEG_ONE).uniform(writer.lit(Vec3::ONE)),
        velocity: writer.lit(Vec3::ZERO),
        drift: writer.attr(Attribute::POSITION) * zoom / writer.lit(DISTANCE) + writer.lit(Vec3::NEG_Y * 5.0),
        lifetime: writer.lit(3.0).uniform(writer.lit(6.0)),
        size: writer.lit(1.5).uniform(writer.lit(4.0)),
    };
    let light =
        Gradient::from_keys([(0.0, Vec4::ZERO), (0.3, Vec4::new(0.3, 0.3, 0.3, 1.0)), (1.0, Vec4::ZERO)]);
    effect("dust", MOTES_PER_SECOND, writer, motion, light)
}

struct Motion {
    position: WriterExpr,
    velocity: WriterExpr,
    /// The velocity for the next frame.
    drift: WriterExpr,
    lifetime: WriterExpr,
    size: WriterExpr,
}

fn effect(
    name: &str,
    per_second: f32,
    writer: ExprWriter,
    motion: Motion,
    light: Gradient<Vec4>,
) -> EffectAsset {
    let set = |attribute, value: WriterExpr| SetAttributeModifier::new(attribute, value.expr());
    let tint = writer.prop(writer.add_property("tint", Vec4::ONE.into()));
    let at_birth = [
        set(Attribute::POSITION, motion.position),
        set(Attribute::VELOCITY, motion.velocity),
        set(Attribute::AGE, writer.lit(0.0)),
        set(Attribute::LIFETIME, motion.lifetime),
        set(Attribute::SIZE, motion.size),
    ];
    let each_frame = [set(Attribute::VELOCITY, motion.drift), set(Attribute::HDR_COLOR, tint)];
    let mut module = writer.finish();
    let round = RoundModifier::ellipse(&mut module);
    let mut effect = EffectAsset::new(1024, SpawnerSettings::rate(per_second.into()), module)
        .with_name(name)
        .with_alpha_mode(bevy_hanabi::AlphaMode::Add)
        .render(ColorOverLifetimeModifier {
            blend: ColorBlendMode::Modulate,
            ..ColorOverLifetimeModifier::new(light)
        })
        .render(round);
    effect = at_birth.into_iter().fold(effect, EffectAsset::init);
    each_frame.into_iter().fold(effect, EffectAsset::update)
}
