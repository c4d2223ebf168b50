//! Chooses and opens the GPU. Bevy would panic without one, and would pick Vulkan on Windows.

use std::sync::Arc;

use anyhow::{Context, Result};
use bevy::{
    prelude::default,
    render::{
        renderer::{RenderAdapter, RenderAdapterInfo, RenderInstance, RenderQueue, WgpuWrapper},
        settings::RenderCreation,
    },
    tasks::block_on,
};
use wgpu::{
    Adapter, Backends, Features, Instance, InstanceDescriptor, InstanceFlags, PowerPreference,
    RequestAdapterOptions,
};

use crate::{platform, settings::choices::Gpu};

/// Used where the GPU has them: for the particles, and for timing passes in `bench`.
const WANTED: Features = Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES
    .union(Features::INDIRECT_FIRST_INSTANCE)
    .union(Features::TIMESTAMP_QUERY)
    .union(Features::TIMESTAMP_QUERY_INSIDE_ENCODERS);
/// The format of Bevy's bloom.
const NEEDED: Features = Features::RG11B10UFLOAT_RENDERABLE;

pub fn open((instance, adapter): (Instance, Adapter)) -> Result<RenderCreation> {
    let info = adapter.get_info();
    let (device, queue) = block_on(adapter.request_device(&wgpu::DeviceDescriptor {
        label: Some("matrix-rain"),
        required_features: NEEDED | (WANTED & adapter.features()),
        required_limits: adapter.limits(),
        memory_hints: wgpu::MemoryHints::MemoryUsage,
        ..default()
    }))
    .with_context(|| format!("cannot use the GPU {}. {}", info.name, platform::GPU_ADVICE))?;
    Ok(RenderCreation::manual(
        device.into(),
        RenderQueue(Arc::new(WgpuWrapper::new(queue))),
        RenderAdapterInfo(WgpuWrapper::new(info)),
        RenderAdapter(Arc::new(WgpuWrapper::new(adapter))),
        RenderInstance(Arc::new(WgpuWrapper::new(instance))),
    ))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Output {
    Screen,
    Offscreen,
}

pub fn choose(preference: Gpu, output: Output) -> Result<(Instance, Adapter)> {
    let power_preference = match preference {
        Gpu::LowPower => PowerPreference::LowPower,
        Gpu::HighPerformance => PowerPreference::HighPerformance,
    };
    let request = |instance: &Instance| {
        // Beside an NVIDIA card, an idle integrated GPU may have no way to reach the screen.
        let surface = (output == Output::Screen).then(|| platform::trial_surface(instance)).flatten();
        let options =
            RequestAdapterOptions { power_preference, compatible_surface: surface.as_ref(), ..default() };
        block_on(instance.request_adapter(&options)).ok()
    };
    let backends = Backends::from_env().map_or(platform::BACKENDS.to_vec(), |chosen| vec![chosen]);
    (backends.into_iter().map(instance))
        .find_map(|instance| request(&instance).map(|adapter| (instance, adapter)))
        .with_context(|| format!("found no usable GPU. {}", platform::GPU_ADVICE))
}

fn instance(backends: Backends) -> Instance {
    let mut descriptor = InstanceDescriptor::new_without_display_handle();
    descriptor.backends = backends;
    descriptor.flags = InstanceFlags::empty().with_env();
    // The default would load a dxcompiler.dll from wherever one lies.
    descriptor.backend_options.dx12.shader_compiler = wgpu::Dx12Compiler::Fxc;
    Instance::new(descriptor)
}
