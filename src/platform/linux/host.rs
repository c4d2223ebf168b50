//! Drawing inside another program's X11 window, through a child window of our own.

use std::num::NonZeroU32;

use anyhow::{Context, Result};
use bevy::math::{IVec2, UVec2};
use raw_window_handle::{DisplayHandle, HandleError, HasDisplayHandle, HasWindowHandle, WindowHandle};
use x11rb::{
    connection::Connection,
    protocol::xproto::{
        ConfigureWindowAux, ConnectionExt, CreateWindowAux, MapState, StackMode, WindowClass,
    },
};

use super::x11::XWindow;
use crate::platform::HostWindow;

pub struct Host {
    parent: u32,
    child: XWindow,
}

impl Host {
    pub fn attach(window: HostWindow) -> Result<Self> {
        let XWindow { connection, screen, .. } =
            XWindow::root().context("there is no X11 display for --root or --window-id")?;
        let screen_info = connection.setup().roots[screen].clone();
        let id = match window {
            HostWindow::Root => screen_info.root.into(),
            HostWindow::Id(id) => id,
        };
        let child = NonZeroU32::new(connection.generate_id()?).context("the X server gave no window id")?;
        let create_child = || -> Result<u32> {
            let parent = u32::try_from(id)?;
            // The child uses the screen's default visual, since Vulkan may be unable to present to the host's
            // visual.
            let attributes = CreateWindowAux::new()
                .background_pixel(0)
                .border_pixel(0)
                .colormap(screen_info.default_colormap)
                .override_redirect(1);
            let class = WindowClass::INPUT_OUTPUT;
            connection
                .create_window(
                    screen_info.root_depth,
                    child.get(),
                    parent,
                    0,
                    0,
                    1,
                    1,
                    0,
                    class,
                    screen_info.root_visual,
                    &attributes,
                )?
                .check()?;
            Ok(parent)
        };
        let parent = create_child().ok().with_context(|| format!("there is no window {id:#x} to draw in"))?;
        // If the parent is the root window, this keeps the child under all other windows.
        connection.configure_window(child.get(), &ConfigureWindowAux::new().stack_mode(StackMode::BELOW))?;
        connection.map_window(child.get())?.check()?;
        Ok(Self { parent, child: XWindow { connection, screen, id: child } })
    }

    /// The size of the host's window in pixels, or `None` once that window has gone.
    pub fn size(&self) -> Option<UVec2> {
        let geometry = self.child.connection.get_geometry(self.parent).ok()?.reply().ok()?;
        Some(UVec2::new(geometry.width.into(), geometry.height.into()))
    }

    pub fn is_visible(&self) -> bool {
        let attributes = || self.child.connection.get_window_attributes(self.parent).ok()?.reply().ok();
        attributes().is_some_and(|attributes| attributes.map_state == MapState::VIEWABLE)
    }

    /// The refresh rate, in hertz, of the monitor that shows the middle of the host's window.
    pub fn refresh(&self) -> Option<f64> {
        let connection = &self.child.connection;
        let middle = (self.size()? / 2).as_i16vec2();
        let root = connection.setup().roots[self.child.screen].root;
        let reply =
            connection.translate_coordinates(self.parent, root, middle.x, middle.y).ok()?.reply().ok()?;
        let middle_on_screen = IVec2::new(reply.dst_x.into(), reply.dst_y.into());
        let monitors = self.child.monitors().ok()?;
        monitors.into_iter().find(|monitor| monitor.area.contains(middle_on_screen))?.refresh
    }

    /// A failure is ignored: it means that the host's window has gone, which [`Self::size`] reports.
    pub fn resize_child(&self, size: UVec2) {
        let size = ConfigureWindowAux::new().width(size.x).height(size.y);
        if let Ok(request) = self.child.connection.configure_window(self.child.id.get(), &size) {
            request.check().ok();
        }
    }

    /// Discards the connection's events, which would otherwise pile up.
    pub fn handle_events(&self) {
        while let Ok(Some(_)) = self.child.connection.poll_for_event() {}
    }
}

impl HasWindowHandle for Host {
    fn window_handle(&self) -> Result<WindowHandle<'_>, HandleError> {
        self.child.window_handle()
    }
}

impl HasDisplayHandle for Host {
    fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
        self.child.display_handle()
    }
}
