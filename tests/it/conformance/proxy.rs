//! A TCP proxy in front of a peer, which makes that peer look down or slow whatever its protocol.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};

use parking_lot::Mutex;
use socket2::SockRef;

use crate::harness::*;

/// Sending on it lets a reply pass. Dropping it loses the reply, and its connection.
type Permit = Sender<()>;

pub struct Proxy {
    pub port: u16,
    peer_port: u16,
    listening: Mutex<Option<(Arc<TcpListener>, JoinHandle<()>)>>,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    connections: Mutex<Vec<TcpStream>>,
    gate: Mutex<Option<Sender<Permit>>>,
}

/// While it exists, the peer's replies wait here.
pub struct Gate {
    replies: Receiver<Permit>,
    held: Option<Permit>,
}

impl Proxy {
    pub fn to(peer_port: u16) -> Self {
        let proxy = Self {
            port: free_port(),
            peer_port,
            listening: Mutex::default(),
            shared: Arc::default(),
        };
        proxy.set_listening(true);
        proxy
    }

    pub fn address(&self) -> String {
        format!("127.0.0.1:{}", self.port)
    }

    /// Closes the port and every connection, and opens the port again if it is to listen.
    pub fn set_listening(&self, is_listening: bool) {
        if let Some((listener, accepting)) = self.listening.lock().take() {
            // This ends the `accept` that the thread is in.
            let _ = SockRef::from(&*listener).shutdown(Shutdown::Both);
            let _ = accepting.join();
        }
        for connection in self.shared.connections.lock().drain(..) {
            let _ = connection.shutdown(Shutdown::Both);
        }
        if is_listening {
            *self.listening.lock() = Some(self.listen());
        }
    }

    fn listen(&self) -> (Arc<TcpListener>, JoinHandle<()>) {
        let listener = Arc::new(TcpListener::bind(("127.0.0.1", self.port)).unwrap());
        let (own, shared, peer_port) = (listener.clone(), self.shared.clone(), self.peer_port);
        let accepting = thread::spawn(move || {
            while let Ok((engine, _)) = own.accept() {
                let _ = join(engine, peer_port, &shared);
            }
        });
        (listener, accepting)
    }

    pub fn gate(&self) -> Gate {
        let (sender, replies) = mpsc::channel();
        *self.shared.gate.lock() = Some(sender);
        let held = None;
        Gate { replies, held }
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.set_listening(false);
    }
}

impl Gate {
    /// Lets the reply that waits pass, and all later ones.
    pub fn open(self) {
        drop(self.replies);
        if let Some(permit) = self.held {
            let _ = permit.send(());
        }
    }

    /// Lets replies pass until the condition holds. The reply of that moment, and all later ones, wait.
    #[track_caller]
    pub fn close_when(&mut self, mut condition: impl FnMut() -> bool) {
        while self.held.is_none() {
            let permit = self.replies.recv_timeout(DEADLINE);
            let permit = permit.expect("the peer replies");
            if condition() {
                self.held = Some(permit);
            } else {
                let _ = permit.send(());
            }
        }
    }
}

impl Shared {
    /// Waits for the gate, if there is one.
    fn lets_a_reply_pass(&self) -> bool {
        let (permit, decision) = mpsc::channel();
        let gate = self.gate.lock().clone();
        let is_gated = gate.is_some_and(|gate| gate.send(permit).is_ok());
        !is_gated || decision.recv().is_ok()
    }
}

fn join(engine: TcpStream, peer_port: u16, shared: &Arc<Shared>) -> io::Result<()> {
    let peer = TcpStream::connect(("127.0.0.1", peer_port))?;
    engine.set_nodelay(true)?;
    peer.set_nodelay(true)?;
    shared.connections.lock().push(engine.try_clone()?);
    let (from_engine, to_peer, shared) = (engine.try_clone()?, peer.try_clone()?, shared.clone());
    thread::spawn(move || forward(from_engine, to_peer, || true));
    thread::spawn(move || forward(peer, engine, || shared.lets_a_reply_pass()));
    Ok(())
}

fn forward(mut from: TcpStream, mut to: TcpStream, may_pass: impl Fn() -> bool) {
    let mut buffer = vec![0; 64 * 1024];
    while let Ok(length @ 1..) = from.read(&mut buffer) {
        if !may_pass() || to.write_all(&buffer[..length]).is_err() {
            break;
        }
    }
    let _ = to.shutdown(Shutdown::Write);
}
