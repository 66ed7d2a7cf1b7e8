//! What is kept of a receiver's reply.

use std::collections::BTreeMap;

use pathways_model::{AckCode, Payload, Private, Sent};

#[derive(Clone, Debug, Default)]
pub struct StoredReply {
    pub body: Option<Payload>,
    /// Of an HTTP reply.
    pub status: Option<u16>,
    /// Their names are in lower case. The values of one that is repeated are joined by commas.
    pub headers: Private<BTreeMap<String, String>>,
    /// Of an acknowledgement. It is stored with the attempt, and not with the reply.
    pub code: Option<AckCode>,
    /// Whether its attempt did not deliver.
    pub is_refusal: bool,
}

impl StoredReply {
    pub fn of(sent: &Sent) -> Self {
        let mut headers = BTreeMap::<String, String>::new();
        for (name, value) in sent.headers.iter() {
            let joined = headers.entry(name.clone());
            (joined.and_modify(|earlier| *earlier += &format!(", {value}")))
                .or_insert_with(|| value.clone());
        }
        Self {
            body: sent.reply.clone(),
            status: sent.status,
            headers: Private(headers),
            code: sent.ending.reply().and_then(|answer| answer.parse().ok()),
            is_refusal: false,
        }
    }
}
