//! Windows.

use std::{
    io,
    os::windows::{io::AsRawHandle, process::CommandExt},
    process::Command,
    ptr,
};

use anyhow::Result;
use wgpu::{Backends, Instance, Surface};
use windows_sys::{
    Win32::{
        Foundation::HWND,
        System::{
            Console::{ATTACH_PARENT_PROCESS, AttachConsole},
            LibraryLoader::SetDllDirectoryW,
        },
        UI::WindowsAndMessaging::{MB_ICONERROR, MessageBoxW, SetForegroundWindow},
    },
    w,
};

/// In order of preference.
pub const BACKENDS: &[Backends] = &[Backends::DX12, Backends::VULKAN];
pub const GPU_ADVICE: &str = "Install the latest graphics driver; DirectX 12 or Vulkan is needed";
pub const FFMPEG_ADVICE: &str = "Install it with `winget install ffmpeg`, then open a new terminal";

pub fn prepare() {
    // SAFETY: neither call has preconditions, and the string is static and terminated.
    unsafe {
        // Takes the working directory out of the search for libraries.
        SetDllDirectoryW(w!(""));
        // Lets --help and errors reach the terminal, if one started us. Pipes stay as they are.
        AttachConsole(ATTACH_PARENT_PROCESS);
    }
}

/// Shows a fatal error in a box, when there is no terminal or pipe to take it.
pub fn alert(text: &str) {
    if io::stderr().as_raw_handle().is_null() {
        // SAFETY: both strings are terminated and outlive the call.
        unsafe { MessageBoxW(ptr::null_mut(), wide(text).as_ptr(), w!("Matrix Rain"), MB_ICONERROR) };
    }
}

/// A console program started from one without a console would open its own.
pub fn hide_console(command: &mut Command) {
    const CREATE_NO_WINDOW: u32 = 0x0800_0000;
    command.creation_flags(CREATE_NO_WINDOW);
}

/// winit's own way fakes a press of Alt, which would end the screensaver.
pub fn focus(window: &winit::window::Window) {
    // SAFETY: the call only fails on a dead handle.
    unsafe { SetForegroundWindow(u64::from(window.id()) as HWND) };
}

/// Windows always has a desktop.
pub fn check_display() -> Result<()> {
    Ok(())
}

/// Windows lets any GPU draw to any screen.
pub fn trial_surface(_: &Instance) -> Option<Surface<'static>> {
    None
}

fn wide(text: &str) -> Vec<u16> {
    text.encode_utf16().chain([0]).collect()
}
