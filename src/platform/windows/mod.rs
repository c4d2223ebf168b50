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

/// The graphics APIs to try, in order of preference.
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

/// Sets the process up. Call it first, before anything is printed or started.
pub fn prepare() {
    // Takes the working directory out of the search for libraries.
    // SAFETY: the string is static and terminated.
    unsafe { SetDllDirectoryW(w!("")) };
    if env::var_os(super::DETACHED_VARIABLE).is_none() {
        attach_console();
    }
    inheritance::keep_standard_handles_private();
}

/// If a terminal started this process, attaches to its console, so that our output shows there and Ctrl+C
/// reaches us.
fn attach_console() {
    // SAFETY: each call only fails on a handle that is not valid.
    unsafe {
        let streams = [STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE]
            .map(|stream| (stream, GetStdHandle(stream)));
        let is_redirected = |&(_, handle): &_| matches!(GetFileType(handle), FILE_TYPE_DISK | FILE_TYPE_PIPE);
        let redirected: Vec<_> = streams.into_iter().filter(is_redirected).collect();
        AttachConsole(ATTACH_PARENT_PROCESS);
        // Attaching may have replaced the handles that were redirected to a file or a pipe.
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

/// Windows' heap returns freed memory to the system by itself.
pub fn release_free_memory() {}

/// Shows a fatal error in a message box, if there is no terminal or pipe to print it to.
pub(super) fn show_dialog(text: &str) {
    if io::stderr().as_raw_handle().is_null() {
        let text = U16CString::from_str_truncate(text);
        // SAFETY: both strings are terminated and outlive the call.
        unsafe { MessageBoxW(ptr::null_mut(), text.as_ptr(), w!("Matrix Rain"), MB_ICONERROR) };
    }
}

/// Keeps a console program, such as ffmpeg, from opening a console window when this process has no console.
pub(super) fn prepare_helper(command: &mut Command) {
    const CREATE_NO_WINDOW: u32 = 0x0800_0000;
    command.creation_flags(CREATE_NO_WINDOW);
}

/// Focuses `window` without winit, whose `force_window_active` (in its `windows/window.rs`) fakes a press
/// of Alt. That press would end the screensaver.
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

/// On Windows, winit reports changes of monitors by itself.
pub fn watch_monitors(_display: &impl HasDisplayHandle) {}

/// A value that changes when the mouse or the keys are used.
pub fn input_state() -> Option<impl PartialEq> {
    let mut last = LASTINPUTINFO { cbSize: size_of::<LASTINPUTINFO>() as u32, dwTime: 0 };
    // SAFETY: `last` is writable, and as large as it says.
    let is_known = unsafe { GetLastInputInfo(&mut last) } != 0;
    is_known.then_some(last.dwTime)
}

/// The name is empty, since a Windows user has only one desktop.
pub(super) fn display_name() -> String {
    String::new()
}

/// A folder for sockets and locks that belongs to this user alone. The temporary folder would not do, since
/// Windows may clean it while we run.
pub fn runtime_folder() -> Option<PathBuf> {
    let folder = dirs::data_local_dir()?.join(r"matrix-rain\running");
    std::fs::create_dir_all(&folder).ok()?;
    Some(folder)
}

fn handle_of(window: &Window) -> HWND {
    u64::from(window.id()) as HWND
}
