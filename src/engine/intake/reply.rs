//! What a transform's `reject` and `context.respond` mean for a sender that waits.

use std::time::Duration;

use crate::engine::version::Version;
use pathways_connector::{Disposition, Scripted};
use pathways_format::{Reading, acknowledgements, transcode};
use pathways_model::record::{Rejection, Response};
use pathways_model::{Content, Message, Payload};

/// Allowed on top of the limits before a message counts as abandoned by its node.
pub const MARGIN: Duration = Duration::from_secs(60);

pub fn disposition_of(
    version: &Version,
    message: &Message,
    rejection: Option<&Rejection>,
    response: Option<&Response>,
) -> Disposition {
    if rejection.is_none() && response.is_none() {
        return Disposition::Accepted;
    }
    let reading = &version.settings.reading;
    let for_sender = |response: &Response| Response {
        body: for_sender(&response.body, &message.payload, reading),
        ..response.clone()
    };
    Disposition::Scripted(Box::new(Scripted {
        rejection: rejection.cloned(),
        response: response.map(for_sender),
        charset: reading.charset(&message.payload).ok(),
    }))
}

/// A reply in the sender's own format gets what a script would otherwise have to remember: the
/// sender's character set unless it names another, its control id, and the usual line ends.
fn for_sender(reply: &Payload, received: &Payload, reading: &Reading) -> Payload {
    let acks = acknowledgements(received.format);
    if reply.format != received.format || !acks.has_header(&reply.content) {
        return reply.clone();
    }
    let mut reply = in_expected_charset(reply, received, reading).unwrap_or_else(|| reply.clone());
    if let Some(bytes) = acks.readdressed(&reply.content, &received.content, &received.content) {
        reply.content = Content::new(bytes);
    }
    reply.content = Content::new(acks.with_wire_endings(&reply.content));
    reply
}

/// `None` if the sender would read the reply rightly as it is, or its set cannot hold the text.
fn in_expected_charset(reply: &Payload, received: &Payload, reading: &Reading) -> Option<Payload> {
    let senders = Reading {
        default_charset: reading.charset(received).ok(),
        ..Reading::of(reply.format)
    };
    let unlabelled = Payload::new(reply.content.clone(), reply.format);
    let expected = senders.charset(&unlabelled).ok()?;
    let is_misread = !reply.content.is_ascii() && senders.charset(reply).ok()? != expected;
    is_misread.then(|| transcode(reply, expected).ok())?
}
