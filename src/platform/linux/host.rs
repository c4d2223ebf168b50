//! A child of another program's X11 window.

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
        let root = connection.setup().roots[screen].clone();
        let id = match window {
            HostWindow::Root => root.root.into(),
            HostWindow::Id(id) => id,
        };
        let child = NonZeroU32::new(connection.generate_id()?).context("the X server gave no window id")?;
        let create = || -> Result<u32> {
            let parent = u32::try_from(id)?;
            // Our own visual, since the host's may be one that Vulkan cannot present to.
            let look = CreateWindowAux::new()
                .background_pixel(0)
                .border_pixel(0)
                .colormap(root.default_colormap)
                .override_redirect(1);
            let class = WindowClass::INPUT_OUTPUT;
            connection
                .create_window(
                    root.root_depth,
                    child.get(),
                    parent,
                    0,
                    0,
                    1,
                    1,
                    0,
                    class,
                    root.root_visual,
                    &look,
                )?
                .check()?;
            Ok(parent)
        };
        let parent = create().ok().with_context(|| format!("there is no window {id:#x} to draw in"))?;
        // On the root, that keeps it under everything else.
        connection.configure_window(child.get(), &ConfigureWindowAux::new().stack_mode(StackMode::BELOW))?;
        connection.map_window(child.get())?.check()?;
        Ok(Self { parent, child: XWindow { connection, screen, id: child } })
    }

    /// `None` once the host's window has gone.
    pub fn size(&self) -> Option<UVec2> {
        let geometry = self.child.connection.get_geometry(self.parent).ok()?.reply().ok()?;
        Some(UVec2::new(geometry.width.into(), geometry.height.into()))
    }

    pub fn is_visible(&self) -> bool {
        let attributes = || self.child.connection.get_window_attributes(self.parent).ok()?.reply().ok();
        attributes().is_some_and(|attributes| attributes.map_state == MapState::VIEWABLE)
    }

    /// Of the monitor that shows the window's middle.
    pub fn refresh(&self) -> Option<f64> {
        let (connection, middle) = (&self.child.connection, (self.size()? / 2).as_i16vec2());
        let root = connection.setup().roots[self.child.screen].root;
        let at =
            connection.translate_coordinates(self.parent, root, middle.x, middle.y).ok()?.reply().ok()?;
        let middle = IVec2::new(at.dst_x.into(), at.dst_y.into());
        self.child.monitors().ok()?.into_iter().find(|monitor| monitor.area.contains(middle))?.refresh
    }

    /// A failure means the host has gone, which [`Self::size`] reports.
    pub fn resize_child(&self, size: UVec2) {
        let size = ConfigureWindowAux::new().width(size.x).height(size.y);
        _ = self.child.connection.configure_window(self.child.id.get(), &size).map(|request| request.check());
    }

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
