//! Runs the modes that rain on a display.

use std::{
    io::{self, IsTerminal},
    process::ExitCode,
    sync::Arc,
    thread,
};

use anyhow::{Result, bail, ensure};
use bevy::prelude::*;

use super::{
    DiskFiles, Launch, Mode, PanelUse, drill::DrillPlugin, engine, handover::Handover, keep_awake, recovery,
};
use crate::{
    content::loader::{Loader, Wish},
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
    surface::{
        self, hosted,
        pacing::UnwatchedSoftware,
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

/// The largest texture that most GPUs can make.
const MOST_WINDOW_SIDE: u32 = 16_384;
const HINT: &str = "? keys   ·   Enter settings   ·   Esc quit";
const SOFTWARE_WARNING: &str = "No GPU was found, so the processor is drawing";

pub fn run(launch: Launch) -> Result<ExitCode> {
    let Launch { mode, mut layers, size, .. } = launch;
    ensure!(
        size.is_none_or(|size| size.max_element() <= MOST_WINDOW_SIDE),
        "a window can be at most {MOST_WINDOW_SIDE} pixels a side"
    );
    if let Some(ending) = platform::supervise()? {
        return Ok(ending);
    }
    if mode == Mode::Saver && platform::leave_idle_daemon()? {
        return Ok(ExitCode::SUCCESS);
    }
    // A second saver's window would restart the desktop's idle timers, and so put off its lock.
    let claim = (mode == Mode::Saver).then(|| SoleInstance::claim("saver"));
    if matches!(claim, Some(None)) {
        return Ok(ExitCode::SUCCESS);
    }

    if mode == Mode::Settings(PanelUse::Wallpaper) {
        layers = mirror::wallpapers_layers()?;
    }

    let handover = Handover::take();
    let is_attended = !mode.is_unwatched() && handover.is_none();
    let checks_flags = is_attended || (mode == Mode::Wallpaper && handover.is_none());
    if checks_flags {
        layers.check_look()?;
    }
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
        Err(_) if handover.is_some() && mode.is_unwatched() => return Ok(ExitCode::SUCCESS),
        opened => opened?,
    };

    // The slow parts of starting up overlap.
    let wanted = layers.resolve();
    let fonts = mode.scan_fonts();
    let (wish, to_load) = (Wish::new(&wanted, |setting| layers.stamp_of(setting), None), wanted.clone());
    let loading = thread::spawn(move || {
        let mut loader = Loader::new(Arc::new(DiskFiles::Sandboxed));
        let content = loader.load_now(&wish, &to_load);
        (loader, content)
    });
    let Some(gpu) = recovery::open_gpu(mode, wanted.gpu, handover.as_ref())? else {
        return Ok(ExitCode::SUCCESS);
    };
    let ((loader, content), is_software) = (engine::join(loading), gpu.is_software());
    for failure in loader.failures() {
        if is_strict || (checks_flags && layers.flags.has(failure.setting)) {
            bail!("{}", failure.text);
        }
    }
    // Not for a screensaver, whose host would write these over the rain.
    if checks_flags {
        Problems::of(&layers, &loader).0.into_iter().for_each(complain);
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
    let is_windowed = !mode.is_unwatched() && (settings.windowed || size.is_some() || opens_panel);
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

/// What a mode draws in.
enum Backend {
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
    if is_software && mode.is_unwatched() {
        app.insert_resource(UnwatchedSoftware);
    }
    match mode {
        Mode::Settings(PanelUse::Dialog) => _ = app.insert_resource(QuitWithPanel),
        Mode::Settings(PanelUse::Wallpaper) => {
            _ = app.insert_resource(QuitWithPanel).add_plugins(mirror::plugin)
        }
        Mode::Wallpaper => _ = app.add_plugins(control::tray::plugin),
        Mode::Saver => _ = app.add_plugins(control::dismiss::plugin),
        _ => {}
    }
}

/// Adds what a mode has both on a display and in the benchmark.
pub(super) fn add_shared_plugins(app: &mut App, mode: Mode) {
    power::add_particles(app);
    power::allow_glow_reuse(app);
    if mode.is_unwatched() {
        app.insert_resource(Drifting);
    } else {
        app.add_plugins((InputPlugin, ui::plugin, drag::plugin, keep_awake::plugin));
    }
}

fn greet(world: &mut World, opens_panel: bool, is_software: bool) {
    if opens_panel {
        world.write_message(Request::OpenPanel);
    }
    let lines = [is_software.then_some(SOFTWARE_WARNING), (!opens_panel).then_some(HINT)];
    let greeting = lines.into_iter().flatten().collect::<Vec<_>>().join("\n");
    world.write_message_batch((!greeting.is_empty()).then(|| Notice::news(greeting)));
}
