//! `matrix-rain info`: what a bug report needs.

use anyhow::{Context, Result};
use bevy::tasks::block_on;
use winit::{
    application::ApplicationHandler,
    event::WindowEvent,
    event_loop::{ActiveEventLoop, EventLoop},
    window::WindowId,
};

use super::Cli;
use crate::{
    platform,
    power::gpu::{self, Needs, OpenGpu},
};

pub fn report(cli: &Cli) -> String {
    let layers = cli.layers_with_file();
    let mut lines = vec![format!(
        "Version:  {} ({} {})",
        env!("CARGO_PKG_VERSION"),
        std::env::consts::OS,
        std::env::consts::ARCH
    )];
    let preference = layers.as_ref().unwrap_or(&cli.layers()).resolve().gpu;
    match gpu::open(Needs { preference, presents: true, allows_software: true }) {
        Ok(OpenGpu { instance, adapter: chosen, .. }) => {
            lines.push(format!("Backend:  {:?}", chosen.get_info().backend));
            for info in block_on(instance.enumerate_adapters(wgpu::Backends::all()))
                .iter()
                .map(wgpu::Adapter::get_info)
            {
                let mark = if info == chosen.get_info() { ", in use" } else { "" };
                lines.push(format!(
                    "Adapter:  {} ({:?}{mark}) {} {}",
                    info.name, info.device_type, info.driver, info.driver_info
                ));
            }
        }
        Err(cause) => lines.push(format!("Backend:  {cause:#}")),
    }
    lines.extend(
        monitors()
            .unwrap_or_else(|cause| vec![format!("{cause:#}")])
            .iter()
            .map(|line| format!("Monitor:  {line}")),
    );
    lines.push(format!(
        "Settings: {}",
        cli.settings_path().map_or_else(|cause| cause.to_string(), |path| path.display().to_string())
    ));
    lines.extend(layers.err().map(|cause| format!("Problem:  {cause:#}")));
    lines.join("\n")
}

fn monitors() -> Result<Vec<String>> {
    platform::check_display().ok().context("none, since there is no display")?;
    let mut survey = Survey(Vec::new());
    EventLoop::new()?.run_app(&mut survey)?;
    Ok(survey.0)
}

struct Survey(Vec<String>);

impl ApplicationHandler for Survey {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        for monitor in event_loop.available_monitors() {
            let (name, size, at) = (monitor.name().unwrap_or_default(), monitor.size(), monitor.position());
            let reported = f64::from(monitor.refresh_rate_millihertz().unwrap_or(0)) / 1000.0;
            let hertz = platform::exact_refresh(&name).unwrap_or(reported);
            let mark = if event_loop.primary_monitor().as_ref() == Some(&monitor) { ", primary" } else { "" };
            let scale = monitor.scale_factor();
            self.0.push(format!(
                "{name} {}x{} at {},{}, {hertz:.2} Hz, scale {scale:.2}{mark}",
                size.width, size.height, at.x, at.y
            ));
        }
        event_loop.exit();
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, _: WindowEvent) {}
}
