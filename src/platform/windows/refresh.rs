//! A monitor's exact refresh rate. winit's `refresh_rate_millihertz` (in its `windows/monitor.rs`) uses
//! `EnumDisplaySettingsExW`, which gives whole hertz: 59 for 59.94.

use std::ptr;

use widestring::U16CString;
use windows_sys::Win32::{
    Devices::Display::*,
    Foundation::{ERROR_SUCCESS, HWND},
    Graphics::Gdi::{GetMonitorInfoW, HMONITOR, MONITOR_DEFAULTTONEAREST, MONITORINFOEXW, MonitorFromWindow},
};

/// A monitor's refresh rate in hertz. `monitor_name` is its GDI device name, such as `\\.\DISPLAY1`.
pub fn exact_refresh(monitor_name: &str) -> Option<f64> {
    let path = active_paths()?.into_iter().find(|path| source_name(path).as_deref() == Some(monitor_name))?;
    let DISPLAYCONFIG_RATIONAL { Numerator, Denominator } = path.targetInfo.refreshRate;
    (Denominator > 0).then(|| f64::from(Numerator) / f64::from(Denominator))
}

/// The refresh rate, in hertz, of the monitor that shows most of `window`.
pub(super) fn refresh_at(window: HWND) -> Option<f64> {
    // SAFETY: a dead window only makes the call fail.
    refresh_of(unsafe { MonitorFromWindow(window, MONITOR_DEFAULTTONEAREST) })
}

pub(super) fn refresh_of(monitor: HMONITOR) -> Option<f64> {
    let mut info = MONITORINFOEXW::default();
    info.monitorInfo.cbSize = size_of_val(&info) as u32;
    // SAFETY: `info` is as large as it says, and a dead monitor only makes the call fail.
    let is_known = unsafe { GetMonitorInfoW(monitor, (&raw mut info).cast()) };
    if is_known == 0 {
        return None;
    }
    exact_refresh(&text_of(&info.szDevice))
}

/// The display paths in use. Each connects a source, which GDI names, to a monitor.
fn active_paths() -> Option<Vec<DISPLAYCONFIG_PATH_INFO>> {
    let mut path_count = 0;
    let mut mode_count = 0;
    // SAFETY: each buffer is as long as the count that goes with it.
    unsafe {
        GetDisplayConfigBufferSizes(QDC_ONLY_ACTIVE_PATHS, &mut path_count, &mut mode_count);
        let mut paths = vec![DISPLAYCONFIG_PATH_INFO::default(); path_count as usize];
        let mut modes = vec![DISPLAYCONFIG_MODE_INFO::default(); mode_count as usize];
        let status = QueryDisplayConfig(
            QDC_ONLY_ACTIVE_PATHS,
            &mut path_count,
            paths.as_mut_ptr(),
            &mut mode_count,
            modes.as_mut_ptr(),
            ptr::null_mut(),
        );
        paths.truncate(path_count as usize);
        (status == ERROR_SUCCESS).then_some(paths)
    }
}

fn source_name(path: &DISPLAYCONFIG_PATH_INFO) -> Option<String> {
    let header = DISPLAYCONFIG_DEVICE_INFO_HEADER {
        r#type: DISPLAYCONFIG_DEVICE_INFO_GET_SOURCE_NAME,
        size: size_of::<DISPLAYCONFIG_SOURCE_DEVICE_NAME>() as u32,
        adapterId: path.sourceInfo.adapterId,
        id: path.sourceInfo.id,
    };
    let mut name = DISPLAYCONFIG_SOURCE_DEVICE_NAME { header, ..Default::default() };
    // SAFETY: the header gives the kind and the size of the packet that it starts.
    let status = unsafe { DisplayConfigGetDeviceInfo((&raw mut name).cast()) };
    (status == 0).then(|| text_of(&name.viewGdiDeviceName))
}

fn text_of(terminated: &[u16]) -> String {
    U16CString::from_vec_truncate(terminated).to_string_lossy()
}
