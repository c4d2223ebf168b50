//! One wlr-layer-shell surface for each output, at that output's own resolution.

use std::{
    env,
    ptr::NonNull,
    sync::{
        Arc, Mutex, Weak,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use bevy::math::{IRect, IVec2};
use raw_window_handle::{
    DisplayHandle, HandleError, HasDisplayHandle, HasWindowHandle, WaylandDisplayHandle, WaylandWindowHandle,
    WindowHandle,
};
use smithay_client_toolkit::{
    delegate_output, delegate_registry,
    output::{OutputHandler, OutputInfo, OutputState},
    reexports::{
        protocols::wp::viewporter::client::{wp_viewport::WpViewport, wp_viewporter::WpViewporter},
        protocols_wlr::layer_shell::v1::client::{
            zwlr_layer_shell_v1::{Layer, ZwlrLayerShellV1},
            zwlr_layer_surface_v1::{Anchor, Event, ZwlrLayerSurfaceV1},
        },
    },
    registry::{ProvidesRegistryState, RegistryState},
    registry_handlers,
};
use wayland_client::{
    Connection, Dispatch, EventQueue, Proxy, QueueHandle, delegate_noop,
    globals::registry_queue_init,
    protocol::{
        wl_callback::{self, WlCallback},
        wl_compositor::WlCompositor,
        wl_output::{Transform, WlOutput},
        wl_region::WlRegion,
        wl_surface::WlSurface,
    },
};

use super::lock::is_locked;
use crate::platform::backdrop::{Backdrop, Monitor, Pane, PaneState};

/// If a frame callback has not come after this long, the compositor is not showing the pane.
const CALLBACK_TIMEOUT: Duration = Duration::from_millis(100);
const CALLBACK_POLL: Duration = Duration::from_millis(3);

pub struct LayerShell {
    connection: Connection,
    queue: EventQueue<OutputTracker>,
    tracker: OutputTracker,
    compositor: WlCompositor,
    shell: ZwlrLayerShellV1,
    viewporter: WpViewporter,
    panes: Vec<Weak<SharedPane>>,
}

impl LayerShell {
    pub fn connect() -> Result<Self> {
        let connection = Connection::connect_to_env()?;
        let (globals, mut queue) = registry_queue_init(&connection)?;
        let handle = queue.handle();
        let compositor: WlCompositor = globals.bind(&handle, 1..=4, ())?;
        let shell: ZwlrLayerShellV1 = globals.bind(&handle, 1..=4, ())?;
        let viewporter: WpViewporter = globals.bind(&handle, 1..=1, ())?;
        let mut tracker = OutputTracker {
            registry: RegistryState::new(&globals),
            outputs: OutputState::new(&globals, &handle),
        };
        queue.roundtrip(&mut tracker)?;
        Ok(Self { connection, queue, tracker, compositor, shell, viewporter, panes: Vec::new() })
    }

    fn outputs(&self) -> impl Iterator<Item = (WlOutput, OutputInfo)> {
        self.tracker
            .outputs
            .outputs()
            .filter_map(|output| Some((output.clone(), self.tracker.outputs.info(&output)?)))
    }

    /// Creates a surface that takes no input and is wholly opaque.
    fn create_surface(&self, handle: &QueueHandle<OutputTracker>) -> WlSurface {
        let surface = self.compositor.create_surface(handle, ());
        let region = self.compositor.create_region(handle, ());
        // The region is still empty here.
        surface.set_input_region(Some(&region));
        region.add(0, 0, i32::MAX, i32::MAX);
        surface.set_opaque_region(Some(&region));
        region.destroy();
        surface
    }
}

impl Backdrop for LayerShell {
    /// Also waits until each pane's frame callback has come or has timed out.
    fn handle_events(&mut self) -> Result<bool> {
        self.panes.retain(|pane| pane.strong_count() > 0);
        let expects_callback = |pane: Arc<SharedPane>| {
            pane.callback_requested_at().is_some_and(|requested| requested.elapsed() < CALLBACK_TIMEOUT)
        };
        loop {
            self.queue.roundtrip(&mut self.tracker)?;
            if !self.panes.iter().filter_map(Weak::upgrade).any(expects_callback) {
                return Ok(false);
            }
            thread::sleep(CALLBACK_POLL);
        }
    }

    fn monitors(&mut self) -> Vec<Monitor> {
        let outputs: Vec<_> = self.outputs().filter_map(|(_, info)| Some((mode_of(&info)?, info))).collect();
        // Positions are in logical pixels, but sizes are physical. Multiplying every position by the
        // largest scale keeps any two outputs from overlapping.
        let mut scale = 1.0_f32;
        for (mode, info) in &outputs {
            if let Some((logical_width, _)) = info.logical_size {
                scale = scale.max(mode.size.x as f32 / logical_width.max(1) as f32);
            }
        }
        let monitor = |(mode, info): &(OutputMode, OutputInfo)| {
            let logical_corner = IVec2::from(info.logical_position.unwrap_or(info.location));
            let corner = (logical_corner.as_vec2() * scale).as_ivec2();
            Monitor {
                id: info.id.into(),
                area: IRect::from_corners(corner, corner + mode.size),
                refresh: Some(mode.refresh),
                is_primary: false,
            }
        };
        outputs.iter().map(monitor).collect()
    }

    fn open_pane(&mut self, monitor: &Monitor) -> Result<Arc<dyn Pane>> {
        let (output, _) = self
            .outputs()
            .find(|(_, info)| u64::from(info.id) == monitor.id)
            .context("the output has gone")?;
        let handle = self.queue.handle();
        let surface = self.create_surface(&handle);
        let viewport = self.viewporter.get_viewport(&surface, &handle, ());
        let shared = Arc::new(SharedPane {
            viewport,
            is_open: AtomicBool::new(false),
            callback_requested_at: Mutex::default(),
        });
        // Plasma's own desktop is on the background layer, and would cover a pane on that layer.
        let is_plasma = env::var("XDG_CURRENT_DESKTOP").is_ok_and(|desktop| desktop.contains("KDE"));
        let layer = if is_plasma { Layer::Bottom } else { Layer::Background };
        let layer_surface = self.shell.get_layer_surface(
            &surface,
            Some(&output),
            layer,
            "matrix-rain".into(),
            &handle,
            Arc::downgrade(&shared),
        );
        layer_surface.set_anchor(Anchor::all());
        // Extends the surface under the desktop's panels too.
        layer_surface.set_exclusive_zone(-1);
        surface.commit();
        self.panes.push(Arc::downgrade(&shared));
        let pane = LayerPane { connection: self.connection.clone(), handle, surface, layer_surface, shared };
        self.queue.roundtrip(&mut self.tracker)?;
        ensure!(pane.shared.is_open.load(Relaxed), "the compositor gave the wallpaper no place");
        Ok(Arc::new(pane))
    }

    fn never_tears(&self) -> bool {
        true
    }
}

struct OutputMode {
    /// The size in physical pixels, after the output's rotation.
    size: IVec2,
    /// The refresh rate in hertz.
    refresh: f64,
}

fn mode_of(output: &OutputInfo) -> Option<OutputMode> {
    let mode = output.modes.iter().rfind(|mode| mode.current)?;
    let (width, height) = mode.dimensions;
    let is_on_side = matches!(
        output.transform,
        Transform::_90 | Transform::_270 | Transform::Flipped90 | Transform::Flipped270
    );
    Some(OutputMode {
        size: if is_on_side { IVec2::new(height, width) } else { IVec2::new(width, height) },
        refresh: f64::from(mode.refresh_rate) / 1000.0,
    })
}

struct LayerPane {
    connection: Connection,
    handle: QueueHandle<OutputTracker>,
    surface: WlSurface,
    layer_surface: ZwlrLayerSurfaceV1,
    shared: Arc<SharedPane>,
}

/// The part of a pane that is shared with the handlers of the compositor's events.
struct SharedPane {
    viewport: WpViewport,
    is_open: AtomicBool,
    /// When the outstanding frame callback was requested. `None` once the callback has come.
    callback_requested_at: Mutex<Option<Instant>>,
}

impl SharedPane {
    fn callback_requested_at(&self) -> Option<Instant> {
        *self.callback_requested_at.lock().ok()?
    }

    fn set_callback_requested_at(&self, when: Option<Instant>) {
        if let Ok(mut requested_at) = self.callback_requested_at.lock() {
            *requested_at = when;
        }
    }
}

impl Pane for LayerPane {
    fn state(&self) -> PaneState {
        if !self.shared.is_open.load(Relaxed) {
            PaneState::Stale
        } else if is_locked() {
            PaneState::Hidden
        } else {
            PaneState::Seen
        }
    }

    /// A compositor holds back frame callbacks while a surface is covered, the screen is locked or the
    /// display is off. Presenting then could block for ever, and stall every output (mpv#15056).
    fn is_ready(&self) -> bool {
        self.shared.callback_requested_at().is_none()
    }

    fn before_frame(&self) {
        self.surface.frame(&self.handle, Arc::downgrade(&self.shared));
    }

    /// The request for a callback needs a commit, even if nothing was drawn.
    fn after_frame(&self) {
        self.surface.commit();
        self.shared.set_callback_requested_at(Some(Instant::now()));
    }
}

impl Drop for LayerPane {
    fn drop(&mut self) {
        self.shared.viewport.destroy();
        self.layer_surface.destroy();
        self.surface.destroy();
    }
}

impl HasWindowHandle for LayerPane {
    fn window_handle(&self) -> Result<WindowHandle<'_>, HandleError> {
        let surface = NonNull::new(self.surface.id().as_ptr().cast()).ok_or(HandleError::Unavailable)?;
        // SAFETY: the surface is destroyed only with `self`.
        Ok(unsafe { WindowHandle::borrow_raw(WaylandWindowHandle::new(surface).into()) })
    }
}

impl HasDisplayHandle for LayerPane {
    fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
        let display =
            NonNull::new(self.connection.backend().display_ptr().cast()).ok_or(HandleError::Unavailable)?;
        // SAFETY: the connection stays open as long as `self`.
        Ok(unsafe { DisplayHandle::borrow_raw(WaylandDisplayHandle::new(display).into()) })
    }
}

/// The state of the event queue: it keeps the list of outputs, and passes each pane's events to its
/// [`SharedPane`].
struct OutputTracker {
    registry: RegistryState,
    outputs: OutputState,
}

impl Dispatch<ZwlrLayerSurfaceV1, Weak<SharedPane>> for OutputTracker {
    fn event(
        _: &mut Self,
        layer_surface: &ZwlrLayerSurfaceV1,
        event: Event,
        pane: &Weak<SharedPane>,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        let Some(pane) = pane.upgrade() else { return };
        pane.is_open.store(!matches!(event, Event::Closed), Relaxed);
        if let Event::Configure { serial, width, height } = event {
            layer_surface.ack_configure(serial);
            // The buffer has the output's physical size and the destination has its logical size, so pixels
            // map one to one without our knowing the scale.
            pane.viewport.set_destination(width.max(1) as i32, height.max(1) as i32);
        }
    }
}

impl Dispatch<WlCallback, Weak<SharedPane>> for OutputTracker {
    fn event(
        _: &mut Self,
        _: &WlCallback,
        _: wl_callback::Event,
        pane: &Weak<SharedPane>,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        if let Some(pane) = pane.upgrade() {
            pane.set_callback_requested_at(None);
        }
    }
}

/// Outputs are polled, so their events need no handling.
impl OutputHandler for OutputTracker {
    fn output_state(&mut self) -> &mut OutputState {
        &mut self.outputs
    }
    fn new_output(&mut self, _: &Connection, _: &QueueHandle<Self>, _: WlOutput) {}
    fn update_output(&mut self, _: &Connection, _: &QueueHandle<Self>, _: WlOutput) {}
    fn output_destroyed(&mut self, _: &Connection, _: &QueueHandle<Self>, _: WlOutput) {}
}

impl ProvidesRegistryState for OutputTracker {
    fn registry(&mut self) -> &mut RegistryState {
        &mut self.registry
    }
    registry_handlers![OutputState];
}

delegate_output!(OutputTracker);
delegate_registry!(OutputTracker);
delegate_noop!(OutputTracker: WlCompositor);
delegate_noop!(OutputTracker: WlRegion);
delegate_noop!(OutputTracker: WpViewporter);
delegate_noop!(OutputTracker: WpViewport);
delegate_noop!(OutputTracker: ZwlrLayerShellV1);
delegate_noop!(OutputTracker: ignore WlSurface);
