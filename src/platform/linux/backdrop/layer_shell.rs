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

/// A compositor that has not used a frame in this long is not showing it.
const PATIENCE: Duration = Duration::from_millis(100);
const ANSWER_POLL: Duration = Duration::from_millis(3);

pub struct LayerShell {
    connection: Connection,
    queue: EventQueue<State>,
    state: State,
    compositor: WlCompositor,
    shell: ZwlrLayerShellV1,
    viewporter: WpViewporter,
    panes: Vec<Weak<Signals>>,
}

impl LayerShell {
    pub fn connect() -> Result<Self> {
        let connection = Connection::connect_to_env()?;
        let (globals, mut queue) = registry_queue_init(&connection)?;
        let handle = queue.handle();
        let (compositor, shell, viewporter) = (
            globals.bind(&handle, 1..=4, ())?,
            globals.bind(&handle, 1..=4, ())?,
            globals.bind(&handle, 1..=1, ())?,
        );
        let mut state =
            State { registry: RegistryState::new(&globals), outputs: OutputState::new(&globals, &handle) };
        queue.roundtrip(&mut state)?;
        Ok(Self { connection, queue, state, compositor, shell, viewporter, panes: Vec::new() })
    }

    fn outputs(&self) -> impl Iterator<Item = (WlOutput, OutputInfo)> {
        self.state
            .outputs
            .outputs()
            .filter_map(|output| Some((output.clone(), self.state.outputs.info(&output)?)))
    }
}

impl Backdrop for LayerShell {
    fn handle_events(&mut self) -> Result<bool> {
        self.panes.retain(|pane| pane.strong_count() > 0);
        let may_answer = |pane: Arc<Signals>| pane.asked().is_some_and(|asked| asked.elapsed() < PATIENCE);
        loop {
            self.queue.roundtrip(&mut self.state)?;
            if !self.panes.iter().filter_map(Weak::upgrade).any(may_answer) {
                return Ok(false);
            }
            thread::sleep(ANSWER_POLL);
        }
    }

    fn monitors(&mut self) -> Vec<Monitor> {
        let outputs: Vec<_> = self.outputs().filter_map(|(_, info)| Some((mode_of(&info)?, info))).collect();
        // Places are logical. At the largest scale, no two outputs overlap.
        let scales = outputs
            .iter()
            .filter_map(|((size, _), info)| Some(size.x as f32 / info.logical_size?.0.max(1) as f32));
        let scale = scales.fold(0.0, f32::max).max(1.0);
        let monitor = |((size, refresh), info): &((IVec2, f64), OutputInfo)| {
            let corner =
                (IVec2::from(info.logical_position.unwrap_or(info.location)).as_vec2() * scale).as_ivec2();
            Monitor {
                id: info.id.into(),
                area: IRect::from_corners(corner, corner + size),
                refresh: Some(*refresh),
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
        let (surface, region) =
            (self.compositor.create_surface(&handle, ()), self.compositor.create_region(&handle, ()));
        surface.set_input_region(Some(&region));
        region.add(0, 0, i32::MAX, i32::MAX);
        surface.set_opaque_region(Some(&region));
        region.destroy();
        let viewport = self.viewporter.get_viewport(&surface, &handle, ());
        let signals =
            Arc::new(Signals { viewport, is_open: AtomicBool::new(false), asked: Mutex::default() });
        // Plasma's own desktop is on the background layer, and would be over ours.
        let is_plasma = env::var("XDG_CURRENT_DESKTOP").is_ok_and(|desktop| desktop.contains("KDE"));
        let layer = if is_plasma { Layer::Bottom } else { Layer::Background };
        let role = self.shell.get_layer_surface(
            &surface,
            Some(&output),
            layer,
            "matrix-rain".into(),
            &handle,
            Arc::downgrade(&signals),
        );
        role.set_anchor(Anchor::all());
        // Goes under panels too.
        role.set_exclusive_zone(-1);
        surface.commit();
        self.panes.push(Arc::downgrade(&signals));
        let pane = LayerPane { connection: self.connection.clone(), handle, surface, role, signals };
        self.queue.roundtrip(&mut self.state)?;
        ensure!(pane.signals.is_open.load(Relaxed), "the compositor gave the wallpaper no place");
        Ok(Arc::new(pane))
    }

    fn never_tears(&self) -> bool {
        true
    }
}

/// The size in pixels, upright, and the refresh rate.
fn mode_of(output: &OutputInfo) -> Option<(IVec2, f64)> {
    let mode = output.modes.iter().rfind(|mode| mode.current)?;
    let (width, height) = mode.dimensions;
    let is_on_side = matches!(
        output.transform,
        Transform::_90 | Transform::_270 | Transform::Flipped90 | Transform::Flipped270
    );
    Some((
        if is_on_side { IVec2::new(height, width) } else { IVec2::new(width, height) },
        f64::from(mode.refresh_rate) / 1000.0,
    ))
}

struct LayerPane {
    connection: Connection,
    handle: QueueHandle<State>,
    surface: WlSurface,
    role: ZwlrLayerSurfaceV1,
    signals: Arc<Signals>,
}

/// The part of a pane that the compositor's events act on.
struct Signals {
    viewport: WpViewport,
    is_open: AtomicBool,
    /// When a frame callback that has not yet come was asked for.
    asked: Mutex<Option<Instant>>,
}

impl Signals {
    fn asked(&self) -> Option<Instant> {
        *self.asked.lock().ok()?
    }

    fn set_asked(&self, when: Option<Instant>) {
        _ = self.asked.lock().map(|mut asked| *asked = when);
    }
}

impl Pane for LayerPane {
    fn state(&self) -> PaneState {
        match self.signals.is_open.load(Relaxed) {
            true if is_locked() => PaneState::Hidden,
            true => PaneState::Seen,
            false => PaneState::Stale,
        }
    }

    /// A compositor holds back frame callbacks from what is covered, locked or dark. Presenting
    /// then could block for ever, and stall every output (mpv#15056).
    fn is_ready(&self) -> bool {
        self.signals.asked().is_none()
    }

    fn before_frame(&self) {
        self.surface.frame(&self.handle, Arc::downgrade(&self.signals));
    }

    /// The request for a callback needs a commit, even if nothing was drawn.
    fn after_frame(&self) {
        self.surface.commit();
        self.signals.set_asked(Some(Instant::now()));
    }
}

impl Drop for LayerPane {
    fn drop(&mut self) {
        self.signals.viewport.destroy();
        self.role.destroy();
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

struct State {
    registry: RegistryState,
    outputs: OutputState,
}

impl Dispatch<ZwlrLayerSurfaceV1, Weak<Signals>> for State {
    fn event(
        _: &mut Self,
        role: &ZwlrLayerSurfaceV1,
        event: Event,
        pane: &Weak<Signals>,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        let Some(pane) = pane.upgrade() else { return };
        pane.is_open.store(!matches!(event, Event::Closed), Relaxed);
        if let Event::Configure { serial, width, height } = event {
            role.ack_configure(serial);
            // This maps our pixels one to one at any scale, with no need to know it.
            pane.viewport.set_destination(width.max(1) as i32, height.max(1) as i32);
        }
    }
}

impl Dispatch<WlCallback, Weak<Signals>> for State {
    fn event(
        _: &mut Self,
        _: &WlCallback,
        _: wl_callback::Event,
        pane: &Weak<Signals>,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        pane.upgrade().inspect(|pane| pane.set_asked(None));
    }
}

/// Outputs are polled, so their events need no answer.
impl OutputHandler for State {
    fn output_state(&mut self) -> &mut OutputState {
        &mut self.outputs
    }
    fn new_output(&mut self, _: &Connection, _: &QueueHandle<Self>, _: WlOutput) {}
    fn update_output(&mut self, _: &Connection, _: &QueueHandle<Self>, _: WlOutput) {}
    fn output_destroyed(&mut self, _: &Connection, _: &QueueHandle<Self>, _: WlOutput) {}
}

impl ProvidesRegistryState for State {
    fn registry(&mut self) -> &mut RegistryState {
        &mut self.registry
    }
    registry_handlers![OutputState];
}

delegate_output!(State);
delegate_registry!(State);
delegate_noop!(State: WlCompositor);
delegate_noop!(State: WlRegion);
delegate_noop!(State: WpViewporter);
delegate_noop!(State: WpViewport);
delegate_noop!(State: ZwlrLayerShellV1);
delegate_noop!(State: ignore WlSurface);
