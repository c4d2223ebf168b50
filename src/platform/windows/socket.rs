//! A named pipe that only this user can reach, from this computer. An empty file of the same name
//! lets that user's other processes discover the pipe.

use std::{
    fs, io,
    os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle},
    path::Path,
    ptr,
};

use interprocess::{
    local_socket::{GenericNamespaced, Listener, ListenerOptions, Name, Stream, prelude::*},
    os::windows::{local_socket::ListenerOptionsExt, security_descriptor::SecurityDescriptor},
};
use widestring::{U16CStr, U16CString};
use windows_sys::Win32::{
    Foundation::LocalFree,
    Security::{
        Authorization::ConvertSidToStringSidW, GetTokenInformation, TOKEN_QUERY, TOKEN_USER, TokenUser,
    },
    System::Threading::{GetCurrentProcess, OpenProcessToken},
};

pub fn listen(path: &Path) -> io::Result<Listener> {
    // This descriptor gives all access to this user and none to others. By default, everyone could read the pipe.
    let only_user = U16CString::from_str_truncate(format!("D:P(A;;GA;;;{})", user_id()?));
    let options = ListenerOptions::new().name(pipe_name(path)?);
    let listener = options.security_descriptor(SecurityDescriptor::deserialize(&only_user)?).create_sync()?;
    // Clients find the pipe by this empty file.
    fs::write(path, "")?;
    Ok(listener)
}

pub fn connect(path: &Path) -> io::Result<Stream> {
    Stream::connect(pipe_name(path)?)
}

fn pipe_name(path: &Path) -> io::Result<Name<'_>> {
    path.file_name().unwrap_or_default().to_ns_name::<GenericNamespaced>()
}

/// This user's security identifier (SID), as text.
fn user_id() -> io::Result<String> {
    let check = |result: i32| if result == 0 { Err(io::Error::last_os_error()) } else { Ok(()) };
    let mut token = ptr::null_mut();
    let mut text = ptr::null_mut();
    let mut buffer = [0usize; 64];
    // SAFETY: each output is writable, and is read only after its call succeeds. The buffer is
    // aligned for a `TOKEN_USER`, and has room for the longest SID.
    unsafe {
        check(OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &mut token))?;
        let token = OwnedHandle::from_raw_handle(token);
        let size = size_of_val(&buffer) as u32;
        check(GetTokenInformation(
            token.as_raw_handle(),
            TokenUser,
            buffer.as_mut_ptr().cast(),
            size,
            &mut 0,
        ))?;
        let sid = (*buffer.as_ptr().cast::<TOKEN_USER>()).User.Sid;
        check(ConvertSidToStringSidW(sid, &mut text))?;
        let id = U16CStr::from_ptr_str(text).to_string_lossy();
        LocalFree(text.cast());
        Ok(id)
    }
}
