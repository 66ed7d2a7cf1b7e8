//! A connection to an SMTP server, secured by the same TLS as every other client's.
//!
//! The mail library's own TLS takes no rustls settings, so it is handed a connection that is
//! secured already.

use std::net::SocketAddr;
use std::pin::Pin;
use std::task::{self, Poll};
use std::{io, mem};

use anyhow::{Context, Result, anyhow, ensure};
use lettre::transport::smtp::client::{AsyncSmtpConnection, AsyncTokioStream};
use lettre::transport::smtp::commands::Starttls;
use lettre::transport::smtp::extension::{ClientId, Extension};
use schemars::JsonSchema;
use serde::Deserialize;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;
use tokio::time::Instant;

use super::TIMEOUT;
use crate::network::{self, Address, Stream, TlsClient};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "SmtpSecurity")]
pub enum Security {
    /// Turns to TLS after the greeting, and sends nothing if the server cannot.
    Starttls,
    /// TLS from the first byte.
    Tls,
    /// Plaintext.
    None,
}

pub async fn connect(
    address: &Address,
    security: Security,
    tls: &pathways_tls::ClientSettings,
) -> Result<AsyncSmtpConnection> {
    let socket = network::connect_plain(address, Instant::now() + TIMEOUT).await?;
    let socket = match security {
        Security::None => return greet(Box::new(socket), address).await,
        Security::Tls => socket,
        Security::Starttls => ask_for_starttls(socket, address).await?,
    };
    let (client, deadline) = (TlsClient::new(tls, address)?, Instant::now() + TIMEOUT);
    let secured = Secured {
        peer: socket.peer_addr()?,
        stream: client.apply(socket, address, deadline).await?,
        owes_greeting: security == Security::Starttls,
    };
    greet(Box::new(secured), address).await
}

async fn ask_for_starttls(socket: TcpStream, address: &Address) -> Result<TcpStream> {
    // The library does not give a socket back, so it gets a second handle to it.
    let socket = socket.into_std()?;
    let mut plain = greet(Box::new(TcpStream::from_std(socket.try_clone()?)?), address).await?;
    ensure!(
        plain.server_info().supports_feature(Extension::StartTls),
        "{address} does not offer STARTTLS; to send in plaintext, set `security: none`"
    );
    let agreed = plain.command(Starttls).await.map_err(explain);
    agreed.with_context(|| format!("{address} refused STARTTLS"))?;
    drop(plain);
    Ok(TcpStream::from_std(socket)?)
}

/// The client's error already repeats its causes.
pub fn explain(error: lettre::transport::smtp::Error) -> anyhow::Error {
    anyhow!(pathways_tls::explain(&error).unwrap_or_else(|| error.to_string()))
}

async fn greet(
    stream: Box<dyn AsyncTokioStream>,
    address: &Address,
) -> Result<AsyncSmtpConnection> {
    let own_name = ClientId::Domain(nix::unistd::gethostname()?.to_string_lossy().into_owned());
    let connection = AsyncSmtpConnection::connect_with_transport(stream, &own_name).await;
    (connection.map_err(explain))
        .with_context(|| format!("cannot connect to {address}; check `address` and `security`"))
}

#[derive(Debug)]
struct Secured {
    stream: Stream,
    peer: SocketAddr,
    /// The library starts by reading a greeting, which a server does not repeat after STARTTLS.
    owes_greeting: bool,
}

impl AsyncTokioStream for Secured {
    fn peer_addr(&self) -> io::Result<SocketAddr> {
        Ok(self.peer)
    }
}

impl AsyncRead for Secured {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut task::Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        if mem::take(&mut self.owes_greeting) {
            return Pin::new(&mut &b"220 ready\r\n"[..]).poll_read(context, buffer);
        }
        Pin::new(&mut self.stream).poll_read(context, buffer)
    }
}

impl AsyncWrite for Secured {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut task::Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.stream).poll_write(context, bytes)
    }

    fn poll_flush(
        mut self: Pin<&mut Self>,
        context: &mut task::Context<'_>,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(context)
    }

    fn poll_shutdown(
        mut self: Pin<&mut Self>,
        context: &mut task::Context<'_>,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(context)
    }
}
