//! Chooses and opens the GPU. Bevy's own choice (`initialize_renderer` in bevy_render's `renderer/mod.rs`)
//! would panic when there is no GPU, and would pick Vulkan on Windows.
//!
//! Tested by `no_gpu_says_what_to_install`.

use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use bevy::{
    prelude::default,
    render::{
        renderer::{RenderAdapter, RenderAdapterInfo, RenderInstance, RenderQueue, WgpuWrapper},
        settings::RenderCreation,
    },
    tasks::block_on,
};
use wgpu::{
    Adapter, Backends, Device, DeviceType, Features, Instance, InstanceDescriptor, InstanceFlags, Queue,
};

use crate::{platform, settings::choices::Gpu};

/// Used where the GPU has them: for the particles, and for timing passes in `bench`.
const OPTIONAL_FEATURES: Features = Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES
    .union(Features::INDIRECT_FIRST_INSTANCE)
    .union(Features::TIMESTAMP_QUERY)
    .union(Features::TIMESTAMP_QUERY_INSIDE_ENCODERS);
/// Bevy's bloom renders to this texture format.
const REQUIRED_FEATURES: Features = Features::RG11B10UFLOAT_RENDERABLE;

/// What a GPU must be able to do.
#[derive(Clone, Copy)]
pub struct Needs {
    pub preference: Gpu,
    /// The GPU has to draw to the display, and not only off screen.
    pub presents: bool,
    pub allows_software: bool,
}

pub struct OpenGpu {
    pub instance: Instance,
    pub adapter: Adapter,
    pub device: Device,
    queue: Queue,
}

/// Opens the best GPU that works.
pub fn open(needs: Needs) -> Result<OpenGpu> {
    let backends = Backends::from_env().map_or(platform::BACKENDS.to_vec(), |chosen| vec![chosen]);
    let adapters_by_backend = backends.into_iter().map(list_adapters);
    let mut passed_over = String::new();
    let opened = first_that_works(adapters_by_backend, needs, |(instance, adapter)| {
        let name = adapter.get_info().name;
        match OpenGpu::new(instance, adapter, needs) {
            Ok(gpu) => Some(gpu),
            Err(error) => {
                passed_over += &format!(" {name}: {error}.");
                None
            }
        }
    });
    opened.ok_or_else(|| anyhow!("found no usable GPU.{passed_over} {}", platform::GPU_ADVICE))
}

/// Starts `backends`, and lists their adapters with the type of each.
fn list_adapters(backends: Backends) -> Vec<(DeviceType, (Instance, Adapter))> {
    let instance = new_instance(backends);
    let adapters = block_on(instance.enumerate_adapters(Backends::all()));
    adapters
        .into_iter()
        .map(|adapter| (adapter.get_info().device_type, (instance.clone(), adapter)))
        .collect()
}

/// Tries the hardware of each backend in turn, and software only after all hardware. A later backend
/// is not even started unless it is needed.
fn first_that_works<A, T>(
    backends: impl Iterator<Item = Vec<(DeviceType, A)>>,
    needs: Needs,
    mut open: impl FnMut(A) -> Option<T>,
) -> Option<T> {
    let preferred = match needs.preference {
        Gpu::LowPower => DeviceType::IntegratedGpu,
        Gpu::HighPerformance => DeviceType::DiscreteGpu,
    };
    let mut software = Vec::new();
    for mut adapters in backends {
        software.extend(adapters.extract_if(.., |(kind, _)| *kind == DeviceType::Cpu));
        // The preferred type comes first, and virtual or unknown types come last.
        adapters.sort_by_key(|(kind, _)| {
            (*kind != preferred, matches!(kind, DeviceType::Other | DeviceType::VirtualGpu))
        });
        if let Some(opened) = adapters.into_iter().find_map(|(_, adapter)| open(adapter)) {
            return Some(opened);
        }
    }
    if !needs.allows_software {
        return None;
    }
    software.into_iter().find_map(|(_, adapter)| open(adapter))
}

impl OpenGpu {
    fn new(instance: Instance, adapter: Adapter, needs: Needs) -> Result<Self> {
        let (device, queue) = block_on(adapter.request_device(&wgpu::DeviceDescriptor {
            label: Some("matrix-rain"),
            required_features: REQUIRED_FEATURES | (OPTIONAL_FEATURES & adapter.features()),
            required_limits: adapter.limits(),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..default()
        }))?;
        ensure!(
            !needs.presents || platform::can_present(&instance, &adapter, &device),
            "it cannot reach this display"
        );
        Ok(Self { instance, adapter, device, queue })
    }

    pub fn is_software(&self) -> bool {
        self.adapter.get_info().device_type == DeviceType::Cpu
    }
}

impl From<OpenGpu> for RenderCreation {
    fn from(gpu: OpenGpu) -> Self {
        Self::manual(
            gpu.device.into(),
            RenderQueue(Arc::new(WgpuWrapper::new(gpu.queue))),
            RenderAdapterInfo(WgpuWrapper::new(gpu.adapter.get_info())),
            RenderAdapter(Arc::new(WgpuWrapper::new(gpu.adapter))),
            RenderInstance(Arc::new(WgpuWrapper::new(gpu.instance))),
        )
    }
}

fn new_instance(backends: Backends) -> Instance {
    let mut descriptor = InstanceDescriptor::new_without_display_handle();
    descriptor.backends = backends;
    descriptor.flags = InstanceFlags::empty().with_env();
    // wgpu's default would load any dxcompiler.dll that Windows happens to find.
    descriptor.backend_options.dx12.shader_compiler = wgpu::Dx12Compiler::Fxc;
    Instance::new(descriptor)
}

#[cfg(test)]
mod tests {
    use super::{DeviceType::*, *};

    fn adapters_tried(preference: Gpu, allows_software: bool) -> Vec<&'static str> {
        let dx12 = vec![(Cpu, "WARP"), (DiscreteGpu, "card"), (IntegratedGpu, "built-in")];
        let vulkan = vec![(Cpu, "lavapipe"), (IntegratedGpu, "Haswell")];
        let mut tried = Vec::new();
        let needs = Needs { preference, presents: true, allows_software };
        first_that_works([dx12, vulkan].into_iter(), needs, |name| {
            tried.push(name);
            None::<()>
        });
        tried
    }

    #[test]
    fn hardware_on_any_backend_is_tried_before_software() {
        assert_eq!(adapters_tried(Gpu::LowPower, true), ["built-in", "card", "Haswell", "WARP", "lavapipe"]);
        assert_eq!(adapters_tried(Gpu::HighPerformance, false), ["card", "built-in", "Haswell"]);
    }
}
