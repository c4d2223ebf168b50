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
    lines.extend(gpu_lines(Needs { preference, presents: true, allows_software: true }));
    let monitors = describe_monitors().unwrap_or_else(|cause| vec![format!("{cause:#}")]);
    for line in monitors {
        lines.push(format!("Monitor:  {line}"));
    }
    let settings_path = match cli.settings_path() {
        Ok(path) => path.display().to_string(),
        Err(cause) => cause.to_string(),
    };
    lines.push(format!("Settings: {settings_path}"));
    if let Err(cause) = layers {
        lines.push(format!("Problem:  {cause:#}"));
    }
    lines.join("\n")
}

/// A line for the backend and one for each adapter, or a single line that says why no GPU opens.
fn gpu_lines(needs: Needs) -> Vec<String> {
    match gpu::open(needs) {
        Ok(OpenGpu { instance, adapter: chosen, .. }) => {
            let mut lines = vec![format!("Backend:  {:?}", chosen.get_info().backend)];
            let adapters = block_on(instance.enumerate_adapters(wgpu::Backends::all()));
            for adapter in &adapters {
                let info = adapter.get_info();
                let mark = if info == chosen.get_info() { ", in use" } else { "" };
                lines.push(format!(
                    "Adapter:  {} ({:?}{mark}) {} {}",
                    info.name, info.device_type, info.driver, info.driver_info
                ));
            }
            lines
        }
        Err(cause) => vec![format!("Backend:  {cause:#}")],
    }
}

fn describe_monitors() -> Result<Vec<String>> {
    platform::check_display().ok().context("none, since there is no display")?;
    let mut survey = MonitorSurvey { descriptions: Vec::new() };
    EventLoop::new()?.run_app(&mut survey)?;
    Ok(survey.descriptions)
}

/// A winit app that describes each monitor and exits. winit lists monitors only inside a running event loop.
struct MonitorSurvey {
    descriptions: Vec<String>,
}

impl ApplicationHandler for MonitorSurvey {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        for monitor in event_loop.available_monitors() {
            let name = monitor.name().unwrap_or_default();
            let size = monitor.size();
            let position = monitor.position();
            let reported_hertz = f64::from(monitor.refresh_rate_millihertz().unwrap_or(0)) / 1000.0;
            let hertz = platform::exact_refresh(&name).unwrap_or(reported_hertz);
            let mark = if event_loop.primary_monitor().as_ref() == Some(&monitor) { ", primary" } else { "" };
            let scale = monitor.scale_factor();
            self.descriptions.push(format!(
                "{name} {}x{} at {},{}, {hertz:.2} Hz, scale {scale:.2}{mark}",
                size.width, size.height, position.x, position.y
            ));
        }
        event_loop.exit();
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, _: WindowEvent) {}
}
