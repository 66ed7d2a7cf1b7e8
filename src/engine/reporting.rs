//! Keeping the engine's report current, and handing it to `pathways status`.

use std::fs::{DirBuilder, File};
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use tokio::io::AsyncWriteExt;
use tokio::net::{UnixListener, UnixStream};
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use super::state::EngineState;
use crate::operations::status::engines::{check_peer, socket_name};

const TICK: Duration = Duration::from_millis(500);
const ANSWER_TIMEOUT: Duration = Duration::from_secs(2);

/// Reports until `stop`.
pub fn start(engine: &Arc<EngineState>, stop: &CancellationToken) {
    let (ticking, answering) = (engine.clone(), engine.clone());
    engine.spawn_supervised("report", stop, move |_| keep_current(ticking.clone()));
    let mut bound = bind(engine);
    engine.spawn_supervised("status", stop, move |_| {
        answer(answering.clone(), bound.take())
    });
}

/// This way, the log and the other nodes learn of problems even when nobody asks for the status.
async fn keep_current(engine: Arc<EngineState>) {
    loop {
        engine.refresh_report();
        engine.tidy_lookups();
        sleep(TICK).await;
    }
}

struct StatusSocket {
    listener: UnixListener,
    /// Kept open, so that no other folder can get the inode number in the socket's name.
    folder: File,
}

impl StatusSocket {
    fn bind(folder: &Path) -> io::Result<Self> {
        let mut builder = DirBuilder::new();
        builder.recursive(true).mode(0o700).create(folder)?;
        let folder = File::open(folder)?;
        let listener = UnixListener::bind(socket_name(&folder.metadata()?))?;
        Ok(Self { listener, folder })
    }

    async fn send_report(&self, engine: &EngineState, mut stream: UnixStream) -> io::Result<()> {
        check_peer(&stream, &self.folder.metadata()?)?;
        let report = serde_json::to_vec(&engine.current_report())?;
        stream.write_all(&report).await
    }
}

fn bind(engine: &EngineState) -> Option<StatusSocket> {
    let folder = engine.folder();
    let bound = StatusSocket::bind(&folder);
    let explain = |error| {
        let folder = folder.display();
        format!(
            "`pathways status` cannot ask this engine, for want of a socket for {folder}: {error}"
        )
    };
    engine.set_warning("status", bound.as_ref().err().map(explain));
    bound.ok()
}

async fn answer(engine: Arc<EngineState>, mut bound: Option<StatusSocket>) {
    let socket = loop {
        match bound {
            Some(socket) => break socket,
            None => sleep(TICK).await,
        }
        bound = bind(&engine);
    };
    loop {
        match socket.listener.accept().await {
            // The command reports an answer that did not come.
            Ok((stream, _)) => {
                drop(timeout(ANSWER_TIMEOUT, socket.send_report(&engine, stream)).await)
            }
            Err(error) => {
                let text = format!("cannot answer `pathways status`: {error}");
                engine.log.warn("status", "accept-failed", text);
                sleep(TICK).await;
            }
        }
    }
}
