//! Takes calls on threads of its own, so that no client can hold up the rain.

use std::{fs, io::BufReader, path::PathBuf, sync::Arc, thread, time::Duration};

use anyhow::{Context, Result};
use interprocess::local_socket::{Stream, prelude::*};

use super::{Call, Reply, Role, endpoint::Endpoint, receive, send};
use crate::platform;

/// How many clients are served at a time. Further connections are closed at once.
const MOST_CLIENTS: usize = 32;
/// How long a read from a client, or a write to it, may take.
const CLIENT_TIMEOUT: Duration = Duration::from_secs(2);
const ACCEPT_RETRY_DELAY: Duration = Duration::from_millis(100);

/// A socket that takes calls. Dropping this removes the socket's file, so that clients no longer find it.
pub struct Server {
    socket_path: PathBuf,
}

impl Server {
    pub fn start(role: Role, answer: impl Fn(Call) -> Reply + Send + Sync + 'static) -> Result<Self> {
        // Trying to connect removes the socket files that killed processes left behind.
        for endpoint in Endpoint::all() {
            drop(endpoint.connect());
        }
        let path = Endpoint::own_path(role)?;
        let listener = platform::socket::listen(&path)
            .with_context(|| format!("cannot listen at {}", path.display()))?;
        let answer = Arc::new(answer);
        thread::spawn(move || {
            loop {
                match listener.accept() {
                    // Each client's thread holds a clone of `answer`, so its reference count
                    // counts the clients.
                    Ok(stream) if Arc::strong_count(&answer) <= MOST_CLIENTS => {
                        let answer = answer.clone();
                        // If no thread can be started, the connection is closed.
                        thread::Builder::new().spawn(move || serve(&stream, &*answer)).ok();
                    }
                    Ok(_) => {}
                    Err(_) => thread::sleep(ACCEPT_RETRY_DELAY),
                }
            }
        });
        Ok(Self { socket_path: path })
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        fs::remove_file(&self.socket_path).ok();
    }
}

fn serve(stream: &Stream, answer: &impl Fn(Call) -> Reply) {
    // These fail on Windows, where a stalled client therefore keeps its place until it ends
    // (interprocess, `os/windows/named_pipe/local_socket/stream.rs`, `no_timeouts`).
    stream.set_recv_timeout(Some(CLIENT_TIMEOUT)).ok();
    stream.set_send_timeout(Some(CLIENT_TIMEOUT)).ok();
    let reply = match receive::<Call>(BufReader::new(stream)) {
        Ok(call) => {
            // A client that has stopped waiting has told its user that the set failed, so the
            // set must not apply.
            if matches!(call, Call::Set(_)) && send(stream, &Reply::Taken).is_err() {
                return;
            }
            answer(call)
        }
        Err(error) => Reply::Refused(format!("{error:#}")),
    };
    // The client may have gone.
    send(stream, &reply).ok();
}
