//! Runs the modes that show the rain on a display.

use std::{
    io::{self, IsTerminal},
    process::ExitCode,
    sync::Arc,
    thread::{self, JoinHandle},
};

use anyhow::{Result, bail, ensure};
use bevy::prelude::*;

use super::{
    DiskFiles, Launch, Mode, PanelUse, drill::DrillPlugin, engine, handover::Handover, keep_awake, recovery,
};
use crate::{
    config::layers::Layers,
    content::{
        Content,
        loader::{Loader, Wish},
    },
    control::{
        self, Request,
        background::Background,
        input::InputPlugin,
        notice::Notice,
        problems::Problems,
        reload::FileWatch,
        remote::{RemotePlugin, Role, client},
    },
    platform::{self, Host, backdrop::Backdrop, sole_instance::SoleInstance, terminal::complain},
    power,
    settings::Settings,
    surface::{
        self, hosted,
        pacing::UnattendedSoftwareRenderer,
        views::FieldSupply,
        wallpaper,
        window::{WindowBackend, WindowPlan, drag},
    },
    ui::{
        self,
        panel::{QuitWithPanel, mirror},
    },
    writing::Drifting,
};

/// The side of the largest texture that most GPUs can make, in pixels.
const MOST_WINDOW_SIDE: u32 = 16_384;
const HINT: &str = "? keys   ·   Enter settings   ·   Esc quit";
const SOFTWARE_WARNING: &str = "No GPU was found, so the processor is drawing";

pub fn run(launch: Launch) -> Result<ExitCode> {
    let Launch { mode, mut layers, size, .. } = launch;
    ensure!(
        size.is_none_or(|size| size.max_element() <= MOST_WINDOW_SIDE),
        "a window can be at most {MOST_WINDOW_SIDE} pixels a side"
    );
    // On Windows the first process only stands by, and returns here once the rain's own process has ended.
    if let Some(exit_code) = platform::supervise()? {
        return Ok(exit_code);
    }
    if mode == Mode::Saver && platform::leave_idle_daemon()? {
        return Ok(ExitCode::SUCCESS);
    }
    // A second saver's window would restart the desktop's idle timers, and so put off its lock.
    let _saver_claim = if mode == Mode::Saver {
        let Some(claim) = SoleInstance::claim("saver") else { return Ok(ExitCode::SUCCESS) };
        Some(claim)
    } else {
        None
    };

    if mode == Mode::Settings(PanelUse::Wallpaper) {
        layers = mirror::fetch_wallpaper_layers()?;
    }

    let handover = Handover::take();
    // A restart after a failure of the GPU neither greets the user nor checks the flags again.
    let is_attended = !mode.is_unattended() && handover.is_none();
    let checks_flags = is_attended || (mode == Mode::Wallpaper && handover.is_none());
    if checks_flags {
        layers.check_look()?;
    }
    // A fault in the settings file stops the program only if there is a terminal to show the error.
    let is_strict = checks_flags && io::stderr().is_terminal();
    if let Some(handover) = &handover {
        handover.restore_layers(&mut layers);
    }
    let file_watch = layers.path.clone().map(FileWatch::from_now);
    let checked = layers.reload().and_then(|()| layers.check_look());
    if is_strict {
        checked?;
    }
    let backend = match Backend::open(mode) {
        // The host's window or the display has gone, which the last process took for a failure of the GPU.
        Err(_) if handover.is_some() && mode.is_unattended() => return Ok(ExitCode::SUCCESS),
        opened => opened?,
    };

    // Listing fonts, loading the content and opening the GPU are all slow, so they run at the same time.
    let wanted = layers.resolve();
    let fonts = mode.scan_fonts();
    let loading = start_loading(wanted.clone(), &layers);
    let Some(gpu) = recovery::open_gpu(mode, wanted.gpu, handover.as_ref())? else {
        return Ok(ExitCode::SUCCESS);
    };
    let (loader, content) = engine::join(loading);
    let is_software = gpu.is_software();
    for failure in loader.failures() {
        if is_strict || (checks_flags && layers.flags.has(failure.setting)) {
            bail!("{}", failure.text);
        }
    }
    // A screensaver prints no problems, since its host would write them over the rain.
    if checks_flags {
        for problem in Problems::of(&layers, &loader).0 {
            complain(problem);
        }
    }
    let settings = loader.as_shown(wanted);

    let _wallpaper_claim = match (mode, &handover) {
        (Mode::Wallpaper, None) => Some(client::take_over(Role::Wallpaper)?),
        (Mode::Wallpaper, Some(_)) => match SoleInstance::claim(&Role::Wallpaper.to_string()) {
            // A newer wallpaper has started while this one waited for the GPU.
            None => return Ok(ExitCode::SUCCESS),
            claim => claim,
        },
        _ => None,
    };

    let opens_panel = matches!(mode, Mode::Settings(_));
    let is_windowed = !mode.is_unattended() && (settings.windowed || size.is_some() || opens_panel);
    let mut app = engine::assemble(settings, loader, content, gpu, launch.saves_power);
    power::add_frame_limiter(&mut app);
    app.insert_resource(layers)
        .insert_resource(FieldSupply::new(launch.seed))
        .add_plugins(surface::display_plugin);
    match backend {
        Backend::Hosted(host) => hosted::embed(&mut app, host)?,
        Backend::Wallpaper(backdrop) => wallpaper::embed(&mut app, backdrop),
        Backend::Windows => {
            let mut plan = WindowPlan::new(is_windowed, size);
            plan.follows_scaling = opens_panel;
            app.add_plugins(WindowBackend { plan, takes_over: mode == Mode::Saver });
        }
    }
    if let Some(fonts) = fonts {
        app.insert_resource(engine::join(fonts));
    }
    add_mode_plugins(&mut app, mode, is_software);
    if let Some(file_watch) = file_watch {
        file_watch.start(app.world().resource::<Background>().clone());
    }
    app.add_plugins(recovery::RecoveryPlugin::new(handover.as_ref(), !is_software));
    if launch.reads_pipe {
        app.add_plugins(control::pipe::plugin);
    }
    if let Some(interval) = launch.lose_gpu_every {
        app.add_plugins(DrillPlugin(interval));
    }
    match handover {
        Some(handover) => handover.restore(app.world_mut()),
        None if is_attended => greet(app.world_mut(), opens_panel, is_software),
        None => {}
    }
    Ok(if app.run().is_success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Loads the fonts, text and picture that `settings` name, on another thread.
fn start_loading(settings: Settings, layers: &Layers) -> JoinHandle<(Loader, Content)> {
    let wish = Wish::new(&settings, |setting| layers.stamp_of(setting), None);
    thread::spawn(move || {
        let mut loader = Loader::new(Arc::new(DiskFiles::Sandboxed));
        let content = loader.load_now(&wish, &settings);
        (loader, content)
    })
}

/// The kind of surface that a mode draws in.
enum Backend {
    /// The program's own windows, on any operating system.
    Windows,
    Hosted(Arc<Host>),
    Wallpaper(Box<dyn Backdrop>),
}

impl Backend {
    fn open(mode: Mode) -> Result<Self> {
        match mode {
            Mode::Hosted(window) => hosted::attach(window).map(Self::Hosted),
            Mode::Wallpaper => platform::open_backdrop().map(Self::Wallpaper),
            Mode::Saver => platform::check_saver().map(|()| Self::Windows),
            Mode::App | Mode::Settings(_) => platform::check_display().map(|()| Self::Windows),
        }
    }
}

fn add_mode_plugins(app: &mut App, mode: Mode, is_software: bool) {
    app.add_plugins((control::plugin, RemotePlugin(mode.role())));
    add_shared_plugins(app, mode);
    if is_software && mode.is_unattended() {
        app.insert_resource(UnattendedSoftwareRenderer);
    }
    match mode {
        Mode::Settings(PanelUse::Dialog) => {
            app.insert_resource(QuitWithPanel);
        }
        Mode::Settings(PanelUse::Wallpaper) => {
            app.insert_resource(QuitWithPanel).add_plugins(mirror::plugin);
        }
        Mode::Wallpaper => {
            app.add_plugins(control::tray::plugin);
        }
        Mode::Saver => {
            app.add_plugins(control::dismiss::plugin);
        }
        _ => {}
    }
}

/// Adds the plugins that a mode has both on a display and in the benchmark.
pub(super) fn add_shared_plugins(app: &mut App, mode: Mode) {
    power::add_particles(app);
    power::allow_glow_reuse(app);
    if mode.is_unattended() {
        app.insert_resource(Drifting);
    } else {
        app.add_plugins((InputPlugin, ui::plugin, drag::plugin, keep_awake::plugin));
    }
}

fn greet(world: &mut World, opens_panel: bool, is_software: bool) {
    let mut lines = Vec::new();
    if is_software {
        lines.push(SOFTWARE_WARNING);
    }
    if opens_panel {
        world.write_message(Request::OpenPanel);
    } else {
        lines.push(HINT);
    }
    if !lines.is_empty() {
        world.write_message(Notice::news(lines.join("\n")));
    }
}
