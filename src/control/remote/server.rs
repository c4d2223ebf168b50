//! Takes calls on threads of its own, so that no client can hold up the rain.

use std::{fs, io::BufReader, path::PathBuf, sync::Arc, thread, time::Duration};

use anyhow::{Context, Result};
use interprocess::local_socket::{Stream, prelude::*};

use super::{Call, Reply, Role, endpoint::Endpoint, receive, send};
use crate::platform;

/// Further connections are closed at once.
const MOST_CLIENTS: usize = 32;
/// Windows' pipes have no timeouts, so there a stalled client keeps its place until it ends.
const CLIENT_PATIENCE: Duration = Duration::from_secs(2);
const ACCEPT_RETRY: Duration = Duration::from_millis(100);

/// Takes its name away when it is dropped.
pub struct Server(PathBuf);

impl Server {
    pub fn start(role: Role, answer: impl Fn(Call) -> Reply + Send + Sync + 'static) -> Result<Self> {
        Endpoint::all().iter().for_each(|earlier| drop(earlier.connect()));
        let path = Endpoint::own_path(role)?;
        let listener = platform::socket::listen(&path)
            .with_context(|| format!("cannot listen at {}", path.display()))?;
        let answer = Arc::new(answer);
        thread::spawn(move || {
            loop {
                match listener.accept() {
                    Ok(stream) if Arc::strong_count(&answer) <= MOST_CLIENTS => {
                        let answer = answer.clone();
                        _ = thread::Builder::new().spawn(move || serve(&stream, &*answer));
                    }
                    Ok(_) => {}
                    Err(_) => thread::sleep(ACCEPT_RETRY),
                }
            }
        });
        Ok(Self(path))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.0);
    }
}

fn serve(stream: &Stream, answer: &impl Fn(Call) -> Reply) {
    _ = stream.set_recv_timeout(Some(CLIENT_PATIENCE));
    _ = stream.set_send_timeout(Some(CLIENT_PATIENCE));
    let reply = match receive(BufReader::new(stream)) {
        // A client that has given up has said that nothing was set.
        Ok(Call::Set(_)) if send(stream, &Reply::Taken).is_err() => return,
        Ok(call) => answer(call),
        Err(error) => Reply::Refused(format!("{error:#}")),
    };
    _ = send(stream, &reply);
}
