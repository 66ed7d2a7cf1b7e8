//! What a connector supplies to the suite.

use super::proxy::Proxy;
use crate::harness::*;

/// The password that every peer accepts.
pub const PASSWORD: &str = DATABASE_PASSWORD;

/// What the channel's YAML logs in with, or expects of its sender.
#[derive(Clone, Copy, PartialEq)]
pub enum Credentials {
    Right,
    Wrong,
}

impl Credentials {
    /// The wrong one holds the right one, so that one search finds a leak of either.
    pub fn password(self) -> String {
        match self {
            Self::Right => PASSWORD.to_owned(),
            Self::Wrong => format!("{PASSWORD}-either"),
        }
    }
}

/// The groups of cases that cannot apply to some connectors.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Case {
    /// A source's peer chooses the messages.
    Handover,
    PeerDown,
    PeerSlow,
    Credentials,
}

/// The other end of a connector.
pub trait Peer: Sized {
    /// Each with its reason. A case that is not listed here runs, and fails if it lacks a method.
    const NOT_APPLICABLE: &[(Case, &str)] = &[];

    /// Words that an operator is told when the credentials are wrong.
    const WRONG_CREDENTIALS: Option<&str> = None;

    /// The size in bytes of the large message. Lower it if the protocol cannot carry so much.
    const LARGE_MESSAGE: usize = 116_000;

    /// Starts the peer, and writes any files that the connector needs into the project.
    fn start(project: &Project) -> Self;

    /// Text that must never be shown.
    fn secret(&self) -> String {
        PASSWORD.to_owned()
    }

    /// If the connector opens connections, they go through this, so that a case can disturb them.
    fn proxy(&self) -> Option<&Proxy> {
        None
    }

    fn set_reachable(&self, _project: &Project, is_reachable: bool) {
        let advice = "give the fixture a proxy, or list the case in NOT_APPLICABLE";
        self.proxy().expect(advice).set_listening(is_reachable);
    }
}

pub trait SourcePeer: Peer {
    /// The source's keys, as in a one-line map.
    fn source(&self, credentials: Credentials) -> String;

    /// Sends a message, or puts it where the source looks. False if the sender was refused.
    fn offer(&self, project: &Project, message: &str) -> bool;

    /// How many of the messages offered the source has yet to remove or mark.
    fn waiting(&self, _project: &Project) -> usize {
        0
    }
}

pub trait DestinationPeer: Peer {
    /// The destination's keys, as in a one-line map.
    fn destination(&self, credentials: Credentials) -> String;

    /// The messages that it has accepted, in order, with any repeats.
    fn received(&self, project: &Project) -> Vec<String>;
}

pub trait LookupPeer: Peer {
    /// The look-up's keys, as in a one-line map. It takes the argument `key`, and the peer's answer
    /// holds that.
    fn lookup(&self, credentials: Credentials) -> String;
}

/// Whether a case runs for this peer. If it does not, the test's output says why.
pub fn applies<P: Peer>(case: Case) -> bool {
    let declared = P::NOT_APPLICABLE.iter().find(|(it, _)| *it == case);
    if let Some((_, reason)) = declared {
        assert!(!reason.is_empty(), "say why {case:?} cannot apply");
        println!("{case:?} does not apply: {reason}");
    }
    declared.is_none()
}

/// Larger than a network packet or an SFTP request, with text that is easily mangled.
pub fn large_message<P: Peer>() -> String {
    let words = "Åström 'said' \"no\"; 100% ";
    let note = format!("NTE|1||{}", words.repeat(P::LARGE_MESSAGE / words.len()));
    hl7("ORU^R01", "LARGE", &["PID|1||P1||Sample^Pat", &note])
}

pub fn numbered_messages(count: usize) -> Vec<String> {
    Vec::from_iter((1..=count).map(|number| adt(&format!("ID{number:02}"))))
}
