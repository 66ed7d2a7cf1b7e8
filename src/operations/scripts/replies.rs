//! Receivers' replies, in the form in which scripts are given them.

use pathways_format::Reading;
use pathways_model::Private;
use pathways_model::record::{DestinationReply, ParentReply, Replies};
use pathways_store::deliveries::ParentReplies;
use pathways_store::messages::StoredReply;

pub fn reply_of(stored: StoredReply) -> DestinationReply {
    let text = stored
        .body
        .map(|body| match Reading::of(body.format).decode(&body) {
            Ok((text, _)) => text.into_owned(),
            Err(_) => String::from_utf8_lossy(&body.content).into_owned(),
        });
    DestinationReply {
        status: stored.status,
        code: stored.code,
        headers: stored.headers,
        body: Private(text.unwrap_or_default()),
    }
}

pub fn replies_of(stored: ParentReplies) -> Replies {
    let of_parent = |(parent, own): (String, Vec<_>)| {
        let (events, replies): (_, Vec<_>) = own.into_iter().unzip();
        let all = replies.into_iter().map(reply_of).collect();
        (parent, ParentReply { events, all })
    };
    stored.into_iter().map(of_parent).collect()
}
