//! A socket that only this user can reach. It is a file, since an abstract socket has no permissions.

use std::{io, path::Path};

use interprocess::{
    local_socket::{GenericFilePath, Listener, ListenerOptions, Stream, prelude::*},
    os::unix::local_socket::ListenerOptionsExt,
};

pub fn listen(path: &Path) -> io::Result<Listener> {
    ListenerOptions::new()
        .name(path.to_fs_name::<GenericFilePath>()?)
        .mode(0o600)
        .try_overwrite(true)
        .create_sync()
}

pub fn connect(path: &Path) -> io::Result<Stream> {
    Stream::connect(path.to_fs_name::<GenericFilePath>()?)
}
