//! Tests whether a GPU can present on Wayland. The test has a connection of its own, since a failure ends the
//! connection.

use std::ptr::NonNull;

use anyhow::{Context, Result};
use bevy::tasks::block_on;
use raw_window_handle::{WaylandDisplayHandle, WaylandWindowHandle};
use wayland_client::{
    Connection, Proxy, delegate_noop,
    globals::registry_queue_init,
    protocol::{wl_compositor::WlCompositor, wl_surface::WlSurface},
};
use wgpu::{Adapter, Device, ErrorFilter, Instance, SurfaceTargetUnsafe};

/// A driver may claim support and then have its buffers refused, so this configures a real surface.
pub fn can_present(instance: &Instance, adapter: &Adapter, device: &Device) -> Result<bool> {
    let connection = Connection::connect_to_env()?;
    let (globals, mut queue) = registry_queue_init::<NoEvents>(&connection)?;
    let compositor: WlCompositor = globals.bind(&queue.handle(), 1..=4, ())?;
    let native = compositor.create_surface(&queue.handle(), ());
    let display = NonNull::new(connection.backend().display_ptr().cast()).context("no display")?;
    let window = NonNull::new(native.id().as_ptr().cast()).context("no surface")?;
    let target = SurfaceTargetUnsafe::RawHandle {
        raw_display_handle: Some(WaylandDisplayHandle::new(display).into()),
        raw_window_handle: WaylandWindowHandle::new(window).into(),
    };
    // SAFETY: `surface` is made after the connection and the native surface, so it is dropped first.
    let surface = unsafe { instance.create_surface_unsafe(target) }?;
    let Some(configuration) = surface.get_default_config(adapter, 64, 64) else { return Ok(false) };
    let errors = device.push_error_scope(ErrorFilter::Validation);
    surface.configure(device, &configuration);
    Ok(block_on(errors.pop()).is_none() && queue.roundtrip(&mut NoEvents).is_ok())
}

/// The state of an event queue whose events are all ignored.
struct NoEvents;

delegate_noop!(NoEvents: WlCompositor);
delegate_noop!(NoEvents: ignore WlSurface);
ignore_registry!(NoEvents);

/// Makes `$state` ignore the registry's events. `delegate_noop` cannot do that, since the registry has user data.
macro_rules! ignore_registry {
    ($state:ty) => {
        const _: () = {
            use wayland_client::{
                Connection, Dispatch, QueueHandle,
                globals::GlobalListContents as Globals,
                protocol::wl_registry::{Event, WlRegistry},
            };
            impl Dispatch<WlRegistry, Globals> for $state {
                fn event(
                    _: &mut Self,
                    _: &WlRegistry,
                    _: Event,
                    _: &Globals,
                    _: &Connection,
                    _: &QueueHandle<Self>,
                ) {
                }
            }
        };
    };
}
pub(super) use ignore_registry;
