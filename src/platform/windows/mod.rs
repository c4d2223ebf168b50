//! Windows.

mod backdrop;
mod host;
mod idle;
mod inheritance;
mod process;
mod refresh;
pub mod screensaver;
mod screensaver_gate;
pub mod socket;

use std::{
    env, io,
    os::windows::{io::AsRawHandle, process::CommandExt},
    path::PathBuf,
    process::Command,
    ptr,
    time::Duration,
};

use anyhow::Result;
use raw_window_handle::HasDisplayHandle;
use wgpu::{Adapter, Backends, Device, Instance};
use widestring::U16CString;
use windows_sys::{
    Win32::{
        Foundation::HWND,
        Storage::FileSystem::{FILE_TYPE_DISK, FILE_TYPE_PIPE, GetFileType},
        System::{
            Console::{
                ATTACH_PARENT_PROCESS, AttachConsole, GetStdHandle, STD_ERROR_HANDLE, STD_INPUT_HANDLE,
                STD_OUTPUT_HANDLE, SetStdHandle,
            },
            LibraryLoader::SetDllDirectoryW,
        },
        UI::{
            Input::KeyboardAndMouse::{GetLastInputInfo, LASTINPUTINFO},
            WindowsAndMessaging::{MB_ICONERROR, MessageBoxW, SetForegroundWindow},
        },
    },
    w,
};
use winit::window::Window;

pub use backdrop::open_backdrop;
pub use env::current_exe as program_path;
pub use host::Host;
pub use idle::{IdleWatch, is_display_off};
pub use process::{detach, leave_idle_daemon, restart, supervise};
pub use refresh::exact_refresh;
pub use screensaver_gate::allow_screensaver;

/// In order of preference.
pub const BACKENDS: &[Backends] = &[Backends::DX12, Backends::VULKAN];
pub const GPU_ADVICE: &str = "Install the latest graphics driver; DirectX 12 or Vulkan is needed";
pub const FFMPEG_ADVICE: &str =
    "Put ffmpeg.exe, from ffmpeg.org, beside this program, or run `winget install ffmpeg`";
pub const FILE_MANAGER: &str = "explorer";
/// A request to keep the display on does not keep the machine from sleeping.
pub const SLEEPS_WITH_DISPLAY_ON: bool = true;

pub fn check_saver() -> Result<()> {
    check_display()
}

pub fn prepare() {
    // Takes the working directory out of the search for libraries.
    // SAFETY: the string is static and terminated.
    unsafe { SetDllDirectoryW(w!("")) };
    if env::var_os(super::DETACHED_VARIABLE).is_none() {
        attach_console();
    }
    inheritance::keep_standard_handles_private();
}

/// Lets words reach the terminal, and Ctrl+C reach us, if one started us.
fn attach_console() {
    // SAFETY: each call only fails on a handle that is not valid.
    unsafe {
        let streams = [STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE]
            .map(|stream| (stream, GetStdHandle(stream)));
        let is_redirected = |&(_, handle): &_| matches!(GetFileType(handle), FILE_TYPE_DISK | FILE_TYPE_PIPE);
        let redirected: Vec<_> = streams.into_iter().filter(is_redirected).collect();
        AttachConsole(ATTACH_PARENT_PROCESS);
        // Attaching may have replaced them.
        for (stream, handle) in redirected {
            SetStdHandle(stream, handle);
        }
    }
}

/// Waits as `recv` does, for a thread that owns windows and so has to handle their messages.
pub fn receive_in_message_loop<T>(receiver: &crossbeam_channel::Receiver<T>) -> Option<T> {
    const POLL: Duration = Duration::from_millis(100);
    loop {
        host::handle_messages();
        match receiver.recv_timeout(POLL) {
            Err(error) if error.is_timeout() => {}
            received => return received.ok(),
        }
    }
}

/// Calls `handler` on Ctrl+C, in place of ending the program.
pub fn catch_interrupts(handler: fn()) -> Result<()> {
    Ok(ctrlc::set_handler(handler)?)
}

/// The heap does this by itself here.
pub fn release_free_memory() {}

/// Shows a fatal error in a box, when there is no terminal or pipe to take it.
pub(super) fn show_dialog(text: &str) {
    if io::stderr().as_raw_handle().is_null() {
        // SAFETY: both strings are terminated and outlive the call.
        unsafe {
            MessageBoxW(
                ptr::null_mut(),
                U16CString::from_str_truncate(text).as_ptr(),
                w!("Matrix Rain"),
                MB_ICONERROR,
            )
        };
    }
}

/// A console program started from one without a console would open its own.
pub(super) fn prepare_helper(command: &mut Command) {
    const CREATE_NO_WINDOW: u32 = 0x0800_0000;
    command.creation_flags(CREATE_NO_WINDOW);
}

/// winit's `force_window_active` fakes a press of Alt, which would end the screensaver.
pub fn focus(window: &Window) {
    // SAFETY: the call only fails on a dead handle.
    unsafe { SetForegroundWindow(handle_of(window)) };
}

/// Windows always has a desktop.
pub fn check_display() -> Result<()> {
    Ok(())
}

/// Windows lets any GPU draw to any screen.
pub fn can_present(_: &Instance, _: &Adapter, _: &Device) -> bool {
    true
}

/// Windows ends a drag by itself when the button is already up.
pub fn cancel_drag(_window: &Window) {}

/// winit hears of monitors by itself here.
pub fn watch_monitors(_display: &impl HasDisplayHandle) {}

/// A value that changes with the mouse and the keys.
pub fn input_state() -> Option<impl PartialEq> {
    let mut last = LASTINPUTINFO { cbSize: size_of::<LASTINPUTINFO>() as u32, dwTime: 0 };
    // SAFETY: `last` is writable, and as large as it says.
    (unsafe { GetLastInputInfo(&mut last) } != 0).then_some(last.dwTime)
}

/// A user has one desktop here.
pub(super) fn display_name() -> String {
    String::new()
}

/// A folder of this user's alone. The temporary one would be swept while we run.
pub fn runtime_folder() -> Option<PathBuf> {
    dirs::data_local_dir()
        .map(|folder| folder.join(r"matrix-rain\running"))
        .filter(|folder| std::fs::create_dir_all(folder).is_ok())
}

fn handle_of(window: &Window) -> HWND {
    u64::from(window.id()) as HWND
}
